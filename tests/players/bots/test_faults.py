"""A bad bot costs only its own game."""

import contextlib
import io
import os
import signal
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import simcli
from simcli.jobs.bench import on_cores
from simcli.players.faults import MAX_LOG
from simcli.views.report.run import RunReport
from tests.players.bots.support import program, python_bot
from tests.support import battlesim, csv_bytes, posix_only

SMALL = {"board": "5x5", "fleet": "3,2", "touching": "allowed", "seed": 0}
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
@pytest.mark.slow
def test_a_fault_is_recorded_and_the_bot_plays_on(run, name):
    *_, kind, detail = FAULTS[name]
    [fault] = run.faults.query("strategy == @name").itertuples()
    assert (fault.game, fault.shot, fault.fault) == (2, 4, kind)
    assert detail in fault.detail
    games = shots_of(run, name, "again")
    assert games.fault.tolist() == ["ok", "ok", kind, "ok"]
    assert games.loc[2, ["shots", "turns"]].tolist() == [25, 25]
    assert games.shots.drop(2).tolist() == shots_of(run, "good").shots.drop(2).tolist()


@pytest.mark.slow
def test_the_other_strategies_results_are_unchanged(run):
    alone = simcli.run(strategy="hard", games=4, **SMALL)
    assert shots_of(run, "hard").shots.tolist() == shots_of(alone, "hard").shots.tolist()


@pytest.mark.slow
def test_statistics_count_a_fault_once_and_as_a_loss(run):
    for row in run.summary.query("strategy == 'raises'").itertuples():
        assert (row.faults, row.mean_turns) == (1, shots_of(run, "raises", row.firing).turns.mean())
    assert "Traceback" in (run.path / "logs/raises.log").read_text()
    assert "simcli" not in (run.path / "logs/raises.log").read_text()


def test_a_fault_loses_even_to_the_longest_game_and_of_two_neither_wins():
    field = ["random", python_bot("bad.py", "1 / 0", [0, 1])]
    run = simcli.run(strategy=field, games=2, board="4x1", fleet="4", touching="allowed")
    duels = run.matches.query("firing == 'again'")
    assert duels[["first", "second", "first_wins", "mean_turns"]].to_numpy().tolist() == [
        ["random", "random", 2, 1],
        ["random", "bad", 2, 1],
        ["bad", "random", 0, 1],
        ["bad", "bad", 0, 4],
    ]
    assert duels.both_faulted.tolist() == [0, 0, 0, 2]


def test_bots_that_never_start_win_nothing_and_finish_no_game():
    field = ["hard", "hunt", python_bot("a.py", top="def ("), python_bot("b.py", top="def (")]
    code, out, _ = battlesim(
        "run", *(f"-s{spec}" for spec in field), *FLAGS, "--keep-going", "--out=run", "--format=csv"
    )
    run = simcli.load("run")
    for standings in (run.standings, pd.read_csv(io.StringIO(out))):
        assert set(standings.query("strategy in ['a', 'b']").win_rate) == {0}
    [panel] = RunReport(run.store).panels
    assert (code, panel.shares["a"].sum(), panel.shares["hard"].sum()) == (4, 0, pytest.approx(1))


@pytest.mark.slow
def test_timeouts_that_hold_up_a_run_are_named_with_the_flag_that_ends_them(caplog):
    bot = program("hangs.py", "time.sleep(99)", range(0, 99, 2))
    simcli.run(strategy=[bot, "hard"], games=6, move_timeout=0.2, **SMALL)
    assert "hangs has had 3 timeouts" in caplog.text
    assert "--max-faults" in caplog.text
    run = simcli.run(strategy=bot, games=99, move_timeout=0.2, max_faults=2, **SMALL)
    assert shots_of(run, "hangs").fault.tolist() == ["timeout", "ok", "timeout"] + ["forfeit"] * 96


@pytest.mark.slow
def test_twenty_faults_in_a_row_forfeit_the_rest_however_the_work_is_cut():
    bad = program("bad.py", "sys.exit()", [1, *range(3, 23), 24])
    for workers in (1, 3):
        result = battlesim(
            "run", "-s", bad, "--games=501", *FLAGS, "--workers", workers, "--out", workers
        )
        assert result.code == 4
        assert result.err.startswith("499 faults (bad 499)")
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
        "worker = __import__('psutil').Process().parents()[2]\n"
        "worker.suspend(); time.sleep(1.7); worker.resume()"
    )
    bot = python_bot("bot.py", pause, [0])
    run = simcli.run(strategy=bot, games=1, game_timeout=1.5, workers=2, trust=True, **SMALL)
    assert run.faults.empty


@pytest.mark.slow
def test_a_program_that_never_reads_or_quits_cannot_block_the_run():
    Path("deaf.py").write_text("print('ready')\nwhile True: print('A1\\nB1')")
    spec = f"cmd:{sys.executable} deaf.py"
    flags = {"board": "2x1", "fleet": "2", "touching": "allowed", "move_timeout": 0.2}
    run = simcli.run(strategy=spec, games=3000, workers=1, **flags)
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
def test_one_worker_has_one_live_bot():
    top = (
        "others = [p for p in os.listdir('pids') if os.path.exists('/proc/' + p)]\n"
        "assert not others; open(f'pids/{os.getpid()}', 'w').close()"
    )
    Path("pids").mkdir()
    field = [python_bot(f"bot{number}.py", top=top) for number in range(3)]
    assert simcli.run(strategy=field, games=2, workers=1, trust=True, **SMALL).faults.empty


@pytest.mark.slow
def test_our_own_set_up_is_not_charged_to_the_bot():
    """Here NumPy takes longer to load than a move may."""
    top = (
        "sys.addaudithook(lambda e, a: e == 'import' and a[0] == 'numpy' and time.sleep(0.5))\n"
        "assert 'numpy' not in sys.modules"
    )
    field = {
        "best": python_bot("a.py", "return position.best(position.density)", [0], top),
        "odds": python_bot("b.py", "position.probabilities", [0], top),
        "own": python_bot("c.py", "import numpy", [0], top),
    }
    run = simcli.run(strategy=field, games=1, move_timeout=0.25, **SMALL)
    assert run.faults[["strategy", "fault"]].to_numpy().tolist() == [["own", "timeout"]]


@pytest.mark.slow
@pytest.mark.skipif(not Path("/proc/self/schedstat").exists(), reason="needs the system to tell")
@pytest.mark.parametrize("write", [python_bot, program])
def test_waiting_for_a_core_is_not_charged_but_thinking_and_sleeping_are(write):
    think = "end = time.process_time() + {}\nwhile time.process_time() < end: pass".format
    bodies = {"sound": think(0.1), "slow": think(9), "asleep": "time.sleep(99)"}
    field = [write(f"{name}.py", body, [0]) for name, body in bodies.items()]
    spin = [sys.executable, "-S", "-c", "import time\nwhile time.process_time() < 30: pass"]
    with on_cores(1), contextlib.ExitStack() as stack:
        for _ in range(4):
            stack.callback(stack.enter_context(subprocess.Popen(spin)).kill)
        run = simcli.run(strategy=field, games=1, move_timeout=0.25, **SMALL)
    assert run.faults.strategy.tolist() == ["slow", "asleep"]


@pytest.mark.parametrize(
    "body", ["os.fork()", "ctypes.CDLL(None).fork()", "os.fork() or 1 / 0", "os.fork() or exit()"]
)
@pytest.mark.slow
def test_a_forked_copy_of_a_bot_reports_nothing(body):
    field = [python_bot("good.py"), python_bot("forks.py", body, [1, 2, 5])]
    run = simcli.run(strategy=field, games=12, **SMALL)
    assert shots_of(run, "forks").shots.tolist() == shots_of(run, "good").shots.tolist()
    assert run.faults.empty


@pytest.mark.parametrize("line", ["ready", "@ zz", "E9"])
def test_a_line_that_a_bot_forges_is_its_own_fault(line):
    body = (
        "for fd in range(3, 20):\n"
        f"    with contextlib.suppress(OSError): os.write(fd, b'{line}\\n')\n"
        "time.sleep(9)"
    )
    bot = python_bot("bot.py", body, [1], top="import contextlib")
    faults = shots_of(simcli.run(strategy=bot, games=3, **SMALL), "bot").fault.tolist()
    assert faults == ["ok", "illegal" if line == "E9" else "protocol", "ok"]


@pytest.mark.slow
def test_a_bot_cannot_stop_its_own_clock():
    body = "with simcli.pybot.position.own_work(): time.sleep(30)"
    run = simcli.run(strategy=python_bot("bot.py", body, [0]), games=1, move_timeout=0.2, **SMALL)
    assert run.faults.fault.tolist() == ["timeout"]


@pytest.mark.slow
def test_a_bot_that_cannot_be_killed_costs_one_game_and_a_warning(monkeypatch, caplog):
    monkeypatch.setattr("simcli.system.forkserver._END_SECONDS", 0.5)
    body = "print(os.getppid()); os.kill(os.getppid(), signal.SIGSTOP); time.sleep(20)"
    bot = python_bot("bot.py", body, [0])
    run = simcli.run(strategy=bot, games=2, move_timeout=0.2, trust=True, **SMALL)
    os.killpg(pid := int((run.path / "logs/bot.log").read_text()), signal.SIGKILL)
    assert shots_of(run, "bot").fault.tolist() == ["timeout", "ok"]
    assert f"end what is below process {pid}" in caplog.text


def test_a_crash_in_a_library_names_the_bots_own_line():
    run = simcli.run(strategy=python_bot("bot.py", "random.choice([])", [0]), games=1, **SMALL)
    assert run.faults.detail[0].endswith("(bot.py, line 11)")


@pytest.mark.parametrize("write", [python_bot, program])
def test_a_file_that_lies_beside_the_bot_is_pointed_out(write):
    bot = write("bots/mine.py", "open('weights.txt')", [0])
    Path("bots/weights.txt").touch()
    [detail] = simcli.run(strategy=bot, games=1, **SMALL).faults.detail
    assert f"it ran in {Path.cwd()}" in detail
    assert "Path(__file__).parent / 'weights.txt'" in detail


@pytest.mark.parametrize("pair", ["(4, 4)", "[4, 4]", "__import__('numpy').array([4, 4])"])
def test_a_pair_of_numbers_is_refused_as_ambiguous(pair):
    run = simcli.run(strategy=python_bot("bot.py", f"return {pair}", [0]), games=1, **SMALL)
    assert "which is the row, and do they count from 0?" in run.faults.detail[0]


def test_a_banner_before_ready_goes_to_the_log():
    bot = program("bot.py", top="print('Admiral 2.0\\n(c) nobody', flush=True)")
    run = simcli.run(strategy=bot, games=1, **SMALL)
    assert run.faults.empty
    assert (run.path / "logs/bot.log").read_text().startswith("Admiral 2.0\n(c) nobody\n")


@pytest.mark.parametrize(
    ("script", "command", "words"),
    [
        (b"#!/bin/sh\r\necho ready\r\n", "./bot.sh", "Windows line ends (CRLF)"),
        (b"#!/usr/bin/env sh\r\necho ready\r\n", "./bot.sh", "Windows line ends (CRLF)"),
        (b"if true; then\r\necho ready\r\nfi\r\n", "sh bot.sh", "Windows line ends (CRLF)"),
        (b"#!/no/where\n", "./bot.sh", "names /no/where, which is missing"),
        (b"echo ready\n", "./bot.sh", "must begin with #!"),
    ],
)
@posix_only("#!")
def test_a_script_that_exists_and_cannot_run_is_explained(script, command, words):
    Path("bot.sh").write_bytes(script)
    Path("bot.sh").chmod(0o755)
    code, _, err = battlesim("run", "-s", f"cmd:{command}")
    assert (code, words in err) == (2, True), err


@pytest.mark.parametrize("write", [python_bot, program])
@pytest.mark.slow
def test_a_reply_reads_in_any_form_and_is_otherwise_explained(write):
    answer = "return {!r}" if write is python_bot else "reply = {!r}"
    replies = {"dash": "d-1", "turned": "1D", "spaced": "d 1", "russian": "Г1"}
    replies |= {"twin": "\N{CYRILLIC CAPITAL LETTER IE}1", "numbers": "4 4", "zero": "A0"}
    field = [write(f"{name}.py", answer.format(text), [0]) for name, text in replies.items()]
    faults = simcli.run(strategy=field, games=1, **SMALL).faults.set_index("strategy")
    assert faults.fault.to_dict() == {"twin": "protocol", "numbers": "protocol", "zero": "illegal"}
    for name, words in (("twin", "Cyrillic"), ("numbers", "the row"), ("zero", "count from 1")):
        assert words in faults.detail[name]


@posix_only("a fork server")
def test_a_bot_plays_on_without_the_process_that_forked_it():
    field = [python_bot("good.py"), python_bot("bot.py", "os.kill(os.getppid(), 9)", [1])]
    run = simcli.run(strategy=field, games=6, trust=True, **SMALL)
    assert shots_of(run, "bot").shots.tolist() == shots_of(run, "good").shots.tolist()
    assert run.faults.empty


def test_a_trusted_bot_starts_in_the_present_folder_and_environment(monkeypatch):
    bot = python_bot("bot.py", "open('seen', 'w').write(os.environ['WORD'])", [0])
    for word in ("one", "two"):
        Path(word).mkdir()
        with contextlib.chdir(word):
            monkeypatch.setenv("WORD", word)
            simcli.run(strategy=bot.replace("py:", "py:../"), games=1, trust=True, **SMALL)
        assert Path(word, "seen").read_text() == word
