"""The build backend: maturin's, except that the wheel also gets the `life` command.

maturin packs a Python module or a program, but not both. A script that called into the module would have to start
Python first, which takes longer than most runs. So the command is built here, and put among the wheel's scripts.
"""

import json
import os
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import maturin
from maturin import (
    build_editable,
    build_sdist,
    get_requires_for_build_editable,
    get_requires_for_build_sdist,
    get_requires_for_build_wheel,
    prepare_metadata_for_build_editable,
    prepare_metadata_for_build_wheel,
)

__all__ = [
    "build_editable",
    "build_sdist",
    "build_wheel",
    "get_requires_for_build_editable",
    "get_requires_for_build_sdist",
    "get_requires_for_build_wheel",
    "prepare_metadata_for_build_editable",
    "prepare_metadata_for_build_wheel",
]

# maturin packs the folder that is named after the module, and installers put its `scripts` on the PATH.
DATA = Path("life._life.data")


def build_wheel(
    wheel_directory: str, config_settings: Mapping[str, Any] | None = None, metadata_directory: str | None = None
) -> str:
    """Builds the wheel, and returns its name."""
    # Without this, maturin warns that it is not the backend.
    os.environ["MATURIN_NO_MISSING_BUILD_BACKEND_WARNING"] = "1"
    arguments = maturin.get_maturin_pep517_args(config_settings)
    profile = arguments[arguments.index("--profile") + 1] if "--profile" in arguments else "python"
    scripts = DATA / "scripts"
    scripts.mkdir(parents=True, exist_ok=True)
    try:
        shutil.copy(build_command(profile), scripts)
        return maturin.build_wheel(wheel_directory, config_settings, metadata_directory)
    finally:
        shutil.rmtree(DATA)


def build_command(profile: str) -> str:
    """Builds the command, and returns its path. With `--workspace`, the module can share the build of the library."""
    cargo = ["cargo", "build", "--locked", "--workspace", "--bins", "--profile", profile]
    log = subprocess.run([*cargo, "--message-format=json-render-diagnostics"], stdout=subprocess.PIPE, check=True)
    messages = map(json.loads, log.stdout.splitlines())
    return next(str(message["executable"]) for message in messages if message.get("executable"))
