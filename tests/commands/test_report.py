import re
from pathlib import Path

import numpy as np
import pytest

import simcli
from simcli.charts.figure import chart_style
from simcli.charts.tournament import draw_charts
from simcli.reports.results import read_results
from tests.support import CSV_FILES, assert_refused, battlesim, edit_manifest, edit_rows


def test_a_report_is_written_into_the_run_and_goes_when_the_run_is_replaced(stored):
    run = stored("run")
    assert battlesim("report", run).code == 0
    assert len(list(run.glob("charts/*"))) == 12
    page = (run / "report.html").read_text()
    assert re.findall(r'(?:src|href)="(.{5})', page) == ["data:"] * 4
    assert f"{simcli.load(run).summary.mean_shots[0]:.2f}" in page
    simcli.run(strategy="hard", games=1, workers=1, out=run, overwrite=True)
    assert {path.name for path in run.iterdir()} == {*CSV_FILES, "run.json", "checkpoint.npz"}
    assert simcli.report(run, "one game.html").read_text().count("<img") == 3
    assert not Path("charts").exists()


def test_the_charts_draw_the_runs_numbers(stored):
    run = simcli.load(stored("run"))
    with chart_style():
        charts = dict(draw_charts(read_results(run)))
    shots = run.games.query("strategy == 'hunt' and touching == 'apart'").shots
    hunt = charts["cumulative"].axes[1].lines[-1]
    assert hunt.get_ydata()[60] == pytest.approx(np.mean(shots <= 60))
    assert any(f"{shots.mean():.2f} ±" in text.get_text() for text in charts["means"].axes[0].texts)
    match = run.matches.query("first == 'hunt' and second == 'hard' and touching == 'apart'")
    rates = charts["win_rates"].axes[1].collections[0].get_array().reshape(3, 3)
    assert rates[2, 0] == pytest.approx(match.win_rate.iloc[0])


def test_names_stay_text_and_an_unfinished_run_is_marked(stored):
    run, name = stored("<i>run"), r"_<script>$\oops$&"
    for file in CSV_FILES[1:]:
        edit_rows(run / file, lambda table: table.replace("twin", name))
    edit_manifest(run, strategy=[name], complete=False)
    page = simcli.report(run, "page.html").read_text()
    assert not re.search("<script|<i>", page)
    assert r"_&lt;script&gt;$\oops$&amp;" in page
    assert "The run is unfinished" in page


def test_a_damaged_run_is_refused(stored):
    run = stored("run")
    edit_rows(run / "histogram.csv", lambda table: table.head(100))
    assert_refused(battlesim("report", run), "histogram.csv", "cut off")
    assert_refused(battlesim("report", "nowhere"), "run.json")
