"""`battlesim report`."""

import click

from simcli.base.errors import blaming
from simcli.commands import flags

EXAMPLES = """\b
Examples:
  battlesim report results/levels
  battlesim report results/levels --out paper/figures
  battlesim report results/levels --out levels.html
  battlesim report results/levels --versus hunt
"""


@click.command(epilog=EXAMPLES, short_help="Write a run's charts and a one-file HTML report.")
@click.argument("run")
@click.option(
    "--out",
    metavar="DIR|FILE.html",
    help="Where to write; a FILE gets the page alone. Left out: into RUN.",
)
@flags.versus
@click.option("--overwrite", is_flag=True, help="Also replace files that battlesim did not write.")
def report(run: str, out: str | None, versus: str | None, overwrite: bool) -> None:
    """Chart the run folder RUN, as report.html and as PNG, SVG and PDF files under charts/.

    Each bot also gets a page under bots/, which can be handed to its author alone.
    """
    from simcli.settings.parsing import parse_path
    from simcli.views.report.report import write_report

    with blaming("--out"):
        target = None if out is None else parse_path(out)
    page, charts, bot_pages = write_report(parse_path(run), target, versus, overwrite)
    click.echo(f"The report is {page}")
    if charts:
        click.echo(f"Its charts are in {charts[0].parent}")
    if bot_pages:
        click.echo(f"A page for each bot's author is in {bot_pages[0].parent}")
