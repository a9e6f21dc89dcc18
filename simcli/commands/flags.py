"""Flags that several commands share.

They arrive as typed, and None when left out: simcli.settings.parsing checks them and knows
their defaults, for flags and config files alike. A test holds each default named here against it.
"""

import logging
from collections.abc import Callable
from typing import Any, TypeVar

import click

from simcli.base.tables import FORMATS

Command = TypeVar("Command", bound=Callable[..., Any])
Decorator = Callable[[Command], Command]


def together(*flags: Decorator[Command]) -> Decorator[Command]:
    def apply(command: Command) -> Command:
        for flag in reversed(flags):
            command = flag(command)
        return command

    return apply


def strategy(help: str) -> Decorator[Any]:
    return click.option("-s", "--strategy", metavar="SPEC", multiple=True, help=help)


def _last(_: click.Context, flag: click.Parameter, given: tuple[str, ...]) -> str | None:
    if len(set(given)) > 1:
        logging.getLogger(__name__).warning("--%s takes one value, so the last counts", flag.name)
    return given[-1] if given else None


def one_rule(name: str, metavar: str, help: str) -> Decorator[Any]:
    """The other rules repeat, so whoever repeats this one is told that it does not."""
    return click.option(name, metavar=metavar, help=help, multiple=True, callback=_last)


rules = one_rule("--rules", "CONFIG", "Take the rules from a preset or a TOML file.")

options = together(
    click.option(
        "--touching",
        metavar="allowed|apart",
        multiple=True,
        help="Whether ships may be neighbours. Repeatable.  [default: allowed, apart]",
    ),
    click.option(
        "--firing",
        metavar="single|again",
        multiple=True,
        help="Whether a hit earns another shot. Repeatable.  [default: single, again]",
    ),
    click.option(
        "--placer",
        metavar="NAME",
        multiple=True,
        help="How fleets are hidden (see `battlesim list`), or file:PATH. Repeatable.  "
        "[default: uniform]",
    ),
)

one_touching = click.option(
    "--touching",
    metavar="allowed|apart",
    multiple=True,
    help="Whether ships may be neighbours.  [default: allowed]",
)

FIRINGS = "single|again|salvo[:N]"

one_firing = click.option(
    "--firing",
    metavar=FIRINGS,
    multiple=True,
    help="again: a hit earns another shot. salvo: a shot for each of your ships afloat, or N, all "
    "named at once.  [default: single]",
)

board_and_fleet = together(
    one_rule("--board", "WxH", "Up to 26 a side, 256 cells.  [default: 10x10]"),
    one_rule("--fleet", "LENGTHS", "Up to 20 ships.  [default: 5,4,3,3,2]"),
)

sea = together(
    board_and_fleet,
    one_rule(
        "--sunk",
        "reveal|length|silent|named",
        "What a ship's last hit tells: its cells, its length or nothing. With named, every "
        "hit tells the length.  [default: reveal]",
    ),
)

versus = click.option(
    "--versus", metavar="NAME", help="Give win rates against this strategy alone."
)

seed = click.option("--seed", metavar="N", help="Decides every random choice.  [default: 0]")

timeouts = together(
    click.option(
        "--move-timeout", metavar="SECONDS", help="A bot's time for a shot.  [default: 5]"
    ),
    click.option(
        "--game-timeout", metavar="SECONDS", help="A bot's time for a game.  [default: 60]"
    ),
)

faults = together(
    click.option(
        "--max-faults", metavar="N", help="A bot forfeits the rest after N faults in all."
    ),
    click.option(
        "--keep-going", is_flag=True, default=None, help="Let bots that cannot start forfeit."
    ),
)

adjust_luck = click.option(
    "--adjust-luck",
    is_flag=True,
    default=None,
    help="Take each game's luck out of its shots, so that far fewer games tell as much.",
)

local_workers = click.option(
    "--workers", metavar="N", help="Processes. Left out: one for each usable core."
)

workers = together(
    local_workers,
    click.option(
        "--scheduler", metavar="ADDRESS", help="Play on this Dask cluster, not on this machine."
    ),
)

overwrite = click.option(
    "--overwrite", is_flag=True, default=None, help="Replace the run in --out."
)


def folder(unit: str, rows: str) -> Decorator[Any]:
    return together(
        click.option(
            "--no-games-csv",
            is_flag=True,
            default=None,
            help=f"Leave out {rows} and moves.csv, to save space.",
        ),
        click.option(
            "--record", is_flag=True, default=None, help="Keep built-ins' moves in moves.csv too."
        ),
        workers,
        click.option(
            "--out", metavar="DIR", help="The run folder. Left out: a new one under results/."
        ),
        overwrite,
        click.option(
            "--resume",
            is_flag=True,
            default=None,
            help=f"Finish what is in --out, or extend it to more --{unit}.",
        ),
        click.option(
            "--reuse", metavar="RUN", help="Take over from this folder what would be the same."
        ),
    )


quiet = click.option("-q", "--quiet", is_flag=True, default=None, help="Show no progress bar.")

output_format = click.option(
    "--format",
    type=click.Choice(FORMATS, case_sensitive=False),
    help="How to print the result.  [default: table]",
)
