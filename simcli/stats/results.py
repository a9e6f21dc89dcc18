"""The rows of summary.csv, histogram.csv and matches.csv. None is an undefined value."""

import bisect
import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from simcli.base.tables import Row
from simcli.game.firing import Firing
from simcli.game.referee import shots_saved
from simcli.game.rules import fleet_text
from simcli.settings.config import Config
from simcli.stats.intervals import mean_interval, win_rate_interval
from simcli.stats.luck import Sums
from simcli.stats.standings import ADJUSTED_COLUMNS
from simcli.stats.tally import Tally

_PERCENTILES = {"min": 0, "p10": 10, "median": 50, "p90": 90, "p99": 99, "max": 100}


class Combination(NamedTuple):
    """The leading columns of a row."""

    strategy: str
    placer: str
    touching: str
    firing: Firing


def combinations(config: Config) -> Iterator[tuple[int, Combination]]:
    """Each combination in file order, with the index of the entry that plays its games."""
    for index, entry in enumerate(config.entries):
        for firing in config.firing:
            yield index, Combination(*entry.labels, firing)


def _describe(histogram: Sequence[int], saved: int) -> Row:
    """`saved` is all shots less all turns. Sums are exact, so the games' order does not matter."""
    games = sum(histogram)
    if not games:
        return {}
    total = sum(shots * count for shots, count in enumerate(histogram))
    row: Row = {"mean_shots": total / games, "mean_turns": (total - saved) / games}
    cumulative = list(itertools.accumulate(histogram))
    for column, percent in _PERCENTILES.items():
        nearest_rank = max(1, -(-percent * games // 100))
        row[column] = bisect.bisect_left(cumulative, nearest_rank)
    if games > 1:
        squares = sum(shots * shots * count for shots, count in enumerate(histogram))
        row["sd_shots"] = sd = math.sqrt((games * squares - total**2) / (games * (games - 1)))
        row["ci_low"], row["ci_high"] = mean_interval(total / games, sd, games)
    return row


def _describe_adjusted(tally: Tally, index: int) -> Row:
    if tally.luck is None:
        return {}
    figures: list[float | None] = [None, None, None]
    if tally.games:
        games, figures[0], sd = moments = Sums(*tally.luck[index].tolist()).moments(tally.games)
        if games > 1:
            figures[1:] = mean_interval(moments.mean, sd, games)
    return dict(zip(ADJUSTED_COLUMNS, figures, strict=True))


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
        }


def histogram_rows(config: Config, tally: Tally) -> Iterator[Row]:
    for index, combination in combinations(config):
        for shots, games in enumerate(tally.histogram[index].tolist()):
            if games:
                yield {**combination._asdict(), "shots": shots, "games": games}


def _describe_duels(blocks: Sequence[int], winner_shots: int, saved: int) -> Row:
    lost_both, split, won_both = blocks
    duels, wins = 2 * sum(blocks), split + 2 * won_both
    row: Row = {"duels": duels, "first_wins": wins}
    if duels:
        row["win_rate"] = wins / duels
        row["ci_low"], row["ci_high"] = win_rate_interval(lost_both, split, won_both)
        row["mean_turns"] = (winner_shots - saved) / duels
    return row


def match_rows(config: Config, tally: Tally) -> Iterator[Row]:
    names = [spec.name for spec in config.strategy]
    pairings = itertools.product(names, names, config.placer_pairs, config.touching)
    counts = zip(
        tally.blocks.reshape(tally.winner_shots.size, -1).tolist(),
        tally.winner_shots.ravel().tolist(),
        tally.both_faulted.ravel().tolist(),
        strict=True,
    )
    any_unwon = tally.both_faulted.any()
    for pairing, (blocks, shots, both_faulted) in zip(pairings, counts, strict=True):
        first, second, (first_placer, second_placer), touching = pairing
        finished = 2 * sum(blocks) - both_faulted
        for firing in config.firing:
            yield {
                "first": first,
                "second": second,
                "first_placer": config.placer[first_placer].name,
                "second_placer": config.placer[second_placer].name,
                "touching": touching,
                "firing": firing,
                **_describe_duels(blocks, shots, finished * shots_saved(config.fleet, firing)),
                **({"both_faulted": both_faulted} if any_unwon else {}),
            }
