"""The benchmark of the slowest game, over seas drawn at random."""

import functools
import itertools
import random
from collections.abc import Iterator

from simcli import engine
from simcli.base.errors import InputError
from simcli.game.fit import check_dealable
from simcli.game.rules import TOUCHING, UNNAMED, Board, Rules
from simcli.jobs.bench.measure import Measurement, on_cores, scaled, seconds_for
from simcli.players.builtin import BuiltInPlayer
from simcli.players.spec import parse_spec

_SEAS = 300
_FULLEST = 0.85  # of a sea's cells; fuller ones can rarely be dealt
_CRAMMED = Rules(
    Board(13, 10), (13, 12, 9, 8, 7, 7, 7, 7, 6, 6, 4, 4, 3, 2, 2, 2, 2, 1, 1, 1), sunk="silent"
)


def _odd_seas() -> Iterator[Rules]:
    rng = random.Random(0)
    yield _CRAMMED
    while True:
        width, height = (
            rng.randint(3, engine.common.MAX_SIDE),
            rng.randint(3, engine.common.MAX_SIDE),
        )
        longest = rng.randint(1, max(width, height))
        ships = rng.randint(2, rng.choice((6, engine.common.MAX_SHIPS)))
        fleet = tuple(sorted((rng.randint(1, longest) for _ in range(ships)), reverse=True))
        touching, sunk = rng.choice(TOUCHING), rng.choice(UNNAMED)
        if not sum(fleet) / _FULLEST <= width * height <= engine.MAX_CELLS:
            continue
        try:
            check_dealable(rules := Rules(Board(width, height), fleet, touching, sunk))
        except InputError:
            continue
        yield rules


def slowest_games(scale: float) -> Iterator[Measurement]:
    seas = list(itertools.islice(_odd_seas(), scaled(_SEAS, scale)))
    for kind, at_most in (("expert", 3), ("exact", None), ("montecarlo", None)):
        players = (BuiltInPlayer(parse_spec(kind), rules) for rules in seas)
        with on_cores(1):
            times = [seconds_for(functools.partial(p.play, 169, range(1))) for p in players]
        note = f"of {len(seas)} seas: {seas[times.index(max(times))]}"
        yield Measurement(f"{kind}, slowest game", max(times), "s", at_most=at_most, note=note)
