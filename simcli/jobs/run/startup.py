"""The checks before a run's first game.

Every bot must start. Before a bot's stored games are trusted, a few are played again, since it may
depend on more than the files that it opened.
"""

import dataclasses
import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from simcli.base.background import interruptible
from simcli.base.errors import InputError, ListedErrors
from simcli.game.sea import sea_for
from simcli.jobs.run.work import play_units, works_of
from simcli.players.bots.source import HOSTED, PythonSource
from simcli.players.faults import NO_START
from simcli.players.notes import Fault, Moves
from simcli.players.spec import Spec
from simcli.players.starting import check_command, why_not_start
from simcli.settings.config import BaseConfig, Config
from simcli.settings.inputs import Inputs
from simcli.stats.forfeits import Forfeit
from simcli.store.checkpoint import Progress
from simcli.workers.pool import KILLS_WORKERS, Workers
from simcli.workers.records import Note, Records, Work

Samples = Mapping[int, Sequence[Moves | Fault]]  # by lane: the notes of its first games or duels
Outcomes = dict[tuple[Any, ...], object]

_INSTEAD = {"exact": "sample", "expert": "estimate"}
_TRIES = 3  # pairings, before a bot is taken to be the one that changed

_log = logging.getLogger(__name__)


def approximations(config: BaseConfig) -> Iterator[str]:
    """Yields a note for each way in which the run is approximate, as on a crowded sea."""
    seas = list(map(sea_for, config.all_rules))
    kinds = [kind for kind in _INSTEAD if any(spec.kind == kind for spec in config.strategy)]
    counted = (
        interruptible(sea.position().odds, sea.tables.move_counting_budget(), 1, 0)[2]
        for sea in seas
    )
    if kinds and not all(counted):
        ways = " and ".join(f"{kind} will {_INSTEAD[kind]}" for kind in kinds)
        yield f"this fleet has too many layouts to count, so {ways} until more of the sea is known"
    if any(sea.dealer(placer).method == "MCMC" for sea in seas for placer in config.placers):
        yield "the sea is so crowded that its uniform layouts come from a Markov chain"
    for placer in config.placers if isinstance(config, Config) else ():
        if (count := len(placer.ends) // (2 * len(config.first_rules.fleet))) > config.units:
            yield f"only the first {config.units:,} of {count:,} layouts in {placer.file} are used"


def start_failures(specs: Iterable[Spec], config: BaseConfig, workers: Workers) -> dict[str, str]:
    """Starts each bot once. Returns why each that fails cannot start, by its name."""
    named = {spec.name: spec for spec in specs if spec.source}
    standby = isinstance(config, Config) and len(named) == 1 and not config.scheduler
    terms = config.first_rules, config.limits, config.live_firing, standby
    sources = (spec.source for spec in named.values() if isinstance(spec.source, PythonSource))
    if HOSTED.intersection(source.own_name for source in sources):
        # It would load itself again, without end.
        raise InputError('it plays games as it loads; put that under if __name__ == "__main__"')
    calls = [partial(why_not_start, spec, *terms) for spec in named.values()]
    answers: Iterable[str | None] = workers.answers(calls, KILLS_WORKERS)
    return {name: why for name, why in zip(named, answers, strict=True) if why}


def check_starts(
    config: BaseConfig, progress: Progress, workers: Workers, taken: Mapping[int, int]
) -> Progress:
    """Raises if a bot cannot start, unless the run is to keep going: then the bot forfeits.

    `taken` has the units that are taken over, by lane. A bot with none left to play is not started.
    """
    first = dict(progress.forfeits.first)
    seats = enumerate((lane, spec) for lane, specs in enumerate(config.lanes) for spec in specs)
    playing = {seat: (lane, spec) for seat, (lane, spec) in seats if seat not in first}
    due = (spec for lane, spec in playing.values() if taken.get(lane, 0) < config.units)
    absent = start_failures(due, config, workers)
    # A bot that has played must not forfeit the rest because the run was stopped.
    begun = progress.tally.units or progress.leads
    excused = {spec.name for spec in config.strategy if config.keep_going or spec.submission}
    if needed := {name: why for name, why in absent.items() if begun or name not in excused}:
        rest = "the run needs them to go on" if begun else "--keep-going plays the rest"
        raise ListedErrors(
            f"these bots cannot start; {check_command(config.live_firing)} says more; {rest}:",
            [f"{name}: {reason}" for name, reason in needed.items()],
        )
    for name, reason in absent.items():
        _log.warning("%s cannot start, and forfeits: %s", name, reason)
    for seat, (_, spec) in playing.items():
        if spec.name in absent:
            first[seat] = Forfeit(0, NO_START + absent[spec.name])
    forfeits = dataclasses.replace(progress.forfeits, first=first)
    return dataclasses.replace(progress, forfeits=forfeits)


def _outcomes(notes: Iterable[Note]) -> Outcomes:
    """Returns the moves and the kinds of fault, by unit, duel and side."""
    return {
        (it.unit, it.duel, it.side, type(it)): it.kind if isinstance(it, Fault) else it[1:3]
        for it in notes
        if isinstance(it, Moves | Fault)
    }


def _repeatable(notes: Sequence[Moves | Fault]) -> Outcomes:
    """Leaves out all from the first timeout or forfeit on, which need not come again."""
    stops = [(n.unit, n.duel) for n in notes if getattr(n, "kind", "") in ("timeout", "forfeit")]
    sound = _outcomes(n for n in notes if not stops or (n.unit, n.duel) < min(stops))
    return sound if any(key[-1] is Moves for key in sound) else {}


def _play(work: Work, units: range) -> list[Records]:
    return list(play_units(work, units, len(units)))


class SpotCheck:
    def __init__(self, config: BaseConfig, inputs: Inputs, workers: Workers) -> None:
        plain: dict[str, Any] = {"adjust_luck": False} if config.has_luck else {}
        self._config = dataclasses.replace(config, no_games_csv=False, max_faults=None, **plain)
        self._inputs, self._workers = inputs, workers

    def _again(self, stored: Mapping[int, Outcomes]) -> dict[int, Outcomes]:
        """Plays these lanes as far as their stored outcomes go."""
        calls, ends = [], {lane: max(key[:2] for key in keys) for lane, keys in stored.items()}
        for lane, (unit, duel) in ends.items():
            [work] = works_of(self._config.only(lane), None if unit else range(duel + 1))
            calls.append(partial(_play, work, range(unit + 1)))
        again = {}
        for lane, parts in zip(ends, self._workers.answers(calls, list[Records]()), strict=True):
            for part in parts:
                self._inputs.observe(part.remarks)
            outcomes = _outcomes(note for part in parts for note in part.notes).items()
            again[lane] = {key: value for key, value in outcomes if key[:2] <= ends[lane]}
        return again

    def _bots(self, lane: int) -> list[str]:
        return [spec.name for spec in self._config.lanes[lane] if spec.source]

    def _failures(self, stored: Mapping[int, Outcomes]) -> dict[str, int]:
        """Returns a lane that comes out otherwise now, by the name of each bot that is to blame.

        A bot plays each of its lanes that has no other bot. If it has none, it plays pairings until
        one repeats, so that a changed opponent is not held against it.
        """
        results: dict[int, bool] = {}
        due = {lane for lane in stored if len(self._bots(lane)) == 1}
        for _ in range(1 + _TRIES):
            again = self._again({lane: stored[lane] for lane in sorted(due)})
            results |= {lane: outcomes == stored[lane] for lane, outcomes in again.items()}
            passed = {bot for lane, same in results.items() if same for bot in self._bots(lane)}
            failed = {bot for lane in results for bot in self._bots(lane)} - passed
            alone = {bots[0] for bots in map(self._bots, results) if len(bots) == 1}
            due, covered = set(), passed | alone
            for lane in sorted(stored, key=lambda it: len(failed.intersection(self._bots(it)))):
                if lane not in results and not covered.issuperset(self._bots(lane)):
                    due.add(lane)
                    covered.update(self._bots(lane))
        return {
            bot: lane
            for lane in (lane for lane, same in results.items() if not same)
            for bot in {*self._bots(lane)} - passed or self._bots(lane)
        }

    def for_reuse(self, samples: Samples) -> dict[str, str]:
        """Returns why its games cannot be taken over, by the name of each bot that fails."""
        inputs = self._inputs
        stored = {n: it for n, own in samples.items() if self._bots(n) and (it := _repeatable(own))}
        tried = {bot for lane in stored for bot in self._bots(lane)}
        before = {bot: set(inputs.opened[bot]) for lane in samples for bot in self._bots(lane)}
        reasons = {bot: f"{bot} plays otherwise now" for bot in self._failures(stored)}
        for bot, known in before.items():
            if not inputs.is_tracked(bot) and bot not in tried:
                reasons[bot] = f"{bot} has no stored moves to check it by"
            elif inputs.is_tracked(bot) and inputs.read_by(bot).keys() - known:
                reasons[bot] = f"{bot} has changed"
        return reasons

    def for_resume(self, samples: Samples) -> list[str]:
        """Returns a clause for each bot that now repeats other games than the stored ones.

        A bot that never plays alike twice cannot be told from itself, and goes on.
        """
        stored = {}
        for lane, notes in samples.items():
            # Earlier releases started a bot afresh at any game, and surely only at the first.
            is_exact = all(map(self._inputs.is_tracked, self._bots(lane)))
            own = _repeatable([note for note in notes if is_exact or not note.unit])
            if own and self._bots(lane):
                stored[lane] = own
        failures = self._failures(stored)
        one, other = (self._again({n: stored[n] for n in failures.values()}) for _ in range(2))
        return [
            f"{bot} plays otherwise now"
            for bot, lane in failures.items()
            if stored[lane] != one[lane] == other[lane]
        ]
