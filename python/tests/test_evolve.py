"""Trajectories, a rule for each board, chance and other axes, for `life.evolve` and `life.step`."""

import itertools
import json
import re
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import life
from support import ROOT, command, python, write_shift_rule

BOARDS = np.random.default_rng(1).integers(0, 2, (2, 5, 12, 17), np.uint8)
RULES = ["B3/S23", "HighLife", "B2/S", "B2-a/S12", "B03/S23", "345/2/4", "Bosco", "Rule 30", "B3/S23", "B/S8"]


@pytest.mark.parametrize(
    ("gens", "every", "generations"), [(0, 1, [0]), (3, 1, [0, 1, 2, 3]), (7, 3, [0, 3, 6, 7]), (2, 10**30, [0, 2])]
)
@pytest.mark.parametrize("dtype", ["?", "u1", ">i2", "f2", "f4"])
def test_frames_are_steps(gens: int, every: int, generations: list[int], dtype: str) -> None:
    frames = life.evolve(BOARDS.astype(dtype), gens, every, topology="torus")
    assert frames.dtype == dtype
    assert np.array_equal(frames, np.stack([life.step(BOARDS, n, topology="torus") for n in generations], 2))


def test_frames_far_apart_skip_cycles() -> None:
    glider = life.Pattern("glider").to_numpy((0, 0, 8, 8))
    frames = life.evolve(glider, 2**70 + 4, 2**69, topology="torus")
    assert np.array_equal(frames, [glider, glider, glider, np.roll(glider, (1, 1), (0, 1))])


def test_empty_batches_keep_their_shape() -> None:
    assert life.evolve(np.zeros((0, 4, 4), bool), 2, rule=[]).shape == (0, 3, 4, 4)
    assert life.evolve(np.zeros((2, 0, 4), bool), 2, rule=["Seeds", "Life"]).shape == (2, 3, 0, 4)


def test_each_board_has_its_own_rule() -> None:
    alone = [life.evolve(board, 5, rule=rule) for board, rule in zip(BOARDS.reshape(-1, 12, 17), RULES, strict=True)]
    for rules in (RULES, tuple(RULES), np.array(RULES), iter(RULES)):
        assert np.array_equal(life.evolve(BOARDS, 5, rule=rules), np.reshape(alone, (2, 5, 6, 12, 17)))


def test_a_list_takes_files_and_one_board() -> None:
    write_shift_rule(Path("North.rule"), "n")
    pair = BOARDS[0, :2]
    after = life.step(pair, rule=[Path("North.rule"), "Life"], topology="torus")
    assert np.array_equal(after, [np.roll(pair[0], 1, 0), life.step(pair[1], topology="torus")])
    on_tori = life.step(pair, rule=["Seeds:T17,12", "Life:T17,12"])
    assert np.array_equal(on_tori, life.step(pair, rule=["Seeds", "Life"], topology="torus"))


def test_the_first_board_has_the_luck_of_the_command() -> None:
    start = life.Pattern.soup(70, 9, seed=3, topology="torus")
    line = "run --width 70 --height 9 --topology torus --seed 3 --synchrony 0.8 --noise 0.1 --gens 5"
    wanted = json.loads(command(f"{line} --format matrix-json"))
    twins = life.step([start.to_numpy()] * 2, 5, topology="torus", synchrony=0.8, noise=0.1, seed=3)
    assert twins[0].tolist() == wanted != twins[1].tolist()
    start.save("a.rle", 5, synchrony=0.8, noise=0.1, seed=3)
    assert life.Pattern("a.rle").to_numpy().tolist() == wanted


def test_single_steps_equal_one_call() -> None:
    frames = life.evolve(BOARDS, 4, rule=RULES, synchrony=0.5, seed=1, generation=2**64 - 2)
    for n in range(4):
        after = life.step(frames[:, :, n], rule=RULES, synchrony=0.5, seed=1, generation=2**64 - 2 + n)
        assert np.array_equal(after, frames[:, :, n + 1])


def test_without_a_seed_each_call_has_its_own_luck() -> None:
    assert not np.array_equal(life.step(BOARDS, noise=0.5), life.step(BOARDS, noise=0.5))
    with pytest.warns(UserWarning, match="seed"):
        life.step(BOARDS, seed=1)


def test_the_manual_has_the_random_function() -> None:
    names: dict[str, Any] = {}
    exec(re.findall(r"```python\n(.*?)```", (ROOT / "docs/chance.md").read_text("utf-8"), re.DOTALL)[0], names)  # noqa: S102
    flips = life.step(np.zeros((2, 3, 70), bool), noise=0.3, seed=5, generation=8)
    for board, row, column in np.ndindex(flips.shape):
        assert flips[board, row, column] == names["happens"](0.3, 5, 1, board, 8, column, row)


@pytest.mark.parametrize("axes", [*itertools.permutations(range(4), 2), (-3, -2)])
def test_any_two_axes_are_rows_and_columns(axes: tuple[int, int]) -> None:
    cells = np.moveaxis(BOARDS, (2, 3), axes)
    wanted = life.evolve(BOARDS, 2, rule=RULES)
    frames = life.evolve(cells, 2, rule=RULES, axes=axes)
    for n in range(3):
        assert np.array_equal(frames.take(n, axes[0] % 4), np.moveaxis(wanted[:, :, n], (2, 3), axes))
    assert np.array_equal(life.step(cells, 2, rule=RULES, axes=axes), frames.take(2, axes[0] % 4))


def test_a_channel_stays_last() -> None:
    frames = life.evolve(BOARDS[0, ..., None], 3, axes=(1, 2))
    assert frames.shape == (5, 4, 12, 17, 1)
    assert frames.flags.c_contiguous


def test_one_axis_is_a_row() -> None:
    row = BOARDS[0, 0, 0]
    assert np.array_equal(life.step(row, rule="Rule 90", topology="torus"), np.roll(row, 1) ^ np.roll(row, -1))
    assert np.array_equal(life.evolve(row, 9, rule="Rule 110"), life.evolve(row[None], 9, rule="Rule 110")[:, 0])


def test_a_result_past_the_memory_limit_is_refused() -> None:
    for gens in (10**12, 10**100):
        with pytest.raises(MemoryError):
            life.evolve(BOARDS, gens)
    with pytest.raises(MemoryError):
        life.step(np.broadcast_to(np.uint8(0), (10**9, 1000, 1000)))
    program = (
        "import life\nlife.set_memory_limit(10**6)\ntry: life.evolve([[0]], 10**6)\nexcept MemoryError: print('no')"
    )
    assert python(program) == "no\n"


@pytest.mark.parametrize(
    ("cells", "arguments", "message"),
    [
        (BOARDS, {"every": 0}, r"^every\b"),
        (BOARDS, {"rule": RULES[:3]}, r"^rule\b.* 10\b.* 3$"),
        (BOARDS, {"rule": itertools.repeat("Life")}, r"^rule\b.* 10\b"),
        (BOARDS, {"rule": [*RULES[:9], "Lief"]}, r"^rule\[9\].*Lief"),
        (BOARDS, {"rule": [*RULES[:9], 30]}, r"^rule\[9\].* 30$"),
        (BOARDS, {"rule": [*RULES[:9], "Life:T17,12"]}, r"rule\[9\].*\btopology\b"),
        (BOARDS, {"rule": RULES, "noise": 0.1}, r"\b5\b.*345/2/4"),
        (BOARDS.astype(bool), {"rule": RULES}, r"\bbool\b.*345/2/4"),
        ([[[3, 0]], [[0, 3]]], {"rule": ["WireWorld", "Seeds"]}, r"cells\[1, 0, 1\] is 3\b.*B2/S"),
        (BOARDS, {"noise": 1.5}, r"^noise\b.* 1\.5$"),
        (BOARDS, {"synchrony": "half"}, r"^synchrony\b"),
        (BOARDS, {"noise": 0.1, "seed": -1}, r"^seed\b.* -1$"),
        (BOARDS, {"generation": -1}, r"^generation\b.* -1$"),
        (BOARDS[..., None], {}, r"axes=\(2, 3\)"),
        (BOARDS, {"axes": (1, -3)}, r"^axes\b"),
        (BOARDS, {"axes": (0, 4)}, r"\baxes\b.* 4$"),
        (BOARDS, {"axes": 1}, r"^axes\b"),
        ([[[0, 0], [0, 0]], [[2, 0], [0, 0]]], {"axes": (0, 1)}, r"cells\[1, 0, 0\] is 2\b"),
        ([0, 1], {"rule": "Rule 30", "axes": (0, 1)}, r"\baxes\b"),
        ([0, 1], {"rule": "W30"}, r"\(2,\).*W30"),
    ],
)
def test_bad_input(cells: Any, arguments: dict[str, Any], message: str) -> None:  # noqa: ANN401
    with pytest.raises(ValueError, match=message):
        life.evolve(cells, 1, **arguments)
