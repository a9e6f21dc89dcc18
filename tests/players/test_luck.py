"""The luck of single games: it favours nobody, stays in its range, and adds no noise."""

import itertools
import math
import random
import zlib

import numpy as np
import pytest

from simcli import engine
from simcli.base.errors import InputError
from simcli.game.placer import UNIFORM
from simcli.game.rules import SUNK, TOUCHING, Board, Rules
from simcli.game.sea import sea_for
from simcli.players.luck import Assessor, trust_for
from simcli.players.notes import LUCK_UNIT
from simcli.stats.tally import FALSE_ACCUSATIONS, Sums
from tests.support import player_for

# A change here must raise LUCK_VERSION in csrc/luck/luck.h.
CHECKSUMS = {2: {"length": 3585947114, "named": 2573682739}}
SEAS = list(itertools.product(TOUCHING, ("reveal", "named")))


def every_layout(rules):
    """As the ends of each ship, by brute force."""
    width, height, gap = rules.board.width, rules.board.height, rules.touching == "apart"

    def boxes(length):
        shapes = {(length - 1, 0), (0, length - 1)}
        spots = itertools.product(range(width), range(height), shapes)
        return [(x, y, x + w, y + h) for x, y, (w, h) in spots if x + w < width and y + h < height]

    def clash(a, b):
        return all(a[i] <= b[i + 2] + gap and b[i] <= a[i + 2] + gap for i in (0, 1))

    fleets = itertools.product(*map(boxes, rules.fleet))
    legal = {
        frozenset(fleet)
        for fleet in fleets
        if not any(clash(a, b) for a, b in itertools.combinations(fleet, 2))
    }
    return [[(y * width + x, v * width + u) for x, y, u, v in fleet] for fleet in legal]


def cells_of(rules, ships):
    width = rules.board.width
    return {
        cell
        for bow, stern in ships
        for cell in range(bow, stern + 1, 1 if stern - bow < width else width)
    }


def whimsical(rules, ships, _):
    """Each shot follows from all that it has heard, and makes no sense."""
    sea, left, fired = sea_for(rules), cells_of(rules, ships), b""
    while left:
        heard = zlib.crc32(sea.tables.retell(ships, fired))
        unshot = [cell for cell in range(rules.board.cells) if cell not in fired]
        fired += bytes([cell := unshot[heard % len(unshot)]])
        left.discard(cell)
    return fired


SHOOTERS = {
    "whimsical": whimsical,
    "page": lambda rules, ships, _: bytes(range(max(cells_of(rules, ships)) + 1)),
    "perverse": lambda _, ships, assessor: assessor.play_perversely(ships, 0, 0, math.inf),
    "quitter": lambda _, ships, assessor: assessor.play_perversely(ships, 0, 0, 0.5),
}


@pytest.mark.parametrize("shooter", SHOOTERS)
@pytest.mark.parametrize("sunk", SUNK)
@pytest.mark.parametrize(
    ("board", "fleet", "touching"),
    [((4, 4), (3, 2), "allowed"), ((5, 4), (3, 2, 2), "apart"), ((4, 2), (2, 2, 1, 1), "allowed")],
)
def test_over_every_layout_of_a_small_sea_luck_is_zero(board, fleet, touching, sunk, shooter):
    rules = Rules(Board(*board), fleet, touching, sunk)
    assessor, layouts = Assessor(rules, 1).engine, every_layout(rules)
    games = [(ships, SHOOTERS[shooter](rules, ships, assessor)) for ships in layouts]
    lucks = np.array([assessor.assess(*game, 0, number) for number, game in enumerate(games)])
    assert lucks[:, 0].std() > 0.1
    assert abs(lucks[:, :2].mean(axis=0)).max() < 1e-9
    assert (lucks[:, 1] ** 2).mean() == pytest.approx(lucks[:, 2].mean())


def lucks_of(spec, rules, games, seed=1, trust=1):
    shots, notes = player_for(spec, rules, memo_size=1 << 12).play(seed, range(games), record=True)
    lucks = np.array(list(Assessor(rules, trust).assess_all(seed, notes)))[:, 1:] / LUCK_UNIT
    return np.array(shots), *lucks.T


@pytest.mark.parametrize(("touching", "sunk"), SEAS)
def test_sampled_chances_of_answers_are_true(touching, sunk):
    """Four ships on 36 cells are not counted. The first shots are set against the exact odds."""
    rules, games = Rules(Board(6, 6), (3, 2, 2, 2), touching, sunk), 3000
    sea, assessor, surplus = sea_for(rules), Assessor(rules, 1), []
    for game in range(games):
        fleet, position = cells_of(rules, sea.dealer(UNIFORM).deal(0, game)), sea.position()
        hits = sum(cell in fleet for cell in (14, 15, 0, 21))
        surplus.append(hits - assessor.assess(0, game, bytes([14, 15, 0, 21])).surplus / LUCK_UNIT)
    layouts, covering, exact, _ = position.odds(10**6, 1, 0)
    expected = sum(covering[cell] for cell in (14, 15, 0, 21)) / layouts
    assert exact
    assert abs(np.mean(surplus) - expected) < 3.5 * np.std(surplus) / math.sqrt(games) < 0.03


@pytest.mark.parametrize(("spec", "factor"), [("hard", 6), ("normal", 3)])
@pytest.mark.parametrize(("touching", "sunk"), SEAS)
def test_the_classic_game_loses_most_of_its_variance(spec, factor, touching, sunk):
    shots, luck, *_ = lucks_of(spec, Rules(touching=touching, sunk=sunk), 400)
    assert shots.var() > factor * (shots - luck).var()
    assert abs(luck.mean()) < 3.5 * luck.std() / 20


@pytest.mark.slow
@pytest.mark.parametrize("touching", TOUCHING)
def test_a_random_shooter_gains_no_noise(touching):
    shots, luck, *_ = lucks_of("random", Rules(touching=touching), 5000)
    assert (shots - luck).var() < shots.var()


def test_adjusted_shots_keep_to_their_range_even_with_wild_values():
    shots, luck, *_ = lucks_of("hard", Rules(), 300, trust=20)
    assert luck.min() == -14
    assert (shots - luck).min() == pytest.approx(17)
    assert abs(luck.mean()) < 3.5 * luck.std() / math.sqrt(300)


@pytest.mark.parametrize("sunk", ["length", "named"])
def test_luck_is_pinned_on_every_cpu_path(monkeypatch, sunk):
    seas = Rules(), Rules(Board(13, 12), (6, 4, 3, 3, 2, 1), "apart", sunk)
    for path in {"portable", engine.cpu_path()}:
        monkeypatch.setenv(engine.CPU_VARIABLE, path)
        engine.build_for.cache_clear(), sea_for.cache_clear()
        lucks = np.array([lucks_of("hunt", rules, 20)[1:] for rules in seas])
        monkeypatch.undo()
        engine.build_for.cache_clear(), sea_for.cache_clear()
        assert zlib.crc32(lucks.tobytes()) == CHECKSUMS[engine.common.LUCK_VERSION][sunk]


def random_seas(count):
    rng = random.Random(0)
    while count:
        board = Board(rng.randint(3, 16), rng.randint(1, 16))
        fleet = sorted(rng.randint(1, min(7, board.width)) for _ in range(rng.randint(1, 8)))
        if 4 * sum(fleet) <= board.cells:
            count -= 1
            yield Rules(board, tuple(fleet[::-1]), rng.choice(TOUCHING), rng.choice(SUNK))


@pytest.mark.slow
@pytest.mark.parametrize("rules", list(random_seas(12)))
def test_on_other_seas_luck_adds_no_noise(rules):
    try:
        trust = trust_for(rules)
    except InputError:
        return pytest.skip("the sea is refused")
    for spec in ("hard:mistakes=0.1", "normal", "hunt", "easy"):
        shots, luck, *_ = lucks_of(spec, rules, 500, trust=trust)
        assert (shots - luck).var() < shots.var()


def peeking_sums(games, peeks):
    """`hard`, but its first shots are at ships."""
    rules = Rules()
    sea, assessor, totals = sea_for(rules), Assessor(rules, 1), np.zeros(2, np.int64)
    _, notes = player_for("hard", rules).play(0, range(games), record=True)
    for game, moves in enumerate(notes):
        fleet = cells_of(rules, sea.dealer(UNIFORM).deal(0, game))
        seen = random.Random(game).sample(sorted(fleet), peeks)
        cells = list(dict.fromkeys([*seen, *map(sea.names.index, moves.cells.split())]))
        last = max(map(cells.index, fleet))
        totals += assessor.assess(0, game, bytes(cells[: last + 1]))[2:]
    return Sums(0, 0, 0, *totals.tolist())


def test_one_peek_a_game_is_caught_and_none_is_not():
    assert peeking_sums(1000, 1).is_too_lucky(FALSE_ACCUSATIONS / 60)
    assert not peeking_sums(1000, 0).is_too_lucky(0.05)


@pytest.mark.parametrize("chance", [0.001, 0.2, 0.9])
def test_fair_hits_are_seldom_too_lucky_however_often_one_looks(chance):
    hits = np.random.default_rng(0).binomial(50, chance, (500, 60)).cumsum(axis=1)
    shots = 50 * np.arange(1, 61)

    def flagged(run):
        figures = LUCK_UNIT * np.array([run - shots * chance, shots * chance * (1 - chance)])
        return any(Sums(0, 0, 0, *look).is_too_lucky(0.05) for look in figures.T.tolist())

    assert np.mean(list(map(flagged, hits))) <= 0.05
