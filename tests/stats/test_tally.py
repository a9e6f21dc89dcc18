"""Holds the statistics against pandas, SciPy and the turn-by-turn referee."""

import itertools

import numpy as np
import pytest
from scipy import stats

import simcli
from simcli.game.placer import Placer
from simcli.game.referee import Referee
from simcli.game.rules import Rules
from simcli.game.sea import sea_for
from simcli.stats.standings import placer_standings
from simcli.store.csvfile import records
from tests.support import player_for

KEYS = ["strategy", "touching", "firing"]
GAMES = 41


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    return simcli.run(strategy=["hunt", "normal", "hard"], games=GAMES, seed=3, out=folder)


def test_the_summary_and_histogram_follow_from_the_games(run):
    summary = run.summary.set_index(KEYS)
    histogram = run.histogram.set_index(KEYS).sort_index()
    for key, games in run.games.groupby(KEYS, observed=True):
        shots = games.shots
        low, high = stats.t.interval(0.95, GAMES - 1, shots.mean(), shots.sem())
        ranks = np.percentile(shots, [0, 10, 50, 90, 99, 100], method="inverted_cdf")
        expected = [GAMES, 0, shots.mean(), shots.std(), low, high, *ranks, games.turns.mean()]
        assert summary.loc[key]["games":"mean_turns"].tolist() == pytest.approx(expected, abs=6e-5)
        assert (
            histogram.loc[key].set_index("shots").games.to_dict() == shots.value_counts().to_dict()
        )


def refereed_duel(names, games, touching, firing, targets=("uniform", "uniform")):
    rules = Rules(touching=touching)
    layouts = (sea_for(rules).deal(3, g, Placer(t)) for g, t in zip(games, targets, strict=True))
    referee, players = (
        Referee(rules, *layouts, firing=firing),
        [player_for(n, rules) for n in names],
    )
    for player, game in zip(players, games, strict=True):
        player.start(3, game)
    while not referee.state.won:
        player = players[referee.state.seat]
        player.record(referee.answer(player.choose()))
    return referee.state


@pytest.fixture(scope="module")
def crossed(tmp_path_factory):
    settings = {"placer": ["edge", "cluster", "uniform"], "cross_placers": True, "seed": 3}
    folder = tmp_path_factory.mktemp("run")
    return simcli.run(
        strategy=["hunt", "hard"], games=GAMES, firing="again", out=folder, **settings
    )


@pytest.mark.parametrize(("played", "matches"), [("run", 3 * 3 * 4), ("crossed", 2 * 2 * 9 * 2)])
@pytest.mark.slow
def test_the_duel_shortcut_equals_the_referee(request, played, matches):
    run = request.getfixturevalue(played)
    assert len(run.matches) == matches
    blocks = [(game, game + 1) for game in range(0, GAMES - 1, 2)]
    for match in run.matches.itertuples():
        names, targets = (match.first, match.second), (match.second_placer, match.first_placer)
        duels = [
            refereed_duel(names, games, match.touching, match.firing, targets)
            for block in blocks
            for games in itertools.permutations(block)
        ]
        assert match.duels == len(duels)
        assert match.first_wins == sum(duel.seat == 0 for duel in duels)
        assert match.mean_turns == pytest.approx(np.mean([duel.turn for duel in duels]), abs=6e-5)


def test_an_overall_win_rate_averages_both_seats_against_the_others(run):
    matches = run.matches.query("touching == 'apart' and firing == 'again' and first != second")
    rates = [*matches.query("first == 'normal'").win_rate]
    rates += [*(1 - matches.query("second == 'normal'").win_rate)]
    row = run.standings.set_index(KEYS).loc["normal", "apart", "again"]
    assert row.win_rate == pytest.approx(np.mean(rates))


def test_crossing_placers_only_adds_matches(crossed):
    plain = simcli.run(**{**crossed.config, "cross_placers": False})
    alike = crossed.matches.query("first_placer == second_placer")
    assert alike.to_numpy().tolist() == plain.matches.to_numpy().tolist()
    assert crossed.standings.equals(plain.standings)


def test_a_placer_is_ranked_by_the_shots_it_costs_and_the_duels_it_wins(crossed):
    ranked = placer_standings(records(crossed.summary), records(crossed.matches))
    [edge] = [row for row in ranked if (row["placer"], row["touching"]) == ("edge", "apart")]
    matches = crossed.matches.query("touching == 'apart' and first_placer != second_placer")
    rates = [*matches.query("first_placer == 'edge'").win_rate]
    rates += [*(1 - matches.query("second_placer == 'edge'").win_rate)]
    games = crossed.games.query("placer == 'edge' and touching == 'apart'")
    assert edge["win_rate"] == pytest.approx(np.mean(rates))
    assert edge["mean_shots"] == pytest.approx(games.shots.mean(), abs=1e-4)


def test_undefined_values_are_empty():
    run = simcli.run(strategy="hard", games=1, touching="allowed", firing="single")
    assert run.summary.loc[0, ["sd_shots", "ci_low", "ci_high"]].isna().all()
    assert (run.path / "matches.csv").read_text().endswith("allowed,single,0,0,,,,,0\n")
