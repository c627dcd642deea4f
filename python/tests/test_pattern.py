"""`life.Pattern` as a value: making, changing, comparing and running it."""

import copy
import operator
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import life
from life import Pattern
from support import command, command_rows, write_shift_rule

GLIDER = Pattern("glider")
GLIDER_CELLS = [[0, 1, 0], [0, 0, 1], [1, 1, 1]]


def test_every_kind_of_source() -> None:
    Path("a.rle").write_text(GLIDER.to_rle())
    texts = ["bo$2bo$3o!", "a.rle", GLIDER.to_rle(), ".O.\n..O\nOOO\n"]
    others = [Path("a.rle"), Path("a.rle").read_bytes(), GLIDER, GLIDER_CELLS, np.asfortranarray(GLIDER_CELLS, bool)]
    sources: list[Any] = [*texts, *others]
    assert [Pattern(source) for source in sources] == [GLIDER] * len(sources)
    assert Pattern("xq4_153").identify()["name"] == "glider"


def test_an_array_starts_at_the_origin_or_fills_its_board() -> None:
    cells = np.pad(GLIDER_CELLS, ((2, 1), (5, 0)))
    assert Pattern(cells).bounds == (5, 2, 3, 3)
    assert Pattern(cells).to_numpy().tolist() == GLIDER_CELLS
    assert np.array_equal(Pattern(cells, "B3/S23:T8,6").to_numpy(), cells)


def test_folders_are_those_of_the_command(monkeypatch: pytest.MonkeyPatch) -> None:
    write_shift_rule(Path("mine/Rain.rule"), "n")
    GLIDER.save("mine/bird.rle")
    monkeypatch.setenv("LIFE_RULE_DIR", "mine")
    monkeypatch.setenv("LIFE_PATTERN_DIR", "mine")
    assert Pattern("bird", "Rain").advance(5) == GLIDER.shift(0, 5)


def test_two_columns_are_coordinates_or_states_only_where_that_is_certain() -> None:
    assert Pattern([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2), (-1, 300)]).population == 6
    assert Pattern([[1, 0], [1, 0], [1, 1]]).to_numpy().tolist() == [[1, 0], [1, 0], [1, 1]]
    doubtful = [[1, 0], [0, 1], [1, 1]]
    with pytest.raises(ValueError, match="read_as"):
        Pattern(doubtful)
    assert Pattern(doubtful, read_as="matrix").population == 4
    assert Pattern(doubtful, read_as="coordinates").population == 3


def test_options_for_reading() -> None:
    pairs = "1 0\n0 1\n1 1\n"
    with pytest.raises(ValueError, match="read_as='matrix'"):
        Pattern(pairs)
    assert Pattern(pairs, read_as="matrix").to_numpy().tolist() == [[1, 0], [0, 1], [1, 1]]
    assert Pattern("oOo\nooO\nOOO\n", marks="oO") == GLIDER
    assert Pattern("glider", invert=True).population == 4
    with pytest.warns(UserWarning, match=r"glider\.rle"):
        Pattern("glider.rle")


def test_attributes_are_exact_and_fixed() -> None:
    far = GLIDER.advance(2**100)
    assert (far.generation, far.population, far.bounds) == (2**100, 5, (2**98, 2**98, 3, 3))
    assert (far.rule, far.name) == ("B3/S23", "Glider")
    assert GLIDER.at(-(2**4095), np.int8(-7)).bounds == (-(2**4095), -7, 3, 3)
    assert far.shift(-(2**98), -(2**98)) == far.at(0, 0) == GLIDER
    assert far.to_numpy().tolist() == GLIDER_CELLS
    assert far.cells().tolist() == [[x + 2**98, y + 2**98] for x, y in GLIDER.cells().tolist()]
    assert repr(GLIDER) == '<Pattern "Glider": population 5, bounds (0, 0, 3, 3), generation 0, rule B3/S23>'
    with pytest.raises(AttributeError):
        setattr(far, "generation", 0)  # noqa: B010


def test_arrays_of_cells() -> None:
    moved = GLIDER.at(-7, 2)
    assert (moved.cells().dtype.name, moved.to_numpy().dtype.name) == ("int64", "uint8")
    assert moved.cells().tolist() == [[-6, 2], [-5, 3], [-7, 4], [-6, 4], [-5, 4]]
    assert moved.to_numpy((-8, 3, 4, 2)).tolist() == [[0, 0, 0, 1], [0, 1, 1, 1]]
    assert Pattern([[1, 2, 3]], "WireWorld").to_numpy().tolist() == [[1, 2, 3]]


def test_an_empty_pattern() -> None:
    empty = Pattern("diehard").advance(130)
    assert (bool(empty), empty.bounds, empty.to_numpy().shape, empty.cells().shape) == (False, None, (0, 0), (0, 2))
    assert empty == GLIDER - GLIDER == Pattern(empty.to_numpy()) == empty.rotate(90).shift(1, 2)


@pytest.mark.parametrize(
    ("arguments", "options"),
    [
        ({}, "--width 40 --height 30"),
        ({"topology": "torus", "density": 0.2}, "--width 40 --height 30 --topology torus --density 0.2"),
        ({"rule": "345/2/4:T40,30"}, "--rule 345/2/4:T40,30"),
        ({"topology": "unbounded", "symmetry": "C2_4"}, "--topology unbounded --soup 40x30 --symmetry C2_4"),
    ],
)
def test_a_soup_is_the_commands(arguments: dict[str, Any], options: str) -> None:
    assert Pattern.soup(40, 30, 3, **arguments).advance(25).to_rle() == command(f"run --seed 3 --gens 25 {options}")


@pytest.mark.parametrize(
    ("change", "options"),
    [
        (lambda pattern: pattern.rotate(90), "--rotate 90"),
        (lambda pattern: pattern.rotate(-90), "--rotate 270"),
        (lambda pattern: pattern.rotate(360), ""),
        (lambda pattern: pattern.flip("x"), "--flip x"),
        (lambda pattern: pattern.flip("y").rotate(180), "--flip y --rotate 180"),
        (lambda pattern: pattern.at(np.int64(-3), 4), "--at -3,4"),
        (lambda pattern: pattern.crop(1, 1, 4, 9), "--crop 1,1,4,9"),
        (lambda pattern: pattern | GLIDER, "-p glider"),
        (lambda pattern: pattern ^ GLIDER, "-p glider --paste xor"),
        (lambda pattern: pattern & GLIDER, "-p glider --paste and"),
        (lambda pattern: pattern - GLIDER, "-p glider --paste subtract"),
    ],
)
def test_changes_are_the_commands(change: Callable[[Pattern], Pattern], options: str) -> None:
    assert change(Pattern("acorn")).to_rle() == command(f"run acorn {options} --gens 0")


def test_only_a_named_rule_must_match() -> None:
    high = Pattern("glider", "HighLife")
    assert (high & Pattern(np.ones((2, 3), bool))).rule == "B36/S23"
    assert (high & Pattern(np.ones((2, 3), bool)).advance(1)).rule == "B36/S23"
    with pytest.raises(ValueError, match=r"Pattern\(pattern, rule=...\)"):
        high | GLIDER


def test_equality_sees_only_states_and_places() -> None:
    soup = Pattern.soup(130, 20, seed=1)
    same = [Pattern(soup.to_numpy()).at(-65, -10), soup.flip("x").flip("x"), pickle.loads(pickle.dumps(soup))]
    assert {soup, *same, Pattern(soup, "HighLife")} == {soup}
    assert all(other == soup and soup == other for other in same)
    assert len({hash(frame) for frame in Pattern("glider", "B3/S23:T8,8").frames(100)}) == 32
    ones = Pattern.soup(8, 8, seed=1, density=1, rule="WireWorld")
    twos = Pattern(2 * ones.to_numpy(), ones.rule)
    assert (ones == twos, twos == ones, operator.eq(GLIDER, "glider")) == (False, False, False)


def test_patterns_too_large_to_list_are_compared() -> None:
    gun = Pattern("gosper-glider-gun")
    far = gun.advance(2**80)
    assert far == gun.advance(2**79).advance(2**79)
    assert hash(far) == hash(far.flip("y").flip("y"))
    assert far != far.rotate(180)


@pytest.mark.parametrize(
    "pattern",
    [
        Pattern("gosper-glider-gun").advance(2**70),
        Pattern.soup(9, 7, seed=1, topology="klein", rule="345/2/4").advance(3),
        Pattern("glider", "B03/S23").advance(3),
        GLIDER - GLIDER,
    ],
)
def test_a_pickle_keeps_everything(pattern: Pattern) -> None:
    for again in (pickle.loads(pickle.dumps(pattern)), copy.deepcopy(pattern)):
        assert (again, repr(again), again.advance(5)) == (pattern, repr(pattern), pattern.advance(5))


def test_a_pickle_of_an_earlier_release_loads() -> None:
    stored = pickle.loads(Path(__file__).with_name("pattern.pickle").read_bytes())
    pattern = Pattern.soup(9, 7, seed=1, topology="klein", rule="345/2/4").advance(3)
    assert (stored, stored.rule, stored.generation) == (pattern, pattern.rule, 3)


def test_a_stored_pickle_with_a_rule_file_loads() -> None:
    stored = pickle.loads(Path(__file__).with_name("rule-file.pickle").read_bytes())
    assert (stored, stored.rule, stored.generation) == (GLIDER.shift(0, 1), "Rain:T20,20", 1)
    assert stored.advance(1) == GLIDER.shift(0, 2)


def test_a_stored_pickle_with_a_rule_of_a_function_loads() -> None:
    stored = pickle.loads(Path(__file__).with_name("own-rule.pickle").read_bytes())
    assert (stored.rule, stored.population, stored.advance(1)) == ("Majority5", 9, Pattern("4o$4o!"))


def test_a_copy_holds_its_rule_and_no_path(monkeypatch: pytest.MonkeyPatch) -> None:
    rule, file = Path("private/Rain.rule").absolute(), Path("private/secret.rle").absolute()
    write_shift_rule(rule, "n")
    file.write_text("x = 3, y = 3, rule = Rain\nbo$2bo$3o!\n")
    patterns = [Pattern("glider", rule), Pattern(file), Pattern("private/secret.rle"), Pattern(file).advance(0)]
    pickles = [pickle.dumps(pattern) for pattern in patterns]
    assert not any(b"private" in stored or b"secret" in stored for stored in pickles)

    write_shift_rule(rule, "w")
    monkeypatch.setenv("LIFE_RULE_DIR", str(rule.parent))
    for again in [*map(pickle.loads, pickles), *map(copy.copy, patterns), *map(copy.deepcopy, patterns)]:
        assert copy.copy(again).advance(1) == again.shift(0, 1)


def test_a_file_does_not_take_the_place_of_a_pickles_built_in_rule(monkeypatch: pytest.MonkeyPatch) -> None:
    wire = Pattern("BA3C!", "WireWorld")
    write_shift_rule(Path("rules/WireWorld.rule"), "n")
    monkeypatch.setenv("LIFE_RULE_DIR", "rules")
    assert pickle.loads(pickle.dumps(wire)).advance(1) == wire.advance(1)


def test_a_copy_keeps_its_colors_and_its_label(monkeypatch: pytest.MonkeyPatch) -> None:
    Path("HighLife.rule").write_text("@RULE HighLife\n@COLORS\n1 200 10 10\n")
    with monkeypatch.context() as patch:
        patch.setenv("LIFE_RULE_DIR", ".")
        red = Pattern("glider", "HighLife")
    again = copy.copy(red)
    assert again._repr_png_() == red._repr_png_() != Pattern("glider", "HighLife")._repr_png_()
    assert again.identify() == red.identify()


def test_frames() -> None:
    start = Pattern("r-pentomino").advance(3)
    frames = list(start.frames(10, every=4))
    assert [frame.generation for frame in frames] == [3, 7, 11, 13]
    assert frames == [start.advance(gens) for gens in (0, 4, 8, 10)]
    assert list(start.frames(0)) == [start]
    lazy = GLIDER.frames(10**30)
    assert [next(lazy).generation for _ in range(3)] == [0, 1, 2]


def test_identities_and_censuses_are_the_commands() -> None:
    names = ["pulsar", "lwss", "r-pentomino", "gosper-glider-gun"]
    assert [Pattern(name).identify() for name in names] == command_rows("identify " + " ".join(names))
    assert Pattern("acorn").identify(gens=10)["kind"] == "unknown"
    assert Pattern("r-pentomino").census() == command_rows("census -p r-pentomino --format jsonl")
    assert life.census(30, 1) == command_rows("census --soups 30 --seed 1 --format jsonl")
    options = "--rule HighLife --symmetry D2_+1 --density 0.3 --soup 8x9 --gens 500"
    assert life.census(9, 2, "HighLife", "D2_+1", density=0.3, soup=(8, 9), gens=500) == command_rows(
        f"census --soups 9 --seed 2 {options} --format jsonl"
    )


@pytest.mark.parametrize(
    ("call", "kind", "message"),
    [
        (lambda: Pattern("glidr"), ValueError, r"\bglider\b"),
        (lambda: Pattern("no/such.rle"), FileNotFoundError, "no/such.rle"),
        (lambda: Pattern(Path("glider")), FileNotFoundError, "glider"),
        (lambda: Pattern("x = 3, y = 1\n3o?!"), ValueError, "line 2"),
        (lambda: Pattern(42), TypeError, r"^source\b.* 42$"),
        (lambda: Pattern([[0.5]]), ValueError, r"^source\b.*\bfloat64"),
        (lambda: Pattern([[[1]]]), ValueError, r"^source\b.*\(1, 1, 1\)"),
        (lambda: Pattern([[1, 257, 0]]), ValueError, r"source\[0, 1\] is 257"),
        (lambda: Pattern([[2]]), ValueError, r"\b2\b.*B3/S23"),
        (lambda: Pattern([[1]], resize=4), ValueError, "^resize"),
        (lambda: Pattern("glider", threshold=0.5, dither=True), ValueError, "threshold.*dither"),
        (lambda: Pattern("pulsar", "B3/S23:T5,5"), ValueError, "13x13.*5x5"),
        (lambda: Pattern("glider", "B2/S34H").rotate(90), ValueError, "hexagonal"),
        (lambda: Pattern.soup(0, 5, 1), ValueError, r"^width\b.* 0$"),
        (lambda: Pattern.soup(5, 5, -1), ValueError, r"^seed\b.* -1$"),
        (lambda: Pattern.soup(5, 5, 1, float("nan")), ValueError, r"^density\b.* nan$"),
        (lambda: Pattern.soup(5, 5, 1).shift(9, 0), ValueError, r"-2\b.* 2\b"),
        (lambda: Pattern.soup(5, 5, 1) | GLIDER.at(9, 0), ValueError, r"3x3\b.* 9,0\b"),
        (lambda: GLIDER.advance(-1, until="stable"), ValueError, r"^gens\b.* -1$"),
        (lambda: GLIDER.frames(5, every=0), ValueError, r"^every\b.* 0$"),
        (lambda: GLIDER.rotate(45), ValueError, r"^degrees\b.* 90\b.* 45$"),
        (lambda: GLIDER.crop(0, 0, 0, 1), ValueError, r"^width\b.* 0$"),
        (lambda: GLIDER.to_numpy((0, 0, 5)), ValueError, r"^window\b.*\(0, 0, 5\)$"),
        (lambda: life.census(1, 1, "WireWorld"), ValueError, "states"),
        (lambda: life.census(1, 1, symmetry="C3"), ValueError, "symmetry"),
        (lambda: Pattern.soup(10**9, 10**9, 1), MemoryError, "set_memory_limit"),
        (lambda: GLIDER.to_numpy((0, 0, 2**70, 2**70)), MemoryError, str(2**70)),
        (lambda: Pattern("gosper-glider-gun").advance(2**60).cells(), MemoryError, r"\d{18}"),
    ],
)
def test_bad_input(call: Callable[[], object], kind: type[Exception], message: str) -> None:
    with pytest.raises(kind, match=message):
        call()


@pytest.mark.parametrize("make", [Pattern.to_rle, pickle.dumps, lambda soup: soup.animate(40, scale=1)])
def test_a_result_keeps_to_the_memory_limit(make: Callable[[Pattern], object]) -> None:
    soup = Pattern.soup(3000, 3000, 1, rule="B2/S")
    before = life.set_memory_limit(8 << 20)
    try:
        with pytest.raises(MemoryError):
            make(soup)
        # The failed call has given its memory back.
        assert make(GLIDER)
    finally:
        life.set_memory_limit(before)


def test_the_memory_limit() -> None:
    soup = Pattern.soup(64, 64, 1, topology="unbounded", rule="B2/S")
    before = life.set_memory_limit(4 << 20)
    try:
        with pytest.raises(MemoryError, match="4 MiB"):
            soup.advance(10**6)
    finally:
        life.set_memory_limit(before)
