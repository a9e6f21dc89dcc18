"""Real Dask processes on loopback. Every client is a process too, so the guard covers it."""

import os
import pickle
import signal
import socket
import subprocess
import sys
from pathlib import Path

import cloudpickle
import pytest

import simcli
from simcli.players.catalogue import versions
from simcli.workers import cluster
from tests.players.bots.support import duellist, program, python_bot, scripted
from tests.support import (
    assert_refused,
    battlesim,
    battlesim_process,
    battlesim_started,
    csv_bytes,
    size_of,
    wait_until,
)
from tests.workers.loopback import loopback_cluster

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")

SEA = ("--board=6x6", "--fleet=3,2", "--touching=apart")


@pytest.fixture
def dask(loopback_only):
    with loopback_cluster() as started:
        yield started
    assert {"socket.bind", "socket.connect"} <= set(loopback_only.read_text().split())


def battlesim_after(preamble, *arguments):
    """The command in a process that first runs a line of Python."""
    script = f"{preamble}; from simcli.commands.main import main; main()"
    command = [sys.executable, "-c", script, *arguments]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    [line] = done.stderr.splitlines()
    return done.returncode, line


def await_games():
    size = size_of("run/games.csv")
    wait_until(lambda: size_of("run/games.csv") > size + 100)


@pytest.mark.slow
def test_a_cluster_that_loses_a_worker_and_then_its_scheduler_gives_the_local_bytes(dask):
    field = ("-s", "exact", "-s", "hard", "-s", python_bot("bot.py", "1 / 0", [2]), *SEA)
    first, _ = dask.add_workers(2, "--nthreads", "2")
    flags = ("--out", "run", "--scheduler", dask.address)
    with battlesim_started("run", *field, "--games", 10**8, *flags) as process:
        wait_until(lambda: size_of("run/games.csv") > 100)
        code = Path("bot.py").read_text()
        Path("bot.py").unlink()  # so the workers can have it only by being sent it
        first.kill()
        await_games()
        await_games()
        Path("bot.py").write_text(code)
        os.killpg(process.pid, signal.SIGINT)
        assert process.communicate(timeout=60)[1].endswith(f"--scheduler {dask.address}\n")
    with battlesim_started("run", *flags, "--resume") as process:
        await_games()
        dask.scheduler.kill()
        [error] = process.communicate(timeout=120)[1].splitlines()
    assert process.returncode == 1
    assert "lost the Dask scheduler" in error

    games = simcli.load("run").summary.games[0] + 3
    assert battlesim("run", "--out", "run", "--resume", "--games", games).code == 4
    assert battlesim("run", *field, "--out", "local", "--games", games).code == 4
    assert csv_bytes("run") == csv_bytes("local")


@pytest.mark.slow
def test_no_workers_or_one_of_another_version_is_told_before_anything_is_written(dask):
    run = ("run", "-s", "hard", "--out", "run", "--scheduler", dask.address)
    hurry = "import simcli.workers.cluster as c; c._FIRST_WORKER_SECONDS = 0"
    code, error = battlesim_after(hurry, *run)
    assert (code, "no workers" in error) == (1, True)

    dask.add_workers(1)
    code, error = battlesim_after("import simcli.players.catalogue as v; v.PLAY_VERSION = 0", *run)
    assert code == 1
    assert "the worker at tcp://127.0.0.1:" in error
    assert error.endswith("and this battlesim 0")
    assert not Path("run").exists()

    compare = ("compare", "-s", "easy", "-s", "hard", *SEA)
    assert battlesim_process(*compare, "--scheduler", dask.address) == battlesim(*compare)
    contest = ("contest", "-s", "hard", "-s", duellist("bot.py"), "--series=3", "--duels=4", *SEA)
    assert battlesim_process(*contest, "--out=far", "--scheduler", dask.address).code == 0
    assert battlesim(*contest, "--out=near").code == 0
    assert csv_bytes("far") == csv_bytes("near")


@pytest.mark.slow
def test_a_scheduler_that_cannot_be_reached_is_named(loopback_only):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        hurry = "import simcli.workers.cluster as c; c._CONNECT_SECONDS = 0.2"
        code, error = battlesim_after(hurry, "run", "--scheduler", address)
    assert (code, f"cannot reach the Dask scheduler at {address}" in error) == (1, True)
    assert not Path("results").exists()


def test_no_bytecode_is_sent_and_another_python_is_refused(monkeypatch):
    sent = cloudpickle.dumps(cluster._gated(None, versions))
    assert b"CodeType" not in sent
    assert pickle.loads(sent)()[0] is None
    monkeypatch.setattr("sys.version_info", (3, 99, 0))
    assert "has Python 3.99" in pickle.loads(sent)()[0]


@pytest.mark.slow
def test_the_games_of_a_frozen_worker_are_played_by_the_others(dask):
    frozen, _ = dask.add_workers(2)
    hurry = "import simcli.workers.cluster as c; c._SILENT_SECONDS = c._OVERDUE_SECONDS = 2"
    field = (
        "-s",
        program(Path.cwd() / "bot.py", f"os.kill({frozen.pid}, signal.SIGSTOP)", [3]),
        *SEA,
    )
    field = (*field, "--games=3000", "--trust")
    code, note = battlesim_after(hurry, "run", *field, "--out=run", "--scheduler", dask.address)
    assert (code, "has fallen silent" in note) == (0, True)
    battlesim("run", *field, "--out=local")
    assert csv_bytes("run") == csv_bytes("local")


def test_without_dask_the_message_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert_refused(battlesim("run", "--scheduler", "127.0.0.1:1"), "pip install", "[cluster]")


def test_the_guard_stops_and_records_any_other_host(loopback_only):
    """It is shown the event alone: no socket is opened."""
    script = "import sys; sys.audit('socket.connect', None, ('elsewhere.invalid', 80))"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "not allowed in a test" in done.stderr
    assert loopback_only.read_text() == "socket.connect elsewhere.invalid\n"
    loopback_only.write_text("")


@pytest.mark.slow
def test_a_search_on_a_cluster_gives_the_local_answer(dask):
    dask.add_workers(1, "--nthreads", "2")
    search = ("hide", "--against", "hard", "--games", 1000)
    assert battlesim_process(*search, "--scheduler", dask.address) == battlesim(*search)


@pytest.mark.slow
def test_a_cluster_gives_the_local_luck(dask):
    dask.add_workers(1, "--nthreads", "2")
    run = ("run", "-s", "hard", "-s", "hunt", *SEA, "--games", 300, "--adjust-luck")
    assert battlesim_process(*run, "--out", "run", "--scheduler", dask.address).code == 0
    assert battlesim(*run, "--out", "local").code == 0
    assert csv_bytes("run") == csv_bytes("local")


@pytest.mark.slow
def test_a_program_and_its_data_are_sent_to_the_workers(dask):
    dask.add_workers(2)
    bot = scripted("bot.py", ready="{open('word').read()}")
    Path("word").write_text("ready")
    flags = ("run", "-s", bot, "--board=4x3", "--fleet=3,2", "--touching=allowed", "--games=120")
    assert battlesim(*flags, "--out=local").code == 0
    # Once the copies are made, the files that the workers could find by themselves are others.
    spoil = (
        "import simcli.jobs.run.session as s; o = s.open_workers; s.open_workers = lambda *a: "
        "[open(name, 'w').close() for name in ('bot.py', 'word')] and o(*a)"
    )
    code, _ = battlesim_after(spoil, *flags, "--out=run", "--quiet", "--scheduler", dask.address)
    assert (code, csv_bytes("run")) == (0, csv_bytes("local"))
