import itertools

import numpy as np
import pytest
from scipy.special import expit

from simcli.stats.inference import SeriesSample
from simcli.stats.ratings import Ratings
from simcli.views.terminal.standings import contest_notes

ELO = 400 / np.log(10)


def ratings_of(wins, duels=100):
    """`wins` holds each series' wins of the first of each pair."""
    rows = []
    for (one, other), won in wins.items():
        for player, opponent, own in (
            (one, other, np.array(won)),
            (other, one, duels - np.array(won)),
        ):
            counts = {"series": len(own), "duels": duels * len(own), "wins": int(own.sum())}
            rates = {"win_rate": own.mean() / duels, "sd_wins": own.std(ddof=1), "faults": 0}
            rows.append({"player": player, "opponent": opponent, **counts, **rates})
    return Ratings(rows)


def series_wins(rng, chance, series, correlation, duels=100):
    """Each series has a chance of its own, as when one player finds the other's habit."""
    size = 1 / max(correlation, 1e-6) - 1
    return rng.binomial(duels, rng.beta(chance * size, (1 - chance) * size, series))


def simulate(truth, series, duels, correlation, contests, gauntlet=False):
    """Returns how often a rating's interval holds, all gaps' intervals hold, and equals differ."""
    rng, elos = np.random.default_rng(1), dict(zip("abcdef", truth, strict=False))
    pairs = [pair for pair in itertools.combinations(elos, 2) if "a" in pair or not gauntlet]
    chances = {(a, b): expit((elos[a] - elos[b]) / ELO) for a, b in pairs}
    rates = chances | {(b, a): 1 - chance for (a, b), chance in chances.items()}

    def true_gap(a, b):
        common = [c for c in elos if (a, c) in rates and (b, c) in rates]
        return np.mean(
            [rates[a, c] - rates[b, c] for c in common]
            + ([rates[a, b] - rates[b, a]] if (a, b) in rates else [])
        )

    covered, held, alarms = [], [], []
    for _ in range(contests):
        wins = {p: series_wins(rng, c, series, correlation, duels) for p, c in chances.items()}
        ratings = ratings_of(wins, duels)
        main = np.array(ratings.names)[ratings.main_group()].tolist() or ratings.names
        for row in ratings.standings:
            true = elos[row["player"]] - np.mean([elos[name] for name in main])
            covered.append((row["ci_low"] or -np.inf) < true < (row["ci_high"] or np.inf))
        gaps = ratings.gaps.items()
        held.append(all(gap.finding.low <= true_gap(*p) <= gap.finding.high for p, gap in gaps))
        alarms.append(any(gap.clear and elos[a] <= elos[b] for (a, b), gap in gaps))
    return np.mean(covered), np.mean(held), np.mean(alarms)


def test_intervals_hold_and_false_alarms_are_rare():
    covered, held, alarms = simulate((50, 50, -100, -1000), 8, 100, 0.1, 150)
    assert (covered > 0.93, held > 0.9, alarms < 0.07) == (True, True, True)


@pytest.mark.slow
@pytest.mark.parametrize("gauntlet", [False, True])
@pytest.mark.parametrize(
    "truth", [(0, 0, 0, 0), (200, 40, -60, -180), (0, 0, -100, -1100), (900, 900, 0, 0)]
)
@pytest.mark.parametrize(
    ("series", "duels", "correlation"), [(20, 100, 0), (20, 100, 0.2), (4, 100, 0.1), (20, 1, 0)]
)
def test_intervals_hold_in_every_kind_of_field(truth, series, duels, correlation, gauntlet):
    covered, held, alarms = simulate(truth, series, duels, correlation, 300, gauntlet)
    assert alarms < 0.09
    # Where a rare series holds nearly all of the weaker side's wins, most contests see none.
    if not (correlation == 0.2 and max(truth) - min(truth) > 800):
        assert covered > 0.88
        assert held > 0.88


@pytest.mark.parametrize(("chance", "correlation"), [(0.5, 0), (0.5, 0.3), (0.9, 0.1)])
def test_the_intervals_cover_a_known_win_rate(chance, correlation):
    rng, covered = np.random.default_rng(2), 0
    for _ in range(1000):
        wins = series_wins(rng, chance, 20, correlation)
        low, high = SeriesSample(20, 2000, wins.sum(), 20 * wins.var(ddof=1)).interval()
        covered += low < chance < high
    assert 925 < covered < 975


@pytest.mark.parametrize("series", [3, 6, 7, 20, 300])
def test_between_two_players_the_mark_and_every_interval_agree(series):
    for won in range(series // 2 + 1, series + 1):
        ratings = ratings_of({("a", "b"): [1] * won + [0] * (series - won)}, 1)
        gap, low = ratings.gaps["a", "b"], ratings.samples["a", "b"].interval()[0]
        assert gap.finding.low == pytest.approx(2 * low - 1)
        assert ratings.standings[0]["ci_low"] == pytest.approx(200 * np.log10(low / (1 - low)))
        assert gap.clear == (low > 0.5) == (ratings.level() == [])
    assert gap.clear == (series >= 7)


def test_two_players_are_apart_by_the_elo_of_their_win_rate():
    first, second = ratings_of({("a", "b"): [7000, 8000]}, 10_000).standings
    assert first["elo"] == -second["elo"] == pytest.approx(200 * np.log10(3), abs=0.01)


FIELD = {("a", "b"): [60, 71, 66], ("a", "c"): [80, 70, 77], ("b", "c"): [55, 66, 50]}


def figures(ratings, names="abc"):
    rows = {row["player"]: row for row in ratings.standings}
    return [rows[name][column] for name in names for column in ("elo", "ci_low", "ci_high")]


def swept(winners, losers, series=3):
    return {pair: [100] * series for pair in itertools.product(winners, losers)}


@pytest.mark.parametrize(
    "more",
    [
        swept("abc", "x"),
        swept("x", "abc"),
        swept("x", "abcy") | swept("abc", "y"),
        swept("xy", "abc") | {("x", "y"): [40, 50, 45]},
    ],
)
def test_players_that_never_win_or_never_lose_do_not_move_the_others(more):
    alone, joined = ratings_of(FIELD), ratings_of(FIELD | more)
    assert figures(joined) == pytest.approx(figures(alone), abs=1e-3)
    for pair, gap in alone.gaps.items() if ("x", "y") not in more else ():
        assert joined.gaps[pair].finding.p == pytest.approx(gap.finding.p)
    elo, low, high = figures(joined, "x")
    assert (low is None, high is None) == (elo < 0, elo > 0)
    assert 400 < abs(low or high) <= abs(elo)


def test_a_player_that_wins_once_barely_moves_the_others():
    joined = ratings_of(FIELD | swept("ab", "x") | {("c", "x"): [100, 99, 100]})
    assert figures(joined) == pytest.approx(figures(ratings_of(FIELD)), abs=3)
    elo, low, high = figures(joined, "x")
    assert low < elo < high < -400


def test_ratings_do_not_drift_with_the_number_of_series():
    wins = FIELD | swept("abc", "x")
    few, many = ratings_of(wins), ratings_of({pair: won * 50 for pair, won in wins.items()})
    assert figures(many, "abcx")[::3] == figures(few, "abcx")[::3]


def test_a_chain_of_sweeps_is_in_order_and_clear():
    ratings = ratings_of(swept("a", "bc", 9) | swept("b", "c", 9))
    assert figures(ratings)[::3] == [1200, 0, -1200]
    assert ratings.level() == []


def test_a_gauntlet_cannot_tell_apart_those_that_it_swept():
    ratings = ratings_of({("a", "b"): [60, 71, 66] * 3} | swept("a", "xy", 9) | swept("z", "a", 9))
    assert [(row["rank"], row["player"]) for row in ratings.standings] == [
        *((1, "z"), (2, "a"), (3, "b"), (4, "x"), (4, "y"))
    ]
    assert ratings.level() == [("x", "y")]
    pair = ratings_of({("a", "b"): [60, 71, 66] * 3})
    assert figures(ratings, "ab") == pytest.approx(figures(pair, "ab"), abs=1e-3)


def test_equal_players_share_a_rank_and_close_ones_are_marked():
    equal = ratings_of({("a", "b"): [45, 55], ("a", "c"): [90, 91], ("b", "c"): [91, 90]})
    assert [row["rank"] for row in equal.standings] == [1, 1, 3]
    close = ratings_of({("a", "b"): [45, 58] * 4, ("a", "c"): [90, 91] * 4, ("b", "c"): [90] * 8})
    assert close.level() == [("a", "b")]


@pytest.mark.parametrize(("wins", "real"), [([68, 72] * 5, True), ([40, 64] * 5, False)])
def test_only_a_real_circle_is_told(wins, real):
    ratings = ratings_of({("a", "b"): [70, 71] * 5, ("b", "c"): [70, 71] * 5, ("c", "a"): wins})
    assert ratings.circle() == ["a", "b", "c"] * real
    assert ("c beats a (70.0%)" in " ".join(contest_notes(ratings))) == real
