"""The last lines and the exit code of `run` and `contest`."""

from typing import TYPE_CHECKING

import click

from simcli.commands import exits

if TYPE_CHECKING:
    from simcli.jobs.run.session import Finished


def end(finished: "Finished") -> None:
    from simcli.base.words import counted
    from simcli.runfolder.folder import resume_command
    from simcli.runfolder.schema import FAULTS

    config, folder, _, interrupted, faults = finished
    if config.format != "json":
        click.echo(f"Results are in {folder}", err=config.format != "table")
    if faults:
        counts, total = (
            ", ".join(f"{name} {n:,}" for name, n in faults.items()),
            sum(faults.values()),
        )
        what = (
            f"{counted(total, 'game')} faulted" if config.kind == "run" else counted(total, "fault")
        )
        click.echo(f"{what} ({counts}); see {folder / FAULTS}", err=True)
    if interrupted:
        kept = f"The {config.unit_key} played so far are kept"
        click.echo(
            f"Interrupted. {kept}. To go on:\n{resume_command(folder, config.scheduler)}", err=True
        )
    if interrupted or faults:
        raise click.exceptions.Exit(exits.INTERRUPTED if interrupted else exits.BOT_FAULTED)
