"""What several test modules share."""

import contextlib
import functools
import io
import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import Future
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple
from unittest import mock

import pandas as pd
import psutil
import pytest
from hypothesis import assume
from hypothesis import strategies as st

from simcli.commands.main import main
from simcli.game.notation import Shot, parse_shot
from simcli.game.referee import Referee
from simcli.game.rules import SUNK, TOUCHING, Board, Rules, parse_board, parse_fleet
from simcli.game.sea import sea_for
from simcli.players import starting
from simcli.players.builtin import BuiltInPlayer, duel_in_engine
from simcli.players.player import SeriesPlan
from simcli.players.series import Series, Supervision
from simcli.players.spec import parse_spec
from simcli.workers.pool import WorkerLost, Workers
from tests import reference

ROOT = Path(__file__).parent.parent
CSV_FILES = ("games.csv", "summary.csv", "histogram.csv", "matches.csv")
BATTLESIM = (sys.executable, "-m", "simcli")
RUSSIAN = Rules(fleet=(4, 3, 3, 2, 2, 2, 1, 1, 1, 1), touching="apart")
GERMAN = Rules(fleet=(5, 4, 4, 3, 3, 3, 2, 2, 2, 2), touching="apart")

ON_WINDOWS = sys.platform == "win32"


def posix_only(need):
    return pytest.mark.skipif(ON_WINDOWS, reason=f"needs {need}")


class Case(NamedTuple):
    """A position solved by plain enumeration."""

    rules: Rules
    shots: list[Shot]
    layouts: int
    covering: list[int]

    def __str__(self):
        return f"{self.rules} after {len(self.shots)}"


CASES = [
    Case(
        Rules(parse_board(c["board"]), parse_fleet(c["fleet"]), c["touching"], c["sunk"]),
        [parse_shot(line) for line in c["shots"]],
        c["layouts"],
        [count for row in c["covering"] for count in row],
    )
    for c in json.loads((ROOT / "tests/cases/positions.json").read_text())
]


class Result(NamedTuple):
    code: int
    out: str
    err: str


def battlesim(*arguments, stdin=""):
    """Runs the command in this process."""
    out, err = io.StringIO(), io.StringIO()
    with (
        mock.patch("sys.argv", ["battlesim", *map(str, arguments)]),
        mock.patch("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin.encode()))),
        mock.patch("signal.signal"),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
    ):
        try:
            main()
        except SystemExit as exit:
            return Result(exit.code or 0, out.getvalue(), err.getvalue())


def battlesim_process(*arguments, env=None, **options):
    done = subprocess.run(
        [*BATTLESIM, *map(str, arguments)],
        capture_output=True,
        text=True,
        env={**os.environ, **(env or {})},
        timeout=120,
        **options,
    )
    return Result(done.returncode, done.stdout, done.stderr)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@contextlib.contextmanager
def battlesim_started(*arguments, env=None):
    """A command under way, in a group of its own. No process that it starts may outlast it."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    command, env = [*BATTLESIM, *map(str, arguments)], {**os.environ, **(env or {})}
    if ON_WINDOWS:
        options = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    else:
        # The tests may be a shell's background job, which ignores Ctrl-C and hands that down.
        heed = functools.partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
        options = {"start_new_session": True, "preexec_fn": heed}
    with subprocess.Popen(command, env=env, **options, **pipes) as process:
        try:
            yield process
        finally:
            started = session_of(process)
            process.kill()
    wait_until(lambda: not (any(map(is_running, started)) or session_of(process)))


def session_of(process):
    """The command line of each live process that a command has started, by its id."""
    found, candidates = {}, []
    with contextlib.suppress(psutil.NoSuchProcess):
        candidates = (
            psutil.Process(process.pid).children(True) if ON_WINDOWS else psutil.process_iter()
        )
    for it in candidates:
        with contextlib.suppress(OSError, psutil.Error):
            if (ON_WINDOWS or os.getsid(it.pid) == process.pid) and is_running(it.pid):
                found[it.pid] = " ".join(it.cmdline())
    return found


def size_of(path):
    try:
        return Path(path).stat().st_size
    except FileNotFoundError:
        return 0


def assert_refused(result, *words):
    assert (result.code, result.out) == (2, "")
    [line] = result.err.splitlines()
    for word in words:
        assert word in line


def csv_bytes(folder):
    return {path.name: path.read_bytes() for path in Path(folder).glob("*.csv")}


class InlineWorkers(Workers):
    """Plays in this process, so that hundreds of runs take no time."""

    chunk_seconds = 0.1

    directory = "."

    def __init__(self, _=1, directory="."):
        self.directory = directory

    def count(self):
        return 1

    def shutdown(self, *_, **__):
        """A real worker takes its bot on standby with it."""
        while starting._standby:
            starting._standby.pop()[1].close(politely=False)

    def submit(self, function, *arguments):
        future = Future()
        try:
            with contextlib.chdir(self.directory):
                future.set_result(function(*arguments))
        except WorkerLost as death:
            future.set_exception(death)
        return future


def player_for(spec, rules, **options):
    return BuiltInPlayer(parse_spec(spec), rules, **options)


def play_game(shooter, referee):
    while not referee.state.won:
        shot = referee.answer(shooter.choose())
        shooter.record(shot)
        yield shot


def game_log(spec, rules, game, seed=0):
    """The shots of one game, played through the referee."""
    player = player_for(spec, rules)
    player.start(seed, game)
    return list(play_game(player, Referee(rules, sea_for(rules).deal(seed, game))))


def damage(rules, shots):
    """The lengths afloat, and bitboards of the sunk ships and of all hits."""
    afloat, wrecks = list(rules.fleet), 0
    for ship in (shot.ship for shot in shots if shot.ship):
        afloat.remove(len(ship.cells))
        wrecks |= reference.bitboard(rules, ship.cells)
    return afloat, wrecks, reference.bitboard(rules, (s.cell for s in shots if s.answer != "miss"))


def all_layouts(rules, shots=()):
    """The cells of every possible layout, by brute force and with no help from the engine."""
    hits = reference.bitboard(rules, (shot.cell for shot in shots if shot.answer != "miss"))
    candidates = {length: reference.candidates(rules, length, shots) for length in rules.fleet}

    def extend(fleet, taken, first):
        if not fleet:
            return [] if hits & ~taken else [taken]
        found, twin_follows = [], fleet[1:2] == fleet[:1]
        for index, (cells, halo) in enumerate(candidates[fleet[0]][first:], first):
            if not halo & taken:
                found += extend(fleet[1:], taken | cells, index + 1 if twin_follows else 0)
        return found

    return extend(rules.fleet, 0, 0)


def covering(rules, layouts):
    return [sum(cells >> cell & 1 for cells in layouts) for cell in range(rules.board.cells)]


@st.composite
def small_rules(draw, max_side=5, max_ships=4):
    board = Board(draw(st.integers(1, max_side)), draw(st.integers(2, max_side)))
    lengths = st.integers(1, min(4, max(board.width, board.height)))
    fleet = parse_fleet(draw(st.lists(lengths, min_size=1, max_size=max_ships)))
    assume(sum(fleet) <= board.cells)
    rules = Rules(board, fleet, draw(st.sampled_from(TOUCHING)), draw(st.sampled_from(SUNK)))
    assume(sea_for(rules).tables.try_layouts(2000, 1))
    return rules


@st.composite
def small_positions(draw, **limits):
    """Rules, and the start of a game of random shots under them."""
    rules = draw(small_rules(**limits))
    log = game_log("random", rules, draw(st.integers(0, 1000)))
    return rules, log[: draw(st.integers(0, len(log) - 1))]


def edit_rows(path, change):
    """Rewrites a CSV file. `change` alters a DataFrame in place, or returns another."""
    table = pd.read_csv(path)
    changed = change(table)
    (table if changed is None else changed).to_csv(path, index=False)


def edit_manifest(folder, **changes):
    """Each key is the manifest's own or its config's."""
    path = Path(folder, "run.json")
    manifest = json.loads(path.read_text())
    for key, value in changes.items():
        (manifest if key in manifest else manifest["config"])[key] = value
    path.write_text(json.dumps(manifest))


def play_series(pairing, numbers, in_engine):
    """Returns the records and moves of a pairing's series, from the engine or shot by shot."""
    plans = [SeriesPlan(it, pairing.sides(it), pairing.terms(it)) for it in numbers]
    if in_engine:
        table, notes = duel_in_engine(plans, 2, record=True)
    else:
        played = [Series(*plan, Supervision()).play() for plan in plans]
        table, notes = b"".join(it.table for it in played), [n for it in played for n in it.notes]
    return SimpleNamespace(table=table, notes=notes)
