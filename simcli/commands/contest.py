"""`battlesim contest`."""

import click

from simcli.commands import flags
from simcli.commands.ending import end

EXAMPLES = """\b
Examples:
  battlesim contest
  battlesim contest -s py:examples/dodger.py -s hard -s edgy=hard:placer=edge
  battlesim contest -s 'py:class/*.py' --keep-going --max-faults 10
  battlesim contest class.toml --gauntlet mine --showdown hidden
  battlesim contest --out results/cup --resume --series 100
  battlesim contest class.toml --reuse results/cup --out results/cup2
"""


@click.command(epilog=EXAMPLES, short_help="Play live duels, in which players hide and learn.")
@click.argument("config", required=False)
@flags.strategy(
    "A player, as for run; a built-in also takes placer=NAME. Repeatable.  "
    "[default: hunt, normal, hard, expert]"
)
@click.option("--series", metavar="N", help="Series for each pairing.  [default: 20]")
@click.option("--duels", metavar="N", help="Duels in a series.  [default: 100]")
@click.option("--games", hidden=True)  # to be refused by name, or click would offer --no-games-csv
@click.option("--gauntlet", metavar="NAME", help="Play only this player's pairings.")
@click.option(
    "--showdown",
    metavar="shown|hidden",
    help="Whether each side sees the other's layout after a duel.  [default: shown]",
)
@click.option(
    "--placer",
    metavar="NAME",
    multiple=True,
    help="Hides the fleets of players that do not (see `battlesim list`).  [default: uniform]",
)
@flags.one_touching
@flags.one_firing
@flags.sea
@flags.seed
@flags.timeouts
@flags.faults
@flags.folder("series", "duels.csv")
@flags.quiet
@flags.output_format
def contest(config: str | None, **given: object) -> None:
    """Let every two players fight series of duels, and rate them.

    Bots may hide their own fleets, watch the other's shots and remember a whole series. CONFIG is a
    TOML file or a preset's name. Its keys are the long flags, and a flag replaces its key.
    """
    from simcli.base import tables
    from simcli.jobs.run.outcomes import run_contest
    from simcli.runfolder.schema import CONTEST_SCHEMAS, STANDINGS
    from simcli.settings.configfile import read_config
    from simcli.settings.parsing import from_flags
    from simcli.stats.ratings import Ratings
    from simcli.views.terminal.contest import contest_document, contest_notes, contest_tables
    from simcli.views.terminal.table import say, show

    finished, pairings = run_contest(
        [*([] if config is None else read_config(config)), *from_flags(given)]
    )
    ratings, output_format = Ratings(pairings), finished.config.format
    document = {"folder": str(finished.folder), **contest_document(ratings)}
    columns = CONTEST_SCHEMAS[STANDINGS].columns
    if not tables.print_for_programs(output_format, document, columns, ratings.standings()):
        show(contest_tables(ratings), output_format)
        say(contest_notes(ratings), output_format)
    end(finished)
