"""The work of a run or a contest: consecutive games of one entry, or series of one pairing."""

import bisect
import itertools
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from operator import itemgetter

from simcli.game.placer import ADAPTIVE, UNIFORM
from simcli.players.builtin import duel_in_engine
from simcli.players.factory import files_opened
from simcli.players.faults import NO_START, BotFault, BotLog, Limits
from simcli.players.luck import Assessor, evidence_of, luck_weight
from simcli.players.notes import Fault, Moves, printed, timing
from simcli.players.player import Played, SeriesPlan
from simcli.players.series import Series, Supervision
from simcli.players.starting import start_player, take_standby
from simcli.settings.config import BaseConfig, Config, Contest, Entry
from simcli.workers.records import Note, Records, Work

# Small blocks share a short run among the workers, and large ones keep a bot's start-up from
# dominating a long run. A change here changes the games of bots that remember.
_BLOCK_STARTS = (0, 10, 50, 100, *range(250, 2001, 250))
_LARGEST_BLOCK = 1000
_BATCHING_BLOCK = 10_000  # a bot with shoot_batch is quick to play, and often slow to start

_REPORT_SECONDS, _REPORT_GROWTH = 0.4, 16


def block_of(
    game: int, faulted: Iterable[int] = (), first: int = 0, batching: bool = False
) -> range:
    """Returns the games that one process of a bot plays, `game` among them, unless it faults.

    `faulted` has games in which it is known to have faulted. Blocks are counted from `first`.
    """
    number = game - first
    size, starts = (_BATCHING_BLOCK, ()) if batching else (_LARGEST_BLOCK, _BLOCK_STARTS)
    start = number - number % size
    small = (ends for ends in itertools.pairwise(starts) if number < ends[1])
    start, stop = next(small, (start, start + size))
    return range(max([first + start, *(it + 1 for it in faulted if it < game)]), first + stop)


@dataclass(frozen=True)
class Games:
    entry: Entry
    seed: int = 0
    limits: Limits = Limits()  # noqa: RUF009 (it is frozen)
    entries: int = 1  # in the whole run
    with_moves: bool = True  # a bot's
    record: bool = False  # a built-in's moves too
    weight: float | None = None  # with it, each game's luck is noted

    def __call__(self, games: range, report: Callable[[Records], None] | None = None) -> Records:
        """Plays up to the first fault. `report` takes the games so far, a few times a second.

        A bot ends with this call, so there are never more bots than workers.
        """
        spec, placer, rules = self.entry
        started, log = take_standby(spec, rules, self.limits)
        record, began = self.record or self.weight is not None, time.perf_counter()
        try:
            with started or start_player(spec, rules, self.limits, log, self.entries) as player:
                step = player.batch_size or 1 if report else len(games)
                while True:
                    played = player.play(self.seed, games[:step], placer, record)
                    if not report or step >= len(games) or played.faulted:
                        break
                    report(part := self._records(games, played, log, began, last=False))
                    games, began = games[step:], time.perf_counter()
                    growth = min(_REPORT_GROWTH, _REPORT_SECONDS / part.seconds)
                    step = player.batch_size or int(step * growth) or 1
        except BotFault as fault:
            absent = Fault(games.start, None, fault.kind, f"{NO_START}{fault}")
            played = Played.of([rules.board.cells], [absent])
        return self._records(games, played, log, began, last=True)

    def _records(
        self, games: range, played: Played, log: BotLog, began: float, last: bool
    ) -> Records:
        (spec, placer, rules), (shots, notes) = self.entry, played
        moving = self.with_moves and (self.record or spec.source)
        kept: list[Note] = [note for note in notes if moving or not isinstance(note, Moves)]
        if self.weight is not None:
            kept += Assessor(rules, self.weight).assess_all(self.seed, notes)
        if spec.source and placer == UNIFORM:
            kept += evidence_of(rules, notes)
        kept += timing(log, games[len(shots) - 1])
        kept.sort(key=itemgetter(0))
        kept[:0] = printed(log, games[0], spec.name, whole_lines=not last)
        opened, seconds = files_opened([spec], [log]), time.perf_counter() - began
        return Records(games[: len(shots)], shots.tobytes(), tuple(kept), seconds, opened)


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
        may_learn = any(spec.source or spec.learns for spec in contest.strategy)
        if duels and (may_learn or ADAPTIVE in contest.placers):
            duels = range(duels.stop)  # a player may remember those before
        most, sharers = contest.max_faults, 0 if duels else self.sharers
        plans = (SeriesPlan(it, contest.sides(it), contest.terms(it)) for it in units)
        if sharers and not any(spec.source for spec in contest.strategy):
            table, recorded = duel_in_engine(list(plans), sharers, contest.record)
            return Records(units, table, tuple(recorded), time.perf_counter() - began, {})
        supervision = Supervision(contest.limits, most, moves, sharers)
        logs = BotLog(), BotLog()  # of the files that were opened in any series
        for plan in plans:
            series = Series(*plan, supervision)
            tables.append(series.play(duels).table)
            notes += series.notes
            for log, own in zip(logs, series.duellists, strict=True):
                log.opened = own.log.opened | log.opened
            if any(isinstance(note, Fault) for note in series.notes):
                break
        opened, seconds = files_opened(contest.strategy, logs), time.perf_counter() - began
        return Records(units[: len(tables)], b"".join(tables), tuple(notes), seconds, opened)


def _games(config: Config, lane: int) -> Games:
    entry, with_moves = config.entries[lane], not config.no_games_csv
    weight = luck_weight(entry.rules) if config.adjust_luck else None
    terms = config.seed, config.limits, len(config.entries), with_moves, config.record
    return Games(entry, *terms, weight)


def works_of(config: BaseConfig, duels: range | None = None) -> list[Work]:
    """With `duels`, no other duels of a series need be played."""
    works = []
    for lane, specs in enumerate(config.lanes):
        name = f"{config.number_columns[0]} {{}} of {config.describe(config.labels(lane))}"
        bot = next((spec.source for spec in specs if spec.source), None)
        if isinstance(config, Contest):  # each series starts its bots afresh
            play = Duels(config.only(lane), len(config.strategy), duels)
            works.append(Work(play, name, costly=bool(bot)))
        elif isinstance(config, Config):
            block = partial(block_of, batching=bot.takes_batches) if bot else None
            works.append(Work(_games(config, lane), name, costly=bool(bot), block=block))
    return works


def continued(
    works: Sequence[Work], starts: Mapping[int, int], faults: Collection[tuple[int, int]]
) -> list[Work]:
    """Returns the works, to go on from units that were played before.

    `starts` has the first unit that is wanted, by lane. `faults` has the lane and unit of earlier
    faults, since a bot started afresh after each.
    """
    faulted = defaultdict[int, list[int]](list)
    for lane, unit in faults:
        faulted[lane].append(unit)
    return [
        work._replace(
            start=starts.get(lane, 0),
            block=work.block and partial(work.block, faulted=faulted[lane]),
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
