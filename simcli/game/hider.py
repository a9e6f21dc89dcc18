"""Hides one side's fleets through a series."""

from collections.abc import Sequence

from simcli.game.firing import Firing, firing_fields
from simcli.game.notation import Layout
from simcli.game.placer import ADAPTIVE, Placer
from simcli.game.rules import Rules
from simcli.game.sea import sea_for


class Hider:
    """Only with the adaptive placer does it remember anything."""

    def __init__(self, rules: Rules, placer: Placer, firing: Firing = "single") -> None:
        self._sea = sea = sea_for(rules)
        dealer, adapts = sea.dealer(placer), placer == ADAPTIVE
        self._adaptive = sea.build.AdaptivePlacer(dealer, firing_fields(firing)) if adapts else None
        self.dealer = self._adaptive or dealer
        self._dealt = False

    def deal(self, seed: int, game: int) -> Layout:
        self._dealt = True
        return tuple(map(self._sea.placement_at, self.dealer.deal(seed, game)))

    def watch(self, cells: Sequence[int]) -> None:
        """The opponent's shots in the duel just ended."""
        if self._adaptive and self._dealt:
            self._adaptive.observe(cells)
        self._dealt = False
