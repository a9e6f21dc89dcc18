import itertools

import numpy as np
import pytest
from scipy.special import expit

from simcli.stats.intervals import clustered_rate_interval
from simcli.stats.ratings import Ratings
from simcli.views.terminal.contest import contest_notes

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


def series_wins(rng, chance, series, correlation):
    """Each series has a chance of its own, as when one player finds the other's habit."""
    size = 1 / max(correlation, 1e-6) - 1
    return rng.binomial(100, rng.beta(chance * size, (1 - chance) * size, series))


@pytest.mark.parametrize(("series", "correlation"), [(20, 0), (20, 0.2), (5, 0.2)])
@pytest.mark.slow
def test_the_intervals_cover_known_ratings(series, correlation):
    rng, truth = np.random.default_rng(1), {"a": 200, "b": 40, "c": -60, "d": -180}
    chances = {
        p: expit((truth[p[0]] - truth[p[1]]) / ELO) for p in itertools.combinations(truth, 2)
    }
    covered = [
        row["ci_low"] < truth[row["player"]] < row["ci_high"]
        for _ in range(250)
        for row in ratings_of(
            {pair: series_wins(rng, p, series, correlation) for pair, p in chances.items()}
        ).standings()
    ]
    assert 0.925 < np.mean(covered) < 0.975


@pytest.mark.parametrize(("chance", "correlation"), [(0.5, 0), (0.5, 0.3), (0.9, 0.1)])
def test_the_intervals_cover_a_known_win_rate(chance, correlation):
    rng, covered = np.random.default_rng(2), 0
    for _ in range(1000):
        wins = series_wins(rng, chance, 20, correlation)
        low, high = clustered_rate_interval(wins.sum(), 2000, 20, wins.std(ddof=1))
        covered += low < chance < high
    assert 925 < covered < 975


def test_two_players_are_apart_by_the_elo_of_their_win_rate():
    first, second = ratings_of({("a", "b"): [7000, 8000]}, 10_000).standings()
    assert first["elo"] == -second["elo"] == pytest.approx(200 * np.log10(3), abs=0.01)


def test_a_clean_sweep_is_finite():
    wins = {("a", "b"): [100] * 9, ("a", "c"): [100] * 9, ("b", "c"): [100] * 9}
    standings = ratings_of(wins).standings()
    assert [row["player"] for row in standings] == ["a", "b", "c"]
    assert all(-3000 < row["ci_low"] < row["elo"] < row["ci_high"] < 3000 for row in standings)


def test_equal_players_share_a_rank_and_close_ones_are_marked():
    equal = ratings_of({("a", "b"): [45, 55], ("a", "c"): [90, 91], ("b", "c"): [91, 90]})
    assert [row["rank"] for row in equal.standings()] == [1, 1, 3]
    close = ratings_of({("a", "b"): [45, 58] * 4, ("a", "c"): [90, 91] * 4, ("b", "c"): [90] * 8})
    assert close.level() == [("a", "b")]


@pytest.mark.parametrize(("wins", "real"), [([68, 72] * 5, True), ([40, 64] * 5, False)])
def test_only_a_real_circle_is_told(wins, real):
    ratings = ratings_of({("a", "b"): [70, 71] * 5, ("b", "c"): [70, 71] * 5, ("c", "a"): wins})
    assert ratings.circle() == ["a", "b", "c"] * real
    assert ("c beats a (70.0%)" in " ".join(contest_notes(ratings))) == real
