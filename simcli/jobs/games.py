"""Reads single games of a stored run or contest, and plays a built-in's games again.

`replay`, `report` and `Run.shots` all get their moves here.
"""

import contextlib
import dataclasses
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from simcli.base import values
from simcli.base.background import Background
from simcli.base.errors import InputError
from simcli.game.layouts import read_layout
from simcli.game.log import Log
from simcli.game.notation import Layout, parse_cell
from simcli.game.referee import IllegalShot, Referee
from simcli.game.rules import Rules
from simcli.jobs.run.work import play_units, works_of
from simcli.players.notes import Fault, Moves
from simcli.settings.config import BaseConfig, Labels
from simcli.settings.parsing import MAX_GAMES
from simcli.store.changes import listed
from simcli.store.store import Store
from simcli.workers.records import Batch, Note

_CHUNK_GAMES = 500  # after Ctrl-C, at most so many are still played


class GameRecord(NamedTuple):
    """A run's game, or one side of a duel."""

    labels: Labels
    unit: int
    duel: int = 0
    shots: int | None = None  # as the results count them; None if the folder lacks the result
    won: bool = False
    moves: Moves | None = None
    fault: Fault | None = None
    opponent_fault: Fault | None = None

    @property
    def is_fault_free(self) -> bool:
        return not (self.fault or self.opponent_fault)

    def describe(self, config: BaseConfig) -> str:
        """Returns the words that name this game in a message."""
        place = ", ".join(map("{} {}".format, config.number_columns, (self.unit, self.duel)))
        return f"{place} of {config.describe(self.labels)}"


_Notes = dict[tuple[Any, ...], Any]  # moves and faults by their type, lane, unit, duel and side


def _indexed(notes: Iterable[tuple[int, Note]]) -> _Notes:
    kept = ((lane, note) for lane, note in notes if isinstance(note, Moves | Fault))
    return {(type(note), lane, note.unit, note.duel, note.side): note for lane, note in kept}


def _notes_of(notes: _Notes, lane: int, unit: int, duel: int, side: int) -> tuple[Any, Any, Any]:
    """Returns a game's moves, its fault and its opponent's fault. Each may be None."""
    own, other = (lane, unit, duel, side), (lane, unit, duel, 1 - side)
    return notes.get((Moves, *own)), notes.get((Fault, *own)), notes.get((Fault, *other))


def parse_unit(value: object) -> int:
    """Parses the number of a game, a series or a duel."""
    return values.whole(value, 0, MAX_GAMES)


def rules_of(config: BaseConfig, labels: Labels) -> Rules:
    return config.only(config.seats[labels].lane).first_rules


def games_in(
    store: Store, batch: Batch, seats: Iterable[Labels], units: Collection[int] | None = None
) -> Iterator[GameRecord]:
    """Yields the games of these seats in a batch of the store's reader, seat by seat."""
    shots, wins = store.format_type.outcomes(batch.table)
    notes, is_counted = _indexed(batch.notes), store.reader.has_results
    places = [(i, unit) for i, unit in enumerate(batch.units) if units is None or unit in units]
    for labels in filter(store.reader.seats.__contains__, seats):
        lane, side = store.reader.seats[labels]
        own, won = shots[lane].tolist(), wins[lane, ..., side].tolist()
        for place, unit in places:
            for duel, both in enumerate(own[place]):
                moves, *faults = _notes_of(notes, lane, unit, duel, side)
                count = both[side] if is_counted and (any(both) or any(faults)) else None
                yield GameRecord(labels, unit, duel, count, bool(won[place][duel]), moves, *faults)


def stored_games(
    store: Store, seats: Sequence[Labels], units: Sequence[int]
) -> Iterator[GameRecord]:
    """Yields every game of these seats in these units, which are in rising order.

    A game that the folder lacks has only its labels and its numbers.
    """
    wanted = units if isinstance(units, range) else set(units)
    seen: defaultdict[Labels, set[int]] = defaultdict(set)
    span = range(units[0], units[-1] + 1) if units else range(0)
    for batch in store.reader.batches(span, [Moves, Fault]):
        for game in games_in(store, batch, seats, wanted):
            seen[game.labels].add(game.unit)
            yield game
    for labels in seats:
        for unit in (unit for unit in units if unit not in seen[labels]):
            yield from (GameRecord(labels, unit, duel) for duel in range(store.plan.duels))


def lanes_to_play(store: Store, games: Iterable[GameRecord]) -> dict[int, list[GameRecord]]:
    """Groups these games by lane. Raises InputError if a bot would have to play one of them.

    A folder may come from anyone, so reading it must never run the code that its run.json names.
    """
    config, lanes = store.config, defaultdict(list)
    for game in games:
        lanes[config.seats[game.labels].lane].append(game)
    if bots := dict.fromkeys(s.name for lane in lanes for s in config.lanes[lane] if s.source):
        raise InputError(
            f"the moves of {listed(bots)} were not kept, and opening a folder starts no bot; to "
            f"keep them, play the {store.kind} again without --no-games-csv"
        )
    return lanes


def _play_lane(
    config: BaseConfig, games: Sequence[GameRecord], thread: Background
) -> Iterator[GameRecord]:
    duels = [game.duel for game in games]
    [work] = works_of(config, range(min(duels), max(duels) + 1))
    by_unit: defaultdict[int, list[GameRecord]] = defaultdict(list)
    for game in games:
        by_unit[game.unit].append(game)
    chunks = play_units(work, sorted(by_unit), max(1, _CHUNK_GAMES // config.unit_size))
    while records := thread.call(lambda: next(chunks, None)):
        notes = _indexed((0, note) for note in records.notes)
        for game in (game for unit in records.units for game in by_unit[unit]):
            side = config.seats[game.labels].side
            yield GameRecord(*game[:5], *_notes_of(notes, 0, game.unit, game.duel, side))


def play_again(store: Store, games: Iterable[GameRecord]) -> Iterator[GameRecord]:
    """Plays these games of built-ins again, and yields them with their moves."""
    plain: dict[str, Any] = {"adjust_luck": False} if store.config.has_luck else {}
    recording = dataclasses.replace(store.config, record=True, no_games_csv=False, **plain)
    # One thread plays them all, so that a built-in keeps its cache to the end, and no longer.
    with contextlib.closing(Background()) as thread:
        for lane, own in lanes_to_play(store, games).items():
            yield from _play_lane(recording.only(lane).ready(store.inputs.directory), own, thread)


def parse_moves(rules: Rules, moves: Moves | None) -> tuple[Layout, Log]:
    """Returns the layout and the answered shots. Edited moves may be in any notation."""
    if not (moves and moves.layout):
        return (), Log(rules)
    layout = read_layout(moves.layout, rules)
    referee, shots = Referee(rules, layout), []
    for name in moves.cells.split():
        if referee.state.won:
            raise InputError(f"{values.shown(name)} is fired after the fleet is sunk")
        try:
            shots.append(referee.answer(parse_cell(name)))
        except IllegalShot as error:
            raise InputError(f"the player {error}") from None
    return layout, Log(rules, tuple(shots))
