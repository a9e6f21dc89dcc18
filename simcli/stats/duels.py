"""A contest's running counts, which do not grow with it, and the CSV rows made from them."""

import hashlib
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simcli.base.textio import Row
from simcli.game.sea import sea_for
from simcli.players.notes import Moves, PeekEvidence, Timing
from simcli.players.series import SIDE_FIELDS
from simcli.settings.config import Contest
from simcli.stats.inference import Moments, SeriesSample, points
from simcli.stats.tally import Counts, add_noted
from simcli.workers.records import Batch

_STRETCHES = 10  # of a series, at most, whose wins are counted apart
_RECENT = 128  # the series of a pairing that each new one is compared with
_DUELS_AT_ONCE = 1 << 12  # whose cells are counted in one step
_CHANCE_BITS = 40  # series whose layouts hold fewer bits than this can be equal by chance


def series_record(duels: int) -> np.dtype[Any]:
    """Returns the type of a series' record, which is an array of [duel, side]."""
    return np.dtype((np.dtype(list(SIDE_FIELDS.items())), (duels, 2)))


def _stretch_starts(duels: int) -> NDArray[np.intp]:
    return np.unique(np.arange(_STRETCHES) * duels // _STRETCHES)


def _digests(batch: Batch) -> NDArray[np.uint64]:
    """Returns a hash of each series' records and moves, as [pairing, series]."""
    hashes = [
        [
            # The two players take turns to open a series.
            hashlib.blake2b(records.tobytes(), digest_size=8, salt=bytes([series % 2]))
            for series, records in zip(batch.units, pairing, strict=True)
        ]
        for pairing in batch.table.view(np.uint8)
    ]
    for pairing, moves in batch.noted(Moves):
        hashes[pairing][moves.unit - batch.units.start].update(f"{moves.cells}\n".encode())
    digests = b"".join(found.digest() for pairing in hashes for found in pairing)
    return np.frombuffer(digests, np.uint64).reshape(batch.table.shape[:2])


def _repeats(digests: NDArray[np.uint64]) -> NDArray[np.bool_]:
    """Marks each series that equals one of the `_RECENT` before it."""
    found = np.zeros(digests.shape, np.bool_)
    for distance in range(2, min(_RECENT + 1, digests.shape[1]), 2):
        found[:, distance:] |= digests[:, distance:] == digests[:, :-distance]
    return found


@dataclass(frozen=True)
class DuelTally:
    series: int
    seconds: NDArray[np.float64]  # [pairing]
    wins: Counts  # [pairing, stretch, side]
    squares: NDArray[Any]  # [pairing, side]: of the wins in each series, with half of its draws
    series_won: Counts  # [pairing, side]
    faults: Counts  # [pairing, side]
    players: Counts  # [pairing, side]: places in the field
    fleets: Counts  # [player, cell]; after the cells, the duels in which it hid a fleet
    openings: Counts  # [player, cell]; after the cells, the duels in which it fired
    # None before the first series, and in a checkpoint that did not look for repeats:
    recent: NDArray[np.uint64] | None = None  # [pairing, series]: digests of the latest series
    # [pairing, side, sum]: the repeated series, their wins and squares, and any draws
    repeats: NDArray[Any] | None = None
    gains: Counts | None = None  # from `add_noted`
    draws: Counts | None = None  # [pairing, stretch], under --equal-turns
    timing: Counts | None = None  # from `add_noted`

    @classmethod
    def empty(cls, contest: Contest) -> "DuelTally":
        places = {spec.name: place for place, spec in enumerate(contest.strategy)}
        players = np.array([[places[spec.name] for spec in pair] for pair in contest.lanes])
        sides, cells = np.zeros_like(players), np.zeros((len(places), contest.board.cells + 1), int)
        wins = np.zeros((len(players), len(_stretch_starts(contest.duels)), 2), int)
        counts = wins, sides, sides, sides, players, cells, cells
        draws = wins[..., 0] if contest.equal_turns else None
        return cls(0, np.zeros(len(players)), *counts, draws=draws)

    @property
    def units(self) -> int:
        return self.series

    def plus(self, batch: Batch) -> "DuelTally":
        table = batch.table  # [pairing, series, duel, side]
        by_series, by_duel = (table["won"].sum(axis, np.int64) for axis in (2, 1))
        digests, known = _digests(batch), 0
        if self.recent is not None:
            digests, known = np.hstack([self.recent, digests]), self.recent.shape[1]
        # Forfeited series are all alike, but have no moves to repeat.
        repeated = _repeats(digests)[:, known:] & table["shots"].any(axis=(2, 3))
        starts, draws = _stretch_starts(table.shape[2]), self.draws
        sums = [np.ones_like(by_series), by_series, by_series**2]
        if draws is not None:
            drawn = table["turns"].all(axis=3)
            draws = draws + np.add.reduceat(drawn.sum(axis=1), starts, axis=1)
            level = drawn.sum(axis=2)[..., None].repeat(2, axis=2)
            sums[2:] = (by_series + level / 2) ** 2, level  # floats hold these quarters exactly
        repeats = (repeated[..., None, None] * np.stack(sums, axis=-1)).sum(axis=1)
        return DuelTally(
            self.series + len(batch.units),
            self.seconds + batch.seconds,
            self.wins + np.add.reduceat(by_duel, starts, axis=1),
            self.squares + sums[2].sum(axis=1),
            self.series_won + (by_series > by_series[..., ::-1]).sum(axis=1),
            self.faults + np.count_nonzero(table["fault"], axis=(1, 2)),
            self.players,
            self._with_cells(self.fleets, table["fleet"]),
            self._with_cells(self.openings, table["opening"]),
            digests[:, -_RECENT:].copy(),
            repeats if self.repeats is None else self.repeats + repeats,
            add_noted(self.gains, batch, PeekEvidence),
            draws,
            add_noted(self.timing, batch, Timing),
        )

    def _with_cells(self, counts: Counts, sets: NDArray[np.uint8]) -> Counts:
        counts, cells = counts.copy(), counts.shape[1] - 1
        step = max(1, _DUELS_AT_ONCE // sets[0, ..., 0, 0].size)
        for start in range(0, len(sets), step):
            players, own = self.players[start : start + step], sets[start : start + step]
            words = np.ascontiguousarray(own.view(np.uint64)[..., : -(-cells // 64)])
            words = words.reshape(len(own), -1, 2, words.shape[-1])  # [pairing, duel, side, word]
            flat = np.unpackbits(words.view(np.uint8), bitorder="little")
            bits = flat.view(np.uint64).reshape(*words.shape[:2], -1)
            # Eight cells are summed in one word, as their counts fit in a byte over 255 duels.
            sums = np.add.reduceat(bits, range(0, bits.shape[1], 255), axis=1).view(np.uint8)
            found = sums.sum(axis=1, dtype=np.int64).reshape(len(own), 2, -1)[..., :cells]
            used = np.moveaxis(words, -1, 0).copy().any(axis=0).sum(axis=1)
            np.add.at(counts, players, np.dstack([found, used]))
        return counts


def _both_ways(contest: Contest, tally: DuelTally) -> Iterator[tuple[int, int, Row]]:
    """Yields each pairing's index with each side and its names, in the order of the players."""
    players = tally.players.tolist()
    ways = (
        (pair[side], pair[1 - side], i, side) for i, pair in enumerate(players) for side in (0, 1)
    )
    for own, other, pairing, side in sorted(ways):
        names = {"player": contest.strategy[own].name, "opponent": contest.strategy[other].name}
        yield pairing, side, names


def _sd(series: int, score: float, squares: float) -> float | None:
    return Moments.of_sums(series, int(2 * score), int(4 * squares), 2).sd if series > 1 else None


def _copies(contest: Contest, tally: DuelTally, pairing: int, side: int) -> list[float]:
    """Returns the number of series that are copies of others, with their wins, squares and draws.

    Independent series are never copies, even if they are equal. Those of two built-ins are always
    independent, and short ones on a small board are taken to be unless every one is a repeat.
    """
    if tally.repeats is None or not any(spec.source for spec in contest.lanes[pairing]):
        return [0] * 4
    repeats: list[float] = [*tally.repeats[pairing, side].tolist(), 0][:4]
    bits = 2 * contest.duels * len(contest.fleet) * math.log2(contest.board.cells)
    return repeats if bits >= _CHANCE_BITS or repeats[0] == tally.series - 2 else [0] * 4


def pairing_rows(contest: Contest, tally: DuelTally) -> Iterator[Row]:
    series, duels = tally.series, tally.series * contest.duels
    for pairing, side, row in _both_ways(contest, tally):
        row |= {"series": series, "duels": duels, "wins": int(tally.wins[pairing, :, side].sum())}
        row |= {} if tally.draws is None else {"draws": int(tally.draws[pairing].sum())}
        copies, copied_wins, copied_squares, copied_draws = _copies(contest, tally, pairing, side)
        score, squares = points(row), tally.squares[pairing, side].item()
        distinct, distinct_score = series - int(copies), score - copied_wins - copied_draws / 2
        row |= {
            "win_rate": score / duels if duels else None,
            "ci_low": None,
            "ci_high": None,
            "sd_wins": _sd(series, score, squares),
            "series_won": int(tally.series_won[pairing, side]),
            "faults": int(tally.faults[pairing, side]),
            "distinct_series": distinct,
            "distinct_wins": row["wins"] - int(copied_wins),
            "distinct_sd_wins": _sd(distinct, distinct_score, squares - copied_squares),
            **({"distinct_draws": row["draws"] - int(copied_draws)} if "draws" in row else {}),
        }
        if series > 1:
            row["ci_low"], row["ci_high"] = SeriesSample.of(row).interval()
        yield row


def learning_counts(contest: Contest, tally: DuelTally) -> dict[str, Counts]:
    """Returns the columns of learning.csv but the rate, as [stretch, seat]. Players are places."""
    pairings, sides = np.array([way[:2] for way in _both_ways(contest, tally)]).T
    starts = _stretch_starts(contest.duels)[:, None]
    stops = np.vstack([starts[1:], [contest.duels]])
    return {
        "player": tally.players[pairings, sides],
        "opponent": tally.players[pairings, 1 - sides],
        "from_duel": starts,
        "to_duel": stops - 1,
        "duels": tally.series * (stops - starts),
        "wins": tally.wins[pairings, :, sides].T,
        "draws": np.zeros(1, int) if tally.draws is None else tally.draws[pairings].T,
    }


def cell_rows(contest: Contest, tally: DuelTally) -> Iterator[Row]:
    counts = zip(contest.strategy, tally.fleets.tolist(), tally.openings.tolist(), strict=True)
    names = sea_for(contest.first_rules).names
    for spec, (*fleets, hid), (*openings, fired) in counts:
        for cell, ship, shot in zip(names, fleets, openings, strict=True):
            hides, opens = ship / hid if hid else None, shot / fired if fired else None
            yield {"player": spec.name, "cell": cell, "hides": hides, "opens": opens}
