"""Each strategy's shots in a run, from a folder or one of its CSV files, checked to be whole."""

import itertools
import math
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simcli.base import values
from simcli.base.errors import InputError, blaming
from simcli.engine import MAX_CELLS
from simcli.game.firing import FIRING
from simcli.game.rules import SUNK, TOUCHING, Board, Sunk, parse_board, parse_fleet
from simcli.players.faults import FAULT_KINDS
from simcli.players.notes import LUCK_UNIT
from simcli.runfolder.csvfile import ends_file, is_among, joined, read_pieces, require
from simcli.runfolder.folder import unfinished
from simcli.runfolder.manifest import MANIFEST, Plan, read_plan
from simcli.runfolder.schema import ENTRY, GAMES, SCHEMAS, SUMMARY
from simcli.runfolder.spill import STRETCH, ByGame, Spill
from simcli.stats.inference import Moments, t_quantile
from simcli.stats.luck import adjusted_reach
from simcli.stats.standings import ADJUSTED_COLUMNS

_WORDS = {"touching": TOUCHING, "firing": FIRING, "fault": FAULT_KINDS, "sunk": SUNK}
_GAME = np.dtype([("game", "i8"), ("shots", "i2"), ("fault", "i1"), ("luck", "i4")])
_ROW = np.dtype([*_GAME.descr, ("firing", "i1"), ("entry", "i4"), ("line", "i8")])

Labels = tuple[str, str, str]  # an entry's strategy, placer and touching rule


class Games(NamedTuple):
    """In the order of their numbers."""

    numbers: NDArray[np.int64]
    shots: NDArray[np.int64]
    faults: NDArray[np.int8]  # places in FAULT_KINDS
    luck: NDArray[np.int64]  # in LUCK_UNITs; zeros if it is not known

    def pick(self, places: NDArray[np.intp]) -> "Games":
        return Games(
            self.numbers[places], self.shots[places], self.faults[places], self.luck[places]
        )

    @property
    def adjusted(self) -> NDArray[np.int64]:
        """In LUCK_UNITs."""
        return LUCK_UNIT * self.shots - self.luck


@dataclass(frozen=True)
class StoredGames:
    """All the games of one entry, which may be too many for memory."""

    spill: Spill
    places: range

    def __iter__(self) -> Iterator[Games]:
        for start in self.places[::STRETCH]:
            found = self.spill.read(start, min(start + STRETCH, self.places.stop))
            shots, luck = (found[field].astype(np.int64) for field in ("shots", "luck"))
            yield Games(found["game"], shots, found["fault"], luck)


@dataclass(frozen=True)
class Score:
    """One entry's results. Rows that differ only in the firing rule are counted once."""

    strategy: str
    placer: str
    touching: str
    moments: Moments
    faults: int
    games: StoredGames | None = None  # None when only a summary was read
    plain: Moments | None = None  # given when `moments` are those of adjusted shots


@dataclass
class Totals:
    """Adds games up to a score."""

    adjusted: bool
    games: int = 0
    shots: int = 0
    squares: int = 0
    faults: int = 0
    adjusted_shots: int = 0
    adjusted_squares: int = 0

    def add(self, games: Games) -> None:
        self.games += len(games.shots)
        self.shots += int(games.shots.sum())
        self.squares += int(games.shots @ games.shots)
        self.faults += int(np.count_nonzero(games.faults))
        if self.adjusted:
            adjusted = games.adjusted.tolist()  # their squares may add up past 64 bits
            self.adjusted_shots += sum(adjusted)
            self.adjusted_squares += sum(shots * shots for shots in adjusted)

    def score(self, strategy: str, placer: str, touching: str, games: StoredGames | None) -> Score:
        plain = Moments.of_sums(self.games, self.shots, self.squares)
        if not self.adjusted:
            return Score(strategy, placer, touching, plain, self.faults, games)
        moments = Moments.of_sums(self.games, self.adjusted_shots, self.adjusted_squares, LUCK_UNIT)
        return Score(strategy, placer, touching, moments, self.faults, games, plain)


class Setup(NamedTuple):
    """What must be the same for shot counts to be comparable."""

    board: Board
    fleet: tuple[int, ...]
    sunk: Sunk


@dataclass(frozen=True)
class Scores:
    path: Path  # the file that was read
    plan: Plan | None
    setup: Setup | None
    entries: list[Score]

    @property
    def has_games(self) -> bool:
        return self.entries[0].games is not None

    @property
    def adjusted(self) -> bool:
        return self.entries[0].plain is not None

    def unadjusted(self) -> "Scores":
        entries = [replace(s, moments=s.plain or s.moments, plain=None) for s in self.entries]
        return replace(self, entries=entries)


def _refuse(table: pd.DataFrame, wrong: Any, problem: str) -> None:
    """`problem` may name columns in braces."""
    if np.any(wrong):
        place = int(np.argmax(wrong))
        row = {str(column): value for column, value in table.iloc[place].items()}
        raise InputError(f"line {table.index[place]}: {problem.format(**row)}")


def _check_words(table: pd.DataFrame) -> None:
    for column, known in _WORDS.items():
        if column in table and (wrong := ~is_among(table[column], known)).any():
            line, word = table.index[wrong][0], table[column][wrong].iloc[0]
            cut = " The file may be cut off." if ends_file(table, line) else ""
            raise InputError(f"line {line}: {values.unknown(column, word, known)}{cut}")


def _entries(table: pd.DataFrame) -> Iterator[tuple[Labels, pd.DataFrame]]:
    for (strategy, placer, touching), rows in table.groupby([*ENTRY], observed=True, sort=False):
        yield (str(strategy), str(placer), str(touching)), rows


def _has_adjusted(table: pd.DataFrame, plan: Plan | None, columns: Iterable[str]) -> bool:
    """In a run that was not adjusted, such columns are somebody's own."""
    return set(columns) <= set(table.columns) and (not plan or plan.adjust_luck)


class _GameRows:
    """Takes the pieces of a games.csv, whose rows may be in any order."""

    def __init__(self, plan: Plan | None) -> None:
        self._plan, self._rows = plan, ByGame(_ROW)
        self._entries: dict[Labels, int] = {}  # numbered as they come
        self._counts = Counter[tuple[Labels, str]]()  # of rows, under each firing rule
        self._adjusted = False

    def add(self, piece: pd.DataFrame) -> None:
        plan = self._plan
        fewest, most = (sum(plan.fleet), plan.board.cells) if plan else (1, MAX_CELLS)
        possible = piece.shots.between(fewest, most)
        _refuse(piece, ~possible, f"a game takes {fewest} to {most} shots, not {{shots}}")
        _refuse(piece, piece.game < 0, "games count from 0, not {game}")
        if plan:
            beyond = piece.game >= plan.games
            _refuse(piece, beyond, f"game {{game}} is not in the run of {MANIFEST}")

        columns = [piece[column].cat for column in (*ENTRY, "firing")]
        names = [column.categories.tolist() for column in columns]
        shape = [len(known) for known in names]
        groups, keys = pd.factorize(
            np.ravel_multi_index([c.codes.to_numpy() for c in columns], shape)
        )
        labels = [
            ((names[0][s], names[1][p], names[2][t]), names[3][f])
            for s, p, t, f in zip(*np.unravel_index(keys, shape), strict=True)
        ]
        counts = np.bincount(groups)
        self._counts.update(dict(zip(labels, counts.tolist(), strict=True)))
        entries = [self._entries.setdefault(entry, len(self._entries)) for entry, _ in labels]
        rows = np.empty(len(piece), _ROW)
        rows["entry"], rows["line"] = np.array(entries)[groups], piece.index
        rows["game"], rows["shots"] = piece.game, piece.shots
        self._adjusted = _has_adjusted(piece, plan, ["luck"])
        rows["luck"] = self._luck(piece, fewest, most) if self._adjusted else 0
        rows["firing"] = is_among(piece.firing, FIRING[:1])
        rows["fault"] = piece.fault.cat.set_categories(FAULT_KINDS).cat.codes
        self._rows.add(rows)

    @staticmethod
    def _luck(piece: pd.DataFrame, fewest: int, most: int) -> NDArray[np.float64]:
        require(piece, ["luck"])
        luck: NDArray[np.float64] = np.rint(LUCK_UNIT * piece.luck.to_numpy(np.float64))
        adjusted = (LUCK_UNIT * piece.shots.to_numpy() - luck) / LUCK_UNIT
        wrong = (adjusted < fewest) | (adjusted > fewest + adjusted_reach(most - fewest))
        _refuse(piece, wrong, "{luck} cannot be the luck of a game of {shots} shots")
        return luck

    def scores(self) -> Iterator[Score]:
        self._check_counts()
        # Each entry gets a place for every row, though the firing rules share their games.
        room = [sum(self._counts[entry, firing] for firing in FIRING) for entry in self._entries]
        starts = [0, *itertools.accumulate(room)]
        stops, spill = starts.copy(), Spill(_GAME)
        for stretch in self._rows.stretches():
            rows = self._once_each(stretch)
            games = rows[list(_GAME.names or ())].astype(_GAME)
            entries, firsts = np.unique(rows["entry"], return_index=True)
            for entry, own in zip(entries.tolist(), np.split(games, firsts[1:]), strict=True):
                spill.write(stops[entry], own)
                stops[entry] += len(own)
        for labels, entry in self._entries.items():
            stored, totals = (
                StoredGames(spill, range(starts[entry], stops[entry])),
                Totals(self._adjusted),
            )
            for some in stored:
                totals.add(some)
            yield totals.score(*labels, stored)

    def _check_counts(self) -> None:
        fewest, (entry, firing) = min((count, key) for key, count in self._counts.items())
        most = self._plan.games if self._plan else max(self._counts.values())
        # The file is in the order of the games, so a cut leaves some strategies just one short.
        if fewest < most if self._plan else fewest == most - 1:
            short = ", ".join((*entry, firing))
            raise InputError(f"is cut off or edited: {short} has {fewest:,} of {most:,} games")

    def _once_each(self, rows: NDArray[Any]) -> NDArray[Any]:
        """The first row of each entry's games, by entry and then by game."""
        rows = rows.take(np.lexsort((rows["game"], rows["entry"])))
        entry, game, firing, shots, fault, luck = (
            rows[field] for field in ("entry", "game", "firing", "shots", "fault", "luck")
        )
        again = (entry[1:] == entry[:-1]) & (game[1:] == game[:-1])
        third = again & np.append(False, again[:-1])  # and there are only two firing rules
        self._refuse(rows[1:], third | again & (firing[1:] == firing[:-1]), "is listed twice")
        differs = again & ((shots[1:] != shots[:-1]) | (fault[1:] != fault[:-1]))
        differs |= again & (luck[1:] != luck[:-1])
        self._refuse(rows[1:], differs, "differs between the firing rules")
        return rows.compress(np.append(True, ~again))

    def _refuse(self, rows: NDArray[Any], wrong: NDArray[np.bool_], problem: str) -> None:
        if wrong.any():
            entry, line, game = min(rows[wrong][["entry", "line", "game"]].tolist())
            strategy = list(self._entries)[entry][0]
            raise InputError(f"line {line}: game {game} of {strategy} {problem}")


def _adjusted_moments(rows: pd.DataFrame) -> Moments:
    """The standard deviation is told by the interval, taken as wide as its rounding allows."""
    require(
        rows, ADJUSTED_COLUMNS if (games := int(rows.games.iloc[0])) > 1 else ["adjusted_shots"]
    )
    mean, low, high = (rows[column] for column in ADJUSTED_COLUMNS)
    wrong = ~mean.between(1, 2 * MAX_CELLS) | (low > mean) | (high < mean)
    _refuse(rows, wrong, "the adjusted shots of {strategy} are not possible")
    width = float(high.iloc[0] - low.iloc[0]) + 1 / LUCK_UNIT
    sd = width / 2 * math.sqrt(games) / t_quantile(games - 1) if games > 1 else 0.0
    return Moments(games, float(mean.iloc[0]), sd)


def _from_summary(table: pd.DataFrame, plan: Plan | None) -> Iterator[Score]:
    _refuse(table, table.games < 1, "{strategy} has no games")
    require(table[table.games > 1], ["sd_shots"])
    _refuse(
        table, ~table.mean_shots.between(1, MAX_CELLS), "{mean_shots} cannot be a mean of shots"
    )
    _refuse(table, table.sd_shots < 0, "{sd_shots} cannot be a standard deviation")
    _refuse(table, table.duplicated([*ENTRY, "firing"]), "{strategy} is listed twice")
    if plan:
        _refuse(table, table.games != plan.games, f"{{games}} games are not the run of {MANIFEST}")
        if len(table) < (planned := plan.entries * table.firing.nunique()):
            raise InputError(f"is cut off: it has {len(table)} of the {planned} rows in {MANIFEST}")
    for entry, rows in _entries(table.fillna({"sd_shots": 0.0})):
        row, lacking = rows.iloc[0], len(rows) < table.firing.nunique()
        _refuse(rows, lacking, "{strategy} has only firing {firing}; the file is cut off or edited")
        differs = rows.mean_shots != row.mean_shots
        _refuse(rows, differs, "the mean of {strategy} differs between the firing rules")
        moments = Moments(int(row.games), float(row.mean_shots), float(row.sd_shots))
        if _has_adjusted(table, plan, ADJUSTED_COLUMNS):
            yield Score(*entry, _adjusted_moments(rows), int(row.faults), plain=moments)
        else:
            yield Score(*entry, moments, int(row.faults))


def _setup(table: pd.DataFrame, known: Setup | None, source: str) -> Setup | None:
    """`source` tells where the setup that is `known` was found."""
    if set(columns := list(Setup._fields)) <= set(table.columns):
        require(table, columns)
        for line, board, fleet, sunk in table[columns].drop_duplicates().itertuples():
            with blaming(f"line {line}"):
                setup = Setup(parse_board(board), parse_fleet(fleet), sunk)
                if setup != (known := known or setup):
                    raise InputError(f"the board, fleet or sunk rule is not that of {source}")
    return known


def _check_columns(table: pd.DataFrame) -> None:
    if "game" in table:
        require(table, [*SCHEMAS[GAMES].filled, "fault"])
    elif "mean_shots" in table:
        require(table, [*SCHEMAS[SUMMARY].filled, "faults", "mean_shots"])
    else:
        raise InputError(f"has no column game or mean_shots; give a run's {GAMES} or {SUMMARY}")
    if table.empty:
        raise InputError("has no results below its header; the file may be cut off")


def _file_in(folder: Path) -> Path:
    for name in (GAMES, SUMMARY):
        if (folder / name).exists():
            return folder / name
    raise InputError(f"{folder} is not a run folder: it has no {GAMES} or {SUMMARY}")


def read_scores(path: Path) -> Scores:
    """A folder stands for its games.csv, or for its summary.csv if that is all it has."""
    folder = path if os.path.isdir(path) else path.parent  # noqa: PTH112 (Path's may raise)
    plan = read_plan(folder) if os.path.exists(folder / MANIFEST) else None  # noqa: PTH110
    if plan and not plan.complete:
        raise InputError(unfinished(folder))
    if path in (folder, folder / MANIFEST):
        path = _file_in(folder)
    setup = Setup(plan.board, plan.fleet, plan.sunk) if plan else None
    games, summary = _GameRows(plan), list[pd.DataFrame]()
    for piece in read_pieces(path):
        with blaming(str(path)):
            _check_columns(piece)
            setup = _setup(piece, setup, MANIFEST if plan else "the lines above")
            _check_words(piece)
            (games.add if "game" in piece else summary.append)(piece)
    with blaming(str(path)):
        scores = _from_summary(joined(path, summary), plan) if summary else games.scores()
        return Scores(path, plan, setup, list(scores))
