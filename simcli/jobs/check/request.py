"""What `check` is asked: which bots, under which rules."""

import dataclasses
from collections.abc import Iterator, Sequence

from simcli.game.rules import SUNK
from simcli.jobs.check.trial import check_bot
from simcli.jobs.check.verdict import Verdict
from simcli.settings.configfile import expand_rules
from simcli.settings.parsing import Setting, parse_settings, playable

_GAMES = 5


def check_bots(settings: Sequence[Setting]) -> Iterator[tuple[str, Verdict]]:
    settings = expand_rules(settings)
    parsed = parse_settings([Setting("games", _GAMES, "games"), *settings])
    specs = parsed.pop("strategy")  # a built-in may have a placer, as for a contest
    config = playable(parsed)
    sunk_rules = [config.sunk] if any(setting.key == "sunk" for setting in settings) else SUNK
    all_rules = [
        dataclasses.replace(config.rules(touching), sunk=sunk)
        for sunk in sunk_rules
        for touching in config.touching
    ]
    for spec in specs:
        if spec.source:
            yield (
                spec.name,
                check_bot(spec, all_rules, config.seed, config.games, config.limits),
            )
        else:
            yield spec.name, Verdict("ok", "A built-in, so its spec is all there is to check")
