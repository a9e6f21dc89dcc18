import itertools
import re
import struct
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

import simcli
from simcli.views.charts import save_picture
from simcli.views.charts.svg import COLOURS, NARROW, WIDTH, Canvas, text_width
from simcli.views.report.run import RunReport
from tests.support import CSV_FILES, assert_refused, battlesim, edit_manifest, edit_rows


def drawn(run, width=WIDTH):
    charts = RunReport(run.store).charts(width)
    return {chart.name: ElementTree.fromstring(chart.canvas.svg()) for chart in charts}


def texts(svg):
    return [text.text for text in svg.findall("{*}text")]


def extent(text):
    """From left to right, in the narrow font that the files are drawn in."""
    width = text_width(text.text, size=float(text.get("font-size"))) / 1.14
    left = (
        float(text.get("x")) - width * ["start", "middle", "end"].index(text.get("text-anchor")) / 2
    )
    return left, left + width


@pytest.mark.slow
def test_a_report_is_written_into_the_run_and_goes_when_the_run_is_replaced(stored):
    run = stored("run")
    assert battlesim("report", run).code == 0
    assert len(list(run.glob("charts/*"))) == 12
    png, pdf = ((run / f"charts/means.{kind}").read_bytes() for kind in ("png", "pdf"))
    assert struct.unpack(">I", png[16:20])[0] == pytest.approx(7.2 * 200, abs=1)
    assert re.search(rb"/MediaBox ?\[0 0 518\.4 ", pdf)
    assert b"/FontFile2" in pdf  # journals ask for the font in the file, and not as Type 3
    page = (run / "report.html").read_text()
    assert re.findall(r'(?:src|href)="(.{5})', page) == ["data:"] * 4
    assert f"{simcli.load(run).summary.mean_shots[0]:.2f}" in page
    simcli.run(strategy="hard", games=1, workers=1, out=run, overwrite=True)
    assert {path.name for path in run.iterdir()} == {
        *CSV_FILES,
        "run.json",
        "checkpoint.npz",
        "journal.bin",
    }
    assert simcli.report(run, "one game.html").read_text().count("<img") == 3
    assert not Path("charts").exists()


def test_the_charts_draw_the_runs_numbers(stored):
    charts = drawn(run := simcli.load(stored("run")))
    shots = run.games.query("strategy == 'hunt' and touching == 'apart'").shots
    assert any(text.startswith(f"{shots.mean():.2f} ±") for text in texts(charts["means"]))
    match = run.matches.query("first == 'hunt' and second == 'hard' and touching == 'apart'")
    rates = [text for text in texts(charts["win_rates"]) if re.fullmatch(r"[\d.]+", text)]
    assert rates[9 + 6] == f"{100 * match.win_rate.iloc[0]:.1f}"
    # The curve, read off against the labels of its axes.
    labels = {text.text: text for text in charts["cumulative"].findall("{*}text")}
    curve = charts["cumulative"].findall(f"{{*}}polyline[@stroke='{COLOURS[2]}']")[1]
    x, y = np.array([point.split(",") for point in curve.get("points").split()], float).T
    height = y[0] - y[x < float(labels["60"].get("x")) + 0.1][-1]
    whole = float(labels["0%"].get("y")) - float(labels["100%"].get("y"))
    assert height / whole == pytest.approx(np.mean(shots <= 60), abs=0.001)


@pytest.mark.parametrize("page_width", [WIDTH, NARROW])
def test_long_names_and_several_placers_leave_every_text_whole_and_apart(page_width):
    files = [f"the fleets of the autumn term's pupil number {n}.txt" for n in range(5)]
    for name in files:
        Path(name).write_text("A1-A5 C3-F3 H1-J1 B8-B10 J9-J10")
    placers = ["uniform", "edge", *(f"file:{name}" for name in files)]
    field = ["normal", "Wolfgang_Amadeus_Mozart.second-attempt.mended=hard"]
    run = simcli.run(strategy=field, placer=placers, games=20, workers=1)
    assert "first 6 placers" in (page := simcli.report(run, "page.html").read_text())
    assert "Hardest to find" in page
    for name, svg in drawn(run, page_width).items():
        level = [text for text in svg.findall("{*}text") if not text.get("transform")]
        assert sum(text.text.startswith("Ships") for text in level) == 12
        width = float(svg.get("width").removesuffix("pt"))
        assert all(0 < end < width <= 7.2 * 72 for text in level for end in extent(text)), name
        for one, other in itertools.combinations(level, 2):
            if abs(float(one.get("y")) - float(other.get("y"))) < 6:
                first, second = sorted([extent(one), extent(other)])
                assert first[1] < second[0], (name, one.text, other.text)


@pytest.mark.slow
def test_names_stay_text_and_an_unfinished_run_is_marked(stored):
    run, name = stored("<i>run"), r"_<script>$\oops$&"
    for file in CSV_FILES[1:]:
        edit_rows(run / file, lambda table: table.replace("twin", name))
    edit_manifest(run, strategy=[name], complete=False)
    page = simcli.report(run, "page.html").read_text()
    assert (page.count("<script"), page.count("<i>")) == (1, 0)
    assert r"_&lt;script&gt;$\oops$&amp;" in page
    assert "The run is unfinished" in page
    assert page.count("hard and _&lt;script&gt;") == 2


def test_a_damaged_run_is_refused(stored):
    run = stored("run")
    edit_rows(run / "histogram.csv", lambda table: table.head(100))
    assert_refused(battlesim("report", run), "histogram.csv", "cut off")
    assert_refused(battlesim("report", "nowhere"), "run.json")


@pytest.mark.slow
def test_a_tall_picture_is_converted_as_a_short_one_is():
    (canvas := Canvas(72)).band(1428)
    save_picture(canvas, Path("tall.png"))
    assert struct.unpack(">II", Path("tall.png").read_bytes()[16:24]) == pytest.approx(
        (200, 4000), abs=1
    )
