"""Pictures and pages replace only what battlesim wrote."""

import re
import struct
import zlib
from pathlib import Path

import pytest
import vl_convert

import simcli
from tests.support import assert_refused, battlesim

# How the released pages begin.
HEAD = '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">\n'
VIEWPORT = '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
RELEASED = [
    f"{HEAD}{VIEWPORT}<title>levels: Battleship tournament</title>\n",
    f'{HEAD}<meta http-equiv="Content-Security-Policy" content="default-src \'none\'">\n{VIEWPORT}'
    "<title>ada in class</title>\n<style>body { font: 16px/1.5 system-ui, sans-serif; "
    "color: #1c1c1c; background: white;\n",
]


def test_a_users_page_is_kept_even_if_it_quotes_ours(stored):
    run, page = stored("run"), Path("index.html")
    ours = simcli.report(run, "ours.html").read_text()
    for own in ("", f"{HEAD}{VIEWPORT}<title>Mine</title>", f"<html>{ours}<p>Mine</html>"):
        page.write_text(own)
        assert_refused(battlesim("report", run, "--out", page), "index.html", "--overwrite")
        assert page.read_text() == own
    assert battlesim("report", run, "--out", page, "--overwrite").code == 0
    assert simcli.report(run, page).read_text() == ours
    for released in RELEASED:
        page.write_text(released, newline="")
        assert simcli.report(run, page).read_text() == ours


@pytest.mark.slow
@pytest.mark.parametrize("name", ["report.html", "bots/rash.html", "charts/win_rates.pdf"])
def test_nothing_is_written_while_a_users_file_is_in_the_way(marked, name):
    (own := Path("site", name)).parent.mkdir(parents=True)
    own.write_text("mine")
    with pytest.raises(simcli.InputError, match=name):
        simcli.report(marked, "site")
    assert [path for path in Path("site").rglob("*") if path.is_file()] == [own]
    simcli.report(marked, "site", overwrite=True)
    assert own.stat().st_size > 1000


@pytest.mark.slow
def test_a_report_replaces_its_own_charts_and_the_released_ones(stored):
    page = simcli.report(run := stored("run"))
    simcli.report(run)
    svg = re.sub("<!--.*?-->", "", (run / "charts/means.svg").read_text())
    (run / "charts/means.svg").write_text(svg)
    (run / "charts/means.png").write_bytes(vl_convert.svg_to_png(svg, ppi=200))
    (run / "charts/means.pdf").write_bytes(vl_convert.svg_to_pdf(svg))
    page.write_text(RELEASED[1])
    assert battlesim("report", run).code == 0
    (run / "charts/means.png").write_bytes(vl_convert.svg_to_png(svg, ppi=300))
    assert_refused(battlesim("report", run), "means.png", "--overwrite")


@pytest.mark.parametrize("name", ["odds.png", "odds.svg", "odds.PDF", "odds.jpg"])
def test_a_plot_replaces_only_an_earlier_plot(name):
    solve = "solve", "--board=4x4", "--fleet=2", "--plot", name
    Path(name).write_text("mine")
    assert_refused(battlesim(*solve), name, "--overwrite")
    assert Path(name).read_text() == "mine"
    simcli.solve(board="5x5", fleet="2", plot=name, overwrite=True)
    first = Path(name).read_bytes()
    assert battlesim(*solve).code == 0
    assert Path(name).read_bytes() != first


def test_a_marked_png_has_only_sound_chunks():
    simcli.solve(board="4x4", fleet="2", plot="odds.png")
    data, kinds = Path("odds.png").read_bytes()[8:], []
    while data:
        end = 8 + int.from_bytes(data[:4])
        assert data[end : end + 4] == struct.pack(">I", zlib.crc32(data[4:end]))
        kinds.append(data[4:8])
        data = data[end + 4 :]
    assert kinds[-2:] == [b"tEXt", b"IEND"]
