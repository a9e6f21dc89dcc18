"""Makes a placer ready to deal."""

from simcli.game.fit import check_dealable
from simcli.game.layouts import read_layouts
from simcli.game.placer import Placer
from simcli.game.rules import Rules


def ready(placer: Placer, rules: Rules) -> Placer:
    """Raises unless it can deal. A file is read."""
    check_dealable(rules, placer)
    return Placer(placer.name, read_layouts(placer.path, rules)) if placer.path else placer
