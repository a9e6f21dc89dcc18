"""--adjust-luck, through the commands."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import simcli
from tests.support import assert_refused, battlesim, csv_bytes, edit_manifest, edit_rows

FIELD = {"strategy": ["hunt", "hard"], "games": 30, "adjust_luck": True, "quiet": True}
ADJUSTED = ["adjusted_shots", "adjusted_ci_low", "adjusted_ci_high"]
QUITTER = """
import simcli

class Quitter(simcli.Strategy):
    def shoot(self, position):
        if len(position.shots) == 20 and position.rng.random() < 0.3:
            raise RuntimeError("enough")
        return position.best(position.density)
"""
# It has been told the fleets of the first games, and goes by the one that fits what it has heard.


def run(out, **settings):
    return simcli.run(**FIELD | settings, out=out)


def test_it_adds_its_columns_and_changes_nothing_else():
    adjusted, plain = run("adjusted"), run("plain", adjust_luck=False)
    assert list(adjusted.games.columns) == [*plain.games.columns, "luck"]
    assert adjusted.games.drop(columns="luck").equals(plain.games)
    assert adjusted.summary.drop(columns=ADJUSTED).equals(plain.summary)
    files, plain_files = csv_bytes("adjusted"), csv_bytes("plain")
    assert files.keys() == plain_files.keys()
    assert all(files[name] == plain_files[name] for name in ("matches.csv", "histogram.csv"))
    assert "luck" not in Path("plain/run.json").read_text()

    games = adjusted.games.assign(fair=lambda games: games.shots - games.luck)
    fair = games.groupby(["strategy", "touching", "firing"], observed=True).fair
    for row in adjusted.summary.itertuples():
        own = fair.get_group((row.strategy, row.touching, row.firing))
        expected = own.mean(), *stats.t.interval(0.95, 29, own.mean(), own.sem())
        assert [getattr(row, column) for column in ADJUSTED] == pytest.approx(expected, abs=1e-4)
    assert list(adjusted.standings.columns[-3:]) == ADJUSTED
    assert csv_bytes(run("lean", no_games_csv=True).path)["summary.csv"] == files["summary.csv"]
    assert adjusted.shots("hard").equals(plain.shots("hard"))


def test_the_table_and_the_report_show_both_means():
    _, out, _ = battlesim(
        "run", "-s", "hard:mistakes=0|0.2", "--games", "20", "--adjust-luck", "--out", "a"
    )
    row = simcli.load("a").standings.iloc[0]
    assert f"{row.mean_shots:.2f} {row.adjusted_shots:.2f}" in " ".join(out.split())
    page = simcli.report("a").read_text()
    assert f"{row.adjusted_shots:.2f}" in page
    assert all(
        "Adjusted shots" in Path(f"a/charts/{n}.svg").read_text() for n in ("means", "sweep")
    )
    assert "when a hit earns a shot" in Path("a/charts/means.svg").read_text()


@pytest.mark.parametrize("lost", [None, "checkpoint.npz"])
def test_a_resumed_run_is_an_unbroken_one(lost):
    run("short", games=11)
    if lost:
        Path("short", lost).unlink()
    assert csv_bytes(simcli.run(out="short", resume=True, games=30).path) == csv_bytes(
        run("b").path
    )


def test_a_run_cannot_change_its_luck_halfway():
    run("plain", adjust_luck=False), run("old")
    assert_refused(battlesim("run", "--out", "plain", "--resume", "--adjust-luck"), "--adjust-luck")
    edit_manifest(Path("old"), luck_version=0)
    assert_refused(battlesim("run", "--out", "old", "--resume"), "luck is worked out differently")


@pytest.mark.parametrize(
    ("stored", "wanted", "taken"),
    [
        ({}, {}, "80 of 120"),
        ({}, {"adjust_luck": False}, "80 of 120"),
        ({"adjust_luck": False}, {}, "nothing"),
        ({"adjust_luck": False, "record": True}, {"record": True}, "80 of 120"),
    ],
)
def test_reuse_gives_the_files_of_a_fresh_run(stored, wanted, taken, caplog):
    run("stored", games=20, **stored)
    assert csv_bytes(run("a", reuse="stored", **wanted).path) == csv_bytes(run("b", **wanted).path)
    assert f"taking over {taken}" in caplog.text


@pytest.mark.slow
def test_a_faulted_game_keeps_the_luck_of_its_shots(caplog):
    Path("quitter.py").write_text(QUITTER)
    bot = {"strategy": ["py:quitter.py"], "touching": "allowed", "firing": "single"}
    games = run("a", **bot).games
    faulted = games[games.fault != "ok"]
    assert 3 < len(faulted) < 20
    assert (faulted.shots == 100).all()
    assert (faulted.luck != 0).all()
    assert (faulted.shots - faulted.luck).min() >= 80
    run("plain", adjust_luck=False, **bot)
    assert csv_bytes(run("b", reuse="plain", **bot).path) == csv_bytes("a")
    assert "taking over 30 of 30" in caplog.text
    assert "too lucky" not in caplog.text


@pytest.mark.slow
def test_workers_change_no_luck():
    assert csv_bytes(run("a", games=300, workers=2).path) == csv_bytes(run("b", games=300).path)


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        (["run", "--placer", "edge"], "--placer uniform, not edge"),
        (["compare", "-s", "hard", "-s", "hunt", "--placer", "human"], "not human"),
        (["run", "--board", "2x1", "--fleet", "2", "--touching", "allowed"], "too little"),
        (["compare", "a", "b"], "judged by adjusted shots anyway"),
    ],
)
def test_it_is_refused_with_the_reason(flags, reason):
    assert_refused(battlesim(*flags, "--adjust-luck"), reason)
    assert not Path("results").exists()


def compared(*arguments):
    return json.loads(battlesim("compare", *arguments, "--format", "json").out)


def test_every_form_of_compare_judges_by_adjusted_shots():
    sea = {"touching": "allowed", "games": 200}
    base = run("base", strategy=["bot=hard"], **sea).summary.iloc[0]
    new = run("new", strategy=["bot=normal"], **sea).summary.iloc[0]
    (
        run("both", strategy=["hard", "normal"], **sea),
        run("other", strategy=["bot=normal"], seed=1, **sea),
    )
    live = "-s", "hard", "-s", "normal", "--touching", "allowed", "--adjust-luck", "--out", "live"
    forms = [("base", "new"), ("base/summary.csv", "new/summary.csv"), ("both",)]
    for form in [*forms, ("base", "other"), live]:
        result = compared(*form)
        [row] = result["rows"]
        assert any("adjusted shots" in note for note in result["notes"])
        assert row["ci_low"] < row["diff"] < row["ci_high"]
        assert row["verdict"] == ("better" if form == ("both",) else "worse")
        if form in forms:
            assert abs(row["diff"]) == pytest.approx(
                new.adjusted_shots - base.adjusted_shots, abs=2e-4
            )
            assert {row["base_plain_mean"], row["new_plain_mean"]} == {
                base.mean_shots,
                new.mean_shots,
            }
    assert compared("live")["rows"][0]["diff"] == -row["diff"]
    words = " ".join(battlesim("compare", "both").out.split())
    assert f"hard {base.adjusted_shots:.2f}" in words
    assert f"(plain) {base.mean_shots:.2f}" in words


def test_its_tables_fit_a_terminal():
    flags = "-s", "hard", "-s", "ten_letter=hard:mistakes=0.01", "--games", "60", "--adjust-luck"
    for command in (("run", *flags, "--out", "a"), ("compare", "a"), ("compare", "a", "a")):
        lines = battlesim(*command).out.splitlines()
        assert 70 < max(len(line) for line in lines if " leads " not in line) <= 80


def test_a_summary_gives_the_interval_that_the_games_give():
    run("base"), run("new", seed=1)
    of_games, of_summary = (simcli.compare(f"base{f}", f"new{f}") for f in ("", "/summary.csv"))
    assert np.allclose(
        of_games[["ci_low", "ci_high"]], of_summary[["ci_low", "ci_high"]], atol=1e-3
    )


def test_with_luck_on_one_side_only_plain_shots_are_judged():
    run("base", adjust_luck=False), run("new")
    result = compared("base", "new")
    assert "Judged by plain shots, as BASE has no luck from --adjust-luck." in result["notes"]
    assert result["rows"] == compared("base", "base")["rows"]


def test_unchanged_games_cancel():
    base, new = (run(n, strategy=[f"bot=hard:mistakes={m}"]) for n, m in (("a", 0), ("b", 1e-9)))
    assert base.games.luck.equals(new.games.luck)
    assert (simcli.compare(base, new)["diff"] == 0).all()


def test_luck_outlives_a_spreadsheet_but_not_an_impossible_edit():
    run("a"), run("b")
    pd.read_csv("a/games.csv")[::-1].to_csv("b/games.csv", sep=";", decimal=",", index=False)
    assert compared("a", "b") == compared("a", "a")
    edit_rows(Path("a/games.csv"), lambda rows: rows.assign(luck=-90))
    assert_refused(battlesim("compare", "a", "b"), "line 2", "cannot be the luck")
