"""Plays a whole tournament into a run folder."""

import contextlib
import sys
from collections.abc import Generator, Mapping
from pathlib import Path
from typing import NamedTuple

from tqdm import tqdm

from simcli.errors import RunError, reason
from simcli.runfolder.folder import claim_folder
from simcli.runfolder.writer import RunWriter
from simcli.stats.results import match_rows, summary_rows
from simcli.stats.standings import standings
from simcli.tables import Row
from simcli.tournament.batch import Batch
from simcli.tournament.config import Config
from simcli.tournament.rollcall import absent_bots
from simcli.tournament.schedule import play_in_order
from simcli.tournament.workers import local_workers, usable_cores


class Outcome(NamedTuple):
    folder: Path
    standings: list[Row]
    interrupted: bool
    faults: dict[str, int]  # games, by the name of each strategy that faulted


def play_batches(
    config: Config, workers: int, absent: Mapping[str, str]
) -> Generator[Batch, None, None]:
    """The games in order, under a progress bar. Closing the generator ends the workers."""
    bar = tqdm(
        total=config.games * len(config.entries),
        unit=" games",
        unit_scale=True,
        leave=False,
        dynamic_ncols=True,
        disable=config.quiet or not sys.stderr.isatty(),
    )
    with bar, local_workers(workers) as executor:
        for batch in play_in_order(config, absent, executor, workers):
            yield batch
            bar.update(batch.shots.size)


def run_tournament(config: Config) -> Outcome:
    """However the run ends, its folder keeps what was played."""
    workers = config.workers or usable_cores()
    absent = absent_bots(config, workers)
    folder = claim_folder(config.out, config.overwrite)
    interrupted = False
    try:
        with contextlib.closing(RunWriter(folder, config, workers)) as writer:
            try:
                with contextlib.closing(play_batches(config, workers, absent)) as batches:
                    for batch in batches:
                        writer.add(batch)
            except KeyboardInterrupt:
                interrupted = True
    except (OSError, RunError) as error:
        cause = reason(error) if isinstance(error, OSError) else error
        raise RunError(f"could not finish: {cause}; the games so far are in {folder}") from None
    ranked = standings(summary_rows(config, writer.tally), match_rows(config, writer.tally))
    counts = writer.tally.faults.reshape(len(config.strategy), -1).sum(axis=1).tolist()
    faults = {spec.name: n for spec, n in zip(config.strategy, counts, strict=True) if n}
    return Outcome(folder, ranked, interrupted, faults)
