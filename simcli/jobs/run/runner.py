"""Plays a whole tournament into a run folder."""

import contextlib
import importlib.util
import logging
import shlex
import sys
from collections.abc import Generator, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from simcli.base.errors import InputError, RunError, reason
from simcli.base.tables import Row
from simcli.jobs.run.approximations import approximations
from simcli.jobs.run.progress import Onlooker
from simcli.jobs.run.rollcall import call_roll
from simcli.jobs.run.unit import Games
from simcli.players.versions import versions
from simcli.runfolder.checkpoint import Progress
from simcli.runfolder.folder import claim_folder, reclaim_folder, resume_command
from simcli.runfolder.manifest import is_run_folder
from simcli.runfolder.resume import resume
from simcli.runfolder.writer import RunWriter
from simcli.settings.config import Config
from simcli.settings.inputs import Inputs, read_inputs
from simcli.settings.parsing import Setting, parse_settings, playable
from simcli.stats.hiding import placer_standings
from simcli.stats.results import match_rows, summary_rows
from simcli.stats.standings import standings
from simcli.stats.tally import SHOTS, Tally
from simcli.workers.batch import Batch
from simcli.workers.cores import usable_cores
from simcli.workers.local import LocalWorkers
from simcli.workers.pool import Workers
from simcli.workers.records import Work
from simcli.workers.schedule import Schedule

_log = logging.getLogger(__name__)


class Outcome(NamedTuple):
    config: Config
    folder: Path
    standings: list[Row]
    placers: list[Row]
    interrupted: bool
    faults: dict[str, int]  # games, by the name of each strategy that faulted


class Play(NamedTuple):
    """A tournament under way. Whoever reads the batches gives the writer those to keep."""

    batches: Iterator[Batch]
    writer: RunWriter | None


def _open_workers(config: Config, directory: Path) -> Workers:
    if not config.scheduler:
        return LocalWorkers(config.workers or usable_cores(), directory)
    if not importlib.util.find_spec("distributed"):
        raise InputError(
            "--scheduler needs Dask, which is not installed; run: "
            f'{shlex.quote(sys.executable)} -m pip install "battlesim-tournament[cluster]"'
        )
    from simcli.workers.cluster import ClusterWorkers

    return ClusterWorkers(config.scheduler, versions)


def _works(config: Config) -> Iterator[Work]:
    for entry in (entries := config.entries):
        name = "game {{}} of {} (placer {}, touching {})".format(*entry.labels)
        games = Games(entry, config.seed, config.limits, len(entries), not config.no_games_csv)
        yield Work(games, name, costly=bool(entry.spec.source))


def _batches(config: Config, start: Progress, workers: Workers) -> Generator[Batch, None, None]:
    """The games in order, with forfeits in their places."""
    games, forfeits = range(start.tally.games, config.games), start.forfeits
    schedule = Schedule(list(_works(config)), SHOTS, games, workers, start.leads)
    schedule.retire(forfeits.lanes(config))
    with contextlib.closing(Onlooker(config, games.start)) as onlooker:
        for played in schedule.batches():
            forfeits = forfeits.after(played, config)
            schedule.retire(forfeits.lanes(config))
            yield (batch := forfeits.enforce(played, config))
            onlooker.see(batch)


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
    config: Config, keep: bool, resumed: tuple[Inputs, Progress] | None = None
) -> Iterator[Play]:
    """Leaving the block ends the workers. However it is left, a folder keeps what was written."""
    inputs, progress = resumed or (read_inputs(config, Path.cwd()), Progress(Tally.empty(config)))
    with contextlib.ExitStack() as stack:
        workers = stack.enter_context(_open_workers(config, inputs.directory))
        start, writer = progress, None
        if progress.tally.games < config.games:
            start = call_roll(config, progress, workers)
            for notice in approximations(config):
                _log.warning("%s", notice)
        if keep:
            count, folder = workers.count(), config.out
            if not (resumed and folder):
                folder = stack.enter_context(claim_folder(config.out, config.overwrite))
            stack.enter_context(_explaining_failure(folder, config.scheduler))
            writer = RunWriter(folder, config, inputs, count, progress)
            stack.callback(writer.close)
            stack.callback(workers.shutdown)  # frees the cores for the summing up
        yield Play(
            stack.enter_context(contextlib.closing(_batches(config, start, workers))), writer
        )
    for difference in read_inputs(config, inputs.directory).differences(inputs.digests):
        _log.warning("since the run began, %s", difference)


def run_tournament(settings: Sequence[Setting]) -> Outcome:
    given, interrupted = parse_settings(settings), False
    with contextlib.ExitStack() as stack:
        if given.get("resume"):
            if "out" not in given:
                raise InputError("--resume needs --out, the folder of the run to go on with")
            if given.get("overwrite"):
                raise InputError("--resume keeps a run and --overwrite replaces it; give one")
            stack.enter_context(reclaim_folder(given["out"]))
            config, inputs, progress = resume(given["out"], given)
            batches, writer = stack.enter_context(open_play(config, True, (inputs, progress)))
        else:
            config = playable(given)
            batches, writer = stack.enter_context(open_play(config, True))
        assert writer is not None
        try:
            for batch in batches:
                writer.add(batch)
        except KeyboardInterrupt:
            interrupted = True
    summary = list(summary_rows(config, writer.tally))
    ranked = standings(summary, match_rows(config, writer.tally))
    placers = placer_standings(summary, match_rows(config, writer.tally))
    counts = writer.tally.faults.reshape(len(config.strategy), -1).sum(axis=1).tolist()
    faults = {spec.name: n for spec, n in zip(config.strategy, counts, strict=True) if n}
    return Outcome(config, writer.folder, ranked, placers, interrupted, faults)
