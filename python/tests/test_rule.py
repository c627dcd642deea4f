"""Rules that are written as functions."""

import copy
import itertools
import pickle
from typing import Any, cast

import numpy as np
import pytest

import life
from support import command_rows

BOARDS = np.random.default_rng(1).integers(0, 2, (3, 12, 17), np.uint8)


def conway(cell: int, neighbors: tuple[int, ...]) -> int:
    return sum(neighbors) == 3 or (cell and sum(neighbors) == 2)


def test_a_function_goes_wherever_a_rule_does() -> None:
    rule = life.Rule(conway)
    assert np.array_equal(life.step(BOARDS, 5, rule=rule), life.step(BOARDS, 5))
    assert life.Pattern("glider", rule).advance(2**40) == life.Pattern("glider").advance(2**40)
    assert life.Pattern.soup(20, 20, 1, rule=rule).advance(9) == life.Pattern.soup(20, 20, 1).advance(9)
    assert life.census(5, 1, rule) == life.census(5, 1)


def test_the_neighbors_come_in_reading_order() -> None:
    for neighborhood in ("moore", "von-neumann", "hexagonal", [(2, 1), (-3, 0), (1, -1)]):
        first = life.Rule(lambda _, neighbors: neighbors[0], neighborhood=neighborhood, name="Shift")
        assert first.neighborhood == sorted(first.neighborhood, key=lambda offset: offset[::-1])
        x, y = first.neighborhood[0]
        assert np.array_equal(life.step(BOARDS, 1, first, "torus"), np.roll(BOARDS, (-y, -x), (1, 2)))


def test_files_and_pickles_carry_the_rule() -> None:
    rule = life.Rule(lambda cell, neighbors: (cell + sum(neighbors)) % 3, 3, [(-2, 0), (1, 0)], "Sum of three")
    assert pickle.loads(pickle.dumps(rule)) == copy.deepcopy(rule) == rule != life.Rule(conway)
    assert len({rule, copy.copy(rule)}) == 1
    pattern = life.Pattern("glider", rule)
    later = pattern.advance(7)
    for name in ("a.rle", "a.mc"):
        pickle.loads(pickle.dumps(pattern)).save(name, 3)
        assert life.Pattern(name).advance(4) == later
        assert command_rows(f"run {name} --gens 4 --format json")[0]["population"] == later.population
    for edited in (pattern.flip("x").flip("x"), pattern | pattern, pattern.crop(0, 0, 9, 9)):
        assert life.Pattern(edited.to_rle()).advance(7) == later


def test_an_exception_comes_through_as_it_is() -> None:
    error = KeyError("mine")

    def fail(_cell: int, _neighbors: tuple[int, ...]) -> int:
        raise error

    with pytest.raises(KeyError) as raised:
        life.Rule(fail)
    assert raised.value is error


@pytest.mark.parametrize("answer", [2, -1, 256, 2**80, 0.5, float("nan"), None, "1"])
def test_an_answer_that_is_no_state_names_its_neighborhood(answer: object) -> None:
    with pytest.raises(ValueError, match=r"\(1, \(0, 1\)\)"):
        life.Rule(lambda *asked: cast(int, answer) if asked == (1, (0, 1)) else 0, neighborhood=[(-1, 0), (1, 0)])


def test_numpy_may_give_the_answers() -> None:
    rules = {life.Rule(lambda cell, _, kind=kind: kind(cell)) for kind in (int, np.bool_, np.uint8, np.float32)}  # type: ignore[misc]
    assert len(rules) == 1


@pytest.mark.parametrize(
    ("options", "value"),
    [
        ({"states": 1}, "256"),
        ({"states": 6}, r"2\^22"),
        ({"neighborhood": "square"}, "von-neumann"),
        ({"neighborhood": [(0, 0)]}, "0, 0"),
        ({"neighborhood": [1, 2]}, "x, y"),
        ({"neighborhood": ((x, 0) for x in itertools.count(1))}, r"2\^22"),
        ({"name": "a/b"}, "a/b"),
    ],
)
def test_mistakes_are_refused_before_the_function_is_asked(options: dict[str, Any], value: str) -> None:
    with pytest.raises(ValueError, match=value):
        life.Rule(lambda *_: pytest.fail("asked"), **options)
