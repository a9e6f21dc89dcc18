"""A bad bot costs only its own game."""

import subprocess
import sys
from pathlib import Path

import pytest

import simcli
from simcli.players.faults import MAX_LOG
from tests.players.bots.support import program, python_bot
from tests.support import (
    BATTLESIM,
    battlesim,
    csv_bytes,
    is_running,
    wait_until,
)

SMALL = {"board": "5x5", "fleet": "3,2", "touching": "allowed"}
FLAGS = [f"--{key}={value}" for key, value in SMALL.items()]

# By name: how the bot is written, what it does, and what must be recorded.
FAULTS = {
    "raises": (
        python_bot,
        "1 / 0",
        "crash",
        "ZeroDivisionError: division by zero (raises.py, line",
    ),
    "exits": (python_bot, "sys.exit(0)", "crash", "called sys.exit(0)"),
    "vanishes": (python_bot, "os._exit(3)", "crash", "exited with code 3"),
    "segfaults": (python_bot, "ctypes.string_at(0)", "crash", "signal 11"),
    "reads": (python_bot, "input()", "crash", "EOFError"),
    "loops": (python_bot, "while True: pass", "timeout", "no shot within 1 s"),
    "repeats": (python_bot, "return 'a1'", "illegal", "fired at A1 a second time"),
    "strays": (python_bot, "return simcli.Cell(-1, 2)", "illegal", "Cell(column=-1, row=2), off"),
    "forgets": (python_bot, "return None", "protocol", "shoot returned None"),
    "p_exits": (program, "sys.exit(1)", "crash", "exited with code 1"),
    "p_segfaults": (program, "os.kill(os.getpid(), 11)", "crash", "signal 11"),
    "p_orphans": (program, "os.fork() and os._exit(5); time.sleep(99)", "crash", "code 5"),
    "p_sleeps": (program, "time.sleep(99)", "timeout", "no shot within 1 s"),
    "p_chatters": (program, "while True: print('# hm')", "timeout", "no shot within 1 s"),
    "p_repeats": (program, "reply = 'A1'", "illegal", "a second time"),
    "p_strays": (program, "reply = 'F1'", "illegal", "fired at F1, off the 5x5 board"),
    "p_garbles": (program, "os.write(1, b'=\\xff\\x1b\\n')", "protocol", "which is no cell"),
    "p_rambles": (program, "while True: os.write(1, b'x' * 999)", "protocol", "over 64 KiB"),
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("faults")
    bots = [write(folder / f"{name}.py", body, [2]) for name, (write, body, *_) in FAULTS.items()]
    field = ["hard", python_bot(folder / "good.py"), *bots]
    return simcli.run(
        strategy=field, games=4, move_timeout=1, workers=4, out=folder / "run", **SMALL
    )


def shots_of(run, name, firing="single"):
    return run.games.query("strategy == @name and firing == @firing").set_index("game")


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_recorded_and_the_bot_plays_on(run, name):
    *_, kind, detail = FAULTS[name]
    [fault] = run.faults.query("strategy == @name").itertuples()
    assert (fault.game, fault.shot, fault.fault) == (2, 4, kind)
    assert detail in fault.detail
    games = shots_of(run, name, "again")
    assert games.fault.tolist() == ["ok", "ok", kind, "ok"]
    assert games.loc[2, ["shots", "turns"]].tolist() == [25, 25]
    assert games.shots.drop(2).tolist() == shots_of(run, "good").shots.drop(2).tolist()


def test_the_other_strategies_results_are_unchanged(run):
    alone = simcli.run(strategy="hard", games=4, **SMALL)
    assert shots_of(run, "hard").shots.tolist() == shots_of(alone, "hard").shots.tolist()


def test_statistics_count_a_fault_once_and_as_a_loss(run):
    for row in run.summary.query("strategy == 'raises'").itertuples():
        assert (row.faults, row.mean_turns) == (1, shots_of(run, "raises", row.firing).turns.mean())
    assert "Traceback" in (run.path / "logs/raises.log").read_text()
    assert "simcli" not in (run.path / "logs/raises.log").read_text()


def test_a_fault_loses_even_to_the_longest_game_and_of_two_the_first_player_loses():
    field = ["random", python_bot("bad.py", "1 / 0", [0, 1])]
    run = simcli.run(strategy=field, games=2, board="4x1", fleet="4", touching="allowed")
    duels = run.matches.query("firing == 'again'")
    assert duels[["first", "second", "first_wins", "mean_turns"]].to_numpy().tolist() == [
        ["random", "random", 2, 1],
        ["random", "bad", 2, 1],
        ["bad", "random", 0, 1],
        ["bad", "bad", 0, 4],
    ]


def test_twenty_faults_in_a_row_forfeit_the_rest_however_the_work_is_cut():
    bad = program("bad.py", "sys.exit()", [1, *range(3, 23), 24])
    for workers in (1, 3):
        result = battlesim(
            "run", "-s", bad, "--games=501", *FLAGS, "--workers", workers, "--out", workers
        )
        assert result.code == 4
        assert result.err.startswith("499 games faulted (bad 499)")
    faults = shots_of(simcli.load("1"), "bad").fault.tolist()
    assert faults == ["ok", "crash", "ok"] + ["crash"] * 20 + ["forfeit"] * 478
    assert csv_bytes("1") == csv_bytes("3")


@pytest.mark.parametrize("write", [python_bot, program])
def test_a_slow_game_times_out(write):
    slow = write("slow.py", "time.sleep(9)", [0])
    run = simcli.run(strategy=slow, games=1, move_timeout=60, game_timeout=0.3, **SMALL)
    assert run.faults.detail.tolist() == ["the game took over 0.3 s (--game-timeout)"]


@pytest.mark.slow
def test_the_time_that_a_run_is_paused_is_not_the_bots():
    pause = (
        "os.kill(os.getppid(), signal.SIGSTOP); time.sleep(1.7)\n"
        "os.kill(os.getppid(), signal.SIGCONT)"
    )
    bot = program("bot.py", pause, [0])
    run = simcli.run(strategy=bot, games=1, game_timeout=1.5, workers=2, **SMALL)
    assert run.faults.empty


@pytest.mark.slow
def test_a_program_that_never_reads_or_quits_cannot_block_the_run():
    Path("deaf.py").write_text("print('ready')\nwhile True: print('A1\\nB1')")
    spec = f"cmd:{sys.executable} deaf.py"
    flags = {"board": "2x1", "fleet": "2", "touching": "allowed", "move_timeout": 0.2}
    run = simcli.run(strategy=spec, games=1500, workers=1, **flags)
    assert set(run.faults.fault) == {"timeout"}


@pytest.mark.parametrize(
    ("write", "body"),
    [
        (python_bot, "print('x' * 2**21); os.write(1, b'A1')"),
        (program, "os.write(2, b'x' * 2**21)"),
    ],
)
def test_what_a_bot_prints_goes_to_a_bounded_log(write, body):
    arguments = ("run", "--games=3", *FLAGS, "--out=run", "--overwrite")
    result = battlesim(*arguments, "-s", write("loud.py", body, [0, 1, 2]))
    assert (result.code, result.err) == (0, "")
    assert "xxx" not in result.out
    assert (
        Path("run/logs/loud.log").read_text()
        == "x" * MAX_LOG + "\n[The log is cut here, at 1 MiB.]\n"
    )
    battlesim(*arguments, "-s", "hard")
    assert not Path("run/logs").exists()


def test_all_bots_that_cannot_start_are_named_together_or_forfeit():
    python_bot("class/fine.py")
    python_bot("class/typo.py", top="def (")
    python_bot("class/needy.py", top="import no_such_library")
    arguments = (
        "run",
        "-s",
        "py:class/*.py",
        "-s",
        "cmd:./nowhere",
        "--games=3",
        *FLAGS,
        "--out=run",
    )
    code, _, err = battlesim(*arguments)
    assert code == 2
    assert not Path("run").exists()
    needy, typo, nowhere = err.splitlines()[1:]
    assert "needy: raised ModuleNotFoundError: No module named 'no_such_library'" in needy
    assert "typo: raised SyntaxError" in typo
    assert "nowhere: cannot run ./nowhere: no such file" in nowhere

    assert battlesim(*arguments, "--keep-going").code == 4
    faults = simcli.load("run").summary.query("firing == 'single'").set_index("strategy").faults
    assert faults.to_dict() == {"fine": 0, "needy": 3, "typo": 3, "nowhere": 3}


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("write", [python_bot, program])
def test_no_bot_nor_its_child_outlives_a_killed_run(write):
    body = (
        "child = subprocess.Popen(['sleep', '99'])\n"
        "open('draft', 'w').write(f'{os.getpid()} {child.pid}'); os.rename('draft', 'pids')\n"
        "time.sleep(99)"
    )
    command = [*BATTLESIM, "run", "-s", write("stuck.py", body, [0]), "--move-timeout=99", *FLAGS]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            wait_until(Path("pids").exists)
        finally:
            process.kill()
    wait_until(lambda: not any(map(is_running, Path("pids").read_text().split())))


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_one_worker_has_one_live_bot():
    top = (
        "others = [p for p in os.listdir('pids') if os.path.exists('/proc/' + p)]\n"
        "assert not others; open(f'pids/{os.getpid()}', 'w').close()"
    )
    Path("pids").mkdir()
    field = [python_bot(f"bot{number}.py", top=top) for number in range(3)]
    assert simcli.run(strategy=field, games=2, workers=1, **SMALL).faults.empty
