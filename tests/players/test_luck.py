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
from simcli.players.luck import Assessor, evidence_of, is_too_lucky, luck_weight
from simcli.players.notes import GAIN_UNIT, LUCK_UNIT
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


def lucks_of(spec, rules, games, seed=1, weight=1):
    shots, notes = player_for(spec, rules, memo_size=1 << 12).play(seed, range(games), record=True)
    sea, assessor = sea_for(rules), Assessor(rules, weight).engine
    fired = (bytes(map(sea.names.index, moves.cells.split())) for moves in notes)
    deal = sea.dealer(UNIFORM).deal
    figures = [assessor.assess(deal(seed, g), cells, seed, g) for g, cells in enumerate(fired)]
    lucks = np.array([[round(LUCK_UNIT * it) for it in own] for own in figures]) / LUCK_UNIT
    return np.array(shots), *lucks.T


@pytest.mark.parametrize(("touching", "sunk"), SEAS)
def test_sampled_chances_of_answers_are_true(touching, sunk):
    """Four ships on 36 cells are not counted. The first shots are set against the exact odds."""
    rules, games = Rules(Board(6, 6), (3, 2, 2, 2), touching, sunk), 3000
    sea, assessor, surplus = sea_for(rules), Assessor(rules, 1).engine, []
    for game in range(games):
        ships = sea.dealer(UNIFORM).deal(0, game)
        fleet, position = cells_of(rules, ships), sea.position()
        hits = sum(cell in fleet for cell in (14, 15, 0, 21))
        surplus.append(hits - assessor.assess(ships, bytes([14, 15, 0, 21]), 0, game)[1])
    _, chances, exact, _ = position.odds(10**6, 1, 0)
    expected = sum(chances[cell] for cell in (14, 15, 0, 21))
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
    shots, luck, *_ = lucks_of("hard", Rules(), 300, weight=20)
    assert luck.min() == -14
    assert (shots - luck).min() == pytest.approx(17)
    assert abs(luck.mean()) < 3.5 * luck.std() / math.sqrt(300)


@pytest.mark.parametrize("sunk", ["length", "named"])
def test_luck_is_pinned_on_every_cpu_path(monkeypatch, sunk):
    seas = Rules(), Rules(Board(13, 12), (6, 4, 3, 3, 2, 1), "apart", sunk)
    for path in engine.common.cpu_paths():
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
        weight = luck_weight(rules)
    except InputError:
        return pytest.skip("the sea is refused")
    for spec in ("hard:mistakes=0.1", "normal", "hunt", "easy"):
        shots, luck, *_ = lucks_of(spec, rules, 500, weight=weight)
        assert (shots - luck).var() < shots.var()


@pytest.mark.parametrize("shooter", SHOOTERS)
@pytest.mark.parametrize("sunk", SUNK)
@pytest.mark.parametrize(
    ("board", "fleet", "touching"),
    [((4, 4), (3, 2), "allowed"), ((5, 4), (3, 2, 2), "apart"), ((4, 2), (2, 2, 1, 1), "allowed")],
)
def test_over_every_layout_the_bets_on_peeking_are_fair(board, fleet, touching, sunk, shooter):
    """This is all that Ville's inequality asks of a game."""
    rules = Rules(Board(*board), fleet, touching, sunk)
    sea, assessor = sea_for(rules), Assessor(rules, 1).engine
    games = [(ships, SHOOTERS[shooter](rules, ships, assessor)) for ships in every_layout(rules)]
    gains = np.array([sea.build.bet_on_hits(sea.tables, *game, GAIN_UNIT) for game in games])
    wealth = np.exp(gains / GAIN_UNIT)
    assert wealth.std(axis=0).min() > 0
    assert wealth.mean(axis=0) == pytest.approx(1 - 1e-6, abs=1e-6)


def never(game, cells, fleet):
    return cells


def once(game, cells, fleet):
    return [random.Random(game).choice(fleet), *cells]


def always(game, cells, fleet):
    return fleet


def after_a_hit(game, cells, fleet):
    return cells[: min(map(cells.index, fleet)) + 1] + fleet


def summed_gains(cheat, games, when=lambda game: True, rules=Rules()):  # noqa: B008
    """Plays `hard`, and lets `cheat` change the order of its shots in some games."""
    sea, changed = sea_for(rules), []
    for moves in player_for("hard", rules).play(0, range(games), record=True).notes:
        fleet = [str(cell) for ship in sea.deal(0, moves.unit) for cell in ship.cells]
        cells = (cheat if when(moves.unit) else never)(moves.unit, moves.cells.split(), fleet)
        cells = list(dict.fromkeys(cells))
        changed.append(moves._replace(cells=" ".join(cells[: max(map(cells.index, fleet)) + 1])))
    return np.sum([found.gains for found in evidence_of(rules, changed)], axis=0).tolist()


@pytest.mark.parametrize("touching", TOUCHING)
@pytest.mark.parametrize(
    ("cheat", "games", "when"),
    [
        (always, 6, lambda game: True),
        (once, 1000, lambda game: True),
        (after_a_hit, 200, lambda game: True),
        (always, 500, lambda game: game % 5 == 0),
        (always, 200, lambda game: game >= 100),
    ],
)
def test_a_bot_that_peeks_is_caught_among_sixty(cheat, games, when, touching):
    assert is_too_lucky(summed_gains(cheat, games, when, Rules(touching=touching)), bots=60)


@pytest.mark.parametrize("games", [5, 100, 2000])
def test_an_honest_shooter_is_far_from_too_lucky(games):
    assert max(summed_gains(never, games)) < GAIN_UNIT * math.log(100)


def test_the_bots_share_the_chance_of_a_false_accusation():
    gains = [round(GAIN_UNIT * math.log(5e6))]
    assert is_too_lucky(gains, bots=1)
    assert not is_too_lucky(gains, bots=6)
    assert not is_too_lucky([*gains, 0, 0, 0, 0, 0], bots=1)
    assert is_too_lucky([10**18], bots=200)
