"""Bots written for one test."""

import random
import shlex
import sys
import textwrap
from pathlib import Path

from simcli.players.player import bot_seed

# Each fires at the cells in turn. `bad` is true at the fourth shot of the chosen games.
CLASS = """
import ctypes, os, random, signal, subprocess, sys, time
import simcli

{top}

class Bot(simcli.Strategy):
    def shoot(self, position):
        bad = len(position.shots) == 3 and position.rng.getrandbits(60) in {marks}
        if bad:
{body}
        return position.unshot[0]
"""

PROGRAM = """
import os, random, signal, subprocess, sys, time

{top}

for line in sys.stdin:
    word, *rest = line.split()
    if word == "battlesim":
        print("ready", flush={flush})
    elif word == "game":
        width, height = map(int, rest[0].split("x"))
        cells = [chr(65 + c) + str(r + 1) for r in range(height) for c in range(width)]
        seed, shots = int(rest[4]), 0
    elif word == "shoot":
        reply, shots = cells[shots], shots + 1
        if shots == 4 and seed in {marks}:
{body}
        print(reply, flush={flush})
    elif word == "quit":
        print("goodbye", file=sys.stderr)
"""


def _write(path, template, body, depth, **fields):
    Path(path).parent.mkdir(exist_ok=True, parents=True)
    Path(path).write_text(template.format(body=textwrap.indent(body, " " * depth), **fields))


def python_bot(path, body="pass", games=(), top=""):
    marks = [random.Random(bot_seed(0, game)).getrandbits(60) for game in games]
    _write(path, CLASS, body, 12, marks=marks, top=top)
    return f"py:{path}"


def program(path, body="pass", games=(), top="", flush=True):
    _write(path, PROGRAM, body, 12, marks=[bot_seed(0, g) for g in games], top=top, flush=flush)
    return f"cmd:{shlex.join([sys.executable, '-E', '-S', str(path)])}"


DUELLIST = """
import os, time, simcli

class Bot(simcli.Strategy):
    duel = -1  # of this instance

    def start_game(self, position):
        self.duel += 1

    def shoot(self, position):
        {shoot}
        return position.unshot[0]

    def place_fleet(self, position):
        {place}
        return position.random_layout()

    def on_incoming(self, shot):
        {incoming}

    def end_duel(self, result):
        {end}
"""


def duellist(path, **bodies):
    """It places and watches. Each keyword is a line for one of its methods."""
    lines = dict.fromkeys(("shoot", "place", "incoming", "end"), "pass") | bodies
    Path(path).write_text(DUELLIST.format(**lines))
    return f"py:{path}"


SCRIPTED = """
import contextlib, sys
for line in sys.stdin:
    with contextlib.suppress(OSError), open("{path}.heard", "a") as heard:
        heard.write(line)
    word, *rest = line.split()
    if word == "battlesim":
        print(f"{ready}")
    elif word == "game":
        cells = [column + row for row in "123" for column in "ABCD"]
    elif word == "place":
        print("{layout}")
    elif word == "shoot":
        shots = [cells.pop(0) for _ in range(int(rest[0]) if rest else 1)]
        print({reply})
    elif word == "{fatal}":
        sys.exit(3)
"""


def scripted(path, ready="ready place watch", layout="A1-C1 A3-B3", reply="*shots", fatal=""):
    """A program that fires along a 4x3 board. If trusted, it keeps its input in PATH.heard."""
    Path(path).write_text(SCRIPTED.format(**locals()))
    return f"cmd:{shlex.join([sys.executable, '-ESu', path])}"
