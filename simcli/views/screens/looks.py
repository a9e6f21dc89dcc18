"""How each cell looks. Every state has a symbol of its own, so colour is never needed."""

from collections.abc import Iterable
from typing import NamedTuple

from simcli.game.log import Log
from simcli.game.notation import Cell, Layout, Placement
from simcli.game.odds import Odds
from simcli.jobs.play.knowledge import known_water, wrecks
from simcli.views.terminal import board


class Look(NamedTuple):
    label: str  # at most three characters
    style: str
    ship: Placement | None = None  # the cells of one ship are drawn as one piece


Looks = dict[Cell, Look]

# From the 256-colour palette, which looks the same in every terminal.
SEA = "color(31) on color(24)"
CURSOR = "bold color(16) on color(123)"

UNSHOT = Look("·", "color(74) on color(24)")
WATER = Look("~", "color(74) on color(17)")
MISS = Look("○", "bold color(231) on color(24)")
HIT = Look("●", "bold color(160) on color(251)")
SUNK = Look(board.SUNK, "bold color(231) on color(124)")
SHIP = Look("■", "color(240) on color(251)")
MARKED = Look("+", "bold color(16) on color(221)")
HELD = Look("□", "color(16) on color(114)")
ILLEGAL = Look("!", "bold color(231) on color(196)")

LEGEND = (
    (MISS, "miss"),
    (HIT, "hit"),
    (SUNK, "sunk"),
    (SHIP, "ship"),
    (WATER, "water, next to a sunk ship"),
    (MARKED, "marked for your salvo"),
    (HELD, "the ship may lie here"),
    (ILLEGAL, "it may not"),
)


def ship_looks(ships: Iterable[Placement]) -> Looks:
    """Pointed ends tell neighbours apart."""
    looks: Looks = {}
    for ship in ships:
        looks |= dict.fromkeys(ship.cells, SHIP._replace(ship=ship))
        if ship.bow != ship.stern:
            ends = "◄►" if ship.bow.row == ship.stern.row else "▲▼"
            looks |= {end: Look(tip, SHIP.style, ship) for end, tip in zip(ship, ends, strict=True)}
    return looks


def held_looks(ship: Placement, legal: bool) -> Looks:
    return dict.fromkeys(ship.cells, (HELD if legal else ILLEGAL)._replace(ship=ship))


def sea_looks(log: Log, layout: Layout = ()) -> Looks:
    """A sea under fire: what the answers tell, and the ships of `layout` if it is in view."""
    ships = layout or tuple(shot.ship for shot in log.shots if shot.ship)
    hulls, hits = ship_looks(ships), log.hits
    sunk = wrecks(log).union(*(ship.cells for ship in ships if hits.issuperset(ship.cells)))
    looks = dict.fromkeys(known_water(log), WATER) | hulls
    for cell in (shot.cell for shot in log.shots):
        peg = SUNK if cell in sunk else HIT if cell in hits else MISS
        looks[cell] = peg._replace(ship=hulls.get(cell, UNSHOT).ship)
    for cell, length in () if layout else log.named_hits.items():
        looks[cell] = HIT._replace(label=f"{HIT.label}{length}")
    return looks


def with_odds(looks: Looks, log: Log, odds: Odds) -> Looks:
    """Ships in view are dark and underlined. The odds may be those of an earlier position."""
    labels, styles = board.labels(odds), board.heat_styles(odds)
    shot = {shot.cell for shot in log.shots}
    heated = dict(looks)
    for cell in labels.keys() - shot:
        if (look := looks.get(cell, UNSHOT)).ship:
            style = styles.get(cell, SHIP.style)
            heated[cell] = Look(labels[cell], f"bold underline reverse {style}", look.ship)
        elif cell in styles:
            heated[cell] = Look(labels[cell], styles[cell])
    return heated


def order_looks(log: Log, layout: Layout) -> Looks:
    """Each shot by its number. Hits are underlined."""
    looks = ship_looks(layout)
    for number, shot in enumerate(log.shots, 1):
        style = f"{MISS.style} not bold" if shot.answer == "miss" else f"{SUNK.style} underline"
        looks[shot.cell] = Look(str(number), style)
    return looks
