"""Plays a bot's games, starting it afresh after each fault."""

import contextlib
import time
from collections.abc import Iterator
from dataclasses import dataclass, field

from simcli.game.placer import UNIFORM, Placer
from simcli.game.rules import Rules
from simcli.game.sea import sea_for
from simcli.players.bots.hosted import HostedSession
from simcli.players.bots.process import BotLog
from simcli.players.bots.program import ProgramSession
from simcli.players.bots.refereeing import Trail
from simcli.players.bots.source import ProgramSource, Source
from simcli.players.faults import FAULTS_BEFORE_FORFEIT, BotFault, Fault, Limits

Session = HostedSession | ProgramSession


@contextlib.contextmanager
def open_session(
    source: Source, rules: Rules, seed: int, limits: Limits, log: BotLog, placer: Placer = UNIFORM
) -> Iterator[Session]:
    """Leaving the block ends the bot and all that it started."""
    session: Session
    if isinstance(source, ProgramSource):
        session = ProgramSession(source, sea_for(rules), placer, seed, limits, log)
    else:
        session = HostedSession(source, sea_for(rules), placer, seed, limits, log)
    finished = False
    try:
        yield session
        finished = True
    finally:
        session.close(politely=finished)


@dataclass
class Series:
    """A bot's consecutive games. A faulted one has as many shots as the board has cells."""

    shots: list[int] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    log: BotLog = field(default_factory=BotLog)
    overhead: float = 0.0  # the seconds that it takes to start and to quit
    last_trail: list[int] = field(default_factory=list)  # the last game's cells


def _next_shot(rules: Rules, placer: Placer, seed: int, game: int, trail: Trail) -> int | None:
    """None if the game was over, as when a bot's `end_game` fails."""
    sea = sea_for(rules)
    fleet = {sea.indices[cell] for ship in sea.deal(seed, game, placer) for cell in ship.cells}
    return None if fleet <= set(trail.indices()) else len(trail) + 1


def _live_once(
    source: Source,
    rules: Rules,
    placer: Placer,
    seed: int,
    games: range,
    limits: Limits,
    series: Series,
) -> None:
    """Plays until the games run out or one faults."""
    began, playing, before = time.perf_counter(), None, len(series.shots)
    try:
        with open_session(source, rules, seed, limits, series.log, placer) as session:
            session.await_ready()
            series.overhead = time.perf_counter() - began
            playing = session
            for shots in session.play(games):
                series.shots.append(shots)
            finished = time.perf_counter()
        series.overhead += time.perf_counter() - finished
    except BotFault as fault:
        game = games[len(series.shots) - before]
        shot = _next_shot(rules, placer, seed, game, playing.trail) if playing else None
        detail = str(fault) if playing else f"could not start: {fault}"
        series.faults.append(Fault(game, shot, fault.kind, detail))
        series.shots.append(rules.board.cells)
    series.last_trail = playing.trail.indices() if playing else []


def play_series(
    source: Source, rules: Rules, seed: int, games: range, limits: Limits, placer: Placer = UNIFORM
) -> Series:
    """Stops short once the bot is sure to forfeit the rest."""
    series = Series()
    while rest := games[len(series.shots) :]:
        recent = series.faults[-FAULTS_BEFORE_FORFEIT:]
        if len(recent) == FAULTS_BEFORE_FORFEIT and recent[0].game == rest[0] - len(recent):
            break
        _live_once(source, rules, placer, seed, rest, limits, series)
    return series


def why_not_start(source: Source, rules: Rules, limits: Limits) -> str | None:
    """None if the bot starts."""
    log = BotLog()
    try:
        with open_session(source, rules, 0, limits, log) as session:
            session.await_ready()
    except BotFault as fault:
        last_words = log.tail.decode(errors="replace").strip().rpartition("\n")[2]
        if isinstance(source, ProgramSource) and last_words:
            return str(BotFault(fault.kind, f"{fault}, after printing: {last_words}"))
        return str(fault)
    return None
