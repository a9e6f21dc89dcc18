"""`battlesim play` from outside: its flags, and a real terminal."""

import os
import re
import select
import signal
import subprocess
from pathlib import Path

import pytest

from simcli.base.errors import InputError
from simcli.commands.game import play
from simcli.game.rules import Board, Rules
from simcli.jobs.match import resolve_play
from simcli.jobs.play import check_starts
from simcli.settings.configfile import read_config
from simcli.settings.parsing import from_flags
from tests.jobs.play.support import request_for
from tests.support import BATTLESIM, assert_refused, battlesim


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--save new.txt", ["needs a terminal"]),
        ("--first me", ["--first", "you, opponent"]),
        ("-s hard -s easy", ["--strategy", "one value"]),
        ("--touching allowed,apart", ["--touching", "one value"]),
        ("--board 4x4", ["length 5 does not fit"]),
        ("--save notes.txt", ["--save", "--overwrite"]),
        ("--save missing/game.txt", ["--save", "no such file"]),
        ("--save . --overwrite", ["--save", "not a plain file"]),
        ("--save notes.txt --overwrite", ["needs a terminal"]),
    ],
)
def test_a_refusal_is_one_line_and_changes_no_file(arguments, words):
    Path("notes.txt").write_text("mine")
    assert_refused(battlesim("play", *arguments.split()), *words)
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"notes.txt": "mine"}


def test_a_bot_that_cannot_start_is_refused():
    with pytest.raises(InputError, match="absent cannot start: no such file"):
        check_starts(request_for("-s py:absent.py"))


def test_a_config_gives_only_its_rules():
    Path("club.toml").write_text(
        'strategy = ["easy", "hard"]\nseed = 9999999\nboard = "8x8"\nfiring = "again"\n'
        'touching = ["allowed", "apart"]\n'
    )
    request = resolve_play(read_config("club.toml"), from_flags({"touching": "apart"}))
    assert (request.rules, request.firing) == (Rules(Board(8, 8), touching="apart"), "again")
    assert (request.strategy.name, request.seed == 9999999) == ("normal", False)


def test_help_names_the_true_defaults():
    stated = {
        param.name: match[1]
        for param in play.params
        if (match := re.search(r"\[default: (.*)\]", getattr(param, "help", "") or ""))
    }
    assert resolve_play([], from_flags({**stated, "seed": 1})) == request_for("--seed 1")


@pytest.mark.parametrize(("leave", "code"), [("q", 0), (signal.SIGTERM, 130)])
@pytest.mark.slow
def test_leaving_restores_the_terminal_and_keeps_the_log(leave, code):
    termios = pytest.importorskip("termios")
    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    before = termios.tcgetattr(theirs)

    def read_until(words):
        seen = b""
        while words not in seen:
            assert select.select([ours], [], [], 60)[0], seen
            seen += os.read(ours, 1 << 16)

    command = [*BATTLESIM, "play", "--seed", "7", "--save", "game.txt"]
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    with subprocess.Popen(command, env={**os.environ, "TERM": "xterm"}, **streams) as process:
        try:
            for words, key in ((b"Place the", b"a"), (b"is placed", b"g"), (b"Your shot", b"\r")):
                read_until(words)
                os.write(ours, key)
            read_until(b"You: E5")
            os.write(ours, b"q") if leave == "q" else process.send_signal(leave)
            read_until(b"The log is in game.txt")
            assert process.wait(60) == code
            assert termios.tcgetattr(theirs) == before
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)
    assert "after 1 shot" in battlesim("solve", "game.txt").out
