"""Live duels: what each player is told, and what a fault costs."""

import itertools
import subprocess
from pathlib import Path

import pandas as pd
import pytest

import simcli
from simcli.game.rules import FIRING, SUNK, TOUCHING, Rules
from simcli.players.factory import open_player
from simcli.players.faults import Limits
from simcli.players.spec import parse_spec, parse_specs
from simcli.settings.config import Contest
from simcli.settings.parsing import CONTEST_PARSERS, from_arguments, parse_settings
from tests.players.bots.support import duellist, program, python_bot, scripted
from tests.support import ROOT, battlesim, play_series

TINY = {"board": "4x3", "fleet": "3,2", "seed": 0}


def contest(*field, series=1, duels=4, **settings):
    return simcli.contest(strategy=list(field), series=series, duels=duels, **(TINY | settings))


@pytest.mark.parametrize(
    ("touching", "firing", "sunk"), [*itertools.product(TOUCHING, FIRING, SUNK)]
)
def test_the_engines_series_is_the_one_played_shot_by_shot(touching, firing, sunk):
    rules = {"touching": touching, "firing": firing, "sunk": sunk, "board": "7x6", "fleet": "4,2,1"}
    given = from_arguments({"strategy": ["hard:placer=edge", "hunt"], **rules}, CONTEST_PARSERS)
    pairing = Contest.playable({**parse_settings(given, CONTEST_PARSERS), "duels": 7})
    fast, slow = (play_series(pairing, [3, 4], in_engine) for in_engine in (True, False))
    assert (fast, len(slow.notes)) == (slow, 28)


@pytest.mark.parametrize("firing", ["single", "again"])
@pytest.mark.parametrize("other", ["twin=hard", "normal"])
def test_games_that_hard_plays_ahead_give_the_duels_played_shot_by_shot(other, firing):
    pairing = Contest(parse_specs(["hard", other]), firing=firing, duels=65, sunk="length")
    assert play_series(pairing, range(3), True) == play_series(pairing, range(3), False)


def test_built_ins_that_shoot_alike_share_a_memo_but_never_at_once():
    def opened(spec):
        return open_player(parse_spec(spec), Rules(), Limits(), sharers=101)

    with opened("ann=hard") as ann, opened("bob=hard") as bob:
        assert ann is not bob
    assert opened("cy=hard:mistakes=0.5") not in (ann, bob)
    assert opened("dee=hard:placer=edge") is ann


def test_a_program_hears_what_it_asked_for():
    field = f"a={scripted('a.py')}", f"b={scripted('b.py', 'ready place', 'A1-B1 A2-C2')}"
    run = contest(*field, duels=2, firing="again", trust=True)
    a, b = (Path(f"{name}.py.heard").read_text().split("quit\n")[-2].splitlines() for name in "ab")
    assert a[:2] == ["battlesim 1", "series 2"]
    games = [line.split() for line in a if line.startswith("game")]
    assert [words[1:5] + words[6:] for words in games] == [
        ["4x3", "3,2", "allowed", "reveal", "again", seat] for seat in ("first", "second")
    ]
    assert a[3:14] == [
        *("place", "shoot", "A1 hit", "shoot", "B1 sunk A1-B1", "shoot", "C1 miss"),
        *("incoming A1 hit", "incoming B1 hit", "incoming C1 sunk A1-C1", "incoming D1 miss"),
    ]
    assert a[-2:] == ["result won A2-C2 A1-B1", "over"]
    assert {line.split()[0] for line in b} & {"series", "incoming", "result", "place"} == {"place"}
    assert run.duels.to_numpy().tolist() == [
        [0, 0, "a", "b", "a", 3, 7, 5, "ok", "ok"],
        [0, 1, "b", "a", "a", 3, 6, 7, "ok", "ok"],
    ]


@pytest.mark.parametrize("showdown", ["shown", "hidden"])
def test_a_layout_is_in_no_bots_process_until_it_is_shown(showdown):
    # Every ship that the bot's process knows of, less those of the other's that it has sunk.
    search = (
        "import gc; known = {str(o) for o in gc.get_objects() if type(o).__name__ in "
        "('Placement', 'Referee')} - {str(s.ship) for s in position.shots}; "
        "assert self.duel or known <= {'A1-C1', 'A3-B3'}, known"
    )
    bot = duellist(
        "bot.py",
        shoot=search,
        place="return 'A1-C1 A3-B3'",
        end="open('seen', 'a').write(f'{result.won} {result.layout}\\n')",
    )
    other = scripted("other.py", layout="D1-D3 A2-B2")
    run = contest(bot, other, duels=1, showdown=showdown, trust=True)
    assert run.faults.empty
    shown = "D1-D3 A2-B2" if showdown == "shown" else None
    assert Path("seen").read_text() == f"False {shown}\n"


def test_a_bots_memory_lasts_exactly_one_series():
    note = "open('seen', 'a').write(f'{os.getpid()},{self.duel}\\n')"
    contest(duellist("bot.py", end=note), "hard", "hunt", series=2, duels=3, trust=True)
    seen = pd.read_csv("seen", names=["process", "duel"])
    assert seen.groupby("process").duel.agg(list).tolist() == [[0, 1, 2]] * 4


@pytest.mark.parametrize(
    ("method", "line", "kind", "words"),
    [
        ("shoot", "1 / 0", "crash", "ZeroDivisionError"),
        ("shoot", "return 'A1'", "illegal", "A1 a second time"),
        ("place", "return 'A1-C1 A1-A2'", "illegal", "overlaps"),
        ("place", "return 'A1-C1'", "illegal", "illegal fleet"),
        ("place", "return 7", "illegal", "place_fleet returned 7"),
        ("place", "time.sleep(9)", "timeout", "no layout within"),
        ("incoming", "os._exit(3)", "crash", "code 3"),
        ("end", "1 / 0", "crash", "ZeroDivisionError"),
    ],
)
def test_a_fault_costs_one_duel_and_the_bot_starts_afresh(method, line, kind, words):
    bot = duellist("bot.py", **{method: f"if self.duel == 1: {line}"})
    run = contest(bot, "hard", duels=4, move_timeout=0.3 if kind == "timeout" else 9)
    assert run.faults[["duel", "player", "fault"]].to_numpy().tolist() == [
        [duel, "bot", kind] for duel in (1, 3)
    ]
    assert words in run.faults.detail[0]
    assert run.duels.winner[[1, 3]].tolist() == ["hard", "hard"]
    assert run.standings.set_index("player").faults.to_dict() == {"bot": 2, "hard": 0}


@pytest.mark.parametrize(("method", "name"), [("incoming", "on_incoming"), ("end", "end_duel")])
def test_a_timeout_names_the_method_that_hung(method, name):
    run = contest(
        duellist("bot.py", **{method: "time.sleep(9)"}), "hard", duels=1, move_timeout=0.3
    )
    assert run.faults.detail.tolist() == [f"{name} did not return within 0.3 s (--move-timeout)"]
    assert run.faults.shot.isna().all()


def test_a_program_that_dies_on_a_result_is_not_said_to_crash_at_a_shot():
    bot = scripted("bot.py", "ready watch", fatal="result")
    [fault] = contest(bot, "hard", duels=2).faults.itertuples()
    assert (fault.duel, pd.isna(fault.shot)) == (1, True)
    assert "the previous game's" in fault.detail
    assert "`result`" in fault.detail


def test_nobody_wins_when_both_fault():
    field = (duellist(f"{name}.py", place="1 / 0") for name in "ab")
    run = contest(*field, duels=2)
    assert run.duels.winner.isna().all()
    assert run.standings[["rank", "elo", "win_rate"]].to_numpy().tolist() == [[1, 0, 0]] * 2


def test_a_bot_that_keeps_faulting_forfeits():
    run = contest(duellist("bot.py", place="1 / 0"), "hard", series=3, duels=5, max_faults=2)
    assert run.faults.fault.tolist() == ["crash"] * 2 + ["forfeit"] * 13
    assert set(run.duels.winner) == {"hard"}


def test_a_bot_that_cannot_start_stops_the_contest_or_forfeits():
    Path("broken.py").write_text("def (")
    flags = ("contest", "-s", "py:broken.py", "-s", "hard", "-s", "hunt", "--series=2", "--duels=3")
    assert battlesim(*flags).code == 2
    assert battlesim(*flags, "--keep-going", "--out=cup").code == 4
    last = simcli.load("cup").standings.iloc[-1]
    assert (last.player, last.win_rate, last.faults) == ("broken", 0, 12)


def test_bots_that_only_shoot_enter_unchanged_and_hide_by_the_placer():
    Path("one.txt").write_text("A1-C1 A3-B3")
    run = contest(python_bot("a.py"), program("b.py"), placer="file:one.txt")
    assert run.faults.empty
    assert run.duels.winner.tolist() == ["a", "b", "a", "b"]
    assert set(pd.read_csv(run.path / "moves.csv").layout) == {"A1-C1 A3-B3"}


@pytest.mark.slow
def test_the_examples_beat_hard_by_hiding():
    subprocess.run(
        ["cc", "-O2", "-Wall", "-Werror", "-o", "c", ROOT / "examples/dodger.c"], check=True
    )
    field = ["hard", f"py:{ROOT}/examples/dodger.py", "cmd:./c"]
    run = simcli.contest(strategy=field, gauntlet="hard", series=4, duels=60, seed=0)
    assert run.faults.empty
    assert (run.pairings.query("opponent == 'hard'").win_rate > 0.58).tolist() == [True, True]
