"""The commands that play many games and store them: `run` and `contest`."""

from typing import TYPE_CHECKING

import click

from simcli.commands import exits, flags

if TYPE_CHECKING:
    from simcli.jobs.run.session import Finished

RUN_EXAMPLES = """\b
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


@click.command(epilog=RUN_EXAMPLES, short_help="Play a tournament and write a run folder.")
@click.argument("config", required=False)
@flags.strategy(
    "A strategy to play; repeat it for up to 200. A built-in is "
    "[NAME=]KIND[:OPTION=VALUE,...] (see `battlesim list`). Your own bot is "
    '[NAME=]py:FILE[:CLASS] or [NAME=]cmd:"COMMAND". OPTION=A|B enters the strategy once '
    "for each value.  [default: easy, normal, hard, montecarlo, exact, expert]"
)
@flags.options
@click.option(
    "--cross-placers",
    is_flag=True,
    default=None,
    help="Also work out the duels in which the two sides hide by different placers, which "
    "gives each placer a win rate.",
)
@flags.versus
@flags.sea
@click.option(
    "--games",
    metavar="N",
    help="The number of games for each strategy, placer and touching rule. 1e6 and 1,000,000 "
    "are read too.  [default: 2000]",
)
@flags.adjust_luck
@flags.seed
@flags.timeouts
@flags.faults
@flags.folder("games", "games.csv")
@flags.quiet
@flags.output_format
def run(config: str | None, **given: object) -> None:
    """Play every strategy on the same layouts under every rules option, and write the results as
    CSV.

    CONFIG is a TOML file or a preset's name. Its keys are the long options, with _ for -, and an
    option on the command line replaces its key.

    The exit code is 1 if the run could not finish, 2 for bad input, 4 if a bot faulted, and 130 if
    it was interrupted. Whatever was played is kept.
    """
    from simcli.base import textio
    from simcli.jobs.run.session import run_tournament
    from simcli.settings.configfile import read_config
    from simcli.settings.parsing import from_flags
    from simcli.stats.standings import standings_columns
    from simcli.views.terminal import say, show
    from simcli.views.terminal.standings import (
        lead_sentences,
        level_tables,
        placer_tables,
        standings_notes,
        standings_tables,
    )

    outcome = run_tournament([*([] if config is None else read_config(config)), *from_flags(given)])
    ranked, placers = (list(map(textio.rounded, r)) for r in (outcome.standings, outcome.placers))
    document = {"folder": str(outcome.finished.folder), "standings": ranked, "placers": placers}
    output_format = outcome.finished.config.format
    if not textio.print_for_programs(output_format, document, standings_columns(ranked), ranked):
        several, verdicts = len(outcome.finished.config.strategy) > 1, None
        if several and not outcome.finished.interrupted:  # as `compare` tests no unfinished run
            from simcli.jobs.compare.runs import find_verdicts
            from simcli.store.store import Store

            verdicts = find_verdicts(Store(outcome.finished.folder))
        show(standings_tables(outcome.standings, outcome.versus, verdicts), output_format)
        show(placer_tables(outcome.placers), output_format)
        show(level_tables(outcome.curves, outcome.versus or ""), output_format)
        if several:
            say(lead_sentences(outcome.standings, verdicts), output_format)
            say(standings_notes(verdicts), output_format)
    _finish(outcome.finished)


CONTEST_EXAMPLES = """\b
Examples:
  battlesim contest
  battlesim contest -s py:examples/dodger.py -s hard -s edgy=hard:placer=edge
  battlesim contest -s 'py:class/*.py' --keep-going --max-faults 10
  battlesim contest class.toml --gauntlet mine --showdown hidden
  battlesim contest --out results/cup --resume --series 100
  battlesim contest class.toml --reuse results/cup --out results/cup2
"""


@click.command(
    epilog=CONTEST_EXAMPLES, short_help="Play live duels, in which players hide and learn."
)
@click.argument("config", required=False)
@flags.strategy(
    "A player, written as for `battlesim run`; repeat it for 2 to 100. A built-in also "
    "takes the option placer=NAME, which hides its fleet.  [default: hunt, normal, hard, "
    "expert]"
)
@click.option(
    "--series",
    metavar="N",
    help="The number of series that every two players play. Each starts with blank memories, "
    "and more series narrow the intervals.  [default: 20]",
)
@click.option(
    "--duels",
    metavar="N",
    help="The number of duels in a series, which is how long a bot has to learn about its "
    "opponent. At most 100,000.  [default: 100]",
)
@click.option("--games", hidden=True)  # to be refused by name, or click would offer --no-games-csv
@click.option(
    "--gauntlet",
    metavar="NAME",
    help="Play only this player's pairings. The others are rated by how they do against it.",
)
@click.option(
    "--showdown",
    metavar="shown|hidden",
    help="Whether each player sees the other's whole layout after a duel.  [default: shown]",
)
@click.option(
    "--placer",
    metavar="NAME",
    multiple=True,
    help="How to hide the fleet of every player that does not hide its own: a placer from "
    "`battlesim list`, or file:PATH.  [default: uniform]",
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

    Bots may hide their own fleets, watch the other's shots and remember a whole series. CONFIG and
    the exit codes are as for `battlesim run`.
    """
    from simcli.base import textio
    from simcli.jobs.run.session import run_contest
    from simcli.settings.configfile import read_config
    from simcli.settings.parsing import from_flags
    from simcli.stats.ratings import Ratings
    from simcli.store.contests import STANDINGS, ContestFormat
    from simcli.views.terminal import say, show
    from simcli.views.terminal.standings import (
        contest_document,
        contest_lead,
        contest_notes,
        contest_tables,
    )

    finished, pairings = run_contest(
        [*([] if config is None else read_config(config)), *from_flags(given)]
    )
    ratings, output_format = Ratings(pairings), finished.config.format
    document = {"folder": str(finished.folder), **contest_document(ratings)}
    columns = ContestFormat.schemas[STANDINGS].columns
    if not textio.print_for_programs(output_format, document, columns, ratings.standings()):
        show(contest_tables(ratings), output_format)
        say([*contest_lead(ratings), *contest_notes(ratings)], output_format)
    _finish(finished)


def _finish(finished: "Finished") -> None:
    """Prints where the results are and what went wrong, and sets the exit code."""
    from simcli.base.values import counted
    from simcli.store.folder import resume_command
    from simcli.store.formats import FAULTS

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
