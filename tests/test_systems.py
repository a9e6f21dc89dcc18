"""What differs between systems, tried from outside. CI runs this file under Wine too."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import simcli
from simcli.store.store import Store
from simcli.system import portable
from tests.players.bots.support import program, python_bot
from tests.support import (
    BATTLESIM,
    ON_WINDOWS,
    ROOT,
    assert_refused,
    battlesim,
    battlesim_process,
    battlesim_started,
    csv_bytes,
    is_running,
    size_of,
    wait_until,
)

SMALL = ("--board=5x5", "--fleet=3,2", "--touching=allowed", "--firing=single", "--seed=0")
TRUSTED = (*SMALL, "--trust")

# The child outlives its own parent, and so is no longer the bot's descendant.
STARTS_A_CHILD = """
sleeper = "import subprocess, sys; print(subprocess.Popen(sys.argv[1:], stdout=-3).pid)"
pid = subprocess.check_output(
    [sys.executable, "-Sc", sleeper, sys.executable, "-Sc", "import time; time.sleep(99)"]
)
open({pids!r}, "ab").write(pid)
time.sleep(99)
"""


@pytest.mark.slow
def test_the_baseline_has_the_same_bytes():
    assert battlesim("run", "regression", "--out=run", "--workers=2").code == 0
    assert csv_bytes("run") == csv_bytes(ROOT / "results/baseline")


@pytest.mark.slow
def test_bots_are_entered_by_this_systems_paths_and_stored_by_portable_ones():
    folder = Path("my class", "Zoë's").absolute()
    for name in ("ann", "abe"):
        python_bot(folder / f"{name}.py", top="from lib import aim; print('hello')")
    (folder / "lib").mkdir()
    (folder / "lib/aim.py").touch()
    program(script := Path("programs", "cy.py"))
    field = (f"-spy:{folder / 'a*.py'}", f'-scmd:"{sys.executable}" {script}')
    assert battlesim("run", *field, *TRUSTED, "--games=2", "--out", Path("a b", "run")).code == 0
    manifest = json.loads(Path("a b/run/run.json").read_bytes())
    assert list(manifest["strategies"]) == ["abe", "ann", "cy"]
    assert "lib/aim.py" in manifest["strategies"]["ann"]["opened"]
    assert "programs/cy.py" in manifest["inputs"]
    assert manifest["directory"] == ["../.."]
    assert battlesim("run", "--out=a b/run", "--resume", "--games=3", "--trust").code == 0


@pytest.mark.slow
def test_any_name_has_a_log_and_a_page_and_no_page_has_a_path():
    top = "def init(self, depth=1): print(depth)\nsimcli.Strategy.__init__ = init"
    python_bot(bot := Path("secret", "bot.py").absolute(), "open(__file__ + '.gone')", [0], top)
    field = (f"-spy:{bot}:depth=1|2", f"-scon=py:{bot}")
    assert battlesim("run", *field, *TRUSTED, "--games=2", "--out=run").code == 4
    assert battlesim("report", "run").code == 0
    assert len(list(Path("run/logs").iterdir())) == len(list(Path("run/bots").iterdir())) == 3
    [detail] = set(simcli.load("run").faults.detail)
    assert repr(f"{bot}.gone") in detail
    assert not [page for page in Path("run").rglob("*.html") if b"secret" in page.read_bytes()]


@pytest.mark.slow
@pytest.mark.parametrize("write", [python_bot, program])
def test_a_bot_that_hangs_times_out_and_what_it_started_ends(write):
    bot = write("bot.py", STARTS_A_CHILD.format(pids=str(Path("pids").absolute())), [0])
    result = battlesim("run", "-s", bot, *TRUSTED, "--games=2", "--move-timeout=4", "--out=run")
    assert (result.code, simcli.load("run").games.fault.tolist()) == (4, ["timeout", "ok"])
    assert not is_running(int(Path("pids").read_bytes()))
    assert write is program or "in shoot" in Path("run/logs/bot.log").read_text()


@pytest.mark.slow
def test_a_bot_is_held_to_a_memory_limit():
    bot = python_bot("bot.py", "hoard = b'x' * (600 << 20); time.sleep(99)", [0])
    flags = ("--games=1", "--memory-limit=400M", "--move-timeout=30", "--out=run")
    assert battlesim("run", "-s", bot, *TRUSTED, *flags).code == 4
    assert simcli.load("run").faults.fault.tolist() == ["memory"]


@pytest.mark.slow
def test_a_killed_run_leaves_nothing_behind():
    bot = python_bot("bot.py", STARTS_A_CHILD.format(pids=str(Path("pids").absolute())), [0])
    (temporary := Path("temporary").absolute()).mkdir()
    flags = (*TRUSTED, "--move-timeout=99", "--games=1")
    with battlesim_started("run", "-s", bot, *flags, env={"TMPDIR": str(temporary)}):
        wait_until(lambda: size_of("pids"))
        assert list(temporary.iterdir())
    wait_until(lambda: not is_running(int(Path("pids").read_bytes())))
    wait_until(lambda: not list(temporary.iterdir()))


# It presses Ctrl-C itself, since on Windows that key goes to a whole console.
INTERRUPTED = """
import os, signal, threading, time
from simcli.__main__ import start

def press():
    while not os.path.exists("press"):
        time.sleep(0.01)
    signal.raise_signal(signal.SIGINT)

signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Thread(target=press, daemon=True).start()
start()
"""


@pytest.mark.slow
@pytest.mark.parametrize("is_killed", [False, True])
def test_a_run_is_locked_and_once_stopped_resumes_to_the_same_bytes(is_killed, monkeypatch):
    def saved():
        return Path("my run/checkpoint.npz").exists() and Store(Path("my run")).progress.tally.games

    monkeypatch.setattr("tests.support.BATTLESIM", (sys.executable, "-c", INTERRUPTED))
    field = ("run", "-s", "hard", "-s", "montecarlo:samples=200", *SMALL, "--workers=2")
    with battlesim_started(*field, "--games=1e8", "--out=my run") as process:
        wait_until(saved)
        assert_refused(battlesim("run", "--out=my run", "--resume"), "another run is writing")
        if not is_killed:
            Path("press").touch()
            *_, command = process.communicate(timeout=60)[1].splitlines()
            assert process.returncode == 130
            assert portable.split_words(command)[2:] == ["--out", "my run", "--resume"]
    games = f"--games={saved() + 7}"
    assert battlesim("run", "--out=my run", "--resume", games).code == 0
    assert battlesim(*field, games, "--out=unbroken").code == 0
    assert csv_bytes("my run") == csv_bytes("unbroken")
    assert {it.name for it in Path("my run").glob(".*")} == set()


@pytest.mark.slow
@pytest.mark.parametrize("encoding", ["cp437", "cp1252"])
def test_a_console_that_is_not_utf8_gets_what_it_can_show_and_programs_get_utf8(encoding):
    def printed(*arguments, typed=b""):
        command = [*BATTLESIM, *arguments]
        done = subprocess.run(command, input=typed, capture_output=True, timeout=120)
        assert done.returncode == 0, done.stderr
        return done.stdout

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONIOENCODING", encoding)
        run = ("run", "-s", "李明=hard", "-s", "hunt", *SMALL, "--games=9")
        assert b"hunt" in printed(*run)
        table = printed(*run, "--format=csv")
        assert ("李明".encode() in table, b"\r" in table) == (True, False)
        assert b"?" not in printed("solve", "-", typed=b"E5 miss\nD4 hit")
        assert b"E5 miss" in printed("solve", "--interactive", typed="E5 мимо".encode())


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "linux", reason="Linux confines them")
def test_a_lone_bot_plays_unconfined_and_two_need_trust():
    ann, bob = (f"-s{python_bot(name)}" for name in ("ann.py", "bob.py"))
    alone = battlesim_process("run", ann, *SMALL, "--games=1")
    assert (alone.code, "ann has your rights" in alone.err) == (0, True)
    both = battlesim_process("run", ann, bob, *SMALL, "--games=1")
    assert (both.code, "--trust" in both.err) == (2, True)


@pytest.mark.skipif(not ON_WINDOWS, reason="only Windows has drives")
@pytest.mark.parametrize("path", [r"C:\class\ann.py", r"\\server\my share$\ann.py"])
def test_a_path_on_any_drive_has_a_place_in_a_copy(path):
    inside = portable.nested(root := r"D:\Temp\0", path)
    assert Path(inside).is_relative_to(root)
    assert ":" not in inside[2:]
    assert portable.unnested(root, f"in {inside}.") == f"in {path}."
