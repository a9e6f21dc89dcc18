"""`battlesim replay`."""

import click

from simcli.base.tables import FORMATS
from simcli.commands import flags

EXAMPLES = """\b
Examples:
  battlesim replay results/levels -s hard --game 17
  battlesim replay results/levels -s hard --game worst --delay 0.5
  battlesim replay results/levels -s hard --vs normal --firing again
  battlesim replay results/levels -s normal --lost-to hard --costliest
  battlesim replay results/cup -s dodger --vs hard --series 3 --duel 99
  battlesim replay results/levels -s hard --format log | head -20 | battlesim solve -
"""


@click.command(epilog=EXAMPLES, short_help="Show one game or duel, shot by shot.")
@click.argument("run")
@click.option("-s", "--strategy", metavar="NAME", help="Who fires. Needed if the run has several.")
@click.option("--game", metavar="N|worst|best", help="Games count from 0.  [default: 0]")
@click.option(
    "--lost-to", metavar="NAME", help="Pick the game in which it lost most shots to this one."
)
@click.option(
    "--vs", metavar="NAME", help="Show the duel against this one. In a run it fires second."
)
@click.option("--series", metavar="N", help="Of a contest, from 0.  [default: 0]")
@click.option("--duel", metavar="N", help="Of that series, from 0.  [default: 0]")
@flags.together(
    *(
        click.option(f"--{key}", metavar=metavar, multiple=True, help="Left out: the run's first.")
        for key, metavar in (
            ("placer", "NAME"),
            ("touching", "allowed|apart"),
            ("firing", "single|again"),
        )
    )
)
@click.option("--costliest", is_flag=True, help="Print only the costliest shots.")
@click.option("--delay", metavar="SECONDS", default="0", help="Animate, with this pause a shot.")
@click.option(
    "--format",
    type=click.Choice([*FORMATS, "log"], case_sensitive=False),
    help="How to print the result; solve reads a log.  [default: table]",
)
def replay(run: str, costliest: bool, delay: str, format: str | None, **given: object) -> None:
    """Show one game or duel of the run or contest in the folder RUN, with the odds at each shot."""
    from simcli.base import tables, values
    from simcli.base.errors import InputError, blaming
    from simcli.jobs.replay.request import find_replay
    from simcli.settings.parsing import from_flags, parse_path
    from simcli.views.terminal import replay as display

    with blaming("--delay"):
        pause = values.real(delay, 0, 60)
    if costliest and format == "log":
        raise InputError("--costliest lists a few shots, and --format log needs all; give one")
    played = find_replay(parse_path(run), from_flags(given))
    if format == "json":
        click.echo(tables.json_text(display.replay_document(played, costliest)), nl=False)
    elif format == "csv":
        click.echo(tables.csv_text(*played.table(costliest)), nl=False)
    elif format == "log":
        click.echo("\n".join(display.log_lines(played)))
    elif costliest:
        display.write_costs(played, format)
    elif format == "markdown":
        display.write_markdown(played)
    else:
        display.draw_replay(played, pause)
    played.warn_of_differences()
