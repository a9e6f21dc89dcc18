"""The touching rule for cells that people give. The engine has it as tables of bitboards."""

from collections.abc import Iterable

from simcli.game.notation import Cell
from simcli.game.rules import Touching


def halo(cells: Iterable[Cell], touching: Touching) -> set[Cell]:
    """The cells that a ship on `cells` denies to other ships. Some may be off the board."""
    reach = (-1, 0, 1) if touching == "apart" else (0,)
    return {Cell(c + across, r + down) for c, r in cells for across in reach for down in reach}
