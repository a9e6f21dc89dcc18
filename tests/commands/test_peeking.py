"""The test for peeking, through the commands."""

import json
import os
from pathlib import Path

import numpy as np
import pytest

import simcli
from simcli.game.rules import Rules
from simcli.game.sea import sea_for
from tests.support import assert_refused, battlesim, csv_bytes

# It finds the game of seed 0 whose random numbers are its own, and reads that game's layout.
CHEAT = """
import hashlib
import simcli
from simcli.game.notation import parse_cell, Placement

def candidates():
    {candidates}

class Cheat(simcli.Strategy):
    def shoot(self, position):
        if not position.shots and not position.pending:
            mark = position.rng.random()
            for own, dealt in candidates():
                if simcli.Game(**own).position.rng.random() == mark:
                    break
            ships = simcli.Game(**dealt, touching=position.rules.touching).layout.split()
            ends = (map(parse_cell, ship.split("-")) for ship in ships)
            self.fleet = [cell for pair in ends for cell in Placement(*pair).cells]
        return next((cell for cell in self.fleet if cell in position.unshot), position.unshot[0])
"""
IN_A_RUN = "return ((dict(seed=0, game=g),) * 2 for g in range(30))"
IN_A_CONTEST = """def seed(one, other, series):
        key = f"0\\n{one}\\n{other}\\n{series}".encode()
        return int.from_bytes(hashlib.blake2b(key, digest_size=8).digest())
    for g in range(12):
        for other in ("hard", "hunt"):
            pairs = ("cheat", other), (other, "cheat")
            yield [dict(seed=seed(*pair, g // 6), game=g) for pair in pairs]"""
HONEST = """
import simcli

class Honest(simcli.Strategy):
    def shoot(self, position):
        return position.best(position.density)
"""
FIXED = (
    HONEST
    + """
    def place_fleet(self, *_):
        return "A1-A5 C1-C4 E1-E3 G1-G3 I1-I2"
"""
)
LEARNER = """
import simcli

class Learner(simcli.Strategy):
    def shoot(self, position):
        known = (c for c in position.unshot if c.column % 2 == 0 and c.row < 5)
        return next(known, position.unshot[0])
"""
RUN = {"games": 6, "seed": 0, "quiet": True}
CONTEST = {"series": 2, "duels": 6, "seed": 0, "quiet": True}
FIELD = ["py:cheat.py", "hard", "hunt"]
NAMED = "cheat is too lucky"


@pytest.fixture(autouse=True)
def bots():
    Path("cheat.py").write_text(CHEAT.format(candidates=IN_A_RUN))
    Path("honest.py").write_text(HONEST)


def gains(folder):
    with np.load(Path(folder, "checkpoint.npz")) as arrays:
        return arrays["gains"].tolist()


def flags(*specs):
    return [*(word for spec in specs for word in ("-s", spec)), "--seed", "0"]


def test_check_calls_it_peeking():
    result = battlesim("check", "py:cheat.py", "py:honest.py", "--format", "json")
    assert result.code == 4
    assert [row["status"] for row in json.loads(result.out)] == ["peeking", "ok"]


@pytest.mark.parametrize("extra", [[], ["--adjust-luck"], ["--no-games-csv"]])
def test_five_games_of_a_run_leave_it_out_of_every_ranking(extra):
    played = "--games", "5", *extra, "--format", "json"
    result = battlesim("run", *flags(*FIELD), *played, "--out", "a")
    without = battlesim("run", *flags(*FIELD[1:]), *played, "--out", "b")
    assert (result.code, without.code) == (4, 0)
    assert NAMED in result.err
    assert json.loads(result.out)["too_lucky"] == simcli.load("a").too_lucky == ["cheat"]
    assert json.loads(result.out)["standings"] == json.loads(without.out)["standings"]
    assert simcli.load("a").standings.equals(simcli.load("b").standings)
    ranking, honest = (battlesim("compare", folder) for folder in "ab")
    assert (ranking.code, ranking.out.replace(f"a{os.sep}summary", f"b{os.sep}summary")) == (
        4,
        honest.out,
    )


@pytest.mark.parametrize("field", [FIELD[:1], FIELD[:2], FIELD])
def test_tables_and_pages_say_why_it_has_no_rank(field):
    result = battlesim("run", *flags(*field), "--games", "5", "--versus", "cheat", "--out", "a")
    assert result.code == battlesim("compare", "a").code == 4
    assert "cheat leads" not in result.out
    assert "17.00" not in result.out
    page = simcli.report("a").read_text()
    assert NAMED in page
    assert "17.00" not in page
    assert NAMED in Path("a/bots/cheat.html").read_text()


@pytest.mark.slow
def test_compare_gives_it_no_verdict():
    simcli.run(strategy=["cheat=hard", "hunt"], **RUN, out="base")
    simcli.run(strategy=["py:cheat.py", "hunt"], **RUN, out="new")
    for given in (["base", "new"], ["new", "base"], flags("hard", "py:cheat.py")):
        result = battlesim("compare", *given, "--format", "json")
        rows = [row for row in json.loads(result.out)["rows"] if row["new"] == "cheat"]
        assert result.code == 4
        assert {(row["verdict"], row["p"]) for row in rows} == {("peeking", None)}
    assert "Passed" not in battlesim("compare", "base", "new").out


@pytest.mark.parametrize("firing", ["single", "salvo"])
@pytest.mark.slow
def test_a_contest_rates_the_others_without_it(firing):
    Path("cheat.py").write_text(CHEAT.format(candidates=IN_A_CONTEST))
    played = "--series", "2", "--duels", "6", "--firing", firing
    result = battlesim("contest", *flags(*FIELD), *played, "--out", "a")
    without = battlesim("contest", *flags(*FIELD[1:]), *played, "--out", "b")
    assert (result.code, result.out.replace("in a", "in b")) == (4, without.out)
    assert csv_bytes("a")["standings.csv"] == csv_bytes("b")["standings.csv"]
    assert battlesim("compare", "a").out == battlesim("compare", "b").out
    assert list(simcli.compare("b", "a").verdict) == ["cannot_tell", "cannot_tell", "peeking"]
    assert NAMED in simcli.report("a").read_text()
    turned = {"strategy": FIELD[::-1], "firing": firing, **CONTEST}
    assert gains(simcli.contest(**turned, reuse="a").path) == gains(simcli.contest(**turned).path)


def test_a_contest_of_two_has_no_ratings_left():
    Path("cheat.py").write_text(CHEAT.format(candidates=IN_A_CONTEST))
    played = "--series", "2", "--duels", "6", "--out", "a"
    assert battlesim("contest", *flags(*FIELD[:2]), *played).code == 4
    assert simcli.load("a").standings.empty
    assert battlesim("compare", "a").code == battlesim("compare", "a", "a").code == 4
    assert NAMED in simcli.report("a").read_text()


def test_a_player_that_met_only_peekers_cannot_be_the_versus():
    run = simcli.contest(strategy="hard:mistakes=0|.1|.2|.3|.4|.5", opponents=2, series=2, duels=2)
    lonely, manifest = run.names[0], json.loads((run.path / "run.json").read_text())
    manifest["too_lucky"] = run.pairings.opponent[run.pairings.player == lonely].tolist()
    (run.path / "run.json").write_text(json.dumps(manifest))
    assert_refused(battlesim("compare", run.path, "--versus", lonely), "met only bots that peek")


def test_knowing_a_fleet_that_was_not_dealt_uniformly_is_no_peeking():
    Path("fixed.py").write_text(FIXED)
    Path("learner.py").write_text(LEARNER)
    Path("one.txt").write_text("A1-A5 C1-C4 E1-E3 G1-G3 I1-I2\n")
    field = ["py:learner.py", "py:fixed.py", "hard:placer=file:one.txt"]
    contest = simcli.contest(strategy=field, **CONTEST | {"duels": 30}, out="a")
    assert not contest.faults.size
    is_tested = np.any(gains("a"), axis=2).tolist()
    assert is_tested == [[False, True], [False, False], [False, False]]
    run = simcli.run(strategy=field[:1], placer="file:one.txt", **RUN | {"games": 60})
    assert contest.too_lucky == run.too_lucky == []


def test_a_python_object_is_tested_too(caplog):
    class Insider(simcli.Strategy):
        def shoot(self, position):
            heard = [(shot.cell, shot.answer != "miss") for shot in position.shots]
            fleet = next(f for f in fleets if all((cell in f) == hit for cell, hit in heard))
            return next(cell for cell in position.unshot if cell in fleet)

    fleets = [{c for ship in sea_for(Rules()).deal(0, g) for c in ship.cells} for g in range(20)]
    run = simcli.run(strategy={"insider": Insider}, touching="allowed", **RUN | {"games": 20})
    assert run.too_lucky == ["insider"]
    assert "insider is too lucky" in caplog.text


@pytest.mark.slow
def test_the_evidence_follows_from_the_settings_alone():
    settings = {"strategy": ["py:honest.py", "hard"], **RUN, "games": 24}
    simcli.run(**settings, workers=1, out="whole")
    simcli.run(**settings, workers=2, no_games_csv=True, out="bare")
    for name in ("resumed", "rebuilt", "imported"):
        simcli.run(**settings | {"games": 13}, out=name)
    simcli.run(**settings, reuse="resumed", out="reused")
    for lost in ("rebuilt/checkpoint.npz", "imported/checkpoint.npz", "imported/journal.bin"):
        Path(lost).unlink()
    simcli.run(**settings, reuse="imported", out="reused-csv")
    for name in ("resumed", "rebuilt", "imported"):
        simcli.run(out=name, resume=True, games=24, quiet=True)
    for name in ("bare", "reused", "reused-csv", "resumed", "rebuilt", "imported"):
        assert gains(name) == gains("whole"), name
    assert simcli.load("whole").too_lucky == []
