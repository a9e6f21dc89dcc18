import json
import sys

import pytest

from simcli.jobs.bench.measure import Measurement
from simcli.jobs.bench.suite import BENCHMARKS
from simcli.views.terminal.bench import bench_table
from tests.support import assert_refused, battlesim


@pytest.mark.slow
def test_a_shortened_bench_measures_everything_and_judges_nothing(loopback_only):
    code, out, _ = battlesim("bench", "--scale", "0.0001", "--format", "json")
    results = json.loads(out)
    assert code == 0
    assert {"plain C loop, allowed", "Python sampler, allowed"} < {r["name"] for r in results}
    assert all(result["met"] is None for result in results)
    assert all(result["value"] > 0 for result in results if " less " not in result["name"])


def test_a_missed_target_is_shown_as_missed():
    results = [Measurement("a", 2, "s", at_most=1), Measurement("b", 2, "x", at_least=1)]
    assert [row[3] for row in bench_table(results).rows] == ["<= 1 MISSED", ">= 1 met"]


def test_a_narrow_miss_does_not_look_like_its_target():
    assert bench_table([Measurement("a", 43.7021, "shots", at_most=43.7)]).rows[0][1] == "43.7021"


def test_help_names_every_benchmark_and_others_are_refused():
    assert all(name in battlesim("bench", "--help").out for name in BENCHMARKS)
    assert_refused(battlesim("bench", "samplr"), "'sampler'")


@pytest.mark.slow
def test_an_install_beside_itself_gets_ratios_and_no_targets():
    beside = ("--beside", sys.prefix, "--scale", "0.01", "--format", "json")
    code, out, _ = battlesim("bench", "exact", *beside)
    results = json.loads(out)
    assert code == 0
    assert [(r["name"], r["unit"], r["met"]) for r in results] == [
        (f"exact, {rule}, cold", "x", None) for rule in ("allowed", "apart")
    ]
    assert all(result["value"] > 0 for result in results)


def test_beside_refuses_what_is_no_install():
    assert_refused(battlesim("bench", "--beside", "nowhere"), "--beside", "nowhere")
    assert_refused(battlesim("bench", "--beside", sys.executable), "not a battlesim")
