import json
import re
from pathlib import Path

import pytest

from tests.players.bots.support import duellist, program, python_bot, scripted
from tests.support import ROOT, battlesim

ONE_RULE = ("--sunk=reveal", "--touching=allowed")


def test_a_good_bot_passes_under_every_rule():
    code, out, _ = battlesim("check", f"hunter=py:{ROOT}/kits/python/bot.py")
    assert code == 0
    assert out.startswith("hunter: ok. 40 games without a fault")


@pytest.mark.parametrize(
    ("write", "body", "words"),
    [
        (python_bot, "[][0]", ["At shot 4 of game 1", "shot 3: C1", "Traceback", "[][0]"]),
        (python_bot, "while True: pass", ["no shot within 1 s", 'bot.py", line 11 in shoot']),
        (program, "reply = 'B1'", ["fired at B1 a second time", "> C1 ", "> shoot\n    < B1"]),
        (program, "reply = 'thinking'", ["which is no cell", "must start with #"]),
        (program, "os.write(1, b'D1'); time.sleep(9)", ["'D1' without ending the line"]),
        (program, "print(reply); continue", ["does not flush", "> shoot"]),
        (python_bot, "return random.choice(position.unshot)", ["change under the same seed"]),
        (python_bot, "return position.unshot[len(seen)]", ["with the order of the games"]),
    ],
)
@pytest.mark.slow
def test_what_is_wrong_is_said_with_its_evidence(write, body, words):
    top = "seen = []; simcli.Strategy.end_game = lambda *_: seen.append(1)" * (write is python_bot)
    bot = write("bot.py", body, [1], top)
    code, out, _ = battlesim("check", bot, *ONE_RULE, "--move-timeout=1")
    assert code == 4
    assert all(word in out for word in words), out


@pytest.mark.slow
def test_a_program_that_never_flushes_is_found_out_before_the_start_up_limit():
    code, out, _ = battlesim("check", program("bot.py", flush=False))
    assert code == 2
    assert "does not flush" in out
    assert "within 30 s" not in out


def test_a_bot_that_suits_only_some_rules_is_told_how_to_narrow_the_trial():
    bot = python_bot("bot.py", "assert position.rules.touching == 'apart'", [0])
    code, out, _ = battlesim("check", bot, "--games=1")
    assert (code, "--touching apart --sunk reveal" in out) == (4, True)


@pytest.mark.slow
def test_the_output_is_the_same_for_any_number_of_workers():
    python_bot("class/ann.py", "while True: pass", [0])
    python_bot("class/bob.py", "[][0]", [1])
    python_bot("class/cy.py")
    flags = ("check", "py:class/*.py", "hard", "py:gone.py", *ONE_RULE, "--move-timeout=0.5")
    one, three = (battlesim(*flags, "--workers", count) for count in (1, 3))
    assert one == three
    assert re.findall(r"^(\w+): ", one.out, re.MULTILINE) == ["ann", "bob", "cy", "hard", "gone"]


@pytest.mark.slow
def test_bots_are_checked_side_by_side():
    for own, other in (("ann", "bob"), ("bob", "ann")):
        meet = f"open('{Path.cwd() / own}', 'w')\n"
        meet += f"while not os.path.exists('{Path.cwd() / other}'): time.sleep(0.01)"
        python_bot(f"class/{own}.py", top=meet)
    assert battlesim("check", "py:class/*.py", *ONE_RULE, "--workers=2", "--trust").code == 0


@pytest.mark.slow
def test_one_bots_rules_are_tried_side_by_side():
    meet = (
        "open(position.rules.touching, 'w').close()\n"
        "while not all(map(os.path.exists, ['allowed', 'apart'])): time.sleep(0.01)"
    )
    bot = python_bot("bot.py", meet, [0])
    assert battlesim("check", bot, "--sunk=reveal", "--workers=2", "--trust").code == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    "body", ["pass", "assert position.rules.sunk == 'reveal'", "while True: pass"]
)
def test_one_bots_verdict_is_the_same_for_any_number_of_workers(body):
    flags = ("check", python_bot("bot.py", body, [0]), "--games=1", "--move-timeout=0.5")
    one, three = (battlesim(*flags, "--workers", count) for count in (1, 3))
    assert (one, one.code) == (three, 0 if body == "pass" else 4)


def test_a_class_is_checked_bot_by_bot():
    python_bot("class/ann.py")
    python_bot("class/bob.py", "return 7", [0])
    result = battlesim("check", "py:class/*.py", *ONE_RULE, "--format=json")
    assert [(row["strategy"], row["status"]) for row in json.loads(result.out)] == [
        ("ann", "ok"),
        ("bob", "faults"),
    ]


def test_a_shoot_batch_that_the_bots_own_file_does_not_show_is_tried_too():
    Path("base.py").write_text("def shoot_batch(many): return [it.unshot[-1] for it in many]")
    Path("bot.py").write_text("from base import *\ndef shoot(position): return position.unshot[0]")
    code, out, _ = battlesim("check", "py:bot.py", *ONE_RULE)
    assert (code, "in a batch, shot 1 of game 0" in out) == (4, True)


@pytest.mark.parametrize(
    ("condition", "chance"),
    [
        ("(rules.touching, rules.sunk) == ('apart', 'reveal')", "os.urandom(8)"),
        ("(rules.touching, rules.sunk) == ('allowed', 'named')", "os.urandom(8)"),
        ("rules.sunk == 'named'", "AT_START"),
        ("rules.touching == 'apart'", "AT_START"),
    ],
)
@pytest.mark.slow
def test_a_bot_that_changes_under_only_some_rules_is_unrepeatable(condition, chance):
    Path("bot.py").write_text(
        "import os, random\nAT_START = os.urandom(8)\n"
        "def shoot(position):\n    rules = position.rules\n"
        f"    return random.Random({chance} if {condition} else 0).choice(position.unshot)"
    )
    code, out, _ = battlesim("check", "py:bot.py")
    assert (code, "change under the same seed" in out) == (4, True)


ONE_SEA = ("--touching=apart", "--sunk=reveal", "--games=2", "--board=4x3", "--fleet=3,2")


def test_an_illegal_layout_is_explained_with_its_lines():
    code, out, _ = battlesim("check", scripted("bot.py", layout="A1-C1 A2-B2"), *ONE_SEA)
    assert code == 4
    assert "placed an illegal fleet" in out
    assert "touches" in out
    assert "> place\n    < A1-C1 A2-B2" in out


@pytest.mark.parametrize(
    ("bodies", "code", "words"),
    [
        ({}, 0, "4 duels (it can place and watch)"),
        ({"incoming": "1 / 0"}, 4, "ZeroDivisionError"),
        ({"place": "position.rng.seed()"}, 4, "change under the same seed"),
        ({"place": "self.placed = 1", "shoot": "self.placed"}, 0, "For contests only"),
    ],
)
def test_a_bots_duels_are_tried(bodies, code, words):
    result = battlesim("check", duellist("bot.py", **bodies), *ONE_SEA[:3])
    assert (result.code, words in result.out) == (code, True)
