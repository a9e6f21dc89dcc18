"""Plays a run or a contest on its workers, and into its folder."""

import contextlib
import dataclasses
import functools
import importlib.util
import logging
import sys
from collections import Counter
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from secrets import randbelow
from typing import Any, NamedTuple, TypeVar

from simcli.base import textio
from simcli.base.errors import InputError, RunError, blaming, reason
from simcli.base.textio import Row
from simcli.game.sea import MAX_ENGINE_SEED, is_secret
from simcli.jobs.run.progress import ProgressDisplay
from simcli.jobs.run.startup import Samples, SpotCheck, approximations, check_starts
from simcli.jobs.run.work import continued, works_of
from simcli.players.bots.copies import Copies
from simcli.players.catalogue import versions
from simcli.players.notes import Fault
from simcli.settings.config import BaseConfig, Config, Contest
from simcli.settings.inputs import Inputs, read_inputs
from simcli.settings.parsing import MAX_SEED, Setting
from simcli.stats.duels import DuelTally, pairing_rows
from simcli.stats.forfeits import seats_of
from simcli.stats.standings import excluding, placer_standings, standings
from simcli.stats.sweeps import Curve, find_curves, find_sweeps
from simcli.stats.tally import Tally, match_rows, move_seconds, summary_rows, too_lucky
from simcli.store.checkpoint import AnyTally, Progress
from simcli.store.folder import claim_folder, reclaim_folder, resume_command
from simcli.store.formats import FORMATS
from simcli.store.manifest import is_run_folder, read_entrants, read_manifest
from simcli.store.resume import PlayAgain, refuse_changes, resume
from simcli.store.reuse import Takeover, plan_reuse
from simcli.store.store import Store
from simcli.store.writer import RunWriter
from simcli.system import portable
from simcli.workers.local import LocalWorkers, usable_cores
from simcli.workers.pool import Workers
from simcli.workers.records import Batch, Records, Work
from simcli.workers.schedule import Schedule

AnyConfig = TypeVar("AnyConfig", bound=BaseConfig)

_log = logging.getLogger(__name__)


class Finished(NamedTuple):
    config: BaseConfig
    folder: Path
    tally: AnyTally
    interrupted: bool
    faults: dict[str, int]  # games or duels, by the name of each player that faulted
    too_lucky: list[str]  # the bots that peek

    @property
    def times(self) -> dict[str, float]:
        return move_seconds(self.config, self.tally.timing)


class Play(NamedTuple):
    """A tournament under way. Whoever reads the batches gives the writer those to keep."""

    batches: Iterator[Batch]
    writer: RunWriter | None


def with_seed(config: AnyConfig, settings: Iterable[Setting]) -> AnyConfig:
    """Returns the config with its seed: the given one, the reused run's, a secret one, or 0."""
    has_rivals = sum(spec.is_outside for spec in config.strategy) > 1
    # Anyone can read a preset's seed.
    if any(it.key == "seed" and not (it.is_preset and has_rivals) for it in settings):
        return config
    if config.reuse:
        with contextlib.suppress(InputError):  # `plan_reuse` says what is wrong with the folder
            if not is_secret(seed := Store(config.reuse).plan.seed) and has_rivals:
                _log.warning(
                    "a bot could guess the reused seed %d; a run without --reuse gets a secret one",
                    seed,
                )
            return dataclasses.replace(config, seed=seed)
    seed = MAX_SEED - randbelow(MAX_SEED - MAX_ENGINE_SEED) if has_rivals else 0
    return dataclasses.replace(config, seed=seed)


def open_workers(config: BaseConfig, directory: Path, copies: Copies) -> Workers:
    if not config.scheduler:
        has_bots = any(spec.source for spec in config.strategy)
        return LocalWorkers(config.workers or usable_cores(), directory, has_bots)
    if not importlib.util.find_spec("distributed"):
        raise InputError(
            "--scheduler needs Dask, which is not installed; run: "
            f'{portable.quote(sys.executable)} -m pip install "battlesim-tournament[cluster]"'
        )
    from simcli.workers.cluster import ClusterWorkers

    return ClusterWorkers(config.scheduler, versions, copies.delivery())


def _batches(
    config: BaseConfig,
    inputs: Inputs,
    works: list[Work],
    start: Progress,
    workers: Workers,
    takeover: Takeover | None,
) -> Generator[Batch, None, None]:
    """The units in order, with forfeits and what is taken over in their places."""
    units, forfeits = range(start.tally.units, config.units), start.forfeits
    format = FORMATS[config.kind](config)
    record = format.record_type(config.unit_size)
    starts = takeover.starts if takeover else {}
    faults = [(seat, streak.stop - 1) for seat, streak in forfeits.streaks.items()]
    faults += [(lane, n.unit) for lane, r in start.leads for n in r.notes if isinstance(n, Fault)]
    works = continued(works, starts, [*faults, *(takeover.faults() if takeover else ())])
    with contextlib.closing(ProgressDisplay(config, start, starts)) as display:

        def watch(lane: int, records: Records) -> None:
            inputs.observe(records.remarks)
            display.see(lane, records)

        schedule = Schedule(works, record, units, workers, start.leads, watch)
        schedule.retire(forfeits.lanes(config))
        for played in map(takeover.fill, schedule.batches()) if takeover else schedule.batches():
            forfeits = forfeits.after(played, config)
            schedule.retire(forfeits.lanes(config))
            yield forfeits.enforce(played, config, format.forfeit)
            display.reach(played.units.stop)


@contextlib.contextmanager
def _explaining_failure(folder: Path, scheduler: str | None) -> Iterator[None]:
    try:
        yield
    except (OSError, RunError) as error:
        message = f"could not finish: {reason(error) if isinstance(error, OSError) else error}"
        if is_run_folder(folder):
            command = resume_command(folder, scheduler)
            message += f"; the games so far are in {folder}; to go on: {command}"
        raise RunError(message) from None


@contextlib.contextmanager
def open_play(
    config: BaseConfig,
    keep: bool,
    inputs: Inputs | None = None,
    stored: Progress | None = None,
    samples: Samples | None = None,
    config_files: Iterable[Path] = (),
) -> Iterator[Play]:
    """Leaving the block ends the workers. However it is left, a folder keeps what was written."""
    inputs = inputs or read_inputs(config, Path.cwd())
    progress = stored or Progress(FORMATS[config.kind](config).empty_tally())
    with contextlib.ExitStack() as stack:
        withheld = [*filter(None, (placer.path for placer in config.file_placers)), *config_files]
        copies = Copies(config.strategy, inputs.directory, config.trust, withheld)
        stack.enter_context(copies)
        config = dataclasses.replace(config, strategy=copies.specs)
        works = works_of(config)  # it refuses a sea whose luck cannot be told
        workers = stack.enter_context(open_workers(config, inputs.directory, copies))
        start, writer, takeover, notices = progress, None, None, list[str]()
        if progress.tally.units < config.units:
            inputs.confinement.update(s.confinement for s in config.strategy if s.is_outside)
            spot_check, done = SpotCheck(config, inputs, workers), progress.tally.units
            if config.reuse:
                takeover, *notices = plan_reuse(
                    config.reuse, config, inputs, done, spot_check.for_reuse
                )
            start = check_starts(config, progress, workers, takeover.starts if takeover else {})
            if samples and config.out:
                with blaming(f"cannot resume {config.out}"):
                    refuse_changes(config.out, spot_check.for_resume(samples))
            for notice in approximations(config):
                _log.warning("%s", notice)
        if keep:
            count, folder = workers.count(), config.out
            if not (stored and folder):
                folder = stack.enter_context(claim_folder(config.out, config.overwrite))
            stack.enter_context(_explaining_failure(folder, config.scheduler))
            writer = RunWriter(folder, config, inputs, count, progress)
            stack.callback(writer.close)
            stack.callback(workers.shutdown)  # frees the cores for the summing up
        for notice in notices:
            _log.warning("%s", notice)
        batches = _batches(config, inputs, works, start, workers, takeover)
        yield Play(stack.enter_context(contextlib.closing(batches)), writer)
    for difference in read_inputs(config, inputs.directory).differences(inputs.digests).values():
        _log.warning("since the run began, %s; it played the earlier one", difference)


def _playing_again(given: Mapping[str, Any], inputs: Inputs) -> PlayAgain:
    """Plays a stored run's units on this command's workers, and writes nothing."""

    @contextlib.contextmanager
    def play_again(config: BaseConfig) -> Iterator[Iterable[Batch]]:
        own = {key: given[key] for key in given.keys() & {"trust", "workers", "scheduler", "quiet"}}
        with open_play(dataclasses.replace(config, **own), False, inputs) as play:
            yield play.batches

    return play_again


def play_all(kind: str, settings: Sequence[Setting]) -> Finished:
    given, interrupted = FORMATS[kind].config_type.parse(settings), False
    files = {it.file.absolute() for it in settings if it.file}  # they may hold the seed
    with contextlib.ExitStack() as stack:
        if given.get("resume"):
            if "out" not in given:
                raise InputError("--resume needs --out, the folder of the run to go on with")
            if given.get("overwrite"):
                raise InputError("--resume keeps a run and --overwrite replaces it; give one")
            stack.enter_context(reclaim_folder(given["out"]))
            again = functools.partial(_playing_again, given)
            config, inputs, progress, samples = resume(kind, given["out"], given, again)
            play = open_play(config, True, inputs, progress, samples, files)
        else:
            config = with_seed(FORMATS[kind].config_type.playable(given), settings)
            play = open_play(config, True, config_files=files)
        batches, writer = stack.enter_context(play)
        assert writer is not None
        try:
            for batch in batches:
                writer.add(batch)
        except KeyboardInterrupt:
            interrupted = True
    faults = Counter[str]()
    for name, count in zip(seats_of(config), writer.tally.faults.ravel().tolist(), strict=True):
        faults[name] += count
    named = too_lucky(config, writer.tally.gains)
    return Finished(config, writer.folder, writer.tally, interrupted, dict(+faults), named)


class Outcome(NamedTuple):
    finished: Finished
    standings: list[Row]
    placers: list[Row]
    versus: str | None
    curves: list[Curve]


def run_tournament(settings: Sequence[Setting]) -> Outcome:
    config, _, tally, *_ = finished = play_all("run", settings)
    assert isinstance(config, Config)
    assert isinstance(tally, Tally)
    summary = list(excluding(finished.too_lucky, summary_rows(config, tally)))

    def matches() -> Iterator[Row]:  # they may be too many to hold
        return excluding(finished.too_lucky, match_rows(config, tally))

    ranked = standings(summary, matches(), config.versus)
    placers, curves = placer_standings(summary, matches()), list[Curve]()
    if config.versus:
        sweeps = find_sweeps(read_entrants(read_manifest(finished.folder)))
        curves += find_curves(sweeps, map(textio.rounded, matches()), config.versus)
    return Outcome(finished, ranked, placers, config.versus, curves)


def run_contest(settings: Sequence[Setting]) -> tuple[Finished, list[Row]]:
    """Also returns the rows of pairings.csv that count for the ratings."""
    contest, _, tally, *_ = finished = play_all("contest", settings)
    assert isinstance(contest, Contest)
    assert isinstance(tally, DuelTally)
    pairings = excluding(finished.too_lucky, pairing_rows(contest, tally))
    return finished, list(map(textio.rounded, pairings))
