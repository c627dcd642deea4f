"""Conway's Game of Life and its relatives, on numpy arrays and in notebooks.

`step` advances arrays of boards, and `evolve` gives their trajectories. A `Pattern` reads, changes, runs, identifies
and draws patterns of any size. `census` counts what random starts leave, and `gallery` draws several runs side by side.
"""

from life._animation import Animation
from life._errors import ArgumentTypeError, PatternNotFoundError
from life._life import Pattern, Rule, __version__, census, evolve, gallery, set_memory_limit, step

__all__ = [
    "Animation",
    "ArgumentTypeError",
    "Pattern",
    "PatternNotFoundError",
    "Rule",
    "__version__",
    "census",
    "evolve",
    "gallery",
    "set_memory_limit",
    "step",
]
