"""However a run is stopped, it leaves no process behind, and resumes to an unbroken run's bytes."""

import os
import random
import shlex
import signal
import sys
import time
from pathlib import Path

import pytest

import simcli
from simcli.game.placer import UNIFORM
from simcli.game.rules import Rules
from simcli.jobs.run.work import Games
from simcli.players.notes import Fault
from simcli.players.spec import parse_spec
from simcli.settings.config import Entry
from simcli.store.store import Store
from simcli.workers.local import LocalWorkers
from tests.players.bots.support import program, python_bot
from tests.support import (
    assert_refused,
    battlesim,
    battlesim_process,
    battlesim_started,
    csv_bytes,
    is_running,
    session_of,
    size_of,
    wait_until,
)

FOLDER = Path("my run's folder")
FIELD = ("-s", "hard", "-s", "montecarlo:samples=200", "--workers", 2)
ENDLESS = ("run", *FIELD, "--games", 10**8, "--out", FOLDER)
RESUME = ("run", "--out", FOLDER, "--resume")
SMALL = ("--board=5x5", "--fleet=3,2", "--touching=allowed", "--workers=2")

resource = pytest.importorskip("resource")
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


def await_games():
    size = size_of(FOLDER / "games.csv")
    wait_until(lambda: size_of(FOLDER / "games.csv") > size + 2000)


def saved_games():
    return Store(FOLDER).progress.tally.games


def assert_partial_run():
    run = simcli.load(FOLDER)
    assert not run.complete
    assert len(run.games) == run.summary.games.sum() > 0
    assert set(run.games.fault) == {"ok"}


def assert_resumes(command=RESUME, field=FIELD):
    games = saved_games() + 7
    code = battlesim(*command, "--games", games).code
    assert battlesim("run", *field, "--games", games, "--out", "unbroken").code == code
    assert csv_bytes(FOLDER) == csv_bytes("unbroken")


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.slow
def test_a_burst_of_interrupts_prints_the_standings_and_the_command_to_resume(stop):
    with battlesim_started(*ENDLESS) as process:
        await_games()
        wait_until(saved_games)  # games that are written but not yet counted are cut off again
        for _ in range(3):
            os.killpg(process.pid, stop)
            time.sleep(0.002)
        out, err = process.communicate(timeout=60)
    message, command = err.splitlines()
    assert (process.returncode, message[:12]) == (130, "Interrupted.")
    assert "montecarlo" in out
    assert_partial_run()
    assert_resumes(shlex.split(command)[1:])


def test_workers_are_ended_in_the_middle_of_hours_in_the_engine():
    entry = Entry(parse_spec("montecarlo:samples=1000000"), UNIFORM, Rules())
    with LocalWorkers(1) as workers:
        pid = workers.submit(os.getpid).result()
        workers.submit(Games(entry), range(30_000))
        wait_until(lambda: ") R " in Path(f"/proc/{pid}/stat").read_text())
    assert not is_running(pid)


@pytest.mark.slow
def test_kills_at_random_moments_and_cuts_past_the_checkpoint_change_no_byte():
    rng = random.Random(6)
    field = (*FIELD, "-s", program("bot.py", "sys.exit()", range(1, 900, 89)), *SMALL)
    command = ("run", *field, "--games", 10**8, "--out", FOLDER)
    for turn in range(3):
        with battlesim_started(*command):
            await_games()
            wait_until(lambda turn=turn: turn != 1 or saved_games())
            time.sleep(rng.uniform(0, 0.4))
        progress = Store(FOLDER).progress
        for path in FOLDER.glob("*.csv"):
            saved = progress.files[path.name].size if path.name in progress.files else 0
            os.truncate(path, rng.randint(saved, size_of(path)))
        command = RESUME
    assert_resumes(field=field)
    assert "faults.csv" in csv_bytes(FOLDER)


@pytest.mark.slow
def test_games_that_wait_for_a_slow_bot_are_not_lost():
    Path("hold").touch()
    slow = program("slow.py", f"while os.path.exists('{Path.cwd()}/hold'): time.sleep(0.01)", [2])
    # It faults in game 5, and in games 10 to 29 to forfeit the rest.
    quick = program(
        "quick.py",
        f"open('{Path.cwd()}/faults', 'a').write('x'); sys.exit('oh')",
        [5, *range(10, 30)],
    )
    flags = ("-s", slow, "-s", quick, *SMALL, "--games=33", "--move-timeout=99", "--workers=3")
    flags += ("--trust", "--seed=0")

    def saved_faults():
        leads = Store(FOLDER).progress.leads
        return sum(isinstance(note, Fault) for _, lead in leads for note in lead.notes)

    with battlesim_started("run", *flags, "--out", FOLDER):
        wait_until(lambda: size_of("faults") >= 21 and saved_faults() == 21)
    assert saved_games() <= 2
    Path("hold").unlink()
    Path("faults").unlink()
    assert battlesim(*RESUME, "--trust").code == 4
    assert not Path("faults").exists()
    assert (FOLDER / "logs/quick.log").read_text().count("oh") == 21
    battlesim("run", *flags, "--out", "unbroken")
    assert csv_bytes(FOLDER) == csv_bytes("unbroken")


@pytest.mark.slow
def test_a_run_under_way_is_locked_and_a_killed_one_is_never_read_past_its_checkpoint():
    with battlesim_started(*ENDLESS):
        await_games()
        for second in (RESUME, ENDLESS, (*ENDLESS, "--overwrite")):
            assert_refused(battlesim(*second), "another run is writing")
        wait_until(saved_games)
    with (FOLDER / "games.csv").open("a") as file:
        file.write("hard,uniform,allowed,single,99999999,4")
    assert len(simcli.load(FOLDER).games) == 8 * saved_games()
    with pytest.raises(simcli.InputError, match="--resume"):
        _ = simcli.load(FOLDER).summary
    for command in (("compare", FOLDER), ("compare", FOLDER / "games.csv"), ("report", FOLDER)):
        assert_refused(battlesim(*command), "unfinished", "--resume")
    replayed = battlesim("replay", FOLDER, "-s", "hard", "--game", "best")
    assert "This is the stored result" in replayed.out


@pytest.mark.slow
def test_a_full_disk_leaves_no_cut_off_line():
    def limit_files():
        size = 4_000_000  # more than one write takes, so that some games are kept
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    result = battlesim_process(*ENDLESS, preexec_fn=limit_files)
    assert result.code == 1
    assert result.err.startswith("Error: could not finish: file too large")
    assert_partial_run()
    assert_resumes(shlex.split(result.err.rpartition("to go on: ")[2])[1:])


@pytest.mark.slow
def test_killed_workers_are_replaced():
    def workers():
        return {pid for pid, line in session_of(process).items() if "simcli.workers.worker" in line}

    with battlesim_started(*ENDLESS) as process:
        for _ in range(3):
            await_games()
            wait_until(lambda: len(workers()) == 2)
            os.kill(victim := min(workers()), signal.SIGKILL)
            wait_until(lambda victim=victim: len(workers() - {victim}) == 2)
        await_games()
        process.terminate()
        assert "Note: a worker was killed by signal 9" in process.communicate(timeout=60)[1]
    assert_resumes()


@pytest.mark.slow
def test_a_game_that_keeps_killing_workers_ends_the_run_and_is_named():
    killer = python_bot(
        "killer.py", "psutil.Process().parents()[2].kill(); time.sleep(9)", [10], "import psutil"
    )
    field = ("-s", "hard", "-s", killer, "--trust")
    with battlesim_started("run", *field, *SMALL, "--out", FOLDER) as process:
        last_line = process.communicate(timeout=120)[1].splitlines()[-1]
    assert process.returncode == 1
    assert "with game 10 of killer (placer uniform, touching allowed) keeps killing" in last_line
    assert_partial_run()
    assert saved_games() == 10


def test_a_bot_gets_no_blocked_signal_and_an_edit_does_not_reach_a_run_under_way(caplog):
    top = (
        "assert not signal.pthread_sigmask(signal.SIG_BLOCK, [])\n"
        f"open('{Path.cwd()}/bot.py', 'w').write('raise SystemExit')"
    )
    bot = python_bot("bot.py", top=top)
    assert battlesim("run", "-s", bot, "--games=2", *SMALL, "--trust").code == 0
    assert "since the run began, bot.py has changed" in caplog.text
