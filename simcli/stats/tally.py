"""A run's running counts, its luck, and the rows of summary.csv, histogram.csv and matches.csv.

The counts do not grow with the games. In a row, None is an undefined value.
"""

import bisect
import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simcli import engine
from simcli.base.textio import Row
from simcli.game.referee import draws, first_wins, shots_saved
from simcli.game.rules import Firing, fleet_text
from simcli.players.faults import FAULT_KINDS
from simcli.players.luck import is_too_lucky
from simcli.players.notes import LUCK_UNIT, Fault, Luck, PeekEvidence, Timing
from simcli.settings.config import BaseConfig, Config
from simcli.stats.inference import Moments, mean_interval, wilson_interval, win_rate_interval
from simcli.stats.standings import ADJUSTED_COLUMNS, CLEARED_COLUMNS
from simcli.workers.records import Batch, Note

Counts = NDArray[np.int64]

BLOCK = 2  # games whose duels belong together
SHOTS = np.dtype(np.uint16)  # the record of a game
_PERCENTILES = {"min": 0, "p10": 10, "median": 50, "p90": 90, "p99": 99, "max": 100}
_CARRY = 1 << 24  # a sum of squares would pass 64 bits, so it is kept in two parts


def adjusted_reach(reach: int) -> int:
    """Returns how far two games' adjusted shots can differ, given how far their shots can."""
    return reach + engine.common.most_good_luck(reach)


def noted_table(batch: Batch, kind: type[Note], default: int = 0) -> Counts:
    """Returns the number in each game's note of one kind, such as its luck, as [entry, game]."""
    table = np.full(batch.table.shape, default, np.int64)
    if rows := [(entry, *note) for entry, note in batch.noted(kind)]:
        entries, games, numbers = np.array(rows).T
        table[entries, games - batch.units.start] = numbers
    return table


def _sums_of(batch: Batch) -> Counts:
    """Returns each entry's exact sums in LUCK_UNITs: adjusted shots, and their squares' parts."""
    adjusted = LUCK_UNIT * batch.table.astype(np.int64) - noted_table(batch, Luck)
    fields = adjusted, *np.divmod(adjusted**2, _CARRY)
    return np.stack([field.sum(axis=1) for field in fields], axis=1)


def add_noted(
    sums: Counts | None, batch: Batch, kind: type[PeekEvidence | Timing]
) -> Counts | None:
    """Adds the numbers in one kind of note to their sums so far, which are [lane, side, number]."""
    rows = [(lane, note[3], *note[1]) for lane, note in batch.notes if type(note) is kind]
    if not rows:
        return sums
    table = np.array(rows)
    added = np.zeros((len(batch.table), 2, table.shape[1] - 2), np.int64)
    np.add.at(added, (table[:, 0], table[:, 1]), table[:, 2:])
    return added if sums is None else sums + added


def _by_bot(config: BaseConfig, sums: Counts | None) -> dict[str, list[int]]:
    """Returns the numbers of each bot's seats, one seat after another."""
    bots = defaultdict[str, list[int]](list)
    for specs, sides in zip(config.lanes, () if sums is None else sums.tolist(), strict=False):
        for spec, own in zip(specs, sides, strict=False):
            if spec.source:
                bots[spec.name] += own
    return bots


def move_seconds(config: BaseConfig, timing: Counts | None) -> dict[str, float]:
    """Returns the mean time for a shot of each bot that has fired one, to three digits."""
    sums = ((name, sum(own[::2]), sum(own[1::2])) for name, own in _by_bot(config, timing).items())
    return {name: float(f"{nanos / shots / 1e9:.3g}") for name, shots, nanos in sums if shots}


def too_lucky(config: BaseConfig, gains: Counts | None) -> list[str]:
    """Returns the names of the bots that hit too often to be honest."""
    bots = _by_bot(config, gains)
    return [name for name, own in bots.items() if is_too_lucky(own, len(bots))]


def fault_codes(batch: Batch) -> NDArray[np.uint8]:
    """Returns each game's index in FAULT_KINDS as [entry, game], which is zero for no fault."""
    codes = np.zeros(batch.table.shape, np.uint8)
    for entry, fault in batch.noted(Fault):
        codes[entry, fault.unit - batch.units.start] = FAULT_KINDS.index(fault.kind)
    return codes


@dataclass(frozen=True)
class Tally:
    """A run's counts so far.

    A pairing is [first strategy, second strategy, pair of placers, touching rule].
    """

    games: int
    seconds: NDArray[np.float64]  # [entry]
    histogram: Counts  # [entry, shots]
    faults: Counts  # [entry]
    blocks: Counts  # [pairing, the first player's wins in the block, or with draws half wins]
    winner_shots: Counts  # [pairing], summed over duels
    both_faulted: Counts  # [pairing]: the duels that neither won
    waiting: NDArray[np.uint16]  # [entry, game]: an odd last game, whose duels await its partner
    luck: Counts | None = None  # from `_sums_of`, under --adjust-luck
    gains: Counts | None = None  # from `add_noted`
    draws: Counts | None = None  # [pairing], under --equal-turns
    timing: Counts | None = None  # from `add_noted`

    @classmethod
    def empty(cls, config: Config) -> "Tally":
        entries, strategies = len(config.entries), len(config.matched)
        pairings = (strategies, strategies, len(config.placer_pairs), len(config.touching))
        return cls(
            games=0,
            seconds=np.zeros(entries),
            histogram=np.zeros((entries, config.board.cells + 1), np.int64),
            faults=np.zeros(entries, np.int64),
            both_faulted=np.zeros(pairings, np.int64),
            blocks=np.zeros((*pairings, BLOCK * (1 + config.equal_turns) + 1), np.int64),
            winner_shots=np.zeros(pairings, np.int64),
            waiting=np.zeros((entries, 0), np.uint16),
            luck=np.zeros((entries, 3), np.int64) if config.adjust_luck else None,
            draws=np.zeros(pairings, np.int64) if config.equal_turns else None,
        )

    @property
    def units(self) -> int:
        return self.games

    def plus(self, batch: Batch) -> "Tally":
        bins = self.histogram.shape[1]
        histogram = np.array([np.bincount(shots, minlength=bins) for shots in batch.table])
        faulted = fault_codes(batch) > 0
        # A faulted game has as many shots as there are cells, and loses even to a game that long.
        standing = np.concatenate([self.waiting, batch.table + faulted], axis=1)
        paired = standing.shape[1] // BLOCK * BLOCK
        blocks, winner_shots, both_faulted, drawn = self._matches(standing[:, :paired], bins)
        return Tally(
            games=self.games + len(batch.units),
            seconds=self.seconds + batch.seconds,
            histogram=self.histogram + histogram,
            faults=self.faults + faulted.sum(axis=1),
            both_faulted=self.both_faulted + both_faulted,
            blocks=self.blocks + blocks,
            winner_shots=self.winner_shots + winner_shots,
            waiting=standing[:, paired:],
            luck=None if self.luck is None else self.luck + _sums_of(batch),
            gains=add_noted(self.gains, batch, PeekEvidence),
            timing=add_noted(self.timing, batch, Timing),
            draws=None if self.draws is None else self.draws + drawn,
        )

    def _matches(self, shots: NDArray[np.uint16], fault: int) -> tuple[Counts | int, ...]:
        _, strategies, pairs, rules = self.winner_shots.shape
        if not strategies:
            return 0, 0, 0, 0
        placers = len(shots) // strategies // rules
        firsts = seconds = shots.reshape(strategies, placers, rules, shots.shape[1])
        if pairs > placers:
            # Each player fires at the layouts of the other's placer.
            firsts, seconds = np.tile(firsts, (1, placers, 1, 1)), seconds.repeat(placers, axis=1)
        return _duels(firsts, seconds, fault, self.draws is not None)


def _duels(
    firsts: NDArray[np.uint16], seconds: NDArray[np.uint16], fault: int, equal_turns: bool
) -> tuple[Counts, Counts, Counts, Counts]:
    """Works out every duel from each seat's shots, as [strategy, pair of placers, touching, game].

    A faulted game is marked with `fault`, one more than its shots.
    """
    firsts = np.stack([firsts[..., 0::BLOCK], firsts[..., 1::BLOCK]], axis=-2)
    seconds = np.stack([seconds[..., 1::BLOCK], seconds[..., 0::BLOCK]], axis=-2)
    blocks, winner_shots, both_faulted, drawn = [], [], [], []
    for first in firsts:
        wins = first_wins(first, seconds, fault).sum(axis=-2, dtype=np.uint8)
        if equal_turns:
            level = draws(first, seconds, fault).sum(axis=-2, dtype=np.uint8)
            wins = 2 * wins - level
            drawn.append(level.sum(axis=-1, dtype=np.int64))
        scores = range(BLOCK * (1 + equal_turns) + 1)
        blocks.append(np.stack([(wins == n).sum(axis=-1) for n in scores], axis=-1))
        winners = np.minimum(first, seconds)
        both_faulted.append((winners == fault).sum(axis=(-2, -1)))
        winner_shots.append(winners.sum(axis=(-2, -1), dtype=np.int64) - both_faulted[-1])
    return np.array(blocks), np.array(winner_shots), np.array(both_faulted), np.array(drawn)


class Combination(NamedTuple):
    """The leading columns of a row."""

    strategy: str
    placer: str
    touching: str
    firing: Firing


def combinations(config: Config) -> Iterator[tuple[int, Combination]]:
    """Yields each combination in file order, with the index of the entry that plays it."""
    for index, entry in enumerate(config.entries):
        for firing in config.firing:
            yield index, Combination(*entry.labels, firing)


def _describe(histogram: Sequence[int], saved: int) -> Row:
    """Returns the summary statistics of a histogram. `saved` is all shots less all turns.

    The sums are exact, so the order of the games does not matter.
    """
    games = sum(histogram)
    if not games:
        return {}
    total, squares = (sum(s**power * n for s, n in enumerate(histogram)) for power in (1, 2))
    moments = Moments.of_sums(games, total, squares)
    row: Row = {"mean_shots": moments.mean, "mean_turns": (total - saved) / games}
    cumulative = list(itertools.accumulate(histogram))
    for column, percent in _PERCENTILES.items():
        nearest_rank = max(1, -(-percent * games // 100))
        row[column] = bisect.bisect_left(cumulative, nearest_rank)
    if games > 1:
        row["sd_shots"] = moments.sd
        row["ci_low"], row["ci_high"] = mean_interval(moments.mean, moments.sd, games)
    return row


def _describe_adjusted(tally: Tally, index: int) -> Row:
    if tally.luck is None or not tally.games:
        return {}
    total, high, low = tally.luck[index].tolist()
    games, mean, sd = Moments.of_sums(tally.games, total, high * _CARRY + low, LUCK_UNIT)
    ends = mean_interval(mean, sd, games) if games > 1 else (None, None)
    return dict(zip(ADJUSTED_COLUMNS, (mean, *ends), strict=True))


def _describe_cleared(tally: Tally, index: int, limit: int | None) -> Row:
    if not (limit and tally.games):
        return {"shot_limit": limit} if limit else {}
    finished = tally.histogram[index].copy()
    finished[-1] -= tally.faults[index]
    share = int(finished[: limit + 1].sum()) / tally.games
    figures = share, *wilson_interval(share, tally.games)
    return dict(zip(CLEARED_COLUMNS, figures, strict=True), shot_limit=limit)


def summary_rows(config: Config, tally: Tally) -> Iterator[Row]:
    for index, combination in combinations(config):
        faults = int(tally.faults[index])
        saved = shots_saved(config.fleet, combination.firing) * (tally.games - faults)
        yield {
            **combination._asdict(),
            "games": tally.games,
            "faults": faults,
            **_describe(tally.histogram[index].tolist(), saved),
            "board": str(config.board),
            "fleet": fleet_text(config.fleet, "+"),
            "sunk": config.sunk,
            "seed": config.seed,
            **_describe_adjusted(tally, index),
            **_describe_cleared(tally, index, config.shot_limit),
        }


def histogram_rows(config: Config, tally: Tally) -> Iterator[Row]:
    for index, combination in combinations(config):
        for shots, games in enumerate(tally.histogram[index].tolist()):
            if games:
                yield {**combination._asdict(), "shots": shots, "games": games}


def _describe_duels(blocks: Sequence[int], drawn: int, winner_shots: int, saved: int) -> Row:
    duels = BLOCK * sum(blocks)
    score = sum(step * count for step, count in enumerate(blocks)) * BLOCK / (len(blocks) - 1)
    row: Row = {"duels": duels, "first_wins": round(score - drawn / 2)}
    if duels:
        row["win_rate"] = score / duels
        row["ci_low"], row["ci_high"] = win_rate_interval(*blocks)
        row["mean_turns"] = (winner_shots - saved) / duels
    return row


def match_rows(config: Config, tally: Tally) -> Iterator[Row]:
    names = [spec.name for spec in config.matched]
    pairings = itertools.product(names, names, config.placer_pairs, config.touching)
    counts = zip(
        tally.blocks.reshape(-1, tally.blocks.shape[-1]).tolist(),
        tally.winner_shots.ravel().tolist(),
        tally.both_faulted.ravel().tolist(),
        (0 * tally.both_faulted if tally.draws is None else tally.draws).ravel().tolist(),
        strict=True,
    )
    for pairing, (blocks, shots, both_faulted, drawn) in zip(pairings, counts, strict=True):
        first, second, (first_placer, second_placer), touching = pairing
        finished = 2 * sum(blocks) - both_faulted
        for firing in config.firing:
            saved = finished * shots_saved(config.fleet, firing)
            yield {
                "first": first,
                "second": second,
                "first_placer": config.placer[first_placer].name,
                "second_placer": config.placer[second_placer].name,
                "touching": touching,
                "firing": firing,
                **_describe_duels(blocks, drawn, shots, saved),
                "both_faulted": both_faulted,
                **({"draws": drawn} if config.equal_turns else {}),
            }
