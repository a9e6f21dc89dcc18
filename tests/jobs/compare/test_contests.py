import itertools
import json
from pathlib import Path

import pytest

import simcli
from simcli.store.changes import identity
from tests.players.bots.support import duellist
from tests.support import assert_refused, battlesim, edit_rows


def cup(out, *field, **settings):
    settings = {"series": 8, "duels": 50, "board": "7x7", "fleet": "4,3,2", **settings}
    return simcli.contest(strategy=[*field, "hunt"], out=out, **settings)


@pytest.fixture(autouse=True)
def _cups():
    cup("good", "bot=hard", "normal")
    cup("bad", "bot=easy", "normal")


def test_a_fall_fails_and_the_others_losses_to_a_better_player_do_not():
    fell, rose = battlesim("compare", "good", "bad"), battlesim("compare", "bad", "good")
    assert (fell.code, rose.code) == (3, 0)
    assert "FAILED: bot (uniform, touching allowed): worse." in fell.out
    rows = simcli.compare("bad", "good").set_index("new")
    assert rows.verdict.to_dict() == {"bot": "better", "normal": "worse", "hunt": "worse"}
    for column, folder in (("base_mean", "bad"), ("new_mean", "good")):
        stored = simcli.load(folder).standings.set_index("player").win_rate
        assert rows[column].to_dict() == pytest.approx(stored.to_dict(), abs=1e-4)


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ("good bad --tolerance 0.9", 0),
        ("good good --identical", 0),
        ("bad good --identical", 3),
        ("bad good --require better", 0),
        ("good good --require better", 3),
        ("good good --require not-worse --tolerance 0.2", 0),
        ("good/standings.csv bad/duels.csv", 3),
    ],
)
def test_the_gates(arguments, code):
    assert battlesim("compare", *arguments.split()).code == code


def test_a_new_opponent_changes_no_win_rate_and_a_lost_one_fails():
    cup("more", "bot=hard", "normal", "exact")
    assert simcli.compare("good", "more", identical=True)["diff"][:3].tolist() == [0, 0, 0]
    assert "exact (uniform, touching allowed): missing" in battlesim("compare", "more", "good").out


def test_a_renamed_player_is_paired():
    cup("renamed", "next=easy", "normal")
    assert "--pair" in battlesim("compare", "good", "renamed").out
    assert simcli.compare("good", "renamed", pair="bot=next").failure[0] == "worse"


def test_a_bot_changes_with_its_file_and_fails_by_its_faults():
    small = {"series": 2, "duels": 3}
    cup("before", duellist("bot.py"), **small)
    cup("after", duellist("bot.py", place="assert self.duel < 2"), **small)
    code, out, _ = battlesim("compare", "before", "after")
    assert (code, "can fail by it: bot." in out) == (3, True)
    assert "faults rose from 0 in 6 duels to 2 in 6" in out


@pytest.mark.slow
def test_luck_alone_seldom_fails():
    folders = [cup(f"seed-{seed}", "normal", seed=seed, series=5, duels=20) for seed in range(120)]
    pairs = zip(folders[::2], folders[1::2], strict=True)
    assert sum(simcli.compare(*pair).failure.notna().any() for pair in pairs) <= 6


def test_one_contest_is_ranked():
    rows = json.loads(battlesim("compare", "good", "--format=json").out)["rows"]
    assert [(row["new"], row["base"]) for row in rows] == [
        *(("bot", "normal"), ("bot", "hunt"), ("normal", "hunt"))
    ]
    assert rows[1]["verdict"] == "better"
    assert rows[1]["ci_low"] < rows[1]["new_mean"] - rows[1]["base_mean"] < rows[1]["ci_high"]
    assert "Elo" in battlesim("compare", "good").out


@pytest.mark.parametrize("alpha", [0.05, 0.5])
def test_the_marks_are_the_verdicts_of_compare(alpha):
    cup("close", "hard", "twin=hard", "normal", "easy", "random", series=6, duels=10)
    found = json.loads(battlesim("compare", "close", f"--alpha={alpha}", "--format=json").out)
    ranked = [row["player"] for row in found["standings"]]
    rows = {(row["new"], row["base"]): row for row in found["rows"]}
    unclear = [[*p] for p in itertools.pairwise(ranked) if rows[p]["verdict"] == "cannot_tell"]
    assert found["level"] == unclear
    assert 0 < len(unclear) < 5
    assert all((row["ci_low"] > 0) == (row["verdict"] == "better") for row in rows.values())
    rates = {row["player"]: row["win_rate"] for row in found["standings"]}
    assert all(
        row["new_mean"] == pytest.approx(rates[row["new"]], abs=1e-4) for row in rows.values()
    )
    won = {(row["player"], row["opponent"]): row["win_rate"] for row in found["pairings"]}
    assert all(row["new_mean"] == round(won[row["new"], row["base"]], 4) for row in found["leads"])


def test_twenty_to_nothing_is_a_clear_lead_with_an_open_end():
    run = simcli.contest(strategy=["expert", "random"], series=20, duels=1, out="sweep")
    assert run.standings[["ci_low", "ci_high"]].isna().to_numpy().tolist() == [[0, 1], [1, 0]]
    found = json.loads(battlesim("compare", "sweep", "--format=json").out)
    assert (found["level"], found["rows"][0]["verdict"]) == ([], "better")
    assert (found["standings"][0]["ci_low"] > 0, found["standings"][0]["ci_high"]) == (True, None)
    assert "+132 or more" in battlesim("compare", "sweep").out


SEEDED = """
import random
import simcli

random.seed({})

class Bot(simcli.Strategy):
    def place_fleet(self, position):
        position.rng.seed(random.random())
        return position.random_layout()

    def shoot(self, position):
        return position.unshot[0]
"""


def test_copies_of_a_series_count_once():
    for seed in (1, 42):
        Path(f"s{seed}.py").write_text(SEEDED.format(seed))
    field = ("py:s1.py", "py:s42.py")
    terms = {"duels": 15, "board": "5x5", "fleet": "3,2", "seed": 0}
    two = simcli.contest(strategy=field, series=2, out="two", **terms)
    simcli.contest(strategy=field, series=3, out="many", **terms)
    many = simcli.contest(resume=True, series=7, out="many")
    assert many.pairings.distinct_series.tolist() == [2, 2]
    assert many.pairings.distinct_wins.equals(two.pairings.wins)
    assert many.standings.elo.equals(two.standings.elo)
    assert (many.pairings.ci_high - many.pairings.ci_low > 0.8).all()
    for folders in (["many"], ["two", "many"]):
        rows = simcli.compare(*folders)
        assert (set(rows.verdict), (rows.ci_high - rows.ci_low).min() > 0.8) == ({"cannot_tell"}, 1)
        assert "position.rng" in battlesim("compare", *folders).out


def test_no_interval_runs_past_what_win_rates_can_differ_by():
    base, new = (cup(f"few-{n}", "normal", "easy", seed=n, series=2, duels=4) for n in (0, 1))
    for table in (simcli.compare(base, alpha=0.001), simcli.compare(base, new, alpha=0.001)):
        assert -1 <= table.ci_low.min() < -0.99 < 0.99 < table.ci_high.max() <= 1


def test_what_cannot_be_compared_is_refused(stored):
    for pair in (("good", stored("run")), ("run", "good")):
        assert_refused(battlesim("compare", *pair), "good is a contest and run is a run")
    cup("hidden", "bot=hard", showdown="hidden")
    assert_refused(battlesim("compare", "good", "hidden"), "--showdown", "shown", "hidden")
    assert_refused(battlesim("compare", "good", "bad", "--tolerance=2"), "0.02")
    edit_rows("bad/pairings.csv", lambda table: table[:-1])
    assert_refused(battlesim("compare", "good", "bad"), "pairings.csv", "cut off")


def test_a_player_with_no_opponent_in_common_fails():
    small = {"series": 2, "duels": 2, "board": "5x5", "fleet": "3,2"}
    simcli.contest(strategy=["bot=hard", "easy"], out="one", **small)
    simcli.contest(strategy=["bot=random", "normal"], out="two", **small)
    assert "met no opponent" in simcli.compare("one", "two").set_index("new").failure["bot"]


@pytest.mark.parametrize(("flag", "is_same"), [("--data", False), ("-cp", True)])
def test_a_folder_among_a_programs_arguments_counts_unless_it_holds_the_classes(flag, is_same):
    manifest = {"strategies": {"bot": {"kind": "cmd", "files": [], "opened": {"a": "0"}}}}
    specs = (f'bot=cmd:"java {flag} {folder}build Bot"' for folder in ("", "some/where/"))
    old, new = (identity(manifest | {"play_version": 1}, "bot", spec) for spec in specs)
    assert (old == new) == is_same
