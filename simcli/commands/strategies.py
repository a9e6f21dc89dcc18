"""The commands that describe strategies: `check` and `list`."""

import click

from simcli.commands import exits, flags

CHECK_EXAMPLES = """\b
Examples:
  battlesim check py:bots/mine.py
  battlesim check 'cmd:"./bot --deep"' --sunk reveal
  battlesim check 'py:class/*.py' --rules russian
"""


@click.command(epilog=CHECK_EXAMPLES, short_help="Try a bot, and say what is wrong with it.")
@click.argument("strategy", nargs=-1, required=True, metavar="SPEC...")
@flags.rules
@flags.touching(help="Try only this touching rule. By default both are tried.")
@flags.one_rule(
    "--sunk",
    "reveal|length|silent|named",
    "Try only this rule for what a sinking tells. By default all but named are tried.",
)
@flags.firing(
    help="Play duels under this firing rule; repeat it for several. By default only a bot that"
    " hides, watches or fires salvos plays duels."
)
@flags.board_and_fleet
@flags.games(help="The number of games to play under each rule.  [default: 5]")
@flags.seed
@flags.timeouts
@flags.local_workers
@flags.output_format
def check(strategy: tuple[str, ...], format: str | None, **given: object) -> None:
    """Play a few games of each bot under each rule, and again to see that they repeat.

    A SPEC is written as for `battlesim run`. The exit code is 2 if a bot cannot start, and
    otherwise 4 if anything is wrong with one.
    """
    from simcli.jobs.check.request import check_bots
    from simcli.settings.parsing import Setting, from_flags
    from simcli.views.terminal.listings import show_checks

    verdicts = check_bots([Setting("strategy", strategy, "SPEC"), *from_flags(given)])
    if problems := show_checks(verdicts, format) - {"ok"}:
        code = exits.BAD_INPUT if "cannot_start" in problems else exits.BOT_FAULTED
        raise click.exceptions.Exit(code)


LIST_EXAMPLES = """\b
Examples:
  battlesim list
  battlesim list --format json
"""


@click.command("list", epilog=LIST_EXAMPLES, short_help="Show the strategies, placers and presets.")
@flags.output_format
def list_(format: str | None) -> None:
    """List the strategies and their options, the placers and the presets."""
    from simcli.views.terminal.listings import show_listing

    show_listing(format)
