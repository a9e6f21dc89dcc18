"""`battlesim play`."""

import os
import sys

import click

from simcli.base.errors import InputError, RunError
from simcli.commands import exits, flags

EXAMPLES = """\b
Examples:
  battlesim play
  battlesim play -s expert --touching apart --firing again
  battlesim play -s py:bots/mine.py --first opponent
  battlesim play --seed 7 --save game.txt
"""


@click.command(epilog=EXAMPLES, short_help="Play against a strategy in the terminal.")
@click.argument("config", required=False)
@flags.strategy("The opponent: a built-in (see `battlesim list`) or a bot.  [default: normal]")
@flags.one_touching
@flags.one_firing
@flags.sea
@click.option("--first", metavar="you|opponent", help="Who fires first.  [default: you]")
@click.option("--seed", metavar="N", help="Repeats a game. Left out: a new game each time.")
@flags.timeouts
@click.option("--save", metavar="FILE", help="Keep your shots as a log that `solve` reads.")
@click.option("--overwrite", is_flag=True, default=None, help="Replace the file in --save.")
def play(config: str | None, **given: object) -> None:
    """Place a fleet and play a strategy, by mouse or keyboard.

    CONFIG is a TOML file or a preset's name, and gives the rules. A flag replaces its key.
    """
    from simcli.jobs.play.opponent import check_starts
    from simcli.jobs.play.sitting import Sitting
    from simcli.settings.configfile import read_config
    from simcli.settings.parsing import from_flags
    from simcli.settings.play import resolve_request

    request = resolve_request([] if config is None else read_config(config), from_flags(given))
    sitting = Sitting(request)
    _check_terminal()
    check_starts(request)

    from simcli.views.screens.app import BattleshipApp

    app = BattleshipApp(sitting)
    try:
        interrupted = app.run()
    finally:
        sitting.close()
        for line in sitting.summary():
            click.echo(line)
    if sitting.problem:
        raise RunError(f"{sitting.problem}; the log is printed above")
    if app.return_code:
        raise click.exceptions.Exit(exits.COULD_NOT_FINISH)
    if interrupted or sitting.faulted:
        raise click.exceptions.Exit(exits.INTERRUPTED if interrupted else exits.BOT_FAULTED)


def _check_terminal() -> None:
    streams = {"input": sys.stdin, "output": sys.stdout, "error": sys.stderr}
    for name, stream in streams.items():
        if not stream or not stream.isatty():
            raise InputError(
                f"play needs a terminal, and standard {name} is not one; "
                "`battlesim solve --interactive` works without"
            )
    if os.environ.get("TERM") == "dumb":
        raise InputError("play needs a terminal that can move its cursor, and TERM is 'dumb'")
