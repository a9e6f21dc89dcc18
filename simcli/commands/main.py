"""The `battlesim` command: gathers the subcommands and turns errors into exit codes."""

import io
import logging
import os
import sys
from typing import NoReturn

import click

from simcli.base.errors import InputError, ListedErrors, RunError, reason
from simcli.commands import exits
from simcli.commands.bench import bench
from simcli.commands.check import check
from simcli.commands.compare import compare
from simcli.commands.contest import contest
from simcli.commands.interrupts import handle_interrupts
from simcli.commands.list import list_
from simcli.commands.play import play
from simcli.commands.replay import replay
from simcli.commands.report import report
from simcli.commands.run import run
from simcli.commands.solve import solve

EXAMPLES = """\b
Examples:
  battlesim run                         play the default tournament
  battlesim run quick                   play a preset
  battlesim run -s normal -s hard --games 100000
  battlesim compare -s hard -s exact    play until one is shown to be better
  battlesim solve --interactive         get advice through a real game
  battlesim play -s hard                play against a strategy yourself
  battlesim list                        show strategies, their options, presets
"""


@click.group(
    commands=[run, contest, compare, report, replay, solve, play, check, list_, bench],
    epilog=EXAMPLES,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="battlesim-tournament", message="battlesim %(version)s")
def battlesim() -> None:
    """Pit Battleship strategies against each other over thousands of games."""


def _fail(message: str, code: int) -> NoReturn:
    click.echo("Error: " + " ".join(message.splitlines()), err=True)
    sys.exit(code)


def main() -> NoReturn:
    logging.basicConfig(format="Note: %(message)s")
    handle_interrupts()
    # NumPy would start a thread for each core, for matrix products that nothing here does.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        sys.exit(battlesim(prog_name="battlesim", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        sys.exit()
    except click.ClickException as error:
        _fail(error.format_message(), error.exit_code)
    except ListedErrors as error:
        click.echo(f"Error: {error}", err=True)
        sys.exit(exits.BAD_INPUT)
    except InputError as error:
        _fail(str(error), exits.BAD_INPUT)
    except RunError as error:
        _fail(str(error), exits.COULD_NOT_FINISH)
    except OSError as error:
        _fail(f"could not finish: {reason(error)}", exits.COULD_NOT_FINISH)
    except (click.Abort, KeyboardInterrupt):
        sys.exit(exits.INTERRUPTED)
