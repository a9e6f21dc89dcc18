"""What a worker does: consecutive games of one entry, or consecutive series of one pairing."""

import array
import time
from dataclasses import dataclass
from operator import itemgetter

from simcli.game.placer import ADAPTIVE
from simcli.players.factory import open_player
from simcli.players.faults import BotFault, BotLog, Limits
from simcli.players.luck import Assessor
from simcli.players.notes import Fault, Moves, printed
from simcli.players.player import Played
from simcli.players.series import Series, Supervision
from simcli.settings.config import Entry
from simcli.settings.contest import Contest
from simcli.workers.records import Note, Records


@dataclass(frozen=True)
class Games:
    entry: Entry
    seed: int = 0
    limits: Limits = Limits()  # noqa: RUF009 (it is frozen)
    entries: int = 1  # in the whole run
    with_moves: bool = True  # a bot's
    record: bool = False  # a built-in's moves too
    trust: float | None = None  # with it, each game's luck is noted

    def __call__(self, games: range) -> Records:
        """A bot lives for this call alone, so there are never more bots than workers."""
        (spec, placer, rules), log = self.entry, BotLog()
        record = self.record or self.trust is not None
        began, playing = time.perf_counter(), 0.0
        try:
            with open_player(spec, rules, self.limits, log, self.entries) as player:
                player.await_ready()
                ready = time.perf_counter()
                shots, notes = player.play(self.seed, games, placer, record)
                playing = time.perf_counter() - ready
        except BotFault as fault:
            absent = Fault(games.start, None, fault.kind, f"could not start: {fault}")
            shots, notes = Played(memoryview(array.array("H", [rules.board.cells])), (absent,))
        moving = self.with_moves and (self.record or spec.source)
        kept: list[Note] = [note for note in notes if moving or not isinstance(note, Moves)]
        if self.trust is not None:
            played = time.perf_counter()
            lucks = Assessor(rules, self.trust).assess_all(self.seed, notes)
            kept = sorted([*kept, *lucks], key=itemgetter(0))
            playing += time.perf_counter() - played
        seconds, all_notes = (
            time.perf_counter() - began,
            (*printed(log, games[0], spec.name), *kept),
        )
        return Records(games[: len(shots)], shots.tobytes(), all_notes, seconds, seconds - playing)


@dataclass(frozen=True)
class Duels:
    pairing: Contest
    sharers: int = 2  # the players of the whole contest
    wanted: range | None = None  # the duels of each series that are needed, if not all

    def __call__(self, units: range) -> Records:
        """It stops after a series with a fault, so that forfeits and timeouts are seen soon."""
        contest, began = self.pairing, time.perf_counter()
        moves, tables, notes = not contest.no_games_csv, [], list[Note]()
        duels = self.wanted if self.wanted != range(contest.duels) else None
        if duels and (
            ADAPTIVE in contest.placers or any(s.source or s.learns for s in contest.strategy)
        ):
            duels = range(duels.stop)  # a player may remember those before
        supervision = Supervision(
            contest.limits, contest.max_faults, moves, 0 if duels else self.sharers, contest.record
        )
        for number in units:
            series = Series(number, contest.sides(number), contest.terms(number), supervision).play(
                duels
            )
            tables.append(series.table)
            notes += series.notes
            if any(isinstance(note, Fault) for note in series.notes):
                break
        seconds = time.perf_counter() - began
        return Records(units[: len(tables)], b"".join(tables), tuple(notes), seconds)
