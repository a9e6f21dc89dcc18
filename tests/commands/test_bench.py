import json
import math
import sys

import pytest

import simcli
from simcli.jobs.bench import OURS, Measurement, measure, measure_beside
from simcli.jobs.benchmarks import BENCHMARKS
from simcli.views.terminal.listings import bench_table
from tests.support import assert_refused, battlesim

# How many figures each benchmark gives.
FIGURES = {
    **{"sampler": 4, "counter": 4, "hard": 4, "montecarlo": 8, "exact": 4, "expert": 4},
    **{"effort": 2, "wary": 4, "champion": 13, "salvo": 30, "seas": 20, "large": 4, "silent": 6},
    **{"length": 2, "named": 60, "commands": 9, "compare": 2, "workers": 2, "long": 4, "bots": 4},
    **{"contest": 2, "luck": 48, "fairness": 4, "shots": 2, "gym": 2},
    **{"limit": 6, "class": 6, "field": 1, "batch": 1},
}


def bench(*arguments):
    code, out, err = battlesim("bench", *arguments, "--format", "json")
    assert code == 0, err
    return json.loads(out)


@pytest.mark.slow
@pytest.mark.parametrize("name", BENCHMARKS)
def test_a_shortened_benchmark_gives_all_its_figures_and_judges_none(name):
    results = bench(name, "--scale", "0.0001")
    assert len({(r["name"], r["unit"]) for r in results}) == len(results) == FIGURES[name]
    assert all(math.isfinite(r["value"]) and r["met"] is None for r in results)
    for result in results:
        if result["unit"] == "shots" and " less " not in result["name"]:
            assert 17 <= result["value"] <= 225, result
        elif result["unit"].endswith(("/s", "MB")):
            assert result["value"] > 0, result


@pytest.mark.slow
def test_the_mean_shots_are_those_of_a_plain_run():
    measured = [r["value"] for r in bench("hard", "--scale", "0.0005") if r["unit"] == "shots"]
    run = simcli.run(strategy="hard", firing="single", games=500)
    assert measured == pytest.approx(list(run.summary.mean_shots))


@pytest.mark.parametrize(("scale", "met"), [(1, False), (0.99, None)])
def test_only_the_full_work_is_held_to_its_target(scale, met):
    [result] = measure(lambda _: [Measurement("a", 2, "s", at_most=1)], scale)
    assert result.met is met


def test_a_missed_target_is_shown_as_missed():
    results = [Measurement("a", 2, "s", at_most=1), Measurement("b", 2, "x", at_least=1)]
    assert [row[3] for row in bench_table(results).rows] == ["<= 1 MISSED", ">= 1 met"]


def test_a_narrow_miss_does_not_look_like_its_target():
    assert bench_table([Measurement("a", 43.7021, "shots", at_most=43.7)]).rows[0][1] == "43.7021"


def test_help_names_every_benchmark_and_others_are_refused():
    assert all(name in battlesim("bench", "--help").out for name in BENCHMARKS)
    assert_refused(battlesim("bench", "samplr"), "'sampler'")


def test_beside_alternates_the_installs_and_gives_the_median_ratio():
    figures, order = iter([60, 10, 20, 10, 60, 20]), []

    def case(bench):
        order.append(bench.command)
        return [Measurement("a", next(figures), "games/s"), Measurement("no ratio", 0, "shots")]

    assert list(measure_beside(case, 1, ["other"])) == [
        Measurement("a", 3, "x", note="60.00 against 10.00 games/s; rounds 2.00 to 6.00")
    ]
    assert order == [OURS, ["other"]] * 3


@pytest.mark.slow
def test_an_install_beside_itself_plays_alike_and_has_no_targets():
    results = bench("effort", "counter", "--beside", sys.prefix, "--scale", "0.0001")
    names = ["expert:effort=3, allowed"] * 2
    names += [f"counting, {sea}" for sea in ("allowed", "apart", "russian", "german")]
    assert [(r["name"], r["unit"], r["met"]) for r in results] == [(n, "x", None) for n in names]
    assert results[0]["value"] == 1


def test_beside_refuses_what_is_no_install():
    assert_refused(battlesim("bench", "--beside", "nowhere"), "--beside", "nowhere")
    assert_refused(battlesim("bench", "--beside", sys.executable), "not a battlesim")
