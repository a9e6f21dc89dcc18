"""Says where a crowded sea makes a run settle for less than its names promise."""

from collections.abc import Iterator

from simcli.base.background import interruptible
from simcli.game.sea import sea_for
from simcli.settings.config import BaseConfig

_INSTEAD = {"exact": "sample", "expert": "estimate"}


def approximations(config: BaseConfig) -> Iterator[str]:
    seas = list(map(sea_for, config.all_rules))
    kinds = [kind for kind in _INSTEAD if any(spec.kind == kind for spec in config.strategy)]
    counted = (
        interruptible(sea.position().odds, sea.tables.move_counting_budget(), 1, 0)[2]
        for sea in seas
    )
    if kinds and not all(counted):
        ways = " and ".join(f"{kind} will {_INSTEAD[kind]}" for kind in kinds)
        yield f"this fleet has too many layouts to count, so {ways} until more of the sea is known"
    if any(sea.dealer(placer).method == "MCMC" for sea in seas for placer in config.placers):
        yield "the sea is so crowded that its uniform layouts come from a Markov chain"
