"""Makes a placer ready to deal."""

from pathlib import Path

from simcli.game.fit import check_dealable
from simcli.game.layouts import read_layouts
from simcli.game.placer import Placer
from simcli.game.rules import Rules


def ready(placer: Placer, rules: Rules, directory: Path = Path()) -> Placer:
    """Raises unless it can deal. A file is read."""
    check_dealable(rules, placer)
    if not placer.path:
        return placer
    return Placer(placer.name, *read_layouts(directory / placer.path, rules, placer.letters))
