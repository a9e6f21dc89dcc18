import itertools
import re
from pathlib import Path

import numpy as np
import pytest

import simcli
from simcli.views.charts.figure import chart_style
from simcli.views.report.charts import draw_charts
from simcli.views.report.results import read_results
from simcli.views.report.run_page import run_page as html_of
from tests.support import CSV_FILES, assert_refused, battlesim, edit_manifest, edit_rows


@pytest.mark.slow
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


@pytest.mark.slow
def test_several_placers_get_a_table_and_panels_whose_titles_stay_apart():
    files = [f"the fleets of the autumn term's pupil number {n}.txt" for n in range(5)]
    for name in files:
        Path(name).write_text("A1-A5 C3-F3 H1-J1 B8-B10 J9-J10")
    placers = ["uniform", "edge", *(f"file:{name}" for name in files)]
    run = simcli.run(strategy=["normal", "hard"], placer=placers, games=20, workers=1)
    results = read_results(run)
    assert "first 6 placers" in (text := html_of(results, {}))
    assert "Hardest to find" in text
    with chart_style():
        for name, figure in draw_charts(results):
            figure.draw_without_rendering()
            assert figure.get_tightbbox().width < 7.3, name
            titles = [axes.title.get_window_extent() for axes in figure.axes if axes.get_title()]
            assert len(titles) == (0 if name == "means" else 12)
            assert not any(a.overlaps(b) for a, b in itertools.combinations(titles, 2)), name


@pytest.mark.slow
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
