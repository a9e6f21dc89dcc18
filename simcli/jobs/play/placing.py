"""A fleet while a person places it. A ship is its index in the fleet."""

import itertools

from simcli.game.clash import halo
from simcli.game.notation import Cell, Layout, Placement
from simcli.game.sea import sea_for
from simcli.jobs.play.names import ship_names
from simcli.settings.play import GAME_OF, PlayRequest


class Placing:
    """At most one ship is held. It keeps its old place until it is put down in a new one."""

    def __init__(self, request: PlayRequest) -> None:
        self._request, self._rules = request, request.rules
        self._sea = sea_for(request.rules)
        self._games = itertools.count(GAME_OF["opponent"])
        self.names = ship_names(request.rules.fleet)
        self.across = request.rules.fleet[0] <= request.rules.board.width
        self._places: dict[int, Placement] = {}
        self.held: int | None = 0

    @property
    def placed(self) -> dict[int, Placement]:
        return {ship: place for ship, place in self._places.items() if ship != self.held}

    @property
    def layout(self) -> Layout | None:
        """None until every ship is placed."""
        if len(self.placed) < len(self.names):
            return None
        return tuple(self._places[ship] for ship in range(len(self.names)))

    def ship_at(self, cell: Cell) -> int | None:
        return next((ship for ship, place in self.placed.items() if cell in place.cells), None)

    def held_at(self, bow: Cell) -> Placement:
        """Where the held ship would lie. It may reach off the board."""
        assert self.held is not None
        reach = self._rules.fleet[self.held] - 1
        across, down = (reach, 0) if self.across else (0, reach)
        return Placement(bow, Cell(bow.column + across, bow.row + down))

    def problem(self, bow: Cell) -> str | None:
        """Why the held ship may not lie there."""
        place = self.held_at(bow)
        if place.stern not in self._sea.indices:
            return "it would run off the board"
        cells = set(place.cells)
        for verb, denied in (("overlap", cells), ("touch", halo(cells, self._rules.touching))):
            for ship, other in self.placed.items():
                if not denied.isdisjoint(other.cells):
                    return f"it would {verb} the {self.names[ship]}"
        return None

    def room_from(self, start: Cell) -> Cell | None:
        """The nearest bow at which the held ship may lie."""

        def distance(cell: Cell) -> int:
            return abs(cell.column - start.column) + abs(cell.row - start.row)

        nearest = sorted(self._sea.cells, key=distance)
        return next((cell for cell in nearest if not self.problem(cell)), None)

    def put_down(self, bow: Cell) -> None:
        """Takes up the next ship, if any is left. An illegal spot changes nothing."""
        if self.held is not None and not self.problem(bow):
            self._places[self.held] = self.held_at(bow)
            self.put_back()

    def put_back(self) -> None:
        ships = range(len(self.names))
        self.held = next((ship for ship in ships if ship not in self._places), None)

    def pick_up(self, ship: int) -> Cell | None:
        """Returns the bow of its old place."""
        self.held = ship
        if not (place := self._places.get(ship)):
            return None
        if place.bow != place.stern:
            self.across = place.bow.row == place.stern.row
        return place.bow

    def rotate(self) -> None:
        self.across = not self.across

    def clear(self) -> None:
        self._places, self.held = {}, 0

    def randomise(self) -> None:
        layout = self._request.layout(next(self._games))
        self._places, self.held = dict(enumerate(layout)), None
