"""`battlesim list`."""

import click

from simcli.commands import flags

EXAMPLES = """\b
Examples:
  battlesim list
  battlesim list --format json
"""


@click.command("list", epilog=EXAMPLES, short_help="Show the strategies, placers and presets.")
@flags.output_format
def list_(format: str | None) -> None:
    """List the strategies and their options, the placers and the presets."""
    from simcli.base import tables
    from simcli.views.terminal.listing import LISTING_COLUMNS, listing, listing_rows, listing_tables
    from simcli.views.terminal.table import show

    if not tables.print_for_programs(format, listing(), LISTING_COLUMNS, listing_rows()):
        show(listing_tables(), format)
