"""The stubs, the docstrings, the manual and the notebook tell the truth."""

import doctest
import importlib.metadata
import inspect
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import life
from support import PATIENCE, ROOT

PUBLIC = [getattr(life, name) for name in life.__all__ if not name.startswith("_")]
METHODS = [getattr(life.Pattern, name) for name in vars(life.Pattern) if not name.startswith("_")]


def run_module(*words: str | Path) -> None:
    subprocess.run([sys.executable, "-m", *words], check=True, timeout=PATIENCE)


def test_the_stubs_match_the_module() -> None:
    assert (Path(life.__file__).parent / "py.typed").exists()
    run_module("mypy.stubtest", "life")


def test_everything_has_a_docstring_whose_examples_hold() -> None:
    runner = doctest.DocTestRunner()
    for item in PUBLIC + METHODS:
        docstring = inspect.getdoc(item)
        assert docstring, item
        runner.run(doctest.DocTestParser().get_doctest(docstring, {"life": life}, item.__name__, None, 0))
    assert runner.tries > 0
    assert runner.failures == 0


@pytest.mark.parametrize("page", ["docs/python.md", "python/README.md"])
def test_the_manual_runs_and_prints_what_it_says(page: str, capsys: pytest.CaptureFixture[str]) -> None:
    # .ci/released names the tree of an earlier release.
    tree = Path(os.environ.get("LIFE_MANUAL", ROOT))
    blocks = re.findall(r"^```python\n(.*?)^```", (tree / page).read_text("utf-8"), re.MULTILINE | re.DOTALL)
    assert blocks
    names: dict[str, object] = {}
    for block in blocks:
        exec(block, names)  # noqa: S102
        assert capsys.readouterr().out.splitlines() == re.findall(r"^ *print\(.*\)  # (.*)$", block, re.MULTILINE)


def test_the_notebook_shows_a_pattern_and_an_animation() -> None:
    run_module("nbconvert", "--execute", "--to=notebook", "--output-dir=.", ROOT / "python/tour.ipynb")
    executed = Path("tour.ipynb").read_text("utf-8")
    assert '"image/png"' in executed
    assert "data:image/gif;base64" in executed


def test_the_package_carries_the_licences() -> None:
    installed = importlib.metadata.distribution("life-automata")
    licences = list(ROOT.glob("LICENSE-*"))
    assert len(licences) == 3
    for licence in licences:
        assert installed.read_text(f"licenses/{licence.name}") == licence.read_text()
