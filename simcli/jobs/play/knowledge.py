"""What a player knows of the other's sea. It is worked out from the answers, never the layout."""

import functools

from simcli.base.errors import InputError
from simcli.game.clash import halo
from simcli.game.log import Log
from simcli.game.notation import Cell
from simcli.game.odds import Odds, quick_odds
from simcli.game.sea import sea_for


def wrecks(log: Log) -> set[Cell]:
    """The cells known to belong to sunk ships."""
    if log.rules.sunk == "named":
        return log.hits - log.named_hits.keys()
    cells = {shot.cell for shot in log.shots if shot.answer == "sunk"}
    cells.update(cell for shot in log.shots if shot.ship for cell in shot.ship.cells)
    if log.rules.touching == "apart":
        # Hits that touch are one ship, so its length alone tells where it lay.
        while more := (halo(cells, "apart") & log.hits) - cells:
            cells |= more
    return cells


def known_water(log: Log) -> set[Cell]:
    """The unshot cells that the touching rule keeps clear of sunk ships."""
    unshot = sea_for(log.rules).indices.keys() - {shot.cell for shot in log.shots}
    return halo(wrecks(log), log.rules.touching) & unshot


def sunk_ships(log: Log) -> dict[Cell, int]:
    """The ship that each sinking shot sank. No answer tells twins apart, so they sink in order."""
    fleet, found = log.rules.fleet, dict[Cell, int]()
    for shot in log.shots:
        if shot.answer == "sunk":
            twins = (ship for ship, length in enumerate(fleet) if length == shot.length)
            found[shot.cell] = next(ship for ship in twins if ship not in found.values())
    return found


@functools.lru_cache(maxsize=1 << 10)
def odds_in(log: Log) -> Odds | None:
    """None in a sea too crowded to solve. This can take a second, so the review reuses them."""
    try:
        return quick_odds(log)
    except InputError:
        return None
