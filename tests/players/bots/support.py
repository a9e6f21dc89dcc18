"""Bots written for one test."""

import random
import shlex
import sys
import textwrap
from pathlib import Path

from simcli.players.bots.refereeing import bot_seed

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
