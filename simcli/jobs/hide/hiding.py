"""`hide`, from its settings to what it prints."""

from collections.abc import Sequence
from typing import NamedTuple

from simcli.base.tables import Row
from simcli.game.notation import layout_text
from simcli.game.rules import Rules
from simcli.game.sea import sea_for
from simcli.settings.hide import Deal, Search


class Hiding(NamedTuple):
    rules: Rules
    rows: list[Row]  # each has a `layout`; after a search, its figures too
    facts: Row  # how they came about
    warnings: Sequence[str] = ()

    @property
    def interrupted(self) -> bool:
        return bool(self.facts.get("interrupted"))


def find_hiding(request: Deal | Search) -> Hiding:
    if isinstance(request, Search):
        from simcli.jobs.hide.search import search  # dealing need not wait for SciPy

        return Hiding(request.first_rules, *search(request))
    sea, seed, placer = sea_for(request.rules), request.seed, request.placer
    rows = [{"layout": layout_text(sea.deal(seed, game, placer))} for game in range(request.count)]
    return Hiding(sea.rules, rows, {"rules": str(sea.rules), "placer": placer.name, "seed": seed})
