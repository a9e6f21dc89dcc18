import json
import shutil
import subprocess
from pathlib import Path

import pandas as pd
import pytest

import simcli
from tests.players.bots.support import scripted
from tests.support import ROOT, battlesim

SMALL = ["--board", "4x3", "--fleet", "3,2"]


def contest(*flags, firing="salvo:3", duels=2):
    terms = "--series", 1, "--duels", duels, "--firing", firing, "--out", "out", "--overwrite"
    return battlesim("contest", *flags, *terms)


def faults():
    return pd.read_csv("out/faults.csv")


def bot(**bodies):
    heads = {"shoot": "position", "shoot_salvo": "position, count", "on_incoming": "shot"}
    methods = {"shoot": "return position.unshot[0]"} | bodies
    text = "".join(
        f"    def {name}(self, {heads[name]}):\n        {body}\n" for name, body in methods.items()
    )
    Path("bot.py").write_text(f"import numpy as np, simcli\nclass Bot(simcli.Strategy):\n{text}")
    return "py:bot.py"


def salvo_program(reply="*shots"):
    return scripted("bot.py", ready="ready salvo watch", reply=reply)


def test_a_run_refuses_salvo_and_points_to_contest():
    Path("c.toml").write_text('firing = "salvo:3"')
    for flags in (["--firing", "salvo"], ["--firing", "single,salvo:2"], ["c.toml"]):
        done = battlesim("run", *flags)
        assert done.code == 2
        assert "battlesim contest --firing salvo" in done.err


def test_a_program_without_salvo_is_refused_before_any_duel():
    done = contest("-s", scripted("bot.py"), "-s", "hard", *SMALL, "--trust")
    assert done.code == 2
    assert "`ready place watch salvo`" in done.err
    assert "`shoot 3`" in done.err
    assert "`battlesim check --firing salvo:3` says more" in done.err
    assert Path("bot.py.heard").read_text().split() == ["battlesim", "1", "quit"]


def test_a_program_hears_nothing_until_its_whole_salvo_is_named():
    assert contest("-s", f"a={salvo_program()}", "-s", "hard", *SMALL, "--trust", duels=1).code == 0
    heard = Path("bot.py.heard").read_text().splitlines()[2:]  # after the start-up check
    assert heard[2].endswith(" salvo:3 first")
    assert [line.split()[0] for line in heard[3:11]] == [
        *("shoot", "A1", "B1", "C1", "incoming", "incoming", "incoming", "shoot")
    ]
    assert heard[3] == "shoot 3"


def test_a_python_bot_hears_nothing_until_its_whole_salvo_is_named():
    spec = bot(
        shoot="print(len(position.shots), len(position.pending), int((position.grid > 1).sum()),"
        " len(position.unshot)); return position.unshot[0]"
    )
    assert contest("-s", spec, "-s", "random", *SMALL, duels=1).code == 0
    log = Path("out/logs/bot.log").read_text().splitlines()
    seen = [tuple(map(int, line.split())) for line in log if line[:1].isdigit()]
    assert len(seen) >= 6
    for call, (shots, pending, hits, unshot) in enumerate(seen):
        assert (shots, pending, unshot) == (call - call % 3, call % 3, 12 - call)
        assert hits == seen[call - call % 3][2]


@pytest.mark.parametrize(
    "way",
    [
        "position.best(position.probabilities)",
        "simcli.Cell(*np.argwhere(position.grid == 0)[0].tolist()[::-1])",
        "simcli.Cell(*divmod(int(np.argmax(position.density + (position.grid == 0))), 4)[::-1])",
        "[*(c for h in position.open_hits for c in position.neighbours(h)), *position.unshot][0]",
    ],
)
def test_a_bot_that_knows_nothing_of_salvos_plays_them(way):
    done = contest("-s", bot(shoot=f"return {way}"), "-s", "random", *SMALL, duels=4)
    assert done.code == 0, done.err


@pytest.mark.parametrize(
    ("salvo", "kind", "detail"),
    [
        ("[]", "illegal", "named 0 cells for a salvo of 3"),
        ("position.unshot[:2]", "illegal", "named 2 cells for a salvo of 3"),
        ("position.unshot", "illegal", "named 12 cells for a salvo of 3"),
        ("iter(lambda: 'A1', None)", "illegal", "named too many cells for a salvo of 3"),
        ("'A1 B1 a1'", "illegal", "named A1 twice in one salvo"),
        ("['A1', 'B1', simcli.Cell(9, 9)]", "illegal", "fired at J10, off the 4x3 board"),
        ("None", "protocol", "shoot_salvo returned None, not a list of cells"),
        ("[(0, 0)] * 3", "protocol", "shoot_salvo named (0, 0), not a Cell"),
    ],
)
def test_a_wrong_salvo_of_a_python_bot_is_one_fault(salvo, kind, detail):
    spec = bot(shoot_salvo=f"return {salvo}")
    assert contest("-s", spec, "-s", "random", *SMALL, duels=1).code == 4
    [fault] = faults().itertuples()
    assert (fault.fault, fault.shot) == (kind, 1)
    assert fault.detail.startswith(detail)


@pytest.mark.parametrize(
    ("shoot", "kind", "detail"),
    [
        ("'A1'", "illegal", "named A1 twice in one salvo"),
        ("simcli.Cell(len(position.shots), 0)", "illegal", "named A1 twice in one salvo"),
        ("position.unshot[99 * (0 in position.density)]", "crash", "raised IndexError"),
        ("None if position.grid.any() else 'A1'", "protocol", "shoot returned None"),
        ("'A1' if position.shots else position.unshot[0]", "illegal", "fired at A1 a second time"),
    ],
)
def test_no_cell_is_picked_for_a_shoot_that_fails_in_a_salvo(shoot, kind, detail):
    assert contest("-s", bot(shoot=f"return {shoot}"), "-s", "random", *SMALL, duels=1).code == 4
    [fault] = faults().itertuples()
    assert (fault.fault, fault.detail[: len(detail)]) == (kind, detail)
    assert fault.detail.endswith("read position.pending, or define shoot_salvo")


@pytest.mark.parametrize(
    ("reply", "detail"),
    [
        ("A1", "named 1 cell for a salvo of 3"),
        ("A1 B1 C1 D1", "named 4 cells for a salvo of 3"),
        ("A1 B1 A1", "named A1 twice in one salvo"),
        ("A1 B1 C1 D1 p=0.3", "answered 'A1 B1 C1 D1 p=0.3', which is no list of cells"),
        ("0 0", "answered '0 0', which is no list of cells such as A1 C7 J2; '0 0' has"),
        ("A1 B C1", "answered 'A1 B C1', which is no list of cells such as A1 C7 J2"),
    ],
)
def test_a_wrong_salvo_of_a_program_is_one_fault_and_gets_no_answer(reply, detail):
    assert (
        contest("-s", salvo_program(repr(reply)), "-srandom", *SMALL, "--trust", duels=1).code == 4
    )
    [found] = faults().detail
    assert found.startswith(detail)
    assert not [line for line in Path("bot.py.heard").read_text().splitlines() if line[:2] == "A1"]


def test_words_after_a_salvo_are_ignored_as_after_a_shot():
    spec = salvo_program("', '.join(shots), 'best was A1, p=0.3'")
    assert contest("-s", spec, "-s", "random", *SMALL).code == 0


def test_a_bot_has_the_move_timeout_for_each_shot():
    spec = bot(shoot="import time; time.sleep(0.1); return position.unshot[0]")
    done = contest(
        "-s", spec, "-s", "random", *SMALL, "--move-timeout", 0.5, firing="salvo:12", duels=2
    )
    assert done.code == 0, done.err


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    [
        *(f"examples/{it}" for it in ("lattice.py", "dodger.py", "dodger.c")),
        "kits/python/bot.py",
        "kits/c/bot.c",
    ],
)
def test_the_examples_play_salvo(name):
    spec = f"py:{shutil.copy(ROOT / name, '.')}"
    if name.endswith(".c"):
        subprocess.run(["cc", "-o", "bot", ROOT / name], check=True)
        spec = "cmd:./bot"
    duels = {}
    for firing in ("salvo", "salvo:1", "single"):
        assert contest("-s", spec, "-s", "normal", firing=firing, duels=4).code == 0
        duels[firing] = Path("out/duels.csv").read_text(), Path("out/moves.csv").read_text()
    assert duels["salvo:1"] == duels["single"] != duels["salvo"]


@pytest.mark.slow
def test_check_tries_salvos_when_a_bot_lists_them_or_when_asked():
    rules = *SMALL, "--touching", "allowed", "--sunk", "reveal", "--games", 1
    wrong = battlesim("check", bot(shoot_salvo="return position.unshot[:1]"), *rules)
    assert wrong.code == 4
    assert "named 1 cell for a salvo of 2" in wrong.out
    alone = battlesim("check", bot(), *rules).out
    assert "1 game without" in alone
    assert "duel" not in alone
    assert "1 duel;" in battlesim("check", bot(), *rules, "--firing", "salvo:3").out
    refused = battlesim("check", scripted("bot.py"), *rules, "--firing", "salvo")
    assert refused.code == 2
    assert "ready place watch salvo" in " ".join(refused.out.split())


def test_a_replay_judges_a_salvo_by_what_was_known_before_it():
    contest("-s", "hard", "-s", "expert", firing="salvo:4")
    replay = json.loads(battlesim("replay", "out", "-s", "hard", "--format", "json").out)
    [stored, _] = pd.read_csv("out/duels.csv").itertuples()
    assert (replay["winner"], replay["shots"][-1]["turn"]) == (stored.winner, stored.turns)
    assert [game["shots"] for game in replay["games"]] == [stored.first_shots, stored.second_shots]
    empty = simcli.solve().probabilities
    for shot in replay["shots"][:8]:
        cell = shot["cell"]
        assert shot["chance"] == pytest.approx(empty[cell[0]][int(cell[1:])], abs=1e-4)
    assert "Turn 1, hard's shots 1 to 4: " in battlesim("replay", "out", "-s", "hard").out


def test_a_salvo_contest_resumes_and_reports():
    field = "-s", "hard", "-s", "champion", "--duels", 3, "--firing", "salvo"
    battlesim("contest", *field, "--series", 3, "--out", "whole")
    battlesim("contest", *field, "--series", 1, "--out", "parts")
    assert battlesim("contest", "--resume", "--series", 3, "--out", "parts").code == 0
    assert Path("parts/duels.csv").read_text() == Path("whole/duels.csv").read_text()
    run = simcli.load("parts")
    assert len(run.shots()) == run.duels.first_shots.sum() + run.duels.second_shots.sum()


def test_solve_advises_a_salvo():
    advice = json.loads(
        battlesim("solve", "-", "--shots", 4, "--format", "json", stdin="E5 hit").out
    )
    assert len(set(advice["salvo"]) - {"E5"}) == 4
    assert advice["best"] == advice["salvo"][0]
    assert simcli.solve(["E5 hit"], shots=4).salvo == advice["salvo"]
    assert simcli.solve(["E5 hit"], firing="salvo:4").salvo == advice["salvo"]
    assert simcli.solve(["E5 hit"], shots=1).salvo == [simcli.solve(["E5 hit"]).best]
    assert "salvo" not in json.loads(battlesim("solve", "--format", "json").out)


def test_solve_advises_no_more_cells_than_are_left():
    assert sorted(simcli.solve(["A1 miss"], board="3x1", fleet=2, shots=5).salvo) == ["B1", "C1"]
    assert simcli.solve(["A1 hit", "B1 sunk"], board="3x1", fleet=2, shots=5).salvo == []


@pytest.mark.parametrize(
    "typed",
    [
        "miss\nhit\nmiss",
        "miss, hit, miss",
        "m h m",
        "miss\nmiss\nundo\nhit miss",
        "{2} miss, {1} hit; {0} miss",
    ],
)
def test_the_dialogue_takes_a_whole_salvo_before_it_advises_again(typed):
    cells = simcli.solve(shots=3).salvo
    done = battlesim("solve", "-i", "--shots", 3, stdin=typed.format(*cells))
    assert done.out.count("Best salvo") == 2
    assert set(done.out.splitlines()[-3:]) == {
        f"{cells[0]} miss",
        f"{cells[1]} hit",
        f"{cells[2]} miss",
    }


def test_the_dialogue_says_when_undo_takes_back_the_size_of_a_salvo():
    out = battlesim("solve", "-i", "--shots", 2, stdin="miss, miss\nshots 1\nundo").out
    assert "also took back 'shots 1'" in out


def test_the_dialogue_remembers_which_edition_names_the_ships():
    typed = "A1 hit patrol boat\nC1 hit destroyer"
    out = battlesim("solve", "-i", "--rules", "boxed", stdin=typed).out
    assert out.splitlines()[-2:] == ["A1 hit 2", "C1 hit 3"]


def test_the_dialogue_changes_the_size_of_a_salvo_between_turns():
    typed = "shots 2\nmiss\nshots 1\nmiss miss\nmiss\nmiss miss miss"
    out = battlesim("solve", "-i", "--firing", "salvo", stdin=typed).out
    sizes = [part.partition(">")[0].count(" ") + 1 for part in out.split("Fire at ")[1:]]
    assert sizes == [5, 2, 2, 2]
    assert "finish it or undo it first" in out
    assert "that is 3 answers, and 2 are due" in out


@pytest.mark.parametrize(
    ("typed", "recorded"),
    [
        ("miss, J10 hit, miss", "{0} miss, J10 hit, {2} miss"),
        ("Missed; it's a hit!; no hit", "{0} miss, {1} hit, {2} miss"),
        ("мимо ранил мимо", "{0} miss, {1} hit, {2} miss"),
        ("m, hit, m", "{0} miss, {1} hit, {2} miss"),
        ("a1 h a2 s a1-a2 h3 m", "A1 hit, A2 sunk A1-A2, H3 miss"),
        ("A1 hit, A2 hit and sunk, H 3 miss", "A1 hit, A2 sunk A1-A2, H3 miss"),
        ("miss J10 hit miss", None),
    ],
)
def test_the_dialogue_reads_a_salvos_answers_in_any_form(typed, recorded):
    out = battlesim("solve", "-i", "--shots", 3, stdin=typed).out
    if recorded:
        assert f"Recorded '{recorded.format(*simcli.solve(shots=3).salvo)}'." in out
    else:
        assert "Not recorded: put commas between the answers" in out


def test_the_dialogue_passes_over_the_answers_after_the_last_sinking():
    rules = "--board", "4x1", "--fleet", 2, "--shots", 3
    out = battlesim("solve", "-i", *rules, stdin="A1 hit, B1 sunk, miss").out
    assert "Recorded 'A1 hit, B1 sunk A1-B1'." in out
    assert "Finished in 2 shots" in out
