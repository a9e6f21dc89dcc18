"""`battlesim solve`."""

import sys
from pathlib import Path

import click

from simcli.base.errors import InputError, blaming
from simcli.commands import flags

EXAMPLES = """\b
Examples:
  battlesim solve                       the empty board
  battlesim solve game.txt --plot odds.png
  printf 'E5 miss\\nD4 hit\\n' | battlesim solve - --format json
  battlesim solve game.txt --shots 5    a salvo
  battlesim solve --interactive --rules hasbro
  battlesim solve --interactive --prior file:friend.txt
"""


@click.command(epilog=EXAMPLES, short_help="Show the odds in a position, and the best shot.")
@click.argument("file", required=False)
@flags.strategy("Whose shot is advised.  [default: expert]")
@click.option(
    "--prior",
    metavar="PLACER",
    multiple=True,
    help="Expect layouts like this placer's, such as human, edge or file:PATH. Unless -s is given, "
    "champion then advises.  [default: uniform]",
)
@flags.rules
@flags.one_touching
@click.option("--shots", metavar="N", help="Advise a salvo of so many shots.")
@click.option(
    "--firing",
    metavar=flags.FIRINGS,
    multiple=True,
    help="A salvo rule advises salvos. The others change no shot.",
)
@flags.sea
@click.option(
    "--method",
    metavar="exact|montecarlo",
    help="Count the possible layouts, or sample them.  [default: exact]",
)
@click.option("--samples", metavar="N", help="Layouts to draw when sampling.  [default: 100000]")
@flags.seed
@click.option("--plot", metavar="FILE", help="Save the heat map as .png, .svg, .pdf or .jpg.")
@click.option(
    "--overwrite",
    is_flag=True,
    default=None,
    help="Let --plot replace a file that battlesim did not write.",
)
@click.option("-i", "--interactive", is_flag=True, help="Advise shot by shot through a real game.")
@flags.output_format
def solve(file: str | None, interactive: bool, format: str | None, **given: object) -> None:
    """Show each cell's chance of a hit, and the best shot, after the shots in FILE.

    FILE has a shot a line, such as 'E5 miss', 'D4 hit' or 'D5 sunk D4-D5'. Give - to read standard
    input, or leave it out for the empty board.
    """
    from simcli.base import tables
    from simcli.jobs.solve.advice import Advice, advise
    from simcli.settings.parsing import from_flags
    from simcli.settings.solve import resolve_request
    from simcli.views.terminal.advice import CELL_COLUMNS, advice_document, cell_rows, show_advice
    from simcli.views.terminal.dialogue import converse

    if interactive and file == "-":
        raise InputError("--interactive reads your answers from standard input; give a FILE, not -")
    if interactive and format not in (None, "table"):
        raise InputError(f"--interactive draws the board, so it cannot print --format {format}")
    request = resolve_request(from_flags(given), *_read(file))

    def plot(advice: Advice) -> None:
        if request.plot:
            from simcli.views.charts.heatmap import save_heat_map

            save_heat_map(advice, request.plot, request.overwrite)

    if interactive:
        converse(request, plot)
        return
    advice = advise(request)
    plot(advice)
    document, rows = advice_document(advice), cell_rows(advice)
    if not tables.print_for_programs(format, document, CELL_COLUMNS, rows):
        show_advice(advice, format)


def _read(file: str | None) -> tuple[str, str]:
    """The log's text, and its name in a message."""
    from simcli.base import textfile
    from simcli.settings.configfile import refuse_preset

    if file is None:
        return "", ""
    refuse_preset(file)
    with blaming(source := "standard input" if file == "-" else file):
        if file == "-":
            if not sys.__stdin__:
                raise InputError("cannot be read: it is closed")
            return textfile.read_stream(sys.stdin.buffer), source
        return textfile.read_file(Path(file)), source
