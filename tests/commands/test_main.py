"""Whatever state the process finds itself in, it ends without a traceback."""

import os
import subprocess
import sys

import pytest

from tests.support import battlesim_process, posix_only

TINY = ("--board", "4x1", "--fleet", "2")


def python(script, *arguments, env=None):
    command, env = [sys.executable, "-c", script, *arguments], {**os.environ, **(env or {})}
    return subprocess.run(command, capture_output=True, text=True, env=env, timeout=120)


@pytest.mark.parametrize(
    ("closed", "arguments", "code", "error"),
    [
        (0, ("-",), 2, "Error: standard input: cannot be read: it is closed\n"),
        (0, ("--interactive",), 0, ""),
        (1, ("--interactive",), 0, ""),
        (1, ("--format", "csv"), 0, ""),
        (2, ("--seed", "x"), 2, ""),
    ],
)
@pytest.mark.slow
def test_a_closed_stream(closed, arguments, code, error):
    options = {"stdin": subprocess.DEVNULL, "preexec_fn": lambda: os.close(closed)}
    result = battlesim_process("solve", *TINY, *arguments, **options)
    assert (result.code, result.err) == (code, error)


@pytest.mark.slow
def test_a_run_plays_with_every_stream_closed():
    flags = ("-s", "hard", "--games=9", "--workers=2", "--out=run")
    assert battlesim_process("run", *flags, preexec_fn=lambda: os.closerange(0, 3)).code == 0
    assert battlesim_process("compare", "run").code == 0


@pytest.mark.parametrize(
    ("stream", "arguments", "code"), [(1, (), 1), (1, ("--format=csv",), 1), (2, ("--seed=x",), 2)]
)
@posix_only("preexec_fn")
def test_a_pipe_that_nobody_reads(stream, arguments, code):
    def break_pipe():
        os.dup2(os.pipe()[1], stream)  # the other end does not outlive `exec`

    env = {"PYTHONUNBUFFERED": ""}
    result = battlesim_process("solve", *TINY, *arguments, env=env, preexec_fn=break_pipe)
    assert (result.code, result.err) == (code, "")


INTERRUPTED_IMPORT = """
import signal, sys, time

def press():
    signal.raise_signal(signal.{signal})

def disguised():
    try:
        press()
    except KeyboardInterrupt:
        raise ImportError("initialization failed") from None

def swallowed():
    try:
        press()
    except BaseException:
        time.sleep(30), print("never woken", flush=True)

def dropped():
    type("Lock", (), dict(__del__=lambda _: press()))()
    time.sleep(30), print("never woken", flush=True)

class Finder:
    def find_spec(name, *_):
        if name == "{module}":
            {how}()

signal.signal(signal.SIGINT, signal.default_int_handler)
sys.meta_path.insert(0, Finder)
from simcli.__main__ import start
start()
"""


@pytest.mark.parametrize(
    ("module", "how", "signal"),
    [
        ("click", "press", "SIGINT"),
        ("simcli.base.errors", "press", "SIGTERM"),
        ("simcli.engine", "press", "SIGINT"),
        ("simcli.engine", "disguised", "SIGINT"),
        ("simcli.engine", "swallowed", "SIGINT"),
        ("simcli.engine", "dropped", "SIGINT"),
    ],
)
def test_an_interrupt_during_start_up(module, how, signal):
    done = python(INTERRUPTED_IMPORT.format(module=module, how=how, signal=signal), "solve")
    assert (done.returncode, done.stdout, done.stderr.strip()) == (130, "", "")
