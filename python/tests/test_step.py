"""`life.step` against numpy and the command."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from numpy.typing import ArrayLike, NDArray

import life
from support import command, write_shift_rule

Array = NDArray[Any]


def random_boards(*shape: int) -> Array:
    return np.random.default_rng(shape).random(shape) < 0.4


def with_numpy(cells: Array, gens: int, topology: str = "plane") -> Array:
    height, width = cells.shape[-2:]
    border = [(0, 0)] * (cells.ndim - 2) + [(1, 1)] * 2
    cells = cells.astype(np.uint8)
    for _ in range(gens):
        padded = np.pad(cells, border, "wrap") if topology == "torus" else np.pad(cells, border)
        total = np.sum([padded[..., y : y + height, x : x + width] for y in range(3) for x in range(3)], axis=0)
        cells = ((total == 3) | (total == 4) & (cells == 1)).astype(np.uint8)
    return cells


@pytest.mark.parametrize("topology", ["plane", "torus"])
@pytest.mark.parametrize(
    "shape", [(1, 1), (1, 70), (70, 1), (32, 32), (2, 3, 9, 62), (2001, 8, 8), (5, 200, 129), (700, 1100)]
)
def test_boards_agree_with_numpy(shape: tuple[int, ...], topology: str) -> None:
    cells = random_boards(*shape)
    for gens in (0, 1, 6):
        assert np.array_equal(life.step(cells, gens, topology=topology), with_numpy(cells, gens, topology))


@pytest.mark.parametrize(
    "dtype", ["?", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "q", ">i4", ">u8", "f2", "f4", "f8", "g", ">f4"]
)
def test_the_dtype_stays(dtype: str) -> None:
    cells = random_boards(3, 20, 30).astype(dtype)
    after = life.step(cells, 3)
    assert after.dtype == cells.dtype
    assert np.array_equal(after, with_numpy(cells, 3))


def unaligned(cells: Array) -> Array:
    return np.frombuffer(b"\0" + cells.astype(np.int32).tobytes(), np.int32, offset=1).reshape(cells.shape)


@pytest.mark.parametrize(
    "arrange",
    [
        np.asfortranarray,
        np.transpose,
        unaligned,
        lambda cells: cells[::-1, ::2, ::-3],
        lambda cells: np.tile(cells, (3, 15, 11)).T[1:],
        lambda cells: np.broadcast_to(cells[0], (4, *cells[0].shape)),
        lambda cells: (cells * np.uint8(255)).view(bool),
    ],
)
def test_any_memory_layout(arrange: Callable[[Array], Array]) -> None:
    cells = arrange(random_boards(6, 20, 30))
    before, after = cells.copy(), life.step(cells, 2)
    assert np.array_equal(after, with_numpy(cells, 2))
    assert np.array_equal(cells, before)
    assert after.flags.writeable
    assert not np.shares_memory(cells, life.step(cells, 0))


def test_lists_and_empty_arrays() -> None:
    assert life.step([[0, 1, 0]] * 3).tolist() == [[0, 0, 0], [1, 1, 1], [0, 0, 0]]
    assert life.step([[True]]).dtype == bool
    for shape in [(0, 4, 4), (3, 0), (2, 0, 5)]:
        assert life.step(np.zeros(shape, np.uint8)).shape == shape


@pytest.mark.parametrize("topology", ["plane", "torus", "klein", "cross", "sphere"])
@pytest.mark.parametrize(
    ("rule", "states"),
    [("B2-a/S12", 2), ("B03/S23", 2), ("345/2/4", 4), ("LifeHistory", 7), ("Bosco", 2), ("R1,C2,S2-4,B3-4,NL", 2)],
)
def test_every_family_agrees_with_the_command(rule: str, states: int, topology: str) -> None:
    boards = np.random.default_rng(1).integers(0, states, (5, 18, 18), np.uint8)
    np.save("last.npy", boards[-1])
    line = f"run last.npy --framed --rule {rule} --topology {topology} --gens 3 --format matrix-json"
    assert life.step(boards, 3, rule, topology)[-1].tolist() == json.loads(command(line))


def test_a_board_in_the_rule_is_the_topology() -> None:
    soup = life.Pattern.soup(12, 10, seed=1, topology="klein")
    assert np.array_equal(life.step(soup.to_numpy(), 9, soup.rule), soup.advance(9).to_numpy())


def test_a_long_run_skips_cycles() -> None:
    glider = life.Pattern("glider").to_numpy((0, 0, 8, 8))
    assert np.array_equal(life.step(glider, 2**70 + 4, topology="torus"), np.roll(glider, (1, 1), (0, 1)))


CELLS = np.random.default_rng(1).integers(0, 3, (5, 6))
SHIFTS = {"n": np.roll(CELLS, 1, 0), "w": np.roll(CELLS, 1, 1)}


@pytest.mark.parametrize("rule", ["rules/Shift.rule", "Shift", "shift"])
def test_a_rule_file_is_read_again_when_it_changes(rule: str, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("LIFE_RULE_DIR", "rules")
    path = Path("rules/Shift.rule")
    for source, shifted in SHIFTS.items():
        # Neither the file's size nor its time changes.
        write_shift_rule(path, source)
        os.utime(path, (1, 1))
        assert np.array_equal(life.step(CELLS, 1, rule, "torus"), shifted)
    path.unlink()
    with pytest.raises(ValueError, match=rule):
        life.step(CELLS, 1, rule, "torus")


def test_a_rule_file_is_the_one_in_the_working_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    for source, shifted in SHIFTS.items():
        write_shift_rule(tmp_path / source / "Shift.rule", source)
        os.utime(tmp_path / source / "Shift.rule", (1, 1))
        monkeypatch.chdir(tmp_path / source)
        assert np.array_equal(life.step(CELLS, 1, "Shift.rule", "torus"), shifted)


def test_a_name_follows_the_rule_folders(monkeypatch: pytest.MonkeyPatch) -> None:
    built_in = life.step(CELLS, 1, "WireWorld", "torus")
    for source, shifted in SHIFTS.items():
        monkeypatch.setenv("LIFE_RULE_DIR", source)
        assert np.array_equal(life.step(CELLS, 1, "WireWorld", "torus"), built_in)
        write_shift_rule(Path(source, "WireWorld.rule"), source)
        assert np.array_equal(life.step(CELLS, 1, "WireWorld", "torus"), shifted)
    monkeypatch.delenv("LIFE_RULE_DIR")
    assert np.array_equal(life.step(CELLS, 1, "WireWorld", "torus"), built_in)


@pytest.mark.parametrize(
    ("cells", "arguments", "message"),
    [
        ([[0, 0.5]], {}, r"cells\[0, 1\] is 0\.5"),
        (np.array([[1, np.nan]], np.float16), {}, r"cells\[0, 1\] is nan"),
        (np.ones((3, 3), complex), {}, r"^cells\b.*\bcomplex128"),
        (1, {}, r"^cells\b.*\(\)"),
        ([["a"]], {}, r"^cells\b.*U1"),
        ([[0, 1], [0]], {}, r"^cells\b"),
        ([0, 1], {}, r"^cells\b.*\(2,\)"),
        ([[0, 1], [2, 3]], {}, r"cells\[1, 0\] is 2\b.*B3/S23.* 1$"),
        ([[0, 257]], {"gens": 0}, r"cells\[0, 1\] is 257"),
        (np.array([[[0, -1]]], np.int8), {"gens": 10**9}, r"cells\[0, 0, 1\] is -1"),
        ([[True]], {"rule": "345/2/4"}, r"\bbool\b.* 4\b"),
        (np.zeros((2, 2), np.int8), {"rule": "B2/S/C200"}, r"\bint8\b.* 200\b"),
        ([[0]], {"gens": -1}, r"^gens\b.* -1$"),
        ([[0]], {"gens": 1.5}, r"^gens\b.* 1\.5$"),
        ([[0]], {"gens": 10**5000}, r"^gens\b.*2\*\*4096.{0,20}$"),
        ([[0]], {"rule": "NoSuchRule"}, "LIFE_RULE_DIR"),
        ([[0]], {"rule": 30}, r"^rule\b.* 30$"),
        ([[0]], {"topology": "tours"}, r"\btorus\W*$"),
        ([[0]], {"topology": "unbounded"}, r"Pattern\(cells\).advance"),
        ([[0, 0]], {"topology": "sphere"}, "2x1"),
        ([[0]], {"rule": "B3/S23:T5,5"}, r"\bwidth\b.*T5,5.*\brule$"),
        ([[0]], {"rule": "B3/S23:T1,1", "topology": "plane"}, r"T1,1.*\btopology\b"),
    ],
)
def test_bad_input(cells: ArrayLike, arguments: dict[str, Any], message: str) -> None:
    with pytest.raises(ValueError, match=message):
        life.step(cells, **arguments)
