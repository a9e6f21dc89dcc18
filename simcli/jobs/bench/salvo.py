"""Benchmarks of the salvo rules, on the classic sea with ships touching."""

import dataclasses
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simcli.game.firing import SALVO, Firing
from simcli.game.referee import Referee
from simcli.game.sea import sea_for
from simcli.jobs.bench.games import ALLOWED, mean_shots
from simcli.jobs.bench.learning import share_won
from simcli.jobs.bench.measure import Measurement, on_cores, scaled
from simcli.jobs.run.unit import Duels
from simcli.players.builtin import BuiltInPlayer
from simcli.players.spec import parse_spec, parse_specs
from simcli.settings.contest import Contest
from simcli.stats.duels import series_record

_FIXED = (f"{SALVO}:5", f"{SALVO}:3")
_GAMES, _SEED = 20_000, 100  # the tastes were tuned on other seeds
_SHOOTERS = ("random", "easy", "hunt", "normal", "wary", "hard", "montecarlo", "exact", "expert")
_TURNS_AT_MOST = {"hard": (10.81, 16.58), "expert": (10.6, 16.3)}


def turns_taken(name: str, firing: Firing, games: int) -> Iterator[int]:
    """To sink a whole fleet, with nobody firing back."""
    player, sea = BuiltInPlayer(parse_spec(name), ALLOWED), sea_for(ALLOWED)
    for game in range(games):
        referee = Referee(ALLOWED, sea.deal(_SEED, game), firing=firing)
        player.start(_SEED, game)
        while not referee.state.won:
            for shot in referee.answer_salvo(player.choose_salvo(referee.state.due)):
                player.record(shot)
        yield referee.state.turn


def _duels(name: str, firing: Firing, series: int) -> tuple[NDArray[Any], NDArray[Any], float]:
    """Against `expert`: [series, duel] whether it won, and whether it fired first; and the rate."""
    contest = Contest(parse_specs([f"one={name}", "other=expert"]), firing=firing, seed=_SEED)
    with on_cores(1):
        played = Duels(contest)(range(series))
    won = np.frombuffer(played.table, series_record(contest))[..., 0]["won"]
    openers = [contest.terms(number).opener for number in range(series)]
    return won, np.add.outer(openers, range(contest.duels)) % 2 == 0, won.size / played.seconds


def salvos(scale: float) -> Iterator[Measurement]:
    for name in _SHOOTERS:
        for firing, at_most in zip(_FIXED, _TURNS_AT_MOST.get(name, (None, None)), strict=True):
            turns = np.fromiter(turns_taken(name, firing, scaled(_GAMES, scale)), int)
            yield dataclasses.replace(mean_shots(f"{name}, {firing}", turns, at_most), unit="turns")
    for firing in ("single", SALVO, *_FIXED):
        won, first, rate = _duels("expert", firing, scaled(400, scale))
        yield share_won(f"expert against itself, {firing}, firing first", won == first)
        if firing != "single":
            yield Measurement(f"expert against itself, {firing}", rate, "duels/s", 1000)
            won, _, _ = _duels("champion", firing, scaled(100, scale))
            yield share_won(f"champion against expert, {firing}", won, at_least=75)
