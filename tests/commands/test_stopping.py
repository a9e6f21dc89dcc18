"""A run that stops early keeps whole games, sums them up, and leaves no process behind."""

import os
import resource
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import simcli
from tests.support import BATTLESIM, battlesim_process, is_running, wait_until

ENDLESS = ("run", "-s", "montecarlo", "--games", "100000000", "--workers", "2", "--out", "folder")

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


@pytest.fixture
def running():
    """A run that has written some games, and its child processes."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*BATTLESIM, *ENDLESS], start_new_session=True, **pipes) as process:
        try:
            games = Path("folder/games.csv")
            wait_until(lambda: games.exists() and games.stat().st_size > 2000)
            listed = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text()
            children = [int(pid) for pid in listed.split()]
            yield process, children
        finally:
            process.kill()
    wait_until(lambda: not any(map(is_running, children)))


def assert_partial_run():
    run = simcli.load("folder")
    assert not run.complete
    assert len(run.games) == run.summary.games.sum() > 0
    assert set(run.games.fault) == {"ok"}


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_prints_the_standings_so_far(running, stop):
    process, _ = running
    os.killpg(process.pid, stop)
    out, err = process.communicate(timeout=60)
    assert (process.returncode, err) == (130, "Interrupted. The games played so far are kept.\n")
    assert "montecarlo" in out
    assert_partial_run()


def test_a_dead_worker_ends_the_run(running):
    process, children = running
    os.kill(children[-1], signal.SIGKILL)
    _, err = process.communicate(timeout=60)
    assert process.returncode == 1
    assert err == "Error: could not finish: a worker process died; the games so far are in folder\n"
    assert_partial_run()


def test_workers_exit_when_the_run_is_killed(running):
    process, children = running
    process.kill()
    wait_until(lambda: not any(map(is_running, children)))
    assert not simcli.load("folder").complete


def test_a_failed_write_leaves_no_cut_off_line():
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    result = battlesim_process(*ENDLESS, preexec_fn=limit_files)
    assert result.code == 1
    assert result.err.startswith("Error: could not finish: file too large")
    assert_partial_run()
