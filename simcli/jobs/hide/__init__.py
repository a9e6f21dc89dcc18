"""Deals layouts, or searches for those on which a strategy needs the most shots."""

from collections.abc import Sequence
from typing import NamedTuple

from simcli.base.textio import MAX_BYTES, Row
from simcli.game.notation import layout_text
from simcli.game.rules import Rules
from simcli.game.sea import sea_for
from simcli.settings.requests import Deal, Search

_FIGURES = (
    *("mean_shots", "ci_low", "ci_high", "games", "faults"),
    *("uniform_shots", "uniform_ci_low", "uniform_ci_high"),
)


class HideResult(NamedTuple):
    rules: Rules
    rows: list[Row]  # each has a `layout`; after a search, its figures too
    facts: Row  # how they came about
    warnings: Sequence[str] = ()

    @property
    def searched(self) -> bool:
        return "against" in self.facts

    @property
    def columns(self) -> list[str]:
        return ["layout", *(_FIGURES if self.searched else ())]

    @property
    def interrupted(self) -> bool:
        return bool(self.facts.get("interrupted"))


def find_hiding(request: Deal | Search) -> HideResult:
    if isinstance(request, Search):
        from simcli.jobs.hide.search import search  # dealing need not wait for SciPy

        return HideResult(request.first_rules, *search(request))
    sea, seed, placer = sea_for(request.rules), request.seed, request.placer
    rows = [{"layout": layout_text(sea.deal(seed, game, placer))} for game in range(request.count)]
    facts = {"rules": str(sea.rules), "placer": placer.name, "seed": seed}
    too_long = sum(len(row["layout"]) + 1 for row in rows) > MAX_BYTES
    warning = f"As a file this is over the {MAX_BYTES >> 20} MiB that --placer file: reads."
    return HideResult(sea.rules, rows, facts, [warning] * too_long)
