"""Signals, threads and forks. The calls here would never end if they were not stopped."""

import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import life
from support import COMMAND, PATIENCE, command, python

pytestmark = pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="needs POSIX signals and fork")

# Another thread sends the signal, which it can only do if the call has released the GIL.
INTERRUPTED = """
import os, signal, threading, life, numpy as np
signal.signal(signal.SIGINT, signal.default_int_handler)
noise = np.random.default_rng(1).random((1024, 1024)) < 0.5
chaos = life.Pattern.soup(300, 300, 1, topology="torus", rule="B34/S34")
os.mkfifo("pipe")
try:
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    {call}
except KeyboardInterrupt:
    print("interrupted", life.Pattern("glider").advance(4).population)
"""


@pytest.mark.parametrize(
    "call",
    [
        "life.step(noise, 10**15, 'B34/S34', 'torus')",
        "life.step(np.tile(noise, (64, 1, 1)), 10**5, 'B2-a/S12', 'torus')",
        "life.step(np.tile(noise, (64, 1)).reshape(-1, 32, 32), 10**5, 'B2-a/S12', 'torus')",
        "life.step(noise, 10**15, noise=0.01)",
        "life.evolve(noise.reshape(-1, 32, 32), 10**6, 10**5, ['B34/S34', 'B2/S'] * 512)",
        "chaos.advance(10**15)",
        "list(chaos.frames(10**15, 10**14))",
        "chaos.identify(10**15)",
        "life.census(10**15, 1)",
        "life.Pattern('pipe')",
    ],
)
def test_ctrl_c_stops_a_call_and_the_next_one_works(call: str) -> None:
    assert python(INTERRUPTED.format(call=call)) == "interrupted 5\n"


@pytest.mark.parametrize("name", ["old.rle", "old.csv"])
def test_ctrl_c_leaves_an_older_file(name: str) -> None:
    Path(name).write_text("old")
    assert python(INTERRUPTED.format(call=f"chaos.save('{name}', 10**15)")) == "interrupted 5\n"
    assert Path(name).read_text() == "old"


def test_an_interrupted_save_leaves_a_checkpoint_to_resume_from() -> None:
    python(INTERRUPTED.format(call="chaos.save('a.rle', 10**15, checkpoint=0.01)"))
    reached = life.Pattern("a.rle.checkpoint")
    assert reached.generation > 0
    with pytest.raises(ValueError, match=r"a\.rle\.checkpoint"):
        life.Pattern("glider").save("a.rle", 4, resume=True)
    with pytest.raises(ValueError, match="resume"):
        life.Pattern("glider").animate(4, resume=True)


def test_threads_share_the_package() -> None:
    boards = np.random.default_rng(1).random((8, 300, 32, 32)) < 0.5
    with ThreadPoolExecutor(4) as threads:
        assert np.array_equal(list(threads.map(lambda some: life.step(some, 20), boards)), life.step(boards, 20))


def test_a_forked_process_has_threads_of_its_own() -> None:
    program = """
import multiprocessing, life, numpy as np

def work(seed):
    return life.step(life.Pattern.soup(2048, 1024, seed).to_numpy(), 9).sum(), life.census(20, seed)

before = work(1)
with multiprocessing.get_context("fork").Pool(2) as pool:
    print(pool.map(work, [1, 1]) == [before] * 2)
"""
    assert python(program) == "True\n"


def test_the_command() -> None:
    assert command("--version") == f"life {life.__version__}\n"
    command("run --width 100 --height 100 --gens 500 --seed 1 -o out.gif")
    assert Path("out.gif").read_bytes().startswith(b"GIF89a")
    misuse = subprocess.run([COMMAND, "run", "--gen", "5"], capture_output=True, text=True, check=False)
    assert (misuse.returncode, "--gens" in misuse.stderr) == (2, True)
    assert not COMMAND.read_bytes().startswith(b"#!"), "a script would start Python first"


def test_the_command_ends_its_output_at_a_signal() -> None:
    words = [str(COMMAND), "run", "--seed", "1", "--gens", "1e15", "--format", "csv", "--quiet"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout is not None
        process.stdout.readline()
        process.terminate()
        assert process.stdout.read().endswith("\n")
        assert process.wait(PATIENCE) == 128 + signal.SIGTERM
