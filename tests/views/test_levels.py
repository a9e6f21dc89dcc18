"""Sweeps and `--versus`, from the command to the tables and charts."""

import io
import re
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest

import simcli
from simcli.stats.sweeps import Curve, Reading
from tests.support import assert_refused, battlesim, csv_bytes

SWEEP = ("-s", "hard:mistakes=0|0.5|0.7|0.9", "--touching=allowed", "--games=400")


def texts(path):
    return [text.text for text in ElementTree.parse(path).getroot().iter() if text.text]


def test_win_rates_are_against_that_strategy_alone_and_no_file_changes():
    code, out, _ = battlesim("run", *SWEEP, "--versus=Hunt", "--out=versus", "--format=csv")
    plain = simcli.run(strategy=[SWEEP[1], "Hunt"], touching="allowed", games=400, out="plain")
    assert (code, csv_bytes("versus")) == (0, csv_bytes("plain"))
    pair = simcli.run(strategy=["hard:mistakes=0.5", "hunt"], touching="allowed", games=400)
    for standings in (pd.read_csv(io.StringIO(out)), simcli.load("versus").standings):
        rates = standings.drop_duplicates("strategy").set_index("strategy").win_rate
        assert rates["hard:mistakes=0.5"] == pytest.approx(pair.standings.win_rate[0], abs=1e-4)
        assert pd.isna(rates["Hunt"])
    pages = simcli.report(plain, "a.html", versus="hunt"), simcli.report("versus", "b.html")
    first, second = (re.search("Standings.*Settings", p.read_text(), re.DOTALL)[0] for p in pages)
    assert first == second
    assert "Beats Hunt" in first


def test_the_value_read_off_meets_the_wanted_rate():
    out = battlesim("run", *SWEEP, "--games=2000", "--versus=hunt", "--out=levels").out
    levels = {
        rate: re.search(rf"^ +{rate}% +{100 - rate}% +([\d.]+) ", out, re.MULTILINE)[1]
        for rate in (70, 45, 20)
    }
    assert battlesim("report", "levels").code == 0
    assert {*levels.values(), "45%"} <= set(texts("levels/charts/versus.svg"))
    slide = ElementTree.parse("levels/charts/versus.svg").getroot().get("viewBox").split()
    assert float(slide[2]) / float(slide[3]) == pytest.approx(16 / 9, abs=0.01)
    field = f"hard:mistakes={'|'.join(levels.values())}"
    check = simcli.run(strategy=field, versus="hunt", touching="allowed", games=2000, seed=1)
    rates = check.standings.dropna(subset="win_rate").groupby("mistakes").win_rate.first()
    assert list(1 - rates) == pytest.approx([0.2, 0.45, 0.7], abs=0.05)


def test_a_value_is_read_between_points_and_never_beyond_them():
    rates = {0: Reading(0.4, 0.3, 0.5), 1: Reading(0.6, 0.5, 0.7), 3: Reading(0.8, 0.7, 0.9)}
    curve = Curve("hard", "mistakes", "uniform", "apart", rates)
    assert curve.value_for(0.55) == pytest.approx((0.75, 0.25, 1.5))
    assert curve.value_for(0.75) == pytest.approx((2.5, 1.5, 3))
    assert curve.value_for(0.15) is None


def test_the_interval_takes_in_a_step_that_is_too_wide_to_interpolate():
    rates = {0: Reading(0.1, 0.09, 0.11), 1: Reading(0.9, 0.89, 0.91)}
    assert Curve("hard", "mistakes", "uniform", "apart", rates).value_for(0.5) == (0.5, 0, 1)


def test_the_table_of_levels_has_unlike_headings_or_says_why_it_is_missing():
    flags = "run", "--games=30", "--touching=allowed", "-s"
    assert "Its opponent wins" in battlesim(*flags, "hard:mistakes=0|0.9", "--versus=hard").out
    assert "No win rate" in battlesim(*flags, "hard:mistakes=0|0.1", "--versus=random").out


def test_a_resumed_run_keeps_its_versus_or_takes_another():
    flags = ("run", *SWEEP[:3], "--versus=hunt", "--out=run")
    assert battlesim(*flags, "--games=4").code == 0
    assert "Beats hunt" in battlesim(*flags, "--resume", "--games=6").out
    resume = ("run", "--out=run", "--resume")
    assert "Beats hunt" in battlesim(*resume, "--games=8").out
    assert "Beats hard:mistakes=0\n" in battlesim(*resume, "--versus=HARD:mistakes=0").out
    assert_refused(battlesim(*resume, "--versus=easy"), "--versus", "unknown strategy")


def test_a_wrong_versus_is_refused(stored):
    assert_refused(battlesim("run", "-s", "hunt", "--versus=hnut"), "--versus", "'hunt'?")
    assert_refused(battlesim("report", stored("run"), "--versus=easy"), "--versus", "'easy'")
    simcli.contest(strategy=["hunt", "easy"], series=1, duels=2, out="cup")
    assert_refused(battlesim("report", "cup", "--versus=hunt"), "--versus is for a run")


def test_the_options_that_vary_are_columns_and_are_plotted():
    Path("tune.toml").write_text('strategy = ["montecarlo:samples=2|200,mistakes=0|0.5", "easy"]')
    run = simcli.run("tune.toml", games=4, touching="allowed")
    for table in (run.games, run.summary, run.histogram, run.standings):
        rows = table.drop_duplicates("strategy").set_index("strategy")[["samples", "mistakes"]]
        assert list(rows.loc["montecarlo:samples=200,mistakes=0.5"]) == [200, 0.5]
        assert pd.isna(rows.samples["easy"])
    simcli.report(run)
    shown = {"samples", "200", "mistakes=0.5", "mistakes", "0.5", "samples=2", "Mean shots"}
    assert shown <= set(texts(run.path / "charts/sweep.svg"))


def test_a_contest_plots_its_ratings_against_words_too():
    run = simcli.contest(strategy="hard:placer=edge|uniform", series=2, duels=4)
    assert set(run.standings.option_placer) == {"edge", "uniform"}
    simcli.report(run)
    assert {"edge", "uniform", "Elo"} <= set(texts(run.path / "charts/sweep.svg"))
