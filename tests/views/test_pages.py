"""What the pages of a class say, and what they keep to themselves."""

import base64
import html
import re
from pathlib import Path

import pandas as pd
import pytest

import simcli
from tests.support import battlesim, edit_manifest, edit_rows


def words(path):
    """With the text of its charts."""
    page = path.read_text()
    charts = (base64.b64decode(data).decode() for data in re.findall(r'base64,([^"]*)', page))
    return html.unescape(page) + "".join(charts)


@pytest.mark.slow
def test_a_bots_page_has_its_own_results_and_nothing_of_a_classmate(marked):
    assert "bots" in battlesim("report", marked.path).out
    assert {path.name for path in marked.path.glob("bots/*")} == {"careful.html", "rash.html"}
    careful, rash = (words(marked.path / f"bots/{name}.html") for name in ("careful", "rash"))
    assert "(careful.py, line 6)" in careful
    assert """raise ValueError("careful's own secret")""" in careful
    assert not re.search("rash\\b(?<!Crash)|onerror|KeyError|918273", careful)
    assert not re.search("careful|secret|ValueError|918273", rash)

    column = "strategy" if marked.kind == "run" else "player"
    own = marked.standings.set_index(column).loc["rash"]
    assert f"ank {own['rank']:.0f} of 3" in rash
    assert (f">{own['rank']:.0f}?<" in rash) == ("above could be luck" in rash)
    assert f"It faulted in {own.faults:.0f} " in rash
    if marked.kind == "run":
        assert "Faulted games are left out, also of the means" in rash
        sound = marked.games.query("strategy == 'rash' and fault == 'ok'")
        worst = sound.loc[sound.shots.idxmax()]
        assert f"fault: {worst.shots} shots, in game {worst.game} " in rash
    else:
        sound = marked.duels.query("first_fault == second_fault == 'ok'")
        seats = (
            sound[sound[seat] == "rash"].assign(own=sound[f"{seat}_shots"])
            for seat in ("first", "second")
        )
        duels = pd.concat(seats)
        lost = duels[duels.winner != "rash"]
        assert f"loss without a fault: {lost.own.max():.0f} shots" in rash
        assert f"took {duels[duels.winner == 'rash'].own.mean():.2f} shots on average" in rash


@pytest.mark.slow
def test_without_moves_no_bot_is_run_and_the_pages_do_without_games(marked, monkeypatch):
    for name in ("moves.csv", "journal.bin"):
        (marked.path / name).unlink()
    monkeypatch.setattr("simcli.players.bots.program.BotProcess", None)
    assert "Standings" in words(simcli.report(marked))
    assert "the shots of no" in words(marked.path / "bots/rash.html")


@pytest.mark.slow
def test_damaged_moves_cost_only_the_games(marked):
    edit_rows(marked.path / "moves.csv", lambda table: table.assign(cells="A1 A1"))
    assert battlesim("report", marked.path).code == 0
    assert "KeyError" in words(marked.path / "bots/rash.html")


@pytest.mark.slow
def test_the_pages_go_when_the_results_change(marked):
    simcli.report(marked)
    (marked.path / "bots/notes.html").touch()
    simcli.run(strategy="hard", games=2, out=marked.path, overwrite=True)
    assert [path.name for path in marked.path.glob("bots/*")] == ["notes.html"]


def test_an_edited_name_leads_to_no_file_elsewhere(stored):
    run = stored("run")
    edit_manifest(run, strategies={"../../out": {"kind": "py"}})
    assert battlesim("report", run).code == 0
    assert not [*Path().glob("*.html"), *run.glob("bots/*")]


def test_a_duel_that_a_built_in_now_plays_otherwise_is_not_shown(stored):
    run = stored("run")
    assert "A duel: hard against twin" in words(simcli.report(run, "page.html"))
    edit_rows(run / "games.csv", lambda t: t.assign(shots=t.shots + (t.strategy == "twin")))
    assert "A duel: hard against hunt" in words(simcli.report(run, "page.html"))


@pytest.mark.slow
def test_a_line_of_a_classmates_file_is_not_quoted():
    Path("ben.py").write_text(
        "import simcli\nclass Ben(simcli.Strategy):\n  def shoot(s, p): hush\n"
    )
    Path("amy.py").write_text("import ben\nclass Amy(ben.Ben): pass\n")
    run = simcli.run(strategy="py:*.py", games=2, seed=0, touching="apart", trust=True)
    simcli.report(run)
    assert "def shoot" in words(run.path / "bots/ben.html")
    assert "def shoot" not in words(run.path / "bots/amy.html")
