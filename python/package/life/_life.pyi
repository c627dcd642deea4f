from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from os import PathLike
from typing import Any, Literal, SupportsFloat, SupportsIndex, TypeAlias, TypedDict, TypeVar, final, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray
from typing_extensions import Unpack

from life._animation import Animation

__all__ = ["Pattern", "Rule", "__version__", "census", "evolve", "gallery", "set_memory_limit", "step"]
__version__: str

_Cell = TypeVar("_Cell", bound=np.bool_ | np.integer[Any] | np.floating[Any])
_Path: TypeAlias = str | PathLike[str]
_Rule: TypeAlias = _Path | Rule
_Source: TypeAlias = _Path | bytes | Pattern | ArrayLike
_Numbers: TypeAlias = Sequence[SupportsIndex] | str

class _ReadOptions(TypedDict, total=False):
    read_as: Literal["matrix", "coordinates"]
    marks: str
    resize: SupportsIndex
    threshold: float
    dither: bool
    invert: bool

_Note: TypeAlias = Sequence[SupportsIndex | str] | str

class _PictureOptions(TypedDict, total=False):
    from_: SupportsIndex
    every: SupportsIndex | _Numbers
    until: Literal["stable"]
    loop: bool
    synchrony: float
    noise: float
    engine: str
    threads: SupportsIndex
    format: str
    changes: bool
    marks: str
    scale: float | Fraction | str
    delay: float
    fps: float
    theme: str
    alive: str
    dead: str
    color_by: str
    grid: bool
    grid_color: str
    view: _Numbers | Sequence[str]
    margin: SupportsIndex
    size: _Numbers | SupportsIndex
    note: _Note | Sequence[_Note]
    axes: bool
    font: _Path
    font_size: float
    plot: bool
    sheet: SupportsIndex
    gap: SupportsIndex
    hold: _Numbers
    cell_shape: str
    live: bool

class _RunOptions(_PictureOptions, total=False):
    seed: SupportsIndex
    checkpoint: float
    resume: bool
    label: str

class _GalleryOptions(_PictureOptions, total=False):
    gens: SupportsIndex
    columns: SupportsIndex
    label: str | Iterable[str]
    rule: _Rule | Iterable[_Rule]
    width: SupportsIndex | str | Iterable[SupportsIndex | str]
    topology: str | Iterable[str]
    density: float | str | Iterable[float | str]
    seed: SupportsIndex | str | Iterable[SupportsIndex | str]
    height: SupportsIndex
    framed: bool
    at: _Numbers
    soup: _Numbers | SupportsIndex
    symmetry: str

_Sources: TypeAlias = _Path | Pattern | Iterable[_Path | bytes | Pattern | ArrayLike]

@overload
def step(
    cells: NDArray[_Cell],
    gens: SupportsIndex = 1,
    rule: _Rule | Iterable[_Rule] = "B3/S23",
    topology: str = "plane",
    *,
    synchrony: float | None = None,
    noise: float | None = None,
    seed: SupportsIndex | None = None,
    generation: SupportsIndex = 0,
    axes: Sequence[SupportsIndex] | None = None,
) -> NDArray[_Cell]: ...
@overload
def step(
    cells: ArrayLike,
    gens: SupportsIndex = 1,
    rule: _Rule | Iterable[_Rule] = "B3/S23",
    topology: str = "plane",
    *,
    synchrony: float | None = None,
    noise: float | None = None,
    seed: SupportsIndex | None = None,
    generation: SupportsIndex = 0,
    axes: Sequence[SupportsIndex] | None = None,
) -> NDArray[Any]: ...
@overload
def evolve(
    cells: NDArray[_Cell],
    gens: SupportsIndex,
    every: SupportsIndex = 1,
    rule: _Rule | Iterable[_Rule] = "B3/S23",
    topology: str = "plane",
    *,
    synchrony: float | None = None,
    noise: float | None = None,
    seed: SupportsIndex | None = None,
    generation: SupportsIndex = 0,
    axes: Sequence[SupportsIndex] | None = None,
) -> NDArray[_Cell]: ...
@overload
def evolve(
    cells: ArrayLike,
    gens: SupportsIndex,
    every: SupportsIndex = 1,
    rule: _Rule | Iterable[_Rule] = "B3/S23",
    topology: str = "plane",
    *,
    synchrony: float | None = None,
    noise: float | None = None,
    seed: SupportsIndex | None = None,
    generation: SupportsIndex = 0,
    axes: Sequence[SupportsIndex] | None = None,
) -> NDArray[Any]: ...
def census(
    soups: SupportsIndex,
    seed: SupportsIndex,
    rule: _Rule = "B3/S23",
    symmetry: str = "C1",
    *,
    density: float = 0.5,
    soup: _Numbers | SupportsIndex | None = None,
    gens: SupportsIndex = 100000,
) -> list[dict[str, Any]]: ...
@overload
def gallery(patterns: _Sources | None = None, path: None = None, **options: Unpack[_GalleryOptions]) -> Animation: ...
@overload
def gallery(patterns: _Sources | None, path: _Path, **options: Unpack[_GalleryOptions]) -> None: ...
@overload
def gallery(*, path: _Path, **options: Unpack[_GalleryOptions]) -> None: ...
def set_memory_limit(limit: SupportsIndex) -> int: ...

@final
class Rule:
    def __new__(
        cls,
        function: Callable[[int, tuple[int, ...]], SupportsFloat],
        states: SupportsIndex = 2,
        neighborhood: str | Iterable[Sequence[SupportsIndex]] = "moore",
        name: str | None = None,
    ) -> Rule: ...
    @property
    def name(self) -> str: ...
    @property
    def states(self) -> int: ...
    @property
    def neighborhood(self) -> list[tuple[int, int]]: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...

@final
class Pattern:
    def __new__(
        cls, source: _Path | bytes | Pattern | ArrayLike, rule: _Rule | None = None, **options: Unpack[_ReadOptions]
    ) -> Pattern: ...
    @staticmethod
    def soup(
        width: SupportsIndex,
        height: SupportsIndex,
        seed: SupportsIndex,
        density: float = 0.5,
        topology: str = "plane",
        rule: _Rule = "B3/S23",
        *,
        symmetry: str = "C1",
    ) -> Pattern: ...
    @property
    def generation(self) -> int: ...
    @property
    def population(self) -> int: ...
    @property
    def bounds(self) -> tuple[int, int, int, int] | None: ...
    @property
    def rule(self) -> str: ...
    @property
    def name(self) -> str | None: ...
    def advance(self, gens: SupportsIndex | None = None, *, until: Literal["stable"] | None = None) -> Pattern: ...
    def objects(self) -> list[Pattern]: ...
    def find(self, part: _Source, exact: bool = False) -> list[Pattern]: ...
    def replace(self, part: _Source, other: _Source, exact: bool = False) -> Pattern: ...
    def frames(self, gens: SupportsIndex, every: SupportsIndex = 1) -> Iterator[Pattern]: ...
    def rotate(self, degrees: SupportsIndex) -> Pattern: ...
    def flip(self, axis: Literal["x", "y"]) -> Pattern: ...
    def shift(self, dx: SupportsIndex, dy: SupportsIndex) -> Pattern: ...
    def at(self, x: SupportsIndex, y: SupportsIndex) -> Pattern: ...
    def crop(self, x: SupportsIndex, y: SupportsIndex, width: SupportsIndex, height: SupportsIndex) -> Pattern: ...
    def to_numpy(self, window: _Numbers | None = None) -> NDArray[np.uint8]: ...
    def cells(self) -> NDArray[np.int64]: ...
    def to_rle(self) -> str: ...
    def identify(self, gens: SupportsIndex = 100000) -> dict[str, Any]: ...
    def census(self, gens: SupportsIndex = 100000) -> list[dict[str, Any]]: ...
    def save(self, path: _Path, gens: SupportsIndex = 0, **options: Unpack[_RunOptions]) -> None: ...
    def animate(self, gens: SupportsIndex = 100, **options: Unpack[_RunOptions]) -> Animation: ...
    def _repr_png_(self) -> bytes: ...
    def __bool__(self) -> bool: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...
    def __or__(self, other: Pattern, /) -> Pattern: ...
    def __xor__(self, other: Pattern, /) -> Pattern: ...
    def __and__(self, other: Pattern, /) -> Pattern: ...
    def __sub__(self, other: Pattern, /) -> Pattern: ...
    def __ror__(self, other: Pattern, /) -> Pattern: ...
    def __rxor__(self, other: Pattern, /) -> Pattern: ...
    def __rand__(self, other: Pattern, /) -> Pattern: ...
    def __rsub__(self, other: Pattern, /) -> Pattern: ...
