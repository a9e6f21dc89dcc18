"""`battlesim hide`."""

import click

from simcli.commands import exits, flags

EXAMPLES = """\b
Examples:
  battlesim hide                        a layout for a real game
  battlesim hide --placer edge --count 100 --seed 1 > layouts.txt
  battlesim hide --against hard --sunk length
  battlesim hide --against py:bots/mine.py --games 50000 --count 5 > worst.txt
  battlesim run -s py:bots/mine.py --placer file:worst.txt --touching allowed
"""


@click.command(epilog=EXAMPLES, short_help="Deal layouts, or find a strategy's blind spots.")
@click.option(
    "--placer",
    metavar="NAME",
    multiple=True,
    help="Deal this placer's layouts (see `battlesim list`).  [default: uniform]",
)
@click.option(
    "--against",
    metavar="SPEC",
    multiple=True,
    help="Search for the layouts on which this built-in or bot needs the most shots.",
)
@click.option("--count", metavar="N", help="Layouts to print.  [default: 1]")
@flags.rules
@flags.one_touching
@click.option("--firing", metavar=flags.FIRINGS, multiple=True, help="Changes no layout.")
@flags.sea
@click.option("--games", metavar="N", help="The search's whole budget.  [default: 600000]")
@click.option(
    "--method",
    metavar="auto|evolve|model",
    help="Breed layouts, or fit a model to their games; auto chooses, and on a small sea tries "
    "every layout.  [default: auto]",
)
@click.option(
    "--seed",
    metavar="N",
    help="Decides every random choice. Left out: 0 for a search, and a new one for a placer.",
)
@flags.timeouts
@click.option("--max-faults", metavar="N", help="Stop the search after N faults in all.")
@flags.workers
@flags.quiet
@flags.output_format
def hide(format: str | None, **given: object) -> None:
    """Print layouts, as a file that --placer file:PATH reads.

    They are a placer's, or with --against the best hiding places that a search finds. Its figures
    come from fresh games, and are a floor on the strategy's worst case.
    """
    from simcli.base import tables
    from simcli.jobs.hide.hiding import find_hiding
    from simcli.settings.hide import resolve_hide
    from simcli.settings.parsing import from_flags
    from simcli.views.terminal.hiding import show_hiding

    hiding = find_hiding(resolve_hide(from_flags(given)))
    document = hiding.facts | {"layouts": hiding.rows}
    if not tables.print_for_programs(format, document, hiding.columns, hiding.rows):
        show_hiding(hiding, format)
    for warning in hiding.warnings:
        click.echo(warning, err=True)
    if hiding.interrupted or hiding.facts.get("faults"):
        raise click.exceptions.Exit(exits.INTERRUPTED if hiding.interrupted else exits.BOT_FAULTED)
