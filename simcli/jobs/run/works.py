"""The lanes of a run or a contest, as work for the schedule."""

import bisect
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import partial

from simcli.jobs.run.unit import Duels, Games, block_of
from simcli.players.luck import trust_for
from simcli.settings.config import BaseConfig, Config, Contest
from simcli.workers.records import Records, Work


def _games(config: Config, lane: int, _: range | None) -> Games:
    entry, with_moves = config.entries[lane], not config.no_games_csv
    return Games(
        *(entry, config.seed, config.limits, len(config.entries), with_moves, config.record),
        trust=trust_for(entry.rules) if config.adjust_luck else None,
    )


def _duels(contest: Contest, lane: int, duels: range | None) -> Duels:
    return Duels(contest.only(lane), len(contest.strategy), duels)


_PLAYS: dict[str, Callable[..., Games | Duels]] = {"run": _games, "contest": _duels}


def works_of(config: BaseConfig, duels: range | None = None) -> list[Work]:
    """With `duels`, no other duels of a series need be played."""
    works = []
    for lane, specs in enumerate(config.lanes):
        seat, *_ = config.only(lane).seats
        name = f"{config.number_columns[0]} {{}} of {config.describe(seat)}"
        is_costly = any(spec.source for spec in specs)
        play = _PLAYS[config.kind](config, lane, duels)
        block = block_of if is_costly and isinstance(play, Games) else None
        works.append(Work(play, name, is_costly, block=block))
    return works


def continued(
    works: Sequence[Work], starts: Mapping[int, int], faults: Collection[tuple[int, int]]
) -> list[Work]:
    """Returns the works, to go on from units that were played before.

    `starts` has the first unit that is wanted, by lane. `faults` has the lane and unit of earlier
    faults, since a bot started afresh after each.
    """
    return [
        work._replace(
            start=starts.get(lane, 0),
            block=work.block and partial(block_of, faulted=[u for i, u in faults if i == lane]),
        )
        for lane, work in enumerate(works)
    ]


def play_units(work: Work, units: Sequence[int], most: int) -> Iterator[Records]:
    """Plays these rising units in this process, each as a whole run would play it.

    With blocks, the records may hold other units too. Without, each has at most `most` units.
    """
    done, stop = 0, 0
    while done < len(units):
        first = units[done]
        if work.block:
            block = work.block(first)
            last = units[bisect.bisect_left(units, block.stop) - 1]
            chunk = range(max(block.start, stop), last + 1)
        else:
            ahead = enumerate(units[done : done + most])
            chunk = range(first, first + sum(unit == first + step for step, unit in ahead))
        yield (records := work.play(chunk))
        stop = records.units.stop
        done = bisect.bisect_left(units, stop)
