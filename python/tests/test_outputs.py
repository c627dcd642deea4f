"""Saving and showing."""

import base64
import re
from fractions import Fraction
from pathlib import Path
from typing import Any

import pytest

import life
from life import Pattern
from support import command

GLIDER = Pattern("glider")


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("a.rle", {}, "--gens 0"),
        ("a.mc.gz", {"gens": 2**70, "engine": "hashlife", "threads": 1}, "--gens 2^70"),
        ("a.json", {"until": "stable"}, "--until stable"),
        ("a.csv", {"gens": 9, "from_": 2, "every": 3, "changes": True}, "--gens 9 --from 2 --every 3 --changes"),
        ("a.csv", {"format": "matrix", "margin": 1}, "--gens 0 --format matrix --margin 1"),
        ("a.txt", {"marks": "-#"}, "--gens 0 --marks=-#"),
        ("a.npy", {"gens": 3, "view": (-1, -2, 9, 8)}, "--gens 3 --view -1,-2,9,8"),
        ("a.gif", {"loop": True, "view": "follow", "fps": 20, "grid": True}, "--loop --view follow --fps 20 --grid"),
        ("a.gif", {"gens": 8, "color_by": "trail", "hold": (500, 900)}, "--gens 8 --color-by trail --hold 500,900"),
        ("a.apng", {"gens": 2, "delay": 7, "dead": "transparent"}, "--gens 2 --delay 7 --dead transparent"),
        ("a.png", {"scale": 5, "theme": "paper", "alive": "navy"}, "--gens 0 --scale 5 --theme paper --alive navy"),
        ("a.png", {"scale": 1 / 3, "dead": "#123", "label": None}, "--gens 0 --scale 1/3 --dead '#123'"),
        ("a.png", {"scale": Fraction(1, 2)}, "--gens 0 --scale 1/2"),
        ("a.png", {"gens": 4, "size": (300, 200), "plot": True}, "--gens 4 --size 300x200 --plot"),
        ("a.png", {"size": "90x80", "cell_shape": "circle"}, "--gens 0 --size 90x80 --cell-shape circle"),
        (
            "a.svg",
            {"gens": 3, "sheet": 2, "gap": 1, "label": "<{name}>"},
            "--gens 3 --sheet 2 --gap 1 --label <{name}>",
        ),
    ],
)
def test_files_are_the_commands(name: str, options: dict[str, Any], words: str) -> None:
    GLIDER.save(Path(name), **options)
    command(f"run glider --quiet {words} -o command-{name}")
    assert Path(name).read_bytes() == Path(f"command-{name}").read_bytes()


def test_every_option_of_the_command_has_a_keyword() -> None:
    headings = ("The run:", "The outputs:", "Pictures:", "Figures:")
    sections = [section for section in command("run --help").split("\n\n") if section.startswith(headings)]
    options = set(re.findall(r"^ +(?:-\w, )?--([\w-]+)", "\n".join(sections), re.MULTILINE))
    assert len(sections) == len(headings)
    stub = Path(life.__file__).with_name("_life.pyi").read_text("utf-8")
    for option in options - {"output", "play"}:
        assert re.search(rf"\b{option.replace('-', '_')}_?: ", stub), option
        nonsense: dict[str, Any] = {option.replace("-", "_"): object()}
        # The error is about the value, and so the name is known.
        with pytest.raises(ValueError, match="<object object at"):
            GLIDER.save("a.gif", **nonsense)


@pytest.mark.parametrize(
    ("name", "options", "kind", "message"),
    [
        ("no/folder/a.rle", {}, FileNotFoundError, "no/folder/a.rle"),
        ("a.gfi", {}, ValueError, "gfi"),
        ("a.gif", {"colour_by": "age"}, TypeError, r"colour_by\b.*\bcolor_by\W*$"),
        ("a.gif", {"theme": "corral"}, ValueError, r"^theme\b.*\bcoral\W*$"),
        ("a.gif", {"scale": 0}, ValueError, r"^scale\b.* 0$"),
        ("a.gif", {"scale": 10**6}, ValueError, r"\bscale\b.*\bview\b"),
        ("a.gif", {"grid": "no"}, ValueError, r"^grid\b.*'no'"),
        ("a.gif", {"delay": 50, "fps": 5}, ValueError, r"delay\b.*\bfps"),
        ("a.gif", {"hold": (1, -1)}, ValueError, r"\bhold\b.* 60000\b.* -1$"),
        ("a.gif", {"view": (0, 0, 5, 0)}, ValueError, r"\bview\b.*\bheight\b.* 0$"),
        ("a.gif", {"gens": 10**9}, ValueError, r"\bevery\b.*\bfrom_"),
        ("a.gif", {"gens": 5, "from": 6}, ValueError, r"\bfrom_.*\bgens"),
    ],
)
def test_a_refusal_writes_nothing(name: str, options: dict[str, Any], kind: type[Exception], message: str) -> None:
    with pytest.raises(kind, match=message):
        GLIDER.save(name, **options)
    assert list(Path().iterdir()) == []


def test_an_unused_option_is_a_warning_at_the_call() -> None:
    with pytest.warns(UserWarning, match=r"^color_by\b") as warnings:
        GLIDER.save("a.rle", color_by="age")
    assert warnings[0].filename == __file__


def test_a_notebook_is_given_the_saved_picture() -> None:
    for pattern in (GLIDER, GLIDER - GLIDER, Pattern("gosper-glider-gun").advance(2**80)):
        pattern.save("a.png")
        assert pattern._repr_png_() == Path("a.png").read_bytes()


def test_an_animation_holds_the_saved_file() -> None:
    start = Pattern("r-pentomino")
    start.save("a.gif", gens=200, view="core")
    animation, saved = start.animate(200, view="core"), Path("a.gif").read_bytes()
    assert bytes(animation) == saved
    assert f'src="data:image/gif;base64,{base64.b64encode(saved).decode()}"' in animation._repr_html_()
    with pytest.raises(ValueError, match=r"^format\b.*\bgif\b.*\brle$"):
        start.animate(5, format="rle")
    with pytest.raises(ValueError, match=r"^1000000001\b"):
        start.animate(10**9)


@pytest.mark.parametrize("format", ["gif", "apng", "html"])
def test_a_name_stays_text(format: str) -> None:
    page = Pattern('#N "><script>alert(1)</script>\nx = 3, y = 1\n3o!').animate(2, format=format)._repr_html_()
    assert "&lt;script&gt;alert(1)" in page
    assert page.count("<") == (2 if format == "html" else 1)


def test_a_gallery_is_that_of_the_command() -> None:
    command("gallery block glider -r Life -r HighLife --loop --grid --columns 2 -o theirs.gif")
    life.gallery(["block", "glider"], "ours.gif", rule=["Life", "HighLife"], loop=True, grid=True, columns=2)
    assert Path("ours.gif").read_bytes() == Path("theirs.gif").read_bytes()


def test_a_gallery_takes_patterns_and_rules_of_your_own() -> None:
    frozen = life.Rule(lambda cell, neighbors: cell, name="Frozen")
    life.gallery([life.Pattern("r-pentomino")], "a.svg", rule=["Life", frozen], gens=1, label="{rule}={population}")
    assert [f">{caption}<" in Path("a.svg").read_text() for caption in ("Life=6", "Frozen=5")] == [True, True]
    assert bytes(life.gallery(["block", "tub"])).startswith(b"\x89PNG")


def test_figures_take_the_options_of_the_command() -> None:
    command("run glider --gens 8 --axes --note 0,0,3,3,here --font-size 20 --view 0,0,4,4@0 --view fit@8 -o theirs.pdf")
    views = ["0,0,4,4@0", "fit@8"]
    life.Pattern("glider").save("ours.pdf", gens=8, axes=True, note=(0, 0, 3, 3, "here"), font_size=20, view=views)
    assert Path("ours.pdf").read_bytes() == Path("theirs.pdf").read_bytes()
