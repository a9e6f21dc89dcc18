import json
import re
from pathlib import Path

import pytest

import simcli
from tests.support import assert_refused, battlesim, battlesim_process, edit_manifest, edit_rows


@pytest.fixture(autouse=True)
def run(stored):
    return simcli.load(stored("run"))


def stored_games(run, strategy, touching="allowed", firing="single"):
    where = "strategy == @strategy and touching == @touching and firing == @firing"
    return run.games.query(where).set_index("game")


def test_a_replay_takes_the_stored_shots_and_turns(run):
    shots = simcli.replay(run, strategy="hunt", game=17, touching="apart", firing="again")
    game = stored_games(run, "hunt", "apart", "again").loc[17]
    assert (len(shots), shots.turn.max()) == (game.shots, game.turns)


def test_the_board_is_drawn_before_every_shot_of_the_worst_game(run):
    games = stored_games(run, "hard")
    code, out, _ = battlesim("replay", "run", "-s", "HARD", "--game", "worst")
    assert (code, out.count("\nChance ")) == (0, games.shots.max())
    assert f"hard plays game {games.shots.idxmax()}," in out
    assert out.endswith("This is the stored result.\n")


def test_the_costliest_shots_are_the_farthest_below_the_best_chance(run):
    shots = simcli.replay(run, strategy="hunt", game=3)
    costly = simcli.replay(run, strategy="hunt", game=3, costliest=True)
    expected = shots.assign(cost=shots.highest - shots.chance).nlargest(5, "cost")
    assert costly.drop(columns="likeliest").equals(expected.reset_index(drop=True))

    flags = ("replay", "run", "-s", "hunt", "--game", 3)
    whole, alone = battlesim(*flags).out, battlesim(*flags, "--costliest").out
    listed = alone[alone.index("hunt's costliest shots") :]
    assert (whole.endswith(listed), "Turn 1" in alone) == (True, False)
    rows = re.findall(r"^ *(\d+) +(\w+) \w+ +\S+% +(\w+) ", listed, re.MULTILINE)
    assert rows == list(zip(map(str, costly.shot), costly.cell, costly.likeliest, strict=True))


def test_a_duel_lists_each_players_costliest_among_the_shots_that_it_fired(run):
    flags = ("replay", "run", "-s", "hunt", "--vs", "hard", "--format", "json")
    duel = json.loads(battlesim(*flags).out)
    assert [row["strategy"] for row in duel["costliest"]] == ["hunt"] * 5 + ["hard"] * 5
    assert all(any(s.items() <= row.items() for s in duel["shots"]) for row in duel["costliest"])
    del duel["shots"]
    assert json.loads(battlesim(*flags, "--costliest").out) == duel


@pytest.mark.usefixtures("small_pieces")
def test_the_game_lost_most_to_another_is_found(run):
    ours, theirs = (stored_games(run, name, "apart").shots for name in ("hard", "hunt"))
    game = (ours - theirs).idxmax()
    flags = ("-s", "hard", "--lost-to", "HUNT", "--touching", "apart", "--costliest")
    out = battlesim("replay", "run", *flags).out
    assert f"hard plays game {game}," in out
    assert f"it took {ours[game]} shots, and hunt {theirs[game]}\n" in out


def test_solve_reads_the_log_and_gives_the_same_odds(run):
    shots = simcli.replay(run, strategy="hard", game=3)
    for flags in ((), ("--vs", "hunt")):
        log = battlesim("replay", "run", "-s", "hard", "--game", 3, "--format", "log", *flags).out
        assert simcli.solve(log).best is None
    lines = [line for line in log.splitlines() if not line.startswith("#")]
    cell, odds = shots.cell[10], simcli.solve(lines[:11]).probabilities
    assert odds.loc[int(cell[1:]), cell[0]] == shots.chance[10] <= shots.highest[10]


@pytest.mark.parametrize("game", [4, 5])
def test_a_duel_is_the_one_that_the_run_counted(run, game):
    flags = ("-s", "hard", "--vs", "twin", "--game", game, "--format", "json")
    duel = json.loads(battlesim("replay", "run", *flags).out)
    first, second = stored_games(run, "hard").shots[[game, 9 - game]]
    assert duel["winner"] == ("hard" if first <= second else "twin")
    assert [shot["strategy"] for shot in duel["shots"][:4]] == ["hard", "twin"] * 2
    assert duel["shots"][-1]["turn"] == min(first, second)


def test_a_replay_that_differs_from_the_file_says_so(caplog):
    edit_rows("run/games.csv", lambda table: table.assign(shots=100))
    assert "differs from the stored" in battlesim("replay", "run", "-s", "hard").out
    assert re.search(r"took 100 shots then, and took \d+ shots now; the strategy", caplog.text)


def test_a_replay_by_a_later_version_is_not_the_stored_game_though_its_score_is(caplog):
    manifest = json.loads(Path("run/run.json").read_text())
    manifest["strategies"]["hard"]["play_version"] = 0
    Path("run/run.json").write_text(json.dumps(manifest))
    assert "differs from the stored" in battlesim("replay", "run", "-s", "hard").out
    assert "hard plays differently now (version 1, not 0)" in caplog.text
    assert "This is the stored result" in battlesim("replay", "run", "-s", "hunt").out


def test_a_run_without_its_games_can_be_replayed_by_number_only(caplog):
    worst = battlesim("replay", "run", "-s", "hard", "--game", "worst")
    Path("run/games.csv").unlink()
    assert battlesim("replay", "run", "-s", "hard", "--game", "worst") == worst
    Path("run/journal.bin").unlink()
    assert battlesim("replay", "run", "-s", "hard", "--format", "markdown").code == 0
    assert "could not be checked" in caplog.text
    assert_refused(battlesim("replay", "run", "-s", "hard", "--game", "worst"), "games.csv")
    assert_refused(battlesim("replay", "run", "-s", "hard", "--lost-to", "hunt"), "games.csv")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("run", ["--strategy", "hunt, hard, twin"]),
        ("run -s hard --vs twim", ["--vs", "'twin'"]),
        ("run -s hard --game 201", ["--game", "0 to 200"]),
        ("run -s hard --game wrost", ["--game", "'worst'"]),
        ("run -s hard --game 200 --vs hunt", ["no duel"]),
        ("run -s hard --delay soon", ["--delay"]),
        ("run -s hard --lost-to twin", ["--lost-to", "hard never took more shots than twin"]),
        ("run -s hard --lost-to hnut", ["--lost-to", "'hunt'"]),
        ("run -s hard --lost-to hunt --game 3", ["leave out --game"]),
        ("run -s hard --costliest --format log", ["--costliest", "give one"]),
        ("nowhere -s hard", ["run.json"]),
    ],
)
def test_a_game_that_the_run_does_not_have_is_refused(arguments, words):
    assert_refused(battlesim("replay", *arguments.split()), *words)


STATEFUL = """
import os, simcli

class Bot(simcli.Strategy):
    def shoot(self, position):
        with open("games", "a") as games:
            games.write("." * (not position.shots))
        assert os.path.getsize("games") != 3 or len(position.shots) < %d
        return position.unshot[0]
"""


@pytest.fixture
def stateful(request):
    """Its third game crashes, and that game played alone does not."""
    Path("bot.py").write_text(STATEFUL % getattr(request, "param", 4))
    Path("fleets.txt").write_text("A1-E1 A3-D3 A5-C5 A7-C7 A9-B9")
    rules = {"touching": "allowed", "firing": "single", "placer": "file:fleets.txt"}
    simcli.run(strategy=["py:bot.py", "hard"], games=4, out="bots", trust=True, **rules)


@pytest.mark.parametrize(("stateful", "shots"), [(4, 4), (0, 0)], indirect=["stateful"])
def test_a_bots_game_is_shown_as_it_happened_without_its_files(stateful, shots, caplog):
    Path("bot.py").unlink()
    Path("fleets.txt").unlink()
    caplog.clear()
    code, out, _ = battlesim("replay", "bots", "-s", "bot", "--game", "worst")
    assert (code, out.count("\nChance "), caplog.text) == (0, shots, "")
    assert "bot's game ends in a fault (crash): raised AssertionError" in out
    assert out.endswith("This is the stored result.\n")


def test_a_fault_loses_the_duel(stateful):
    flags = ("-s", "bot", "--vs", "hard", "--game", 2, "--format", "json")
    duel = json.loads(battlesim("replay", "bots", *flags).out)
    assert (duel["winner"], duel["games"][0]["fault"], len(duel["shots"])) == ("hard", "crash", 8)


@pytest.mark.parametrize("kind", ["run", "contest"])
@pytest.mark.parametrize("bot", ["cmd:touch {}", "py:planted.py"])
@pytest.mark.slow
def test_opening_a_folder_starts_no_bot_that_it_names(kind, bot, tmp_path):
    started = tmp_path / "started"
    Path("planted.py").write_text(f"open({str(started)!r}, 'w')")
    size = {"run": {"games": 4}, "contest": {"series": 2, "duels": 2}}[kind]
    getattr(simcli, kind)(strategy=["bot=hunt", "hard", "easy"], out="theirs", **size)
    edit_manifest("theirs", strategy=[f"bot={bot.format(started)}", "hard", "easy"])

    for pair in (["bot", "hard"], ["hard", "bot"]):
        result = battlesim("replay", "theirs", "-s", pair[0], "--vs", pair[1])
        assert_refused(result, "the moves of bot were not kept", "without --no-games-csv")
    with pytest.raises(simcli.InputError, match="the moves of bot were not kept"):
        simcli.load("theirs").shots()
    assert battlesim("replay", "theirs", "-s", "hard", "--vs", "easy").code == 0
    assert battlesim("compare", "theirs").code == 0
    assert battlesim("compare", "theirs", "theirs", "--identical").code == 0
    assert 'type="range"' in simcli.report("theirs", "page.html").read_text()
    assert not started.exists()


@pytest.mark.parametrize(
    ("column", "text", "words"),
    [
        ("cells", "A1 A1", "A1 a second time"),
        ("cells", "A1", "stop short"),
        ("cells", "Z99", "off the 10x10 board"),
        ("layout", "A1-E1", "ship"),
    ],
)
@pytest.mark.slow
def test_edited_moves_are_refused(stateful, column, text, words):
    edit_rows("bots/moves.csv", lambda table: table.assign(**{column: text}))
    assert_refused(battlesim("replay", "bots", "-s", "bot"), "moves.csv, game 0 of bot", words)


@pytest.mark.parametrize("output_format", ["csv", "log"])
def test_a_program_gets_utf8_whatever_the_console(output_format):
    simcli.run(strategy="李明=hard", board="3x3", fleet=2, games=1, out="named")
    flags, console = ("replay", "named", "--format", output_format), {"PYTHONIOENCODING": "cp1252"}
    assert "李明" in battlesim_process(*flags, env=console, encoding="utf-8").out
