"""`battlesim report`."""

import click

from simcli.base.errors import blaming

EXAMPLES = """\b
Examples:
  battlesim report results/levels
  battlesim report results/levels --out paper/figures
  battlesim report results/levels --out levels.html
"""


@click.command(epilog=EXAMPLES, short_help="Write a run's charts and a one-file HTML report.")
@click.argument("run")
@click.option(
    "--out",
    metavar="DIR|FILE.html",
    help="Where to write; a FILE gets the page alone. Left out: into RUN.",
)
def report(run: str, out: str | None) -> None:
    """Chart the run folder RUN, as report.html and as PNG, SVG and PDF files under charts/."""
    from simcli.runfolder.folder import CHART_FOLDER
    from simcli.settings.parsing import parse_path
    from simcli.views.report.report import is_page, write_report

    with blaming("--out"):
        target = None if out is None else parse_path(out)
    page = write_report(parse_path(run), target)
    click.echo(f"The report is {page}")
    if not is_page(target):
        click.echo(f"Its charts are in {page.parent / CHART_FOLDER}")
