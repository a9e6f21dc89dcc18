"""What `check` is asked: which bots, under which rules."""

import dataclasses
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from simcli.game.rules import UNNAMED, is_salvo
from simcli.jobs.check.trial import check_bot
from simcli.jobs.check.verdict import Found, Verdict
from simcli.players.bots.copies import Copies
from simcli.settings.config import Config
from simcli.settings.configfile import expand_rules
from simcli.settings.parsing import PARSERS, Setting, parse_firings, parse_settings
from simcli.workers.local import LocalWorkers, usable_cores
from simcli.workers.pool import KILLS_WORKERS

_GAMES = 5
_BUILT_IN = Verdict("ok", "A built-in, so its spec is all there is to check")
_DEADLY = Verdict("faults", KILLS_WORKERS.capitalize())


def _spread(trial: Callable[..., Verdict], count: int) -> Verdict:
    """Over workers of its own, so that what is left of it ends with the verdict."""

    def caller(calls: Sequence[Callable[[], Any]]) -> Iterator[Any]:
        for answer in workers.answers(calls, _DEADLY):
            if answer is _DEADLY:
                raise Found(answer)
            yield answer

    with LocalWorkers(count) as workers:
        try:
            return trial(caller)
        except Found as found:
            return found.verdict


def check_bots(settings: Sequence[Setting]) -> Iterator[tuple[str, Verdict]]:
    """In the order given. The workers share out the bots, or if those are fewer, the rules."""
    settings = expand_rules(settings)
    parsers = {**PARSERS, "firing": parse_firings}
    parsed = parse_settings([Setting("games", _GAMES, "games"), *settings], parsers)
    # A config's `single` or `again` does not narrow the trial, as its duels are worked out.
    typed = any(setting.source == "--firing" for setting in settings)
    firings = [firing for firing in parsed.pop("firing", ()) if typed or is_salvo(firing)]
    specs = parsed.pop("strategy")  # a built-in may have a placer, as for a contest
    config = Config.playable(parsed)
    # A bot that takes any length for a sinking has always passed, so `named` must be asked for.
    sunk_rules = [config.sunk] if any(setting.key == "sunk" for setting in settings) else UNNAMED
    all_rules = [
        dataclasses.replace(config.rules(touching), sunk=sunk)
        for sunk in sunk_rules
        for touching in config.touching
    ]
    terms = all_rules, config.seed, config.games, config.limits, firings
    count = config.workers or usable_cores()
    with Copies(specs, Path.cwd()) as copies, LocalWorkers(count) as workers:
        trials = [partial(check_bot, spec, *terms) for spec in copies.specs if spec.source]
        if len(trials) < min(count, len(all_rules)):
            verdicts: Iterator[Verdict] = (_spread(trial, count) for trial in trials)
        else:
            verdicts = workers.answers(trials, _DEADLY)
        for spec in specs:
            yield spec.name, next(verdicts) if spec.source else _BUILT_IN
