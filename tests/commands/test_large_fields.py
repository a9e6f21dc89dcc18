import json
from collections import Counter

import numpy as np
import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

import simcli
from simcli.settings.pairings import pairings
from simcli.stats.ratings import Ratings
from tests.support import assert_refused, battlesim, csv_bytes

SMALL = {"board": "5x5", "fleet": "3,2"}


def field(count):
    return [f"p{n}=hard:mistakes={n / count}" for n in range(count)]


@pytest.mark.parametrize("count", [3, 4, 7, 12, 33, 1000])
def test_each_player_gets_so_many_opponents_in_one_connected_schedule(count):
    names = [f"p{n}" for n in range(count)]
    for opponents in range(2, min(count, 12)):
        pairs = pairings(names, 0, opponents=opponents)
        met = sorted(Counter(place for pair in pairs for place in pair).values())
        assert met == [opponents] * (count - 1) + [opponents + count * opponents % 2]
        graph = coo_array((np.ones(len(pairs)), tuple(zip(*pairs, strict=True))), (count, count))
        assert connected_components(graph, directed=False)[0] == 1


def test_the_schedule_follows_from_the_seed_and_the_names_and_not_their_order():
    def met(names, seed):
        return {frozenset((names[a], names[b])) for a, b in pairings(names, seed, opponents=4)}

    names = [f"p{n}" for n in range(20)]
    assert met(names, 1) == met(names[::-1], 1) != met(names, 2)


def test_a_schedule_that_cannot_be_is_refused():
    assert_refused(battlesim("contest", "--opponents", 1), "2 or more")
    assert_refused(battlesim("contest", "--opponents", 2, "--gauntlet", "hard"), "give one")
    with pytest.raises(simcli.InputError, match="--opponents 20"):
        simcli.contest(strategy=field(400), duels=1)


@pytest.mark.slow
def test_a_sparse_contest_is_rated_compared_reported_and_extended():
    settings = {"strategy": field(30), "opponents": 4, "duels": 10, **SMALL}
    contest = simcli.contest(series=4, out="cup", **settings)
    assert len(contest.pairings) == 30 * 4
    assert contest.standings.ci_low.notna().all()
    assert np.corrcoef(contest.standings.elo, contest.standings.mistakes)[0, 1] < -0.8
    assert len(simcli.compare(contest)) == 29
    versus = simcli.compare(contest, versus="p0").set_index("new")
    assert (len(versus), versus.verdict["p29"]) == (29, "worse")
    assert battlesim("compare", "cup").code == battlesim("report", "cup").code == 0
    simcli.contest(out="cup", resume=True, series=5)
    assert csv_bytes("cup") == csv_bytes(simcli.contest(series=5, workers=2, **settings).path)


@pytest.mark.slow
def test_the_intervals_of_a_sparse_schedule_cover_the_true_gaps():
    rng, names, covered = np.random.default_rng(0), [f"p{n}" for n in range(30)], []
    for seed in range(40):
        logits, rows = rng.normal(0, 0.5, len(names)), []
        for pair in pairings(names, seed, opponents=6):
            wins = rng.binomial(20, 1 / (1 + np.exp(logits[pair[1]] - logits[pair[0]])), 3)
            for (one, other), own in ((pair, wins), (pair[::-1], 20 - wins)):
                counts = {"series": 3, "duels": 60, "wins": own.sum(), "sd_wins": own.std(ddof=1)}
                rows.append({"player": names[one], "opponent": names[other], "faults": 0, **counts})
        ratings = Ratings(rows)
        for one in range(0, 30, 2):
            [gap] = ratings.judged([(names[one], names[one + 1])])
            truth = np.tanh((logits[one] - logits[one + 1]) / 2)
            covered.append(gap.finding.low < truth < gap.finding.high)
    assert 0.93 < np.mean(covered) < 0.995


@pytest.mark.slow
def test_a_run_takes_a_thousand_strategies_and_leaves_out_their_matches():
    run = simcli.run(strategy=field(1000), games=4, touching="allowed", out="run", **SMALL)
    assert (len(run.summary), len(run.matches)) == (2000, 0)
    assert battlesim("report", "run").code == 0
    assert len(simcli.compare(run, versus="p0")) == 999
    with pytest.raises(simcli.InputError, match="1 to 1,000"):
        simcli.run(strategy=field(1001))
    with pytest.raises(simcli.InputError, match="compare RUN --versus p0"):
        simcli.run(strategy=field(201), versus="p0")


def test_compare_tests_every_entrant_against_one(stored):
    stored("run")
    done = battlesim("compare", "run", "--versus", "HARD", "--format", "json")
    verdicts = {(row["base"], row["new"], row["verdict"]) for row in json.loads(done.out)["rows"]}
    assert (done.code, verdicts) == (
        0,
        {("hard", "hunt", "worse"), ("hard", "twin", "cannot_tell")},
    )
    assert "Passed" not in battlesim("compare", "run", "--versus", "hard").out
    assert_refused(battlesim("compare", "run", "--versus", "easy"), "--versus", "unknown")
    assert_refused(battlesim("compare", "run", "run", "--versus", "hard"), "does not apply")


def test_sweeps_in_a_sparse_schedule_do_not_stack_players_who_never_met():
    """Around a ring, one player in ten loses every duel, and each third sweeps the next."""
    rows = []
    for one in range(60):
        other = (one + 1) % 60
        wins = 0 if one % 10 == 0 else 20 if other % 10 == 0 or one % 10 == 3 else 10
        for a, b, own in ((one, other, wins), (other, one, 20 - wins)):
            counts = {"series": 2, "duels": 20, "wins": own, "sd_wins": 0.0, "faults": 0}
            rows.append({"player": f"p{a}", "opponent": f"p{b}", **counts})
    rows = [row for row in rows if "p55" not in (row["player"], row["opponent"])]
    elos = {row["player"]: row["elo"] for row in Ratings(rows).standings}
    assert [elos[name] - elos["p1"] for name in ("p11", "p14", "p10", "p50")] == pytest.approx(
        [0, -1200, -2400, -2400]
    )
    assert min(elos.values()) == pytest.approx(max(elos.values()) - 2400)
