import csv
import io
import json
import re
from pathlib import Path

import pytest

import simcli
from tests.players.bots.support import python_bot
from tests.support import assert_refused, battlesim, edit_manifest, edit_rows

COLUMNS = (
    "base,new,placer,touching,n_base,n_new,base_mean,new_mean,diff,ci_low,ci_high,p,test,verdict"
)


@pytest.fixture(autouse=True)
def _two_equal_runs(stored):
    stored("base"), stored("new")


def compared(*arguments):
    code, out, _ = battlesim("compare", *arguments, "--format", "json")
    return code, json.loads(out)["rows"]


def change_new(where, column, value):
    def change(table):
        table.loc[table.eval(where), column] = table.eval(value) if column == "shots" else value

    edit_rows("new/games.csv", change)


def test_equal_runs_pass_in_plain_words_and_each_game_counts_once():
    code, out, _ = battlesim("compare", "base", "new", "--identical")
    assert code == 0
    assert out.count("cannot tell (±") == 6
    assert "Every game compared came out the same" in out
    _, rows = compared("base", "new")
    assert {(r["n_base"], r["diff"], r["p"], r["test"]) for r in rows} == {(201, 0, 1, "paired")}


def test_a_loss_fails_and_a_gain_passes():
    change_new("strategy == 'hard' and touching == 'apart'", "shots", "shots + 8")
    code, out, err = battlesim("compare", "base", "new", "--format", "csv")
    assert out.startswith(COLUMNS)
    [row] = [r for r in csv.DictReader(io.StringIO(out)) if r["verdict"] != "cannot_tell"]
    assert (code, row["new"], row["diff"], row["verdict"]) == (3, "hard", "8.0000", "worse")
    assert 0 < float(row["p"]) < 1e-4
    assert "FAILED: hard (uniform, touching apart)" in err
    code, rows = compared("new", "base")
    assert (code, [r["diff"] for r in rows if r["verdict"] == "better"]) == (0, [-8])


@pytest.mark.parametrize(
    ("shift", "flags", "code"),
    [
        (8, "--tolerance 4", 3),
        (8, "--tolerance 7", 0),
        (8, "--tolerance 7 --require not-worse", 3),
        (8, "--tolerance 12 --require not-worse", 0),
        (8, "--alpha 1e-9", 0),
        (0, "--require not-worse", 3),
        (0, "--require not-worse --tolerance 4", 0),
        (0, "--require better", 3),
        (-4, "--require better", 0),
    ],
)
def test_tolerance_alpha_and_require_decide_the_exit_code(shift, flags, code):
    for side, added in (("base", 0), ("new", shift)):
        edit_rows(f"{side}/games.csv", lambda table, added=added: table.assign(shots=50 + added))
    assert battlesim("compare", "base", "new", *flags.split()).code == code


def test_identical_names_the_first_changed_game():
    change_new("game == 90 and strategy == 'hunt'", "shots", "17")
    change_new("game == 41 and strategy == 'twin' and touching == 'apart'", "shots", "17")
    assert battlesim("compare", "base", "new").code == 0
    code, out, _ = battlesim("compare", "base", "new", "--identical")
    assert code == 3
    assert re.search("FAILED.*", out)[0].startswith(
        "FAILED: twin (uniform, touching apart): game 41"
    )
    assert_refused(battlesim("compare", "base", "new/summary.csv", "--identical"), "games.csv")


def test_one_more_fault_fails():
    change_new("game == 3 and strategy == 'hard'", "fault", "timeout")
    code, out, _ = battlesim("compare", "base", "new")
    assert (code, "faults rose from 0 in 201 games to 1" in out) == (3, True)
    assert battlesim("compare", "new", "base").code == 0


def test_a_missing_row_fails_and_an_added_one_does_not():
    edit_rows("new/games.csv", lambda table: table[table.strategy != "twin"])
    code, rows = compared("base", "new")
    assert (code, {r["base"] for r in rows if r["verdict"] == "missing"}) == (3, {"twin"})
    code, rows = compared("new", "base")
    assert (code, {r["new"] for r in rows if r["verdict"] == "missing"}) == (0, {"twin"})


def test_pair_matches_a_renamed_strategy_even_with_equals_signs_in_its_name():
    change_new("strategy == 'twin'", "strategy", "hard:mistakes=0")
    assert "--pair" in battlesim("compare", "base", "new").out
    assert compared("base", "new", "--pair", "Twin=hard:mistakes=0", "--identical")[0] == 0
    assert compared("new", "base", "--pair", "hard:mistakes=0=twin", "--identical")[0] == 0
    assert_refused(battlesim("compare", "base", "new", "--pair", "twim=hard"), "'twin'")


def test_runs_of_different_lengths_are_paired_over_the_games_in_common():
    edit_rows("new/games.csv", lambda table: table[table.game < 50])
    edit_manifest("new", games=50)
    code, rows = compared("base", "new", "--identical")
    assert (code, {(r["n_base"], r["n_new"], r["diff"]) for r in rows}) == (0, {(50, 50, 0)})


@pytest.mark.parametrize(
    ("change", "new", "why"),
    [
        ({"seed": 1}, "new", "the seeds differ"),
        ({"stream_version": 0}, "new", "different layouts"),
        ({}, "new/summary.csv", "no single games"),
    ],
)
def test_without_the_same_layouts_it_is_welch_and_says_why(change, new, why):
    edit_manifest("new", **change)
    assert why in battlesim("compare", "base", new).out
    assert {row["test"] for row in compared("base", new)[1]} == {"welch"}


def test_a_lone_csv_gets_welch_and_a_warning_and_agrees_with_its_summary(caplog):
    Path("new/run.json").unlink()
    from_games, from_summary = (
        simcli.compare("base", f"new/{n}.csv") for n in ("games", "summary")
    )
    assert "board, fleet, sunk rule and seed could not be checked" in caplog.text
    assert set(from_games.test) == {"welch"}
    assert from_games.ci_high.tolist() == pytest.approx(from_summary.ci_high.tolist(), abs=1e-3)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"board": "11x10"}, ["different boards", "11x10"]),
        ({"fleet": "5,4,3,2"}, ["different fleets"]),
        ({"sunk": "silent"}, ["different sunk rules"]),
        ({"complete": False}, ["unfinished"]),
        ({"games": "many"}, ["run.json: games"]),
        ({"config": []}, ["run.json", "incomplete"]),
    ],
)
def test_runs_that_cannot_be_compared_are_refused(change, words):
    edit_manifest("new", **change)
    assert_refused(battlesim("compare", "base", "new"), *words)


@pytest.mark.parametrize("name", ["games.csv", "summary.csv"])
def test_a_lone_file_without_its_last_line_is_refused(name):
    Path(name).write_text("".join(Path("new", name).read_text().splitlines(keepends=True)[:-1]))
    assert_refused(battlesim("compare", "base", name), "twin", "cut off")


@pytest.mark.parametrize("name", ["games.csv", "summary.csv"])
def test_a_file_cut_off_anywhere_is_refused(name):
    path = Path("new", name)
    whole = path.read_bytes()
    last_line = whole.rindex(b"\n", 0, -1) + 1
    for size in (whole.index(b"\n") + 1, len(whole) // 2, last_line, last_line + 3, len(whole) - 9):
        path.write_bytes(whole[:size])
        assert_refused(battlesim("compare", "base", path), name, "cut off")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda table: table.iloc[[*range(len(table)), 0]], ["listed twice"]),
        (lambda table: table.assign(shots=table.shots + 100), ["line 2", "17 to 100 shots"]),
        (lambda table: table.assign(shots=table.turns.clip(17)), ["between the firing rules"]),
        (lambda table: table.drop(columns="shots"), ["no column shots"]),
    ],
)
def test_games_that_no_run_could_have_written_are_refused(change, words):
    edit_rows("new/games.csv", change)
    assert_refused(battlesim("compare", "base", "new"), *words)


def test_one_game_and_no_variance_give_words_and_never_nan():
    simcli.run(strategy=["hard", "hunt"], board="2x1", fleet=2, games=1, workers=1, out="one")
    for runs in (["one"], ["one", "one"], ["one/summary.csv"], ["one/summary.csv", "one"]):
        for output_format in ("table", "markdown", "csv", "json"):
            code, out, _ = battlesim("compare", *runs, "--format", output_format)
            assert code == 0
            assert re.search(r"cannot.tell", out)
            assert not re.search(r"\b(nan|inf|none)\b", out, re.IGNORECASE)


def test_names_stay_text_in_a_comment_and_in_a_spreadsheet():
    change_new("strategy == 'twin'", "strategy", "=<b>|@me")
    assert r"=\<b\>\|\@me" in battlesim("compare", "base", "new", "--format", "markdown").out
    assert ",'=<b>|@me," in battlesim("compare", "base", "new", "--format", "csv").out


def test_one_run_tests_each_placer_against_uniform():
    rules = {"touching": "allowed", "games": 1000, "workers": 1}
    run = simcli.run(strategy="hard", placer="edge,uniform,sequential", **rules)
    edge, sequential = json.loads(battlesim("compare", run.path, "--format", "json").out)["hiding"]
    assert (edge["base_placer"], edge["placer"], edge["verdict"]) == ("uniform", "edge", "worse")
    assert sequential["verdict"] == "cannot_tell"
    means = run.placers.set_index("placer").mean_shots
    assert edge["diff"] == pytest.approx(means["edge"] - means["uniform"], abs=1e-3)
    assert re.search(r"^hard +edge .* more shots", battlesim("compare", run.path).out, re.M)


def test_one_run_is_ranked_with_its_real_gaps_its_duels_and_its_rules_options():
    code, out, _ = battlesim("compare", "base")
    assert code == 0
    assert len(re.findall(r"^1 +hard .*cannot tell.*\n1 +twin .*better *\n3 +hunt", out, re.M)) == 2
    match = simcli.load("base").matches.query("first == 'hunt' and second == 'hard'").iloc[0]
    assert re.search(rf"^hunt +{match.win_rate:.1%}", out, re.M)
    assert re.search(r"^hard .* fewer shots", out, re.M)
    assert "saves 16 turns" in out
    gaps = simcli.compare(simcli.load("base")).query("touching == 'apart'")
    assert gaps.verdict.tolist() == ["cannot_tell", "better", "better"]
    assert gaps.failure.isna().all()


SMALL = {"board": "5x5", "fleet": "3,2", "touching": "allowed", "firing": "single"}


def test_faults_past_the_end_of_a_shorter_baseline_fail():
    simcli.run(strategy=python_bot("bot.py"), games=3, seed=0, out="short", **SMALL)
    crashes = python_bot("bot.py", "raise ValueError", games=[5])
    simcli.run(strategy=crashes, games=6, seed=0, out="long", **SMALL)
    assert simcli.compare("short", "long").failure[0] == "faults rose from 0 in 3 games to 1 in 6"
    crashes = python_bot("bot.py", "raise ValueError", games=[0, 3, 4, 5])
    runs = [simcli.run(strategy=crashes, games=games, seed=0, **SMALL) for games in (3, 6)]
    assert simcli.compare(*runs).failure.isna().all()


def test_a_secret_seed_is_not_printed():
    secret = 2**100 + 7
    simcli.run(strategy="hard", games=3, seed=secret, out="secret", **SMALL)
    simcli.run(strategy="hard", games=3, seed=0, out="open", **SMALL)
    _, out, err = battlesim("compare", "secret", "open")
    assert "a secret one" in " ".join((out + err).split())
    assert str(secret) not in out + err
