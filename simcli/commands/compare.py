"""`battlesim compare`."""

from typing import TYPE_CHECKING

import click

from simcli.commands import exits, flags

if TYPE_CHECKING:
    from simcli.jobs.compare.contests import ContestRanking
    from simcli.jobs.compare.ranking import Ranking
    from simcli.jobs.compare.verdict import Comparison

EXAMPLES = """\b
Examples:
  battlesim compare results/before results/after
  battlesim compare results/baseline results/check --identical
  battlesim compare results/levels
  battlesim compare -s hard -s exact --touching apart
  battlesim compare -s hard -s expert --adjust-luck
  battlesim compare old/summary.csv new/summary.csv --format markdown
"""


@click.command(
    epilog=EXAMPLES, short_help="Say whether a run or a strategy is better than another."
)
@click.argument("runs", nargs=-1, metavar="[BASE NEW | RUN]")
@click.option(
    "--alpha", metavar="P", help="The accepted chance of a false verdict.  [default: 0.05]"
)
@click.option(
    "--tolerance",
    metavar="N",
    help="Fail only on a larger loss of shots, or of win rate (0.02).  [default: 0]",
)
@click.option("--require", metavar="not-worse|better", help="Fail unless this is shown.")
@click.option("--identical", is_flag=True, default=None, help="Fail on any changed game.")
@click.option(
    "--pair", metavar="OLD=NEW", multiple=True, help="Match a renamed strategy. Repeatable."
)
@flags.output_format
@flags.strategy("Give two, BASE then NEW, to play them now. The flags below go with this.")
@flags.rules
@flags.options
@flags.sea
@click.option("--games", metavar="N", help="The most games to play.  [default: 200000]")
@flags.adjust_luck
@flags.seed
@flags.timeouts
@flags.faults
@flags.workers
@click.option("--out", metavar="DIR", help="Keep the games in this run folder.")
@flags.overwrite
@flags.quiet
def compare(runs: tuple[str, ...], format: str | None, **given: object) -> None:
    """Say whether NEW needs fewer shots than BASE, or rank the strategies of one RUN.

    Each is a run folder, or its games.csv or summary.csv. Of contests, it compares the win rates.
    With -s BASE -s NEW, two strategies play until the answer is known. The exit code is 3 when NEW
    is worse, faults more or lacks a row.
    """
    from simcli.jobs.compare import request
    from simcli.jobs.compare.verdict import Comparison
    from simcli.settings.parsing import from_flags

    result = request.compare(runs, from_flags(given))
    if not isinstance(result, Comparison):
        _print_ranking(result, format)
        return
    _print_comparison(result, format)
    if result.interrupted or result.failed:
        raise click.exceptions.Exit(exits.INTERRUPTED if result.interrupted else exits.REGRESSION)
    if result.faulted:
        click.echo("A bot faulted; add --out DIR to keep faults.csv and its log.", err=True)
        raise click.exceptions.Exit(exits.BOT_FAULTED)


def _print_ranking(ranking: "Ranking | ContestRanking", output_format: str | None) -> None:
    from simcli.base import tables
    from simcli.jobs.compare.ranking import Ranking
    from simcli.jobs.compare.verdict import comparison_columns
    from simcli.views.terminal.comparison import machine_row
    from simcli.views.terminal.leads import contest_ranking
    from simcli.views.terminal.ranking import run_ranking
    from simcli.views.terminal.table import say, show

    document, shown, notes = (
        run_ranking(ranking) if isinstance(ranking, Ranking) else contest_ranking(ranking)
    )
    rows = [tables.rounded(machine_row(gap)) for gap in ranking.gaps]
    if not tables.print_for_programs(
        output_format, {"rows": rows, **document}, comparison_columns(rows), rows
    ):
        show(shown, output_format)
        say(notes, output_format)


def _print_comparison(comparison: "Comparison", output_format: str | None) -> None:
    from simcli.base import tables
    from simcli.jobs.compare.verdict import comparison_columns
    from simcli.views.terminal import comparison as display
    from simcli.views.terminal.table import say, show

    rows = [tables.rounded(display.machine_row(row)) for row in comparison.judgements]
    outcome = list(display.outcome_lines(comparison))
    document = {"rows": rows, "failed": comparison.failed, "notes": comparison.notes}
    if not tables.print_for_programs(output_format, document, comparison_columns(rows), rows):
        show(display.comparison_tables(comparison), output_format)
        say([*display.comparison_notes(comparison), *outcome], output_format)
    # Where the result goes to a program or a comment, a build's log should still say why it failed.
    if comparison.failed and output_format not in (None, "table"):
        click.echo("\n".join(outcome), err=True)
