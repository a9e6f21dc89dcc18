"""`Run.shots`: the shots of a stored run or contest as one table."""

import functools
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeGuard, get_args

import numpy as np
import pandas as pd

from simcli.base import values
from simcli.base.errors import InputError, blaming
from simcli.game.notation import Answer, parse_layout
from simcli.game.sea import Sea, sea_for
from simcli.jobs.games import (
    GameRecord,
    lanes_to_play,
    parse_moves,
    parse_unit,
    play_again,
    rules_of,
    stored_games,
)
from simcli.players.notes import Moves
from simcli.players.spec import spec_named
from simcli.settings.config import BaseConfig, Labels
from simcli.settings.inputs import read_inputs
from simcli.store.changes import check_version, listed, version_changes
from simcli.store.formats import MOVES
from simcli.store.store import Store

MOST_GAMES = 1_000_000  # of all seats together; those of `hard` take 1.5 GB
_SHOT_BYTES = 3  # as the engine retells a shot: its cell, answer and length
_SMALL = np.int32  # roomy enough for sums and squares


class _SeatShots:
    """The answered shots of one seat's games."""

    def __init__(self, sea: Sea) -> None:
        self._sea, self._indices = sea, {name: index for index, name in enumerate(sea.names)}
        self._ends = functools.cache(lambda ship: sea.ends_of(*parse_layout(ship)))
        self.games: dict[tuple[int, int], bytes] = {}  # by unit and duel

    def add(self, moves: Moves) -> int:
        """Stores a game's answered shots, and returns their number."""
        sea = self._sea
        try:
            ships = list(map(self._ends, moves.layout.split()))
            fired = bytes(map(self._indices.__getitem__, moves.cells.split()))
            told = sea.tables.retell(ships, fired)
        except (KeyError, TypeError, ValueError):
            # It is not as it was written. The slow way reads any form, and explains what is wrong.
            fleet, log = parse_moves(sea.rules, moves)
            fired = bytes(sea.indices[shot.cell] for shot in log.shots)
            told = sea.tables.retell(list(map(sea.ends_of, fleet)), fired) if fleet else b""
        self.games[moves.unit, moves.duel] = told
        return len(told) // _SHOT_BYTES


def _is_several(value: object) -> TypeGuard[Iterable[object]]:
    return isinstance(value, Iterable) and not isinstance(value, str)


def _seats(asked: object, config: BaseConfig) -> list[Labels]:
    """Returns the seats of the strategies asked for, in the order that they were entered."""
    order = {spec.name: place for place, spec in enumerate(config.strategy)}
    names = order if asked is None else values.several(list(asked) if _is_several(asked) else asked)
    wanted = {spec_named(values.text(name), config.strategy).name for name in names}
    seats = (labels for labels in config.seats if labels[0] in wanted)
    return sorted(seats, key=lambda labels: order[labels[0]])


def _units(asked: object, played: int) -> Sequence[int]:
    """Returns the numbers of the games or series asked for, in rising order."""
    if asked is None:
        return range(played)
    if not _is_several(asked):
        return range(min(played, parse_unit(asked)))
    if isinstance(asked, range) and asked.start >= 0 and asked.step > 0:
        found: Sequence[int] = asked  # it may be too long to list
    else:
        found = sorted(set(map(parse_unit, asked)))
    if found and found[-1] >= played:
        raise InputError(f"the folder has {played:,}, counted from 0, and so no {found[-1]:,}")
    return found


def _check_unchanged(store: Store, lanes: Iterable[int]) -> None:
    """Raises if the built-ins or the layouts files of these lanes have changed since."""
    check_version(store.manifest)
    earlier = store.inputs
    for lane in map(store.config.only, lanes):
        inputs = read_inputs(lane.ready(earlier.directory), earlier.directory)
        digests = {name: earlier.digests[name] for name in inputs.digests.keys() & earlier.digests}
        if changes := version_changes(store.manifest, lane) | inputs.differences(digests):
            raise InputError(listed(changes.values()))


def _add_played_again(
    store: Store, seats: Mapping[Labels, _SeatShots], games: Sequence[GameRecord]
) -> None:
    lanes = lanes_to_play(store, games)
    with blaming("the folder lacks these moves, and they cannot be played again"):
        _check_unchanged(store, lanes)
        for game in play_again(store, games):
            if game.moves and game.shots not in (None, now := seats[game.labels].add(game.moves)):
                which = game.describe(store.config)
                raise InputError(f"{which} took {game.shots} shots then, and {now} now")


def _categories(codes: Any, labels: Sequence[str]) -> "pd.Categorical[str]":
    return pd.Categorical.from_codes(codes, pd.Index(labels))


def _table(store: Store, seats: Mapping[Labels, _SeatShots]) -> pd.DataFrame:
    """Returns a row for each shot, by seat and then by game, with the keys of moves.csv."""
    config, games = store.config, [it for own in seats.values() for it in sorted(own.games.items())]
    places = np.array([place for place, _ in games], np.int64).reshape(-1, 2)
    shots = np.array([len(told) // _SHOT_BYTES for _, told in games], np.int64)
    packed = np.frombuffer(b"".join(told for _, told in games), np.uint8)
    cells, answers, lengths = packed.reshape(-1, _SHOT_BYTES).T
    numbers = zip(config.number_columns, places.T, strict=False)
    keys: dict[str, Any] = {name: each.repeat(shots) for name, each in numbers}
    rows = [sum(map(len, own.games.values())) // _SHOT_BYTES for own in seats.values()]
    for index, name in enumerate(config.label_columns):
        labels = [labels[index] for labels in seats]
        keys[name] = pd.Categorical(labels, list(dict.fromkeys(labels))).repeat(rows)
    starts = (shots.cumsum() - shots).astype(_SMALL)
    row, column = np.divmod(cells.astype(_SMALL), config.board.width)
    columns = {
        **{name: keys[name] for name in store.format_type.schemas[MOVES].columns if name in keys},
        "shot": np.arange(1, len(cells) + 1, dtype=_SMALL) - starts.repeat(shots),
        "cell": _categories(cells, sea_for(config.first_rules).names),
        "row": row,
        "column": column,
        "answer": _categories(answers, get_args(Answer)),
        "length": pd.arrays.IntegerArray(lengths.astype(_SMALL), lengths == 0),
    }
    return pd.DataFrame(columns, copy=False)


def find_shots(store: Store, strategy: object, asked: Mapping[str, object]) -> pd.DataFrame:
    """Returns the table of `Run.shots`. `asked` has its arguments `games` and `series`."""
    config, unit_key = store.config, store.config.unit_key
    for key in (key for key, value in asked.items() if key != unit_key and value is not None):
        raise InputError(f"{key}: {store.folder} holds a {config.kind}, which takes {unit_key}")
    with blaming("strategy"):
        rules = {labels: rules_of(config, labels) for labels in _seats(strategy, config)}
    played = store.units
    with blaming(unit_key):
        units = _units(asked[unit_key], played)
    if (count := len(rules) * len(units) * config.unit_size) > MOST_GAMES:
        raise InputError(
            f"these are the shots of {count:,} games, and the limit is {MOST_GAMES:,} at once; "
            f"take a strategy or a range of {unit_key} at a time"
        )
    seats, lacking = {labels: _SeatShots(sea_for(own)) for labels, own in rules.items()}, []
    for game in stored_games(store, list(seats), units):
        if game.moves:
            try:  # `blaming` would cost too much for each game
                shots = seats[game.labels].add(game.moves)
                if game.is_fault_free and game.shots not in (None, shots):
                    raise InputError(f"it has {shots} shots, but the stored result is {game.shots}")
            except InputError as error:
                where = f"{store.folder / MOVES}, {game.describe(config)}"
                raise InputError(f"{where}: {error}") from None
        elif game.is_fault_free:  # a faulted game has no shots to find
            lacking.append(game)
    if lacking:
        _add_played_again(store, seats, lacking)
    store.log_warnings()
    return _table(store, seats)
