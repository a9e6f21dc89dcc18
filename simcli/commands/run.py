"""`battlesim run`."""

import click

from simcli.commands import flags
from simcli.commands.ending import end

EXAMPLES = """\b
Examples:
  battlesim run
  battlesim run quick --seed 7
  battlesim run -s hard -s exact -s expert --adjust-luck
  battlesim run -s hard -s fast=montecarlo:samples=500 --touching apart
  battlesim run -s novice=hard:mistakes=0.3 -s normal --out results/levels
  battlesim run -s 'hard:mistakes=0|0.2|0.4|0.6|0.8' --versus hunt
  battlesim run -s mine=py:bots/mine.py -s 'cmd:"./bot --deep"' -s hard
  battlesim run russian -s hard --placer edge --placer file:mine.txt
  battlesim run tournament.toml --format csv
  battlesim run --out results/levels --resume --games 50000
  battlesim run -s 'py:class/*.py' --reuse results/monday --out results/friday
"""


@click.command(epilog=EXAMPLES, short_help="Play a tournament and write a run folder.")
@click.argument("config", required=False)
@flags.strategy(
    "[NAME=]KIND[:OPTION=VALUE,...] (see `battlesim list`), or a bot: py:FILE[:CLASS] or "
    'cmd:"COMMAND". VALUE|VALUE enters each. Repeatable.  '
    "[default: easy, normal, hard, montecarlo, exact, expert]"
)
@flags.options
@click.option(
    "--cross-placers", is_flag=True, default=None, help="Also duel each placer against each other."
)
@flags.versus
@flags.sea
@click.option("--games", metavar="N", help="Games for each combination.  [default: 2000]")
@flags.adjust_luck
@flags.seed
@flags.timeouts
@flags.faults
@flags.folder("games", "games.csv")
@flags.quiet
@flags.output_format
def run(config: str | None, **given: object) -> None:
    """Play every strategy under every rules option, and write the results as CSV.

    CONFIG is a TOML file or a preset's name. Its keys are the long flags, and a flag replaces
    its key.
    """
    from simcli.base import tables
    from simcli.jobs.run.outcomes import run_tournament
    from simcli.settings.configfile import read_config
    from simcli.settings.parsing import from_flags
    from simcli.stats.standings import standings_columns
    from simcli.views.terminal.levels import level_tables
    from simcli.views.terminal.standings import placer_tables, standings_tables
    from simcli.views.terminal.table import show

    outcome = run_tournament([*([] if config is None else read_config(config)), *from_flags(given)])
    ranked, placers = (list(map(tables.rounded, r)) for r in (outcome.standings, outcome.placers))
    document = {"folder": str(outcome.finished.folder), "standings": ranked, "placers": placers}
    output_format = outcome.finished.config.format
    if not tables.print_for_programs(output_format, document, standings_columns(ranked), ranked):
        show(standings_tables(outcome.standings, outcome.versus), output_format)
        show(placer_tables(outcome.placers), output_format)
        show(level_tables(outcome.curves, outcome.versus or ""), output_format)
    end(outcome.finished)
