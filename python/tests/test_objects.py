"""Objects where they lie, finding and replacing, and running backwards."""

from functools import reduce
from operator import or_

import pytest

import life

GLIDER = life.Pattern("glider")


def test_the_objects_of_ash_give_it_back() -> None:
    for ash in life.Pattern("r-pentomino"), life.Pattern.soup(40, 40, 2, topology="torus"):
        ash = ash.advance(until="stable")
        objects = ash.objects()
        assert reduce(or_, objects) == ash
        assert sum(each.population for each in objects) == ash.population
        assert {(each.rule, each.generation) for each in objects} == {(ash.rule, ash.generation)}


def test_finds_are_the_objects_and_can_be_replaced() -> None:
    ash = life.Pattern("r-pentomino").advance(until="stable")
    assert ash.find(GLIDER) == ash.find("glider") == [each for each in ash.objects() if each.name == "glider"]
    assert len(ash.find(GLIDER, exact=True)) < 6
    assert len(ash.replace(GLIDER, "block").find("block")) == 8 + 6
    with pytest.raises(ValueError, match=r"touch|overlap"):
        life.Pattern("honey-farm").replace("beehive", "pulsar")


def test_what_does_not_settle_is_refused() -> None:
    with pytest.raises(ValueError, match="100"):
        life.Pattern("r-pentomino").advance(until="stable", gens=100)
    with pytest.raises(ValueError, match="still"):
        GLIDER.advance(until="still")  # type: ignore[arg-type]
    with pytest.raises(TypeError):
        GLIDER.advance()


def test_objects_go_back_to_where_they_lay() -> None:
    assert GLIDER.advance(-4) == GLIDER.shift(-1, -1)
    assert [GLIDER.advance(10).advance(-n).generation for n in (3, 30)] == [7, 0]
    with pytest.raises(ValueError, match="repeat"):
        life.Pattern("acorn").advance(-1)
