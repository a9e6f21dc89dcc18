"""`battlesim run`."""

from typing import TYPE_CHECKING

import click

from simcli.commands import exits, flags

if TYPE_CHECKING:
    from simcli.jobs.run.runner import Outcome

EXAMPLES = """\b
Examples:
  battlesim run
  battlesim run quick --seed 7
  battlesim run -s hard -s fast=montecarlo:samples=500 --touching apart
  battlesim run -s novice=hard:mistakes=0.3 -s normal --out results/levels
  battlesim run -s mine=py:bots/mine.py -s 'cmd:"./bot --deep"' -s hard
  battlesim run russian -s hard --placer edge --placer file:mine.txt
  battlesim run tournament.toml --format csv
  battlesim run --out results/levels --resume --games 50000
"""


@click.command(epilog=EXAMPLES, short_help="Play a tournament and write a run folder.")
@click.argument("config", required=False)
@flags.strategy(
    "[NAME=]KIND[:OPTION=VALUE,...] (see `battlesim list`), or a bot: py:FILE[:CLASS] or "
    'cmd:"COMMAND". Repeatable.  '
    "[default: easy, normal, hard, montecarlo, exact, expert]"
)
@flags.options
@click.option(
    "--cross-placers", is_flag=True, default=None, help="Also duel each placer against each other."
)
@flags.sea
@click.option("--games", metavar="N", help="Games for each combination.  [default: 2000]")
@flags.seed
@flags.timeouts
@flags.faults
@click.option(
    "--no-games-csv", is_flag=True, default=None, help="Leave out games.csv, for a very large run."
)
@flags.workers
@click.option("--out", metavar="DIR", help="The run folder. Left out: a new one under results/.")
@flags.overwrite
@click.option(
    "--resume",
    is_flag=True,
    default=None,
    help="Finish the run in --out, or extend it to more --games.",
)
@flags.quiet
@flags.output_format
def run(config: str | None, **given: object) -> None:
    """Play every strategy under every rules option, and write the results as CSV.

    CONFIG is a TOML file or a preset's name. Its keys are the long flags, and a flag replaces
    its key.
    """
    from simcli.base.words import counted
    from simcli.jobs.run.runner import run_tournament
    from simcli.runfolder.folder import resume_command
    from simcli.runfolder.schema import FAULTS
    from simcli.settings.configfile import read_config
    from simcli.settings.parsing import from_flags

    outcome = run_tournament([*([] if config is None else read_config(config)), *from_flags(given)])
    _print(outcome, outcome.config.format)
    if outcome.faults:
        counts = ", ".join(f"{name} {count:,}" for name, count in outcome.faults.items())
        total, details = sum(outcome.faults.values()), outcome.folder / FAULTS
        click.echo(f"{counted(total, 'game')} faulted ({counts}); see {details}", err=True)
    if outcome.interrupted:
        command = resume_command(outcome.folder, outcome.config.scheduler)
        click.echo(f"Interrupted. The games played so far are kept. To go on:\n{command}", err=True)
        raise click.exceptions.Exit(exits.INTERRUPTED)
    if outcome.faults:
        raise click.exceptions.Exit(exits.BOT_FAULTED)


def _print(outcome: "Outcome", output_format: str) -> None:
    from simcli.base import tables
    from simcli.stats.standings import STANDINGS_COLUMNS
    from simcli.views.terminal.standings import placer_tables, standings_tables
    from simcli.views.terminal.table import show

    ranked, placers = (list(map(tables.rounded, r)) for r in (outcome.standings, outcome.placers))
    document = {"folder": str(outcome.folder), "standings": ranked, "placers": placers}
    if not tables.print_for_programs(output_format, document, STANDINGS_COLUMNS, ranked):
        show([*standings_tables(outcome.standings), *placer_tables(outcome.placers)], output_format)
    if output_format != "json":
        click.echo(f"Results are in {outcome.folder}", err=output_format != "table")
