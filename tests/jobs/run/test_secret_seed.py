"""Two or more bots play under a seed that none of them can work out."""

import base64
import html
import json
import re
import shutil
import sys
from pathlib import Path

import pandas as pd
import pytest

import simcli
from simcli.game.placer import UNIFORM
from simcli.game.rules import Rules
from simcli.game.sea import Hider, engine_seed, is_secret, sea_for
from simcli.settings.config import Contest
from simcli.views.report.paths import without_paths
from tests.support import (
    assert_refused,
    battlesim,
    csv_bytes,
    edit_manifest,
    game_log,
    player_for,
    posix_only,
)

SECRET = 0xD1B54A32D192ED03_9E3779B97F4A7C15
BOT = """\
import simcli

class Bot(simcli.Strategy):
    def __init__(self, data: str = ""):
        self.data = data

    def shoot(self, position):
        {}
        return position.rng.choice(position.unshot)
"""
RULES = {"board": "5x5", "fleet": "3,2", "touching": "allowed"}
SMALL = [word for key, value in RULES.items() for word in (f"--{key}", value)]
BOTS = ["py:ann/ann.py", "py:bob/bob.py"]
RIVALS = [word for bot in BOTS for word in ("-s", bot)]
LENGTHS = {"run": {"games": 6}, "contest": {"series": 2, "duels": 3}}


def write_bot(path, line="pass"):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(BOT.format(line))


def play(kind, out, strategy=BOTS, **settings):
    return getattr(simcli, kind)(strategy=strategy, out=out, **RULES | LENGTHS[kind] | settings)


@pytest.fixture(autouse=True)
def draws(monkeypatch):
    """Stands in for the system's generator, which then gives SECRET, SECRET + 1 and so on."""
    write_bot("ann/ann.py")
    write_bot("bob/bob.py")
    numbers = iter(range(2**128 - 1 - SECRET, 0, -1))
    monkeypatch.setattr("simcli.jobs.run.session.randbelow", lambda _: next(numbers))


@pytest.mark.parametrize("kind", LENGTHS)
@pytest.mark.parametrize("trust", [False, True])
@pytest.mark.slow
def test_rivals_get_a_new_seed_that_repeats_the_run(kind, trust):
    field = [*BOTS, "hunt", "hard"]
    first, second = (play(kind, out, field, trust=trust) for out in ("first", "second"))
    assert [first.config["seed"], second.config["seed"]] == [SECRET, SECRET + 1]
    getattr(simcli, kind)(**first.config, out="again")
    assert csv_bytes("first") == csv_bytes("again")
    assert csv_bytes("first")["moves.csv"] != csv_bytes("second")["moves.csv"]


@pytest.mark.parametrize("end", [min, max])
def test_any_draw_is_a_secret_seed_that_can_be_given_back(monkeypatch, end):
    monkeypatch.setattr("simcli.jobs.run.session.randbelow", lambda bound: end(0, bound - 1))
    seed = play("run", "drawn").config["seed"]
    assert is_secret(seed)
    assert play("run", "given", seed=seed).config["seed"] == seed


def test_a_lone_bot_an_object_and_a_given_seed_draw_nothing():
    class Own(simcli.Strategy):
        def shoot(self, position):
            return position.unshot[0]

    assert play("run", "lone", [BOTS[0], Own, "hard"]).config["seed"] == 0
    assert play("run", "given", seed=0).config["seed"] == 0
    Path("cup.toml").write_text(f"seed = {SECRET + 7}")
    assert play("run", "filed", config="cup.toml").config["seed"] == SECRET + 7


def test_a_presets_seed_is_too_public_for_rivals():
    assert play("run", "lone", BOTS[:1], config="regression").config["seed"] == 1
    assert play("run", "rivals", config="regression").config["seed"] == SECRET


@pytest.mark.parametrize("kind", LENGTHS)
@pytest.mark.slow
def test_resume_and_reuse_inherit_the_seed(kind, caplog):
    key, field = next(iter(LENGTHS[kind])), [*BOTS, "hard"]
    play(kind, "part", field, **{key: 2})
    play(kind, "reused", field, reuse="part", **{key: 4})
    assert re.search(r"taking over \d", caplog.text)
    assert "guess" not in caplog.text
    getattr(simcli, kind)(out="part", resume=True, **{key: 4})
    play(kind, "whole", field, seed=SECRET, **{key: 4})
    assert csv_bytes("part") == csv_bytes("reused") == csv_bytes("whole")


def test_a_reused_short_seed_gets_a_note_only_among_rivals(caplog):
    play("run", "old", BOTS[:1], seed=7)
    assert play("run", "lone", BOTS[:1], reuse="old").config["seed"] == 7
    assert play("run", "given", reuse="old", seed=8).config["seed"] == 8
    assert "guess" not in caplog.text
    assert play("run", "rivals", reuse="old").config["seed"] == 7
    assert caplog.text.count("a bot could guess the reused seed 7") == 1


def test_compare_tells_a_drawn_seed_that_no_folder_keeps(caplog):
    command = "compare", *RIVALS, *SMALL, "--games", 20, "--format", "json"
    drawn, given = battlesim(*command), battlesim(*command, "--seed", SECRET)
    assert drawn.out == given.out
    battlesim(*command, "--out", "kept")
    assert caplog.messages == [f"--seed {SECRET} repeats these games"]
    assert simcli.load("kept").config["seed"] == SECRET + 1


@pytest.mark.parametrize("seed", [2**64, SECRET])
def test_every_reader_carries_a_long_seed(seed):
    run = play("run", "run", [BOTS[0], "hard"], seed=seed, adjust_luck=False)
    assert {int(it) for it in pd.read_csv("run/summary.csv").seed} == {seed}
    assert {int(it) for it in simcli.load("run").summary.seed} == {seed}
    shutil.copytree("run", "bare", ignore=shutil.ignore_patterns("*.bin", "*.npz"))
    assert battlesim("compare", "run", "bare", "--identical").code == 0
    assert simcli.load("bare").shots().equals(run.shots())
    replay = battlesim("replay", "bare", "-s", "hard", "--game", 3)
    assert (replay.code, replay.err) == (0, "")
    edit_manifest("bare", seed=seed + 1)
    assert "the seeds differ" in "".join(battlesim("compare", "run", "bare")[1:])

    stored, game = pd.read_csv("run/moves.csv").iloc[3], simcli.Game(seed, game=3, **RULES)
    cells = []
    while not game.over:
        cells.append(str(game.fire(game.position.rng.choice(game.position.unshot)).cell))
    assert (game.layout, " ".join(cells)) == (stored.layout, stored.cells)


def test_a_seed_that_is_too_long_is_refused():
    assert_refused(battlesim("run", "--seed", 2**128), "--seed", "whole number")
    for command in ("solve", "hide", "play"):
        assert_refused(battlesim(command, "--seed", 2**64), "--seed", "whole number")
    assert battlesim("check", BOTS[0], *SMALL, "--games", 2, "--seed", SECRET).code == 0


def test_each_game_and_purpose_has_an_engine_seed_of_its_own():
    assert engine_seed(2**64 - 1, 5, "hide") == 2**64 - 1
    seeds = [engine_seed(SECRET, game, purpose) for game in range(50) for purpose in ("", "hide")]
    assert len(set(seeds)) == 100
    assert seeds[0] == 0xF142C46866CB53EE  # stored runs depend on it
    assert Hider(Rules(), UNIFORM).deal(SECRET, 0) != sea_for(Rules()).deal(SECRET, 0)


def test_a_built_in_plays_whole_games_as_it_does_shot_by_shot():
    played = player_for("hard", Rules()).play(SECRET, range(3, 8), record=True)
    logs = [game_log("hard", Rules(), game, SECRET) for game in range(3, 8)]
    assert played.shots.tolist() == list(map(len, logs))
    assert [it.cells.split() for it in played.notes] == [[str(s.cell) for s in it] for it in logs]


def test_luck_is_that_of_the_games_own_layout():
    games = simcli.run(strategy="hard", games=200, seed=SECRET, adjust_luck=True, out="run").games
    assert (games.shots - games.luck).std() < 0.7 * games.shots.std()


@pytest.mark.parametrize(
    ("seed", "other", "is_long"),
    [(SECRET, BOTS[0], True), (SECRET, "hunt", False), (7, BOTS[0], False)],
)
def test_a_sides_seed_is_long_where_a_bot_plays_under_a_secret_one(seed, other, is_long):
    contest = Contest(Contest.parsers["strategy"](["hard", other]), seed=seed)
    assert [is_secret(side.seed) for side in contest.sides(0)] == [is_long] * 2


@pytest.mark.parametrize("kind", LENGTHS)
@posix_only("sh")
def test_only_a_python_bot_is_given_a_long_seed(kind):
    write_bot("ann/ann.py", "raise ValueError(position._history.seed)")
    Path("bob/bob.sh").write_text("read a; echo ready salvo; read a b c d e seed f; echo $seed")
    details = play(kind, "out", [BOTS[0], "cmd:sh bob/bob.sh", "hard"]).faults.detail
    python, program = (
        details.str.extract(it)[0].dropna().map(int) for it in (r"Error: (\d+)", r"answered '(\d+)")
    )
    assert min(python) > 2**64
    assert SECRET not in set(python)
    assert max(program) < 2**31


SEARCHER = """\
import os, sys, simcli

def places():
    yield "arguments", repr((sys.argv, os.environ)).encode()
    for pid in filter(str.isdigit, os.listdir("/proc")):
        yield from files(f"/proc/{pid}/cmdline")
    for folder, _, names in os.walk(".", followlinks=True):
        yield from files(*(os.path.join(folder, name) for name in names))

def files(*paths):
    for path in paths:
        try:
            yield path, open(path, "rb").read()
        except OSError:
            pass

class Bot(simcli.Strategy):
    def start_game(self, position):
        for place, data in places():
            assert b"%s"[::-1] not in data, place

    def shoot(self, position):
        return position.unshot[0]
"""


@pytest.mark.parametrize("trust", [False, True])
@pytest.mark.slow
def test_a_confined_bot_finds_the_seed_in_nothing_that_it_can_read(trust):
    Path("searcher.py").write_text(SEARCHER % str(SECRET)[::-1])
    Path("cup.toml").write_text(f"seed = {SECRET}")
    field, settings = ["py:searcher.py", BOTS[0]], {"config": "cup.toml", "trust": trust}
    play("run", "results/old", field, games=1, **settings)
    play("run", "results/new", field, games=2, reuse="results/old", **settings)
    run = play("run", "results/new", field, games=3, resume=True, **settings)
    assert run.faults.detail.str.contains("cup.toml").tolist() == [True] * 3 * trust


def texts_of(path):
    """Yields a file's text, and that of each picture in it, also with no markup or line ends."""
    text = path.read_bytes().decode(errors="replace")
    pictures = re.findall(r"base64,([\w+/=]+)", text)
    for each in (text, *(base64.b64decode(it).decode(errors="replace") for it in pictures)):
        yield from (each, html.unescape(re.sub(r"<[^>]*>|\s", "", each)))


@pytest.mark.parametrize("kind", LENGTHS)
@pytest.mark.slow
def test_a_report_holds_no_secret_seed_and_no_path(kind, tmp_path_factory, monkeypatch):
    top = tmp_path_factory.mktemp("zq")
    monkeypatch.setenv("HOME", str(home := top / "zqhome"))
    monkeypatch.chdir(Path(shutil.copytree(".", home)))
    own = home / "My zq, (zq) zq" / "zq"
    write_bot(own / "cy/cy.py", f"open({str(home / 'ann/ann.py')!r})")
    write_bot(own / "di/di.py", "raise ValueError(__file__)")
    write_bot(own / "ed/ed.py", "open('beside.txt')")
    (own / "ed/beside.txt").touch()
    (layouts := home / "zq" / "fleets.txt").parent.mkdir()
    layouts.write_text("A1-A3 C1-C2\nB2-D2 A5-B5\n")
    field = [
        *(f"py:{own}/{name}/{name}.py" for name in ("cy", "di", "ed")),
        *(f"{name}=py:~/ann/ann.py:data={top}/zq/{name}.bin" for name in ("fay", "gus")),
        f"hal=cmd:{sys.executable} '{own}/missing.py'",
        *(["hard"] if kind == "run" else ["hard:placer=file:~/zq/fleets.txt"]),
    ]
    settings = {"placer": f"file:{layouts}", "keep_going": True}
    play(kind, own / "old", field, **settings)
    run = play(kind, own / "new", field, reuse=own / "old", **settings)
    assert run.config["seed"] == SECRET
    assert run.faults.detail.str.contains("zq").any()
    page = simcli.report(run, top / "shared")
    assert "file:…/fleets.txt" in page.read_text()
    assert "…/di.py" in (page.parent / "bots/di.html").read_text()
    for path in filter(Path.is_file, page.parent.rglob("*")):
        # Compressed bytes hold any two letters by chance.
        words = [str(SECRET)[:12], str(top), sys.prefix]
        for text in texts_of(path):
            text = re.sub(r"base64,[\w+/=]+|sha256-\S+", "", text)
            found = [it for it in words + ["zq"] * (path.suffix in (".html", ".svg")) if it in text]
            assert not found, (path, re.findall(r".{0,60}zq.{0,60}", text))


def test_a_report_shows_a_short_seed_and_says_if_layouts_files_look_alike():
    placers = [Path(folder, "fleets.txt").absolute() for folder in ("ann", "bob")]
    for path in placers:
        path.write_text("A1-A3 C1-C2\n")
    run = play("run", "run", "hard", seed=4815, placer=[f"file:{path}" for path in placers])
    page = simcli.report(run, "page.html").read_text()
    assert "<dd>4815</dd>" in page
    assert "look alike" in page


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("a=py:/srv/Jo Doe/Bob's (2)/a.py:Bot", "a=py:…/a.py:Bot"),
        (
            r"cannot open C:\Users\Ann Lee\bots\a.txt, and D:/b/c.py",
            "cannot open …/a.txt, and …/c.py",
        ),
        (r"'C:\\Users\\ann\\a.txt' or '\\\\server\\share\\b.txt'", "'…/a.txt' or '…/b.txt'"),
        ('cmd:"/usr/bin/node /srv/a/b.js --in data/c"', 'cmd:"…/node …/b.js --in data/c"'),
        (
            "wary:placer=file:~/a/./b.txt,prior=file:../../c/d",
            "wary:placer=file:…/b.txt,prior=file:…/d",
        ),
        ("it ran in /home/jo, and a/b.txt is beside", "it ran in ~, and a/b.txt is beside"),
        ("copy '/a/b' to '/home/jo/c/d'", "copy '…/b' to '…/d'"),
        ("py:class/ann/bot.py", None),
        ("x = a / b / c + d[0]/e/f + g // h // i", None),
    ],
)
def test_only_the_folders_of_a_machines_paths_are_left_out(text, shown, monkeypatch):
    monkeypatch.setenv("HOME", "/home/jo")
    monkeypatch.setenv("USERPROFILE", r"C:\home\jo")
    assert without_paths(text) == (shown or text)


@pytest.mark.slow
def test_reuse_plays_again_where_confinement_may_have_mattered(caplog):
    (notes := Path("notes.txt").absolute()).touch()
    # Only a later game reads, so playing the first few again shows nothing.
    late = f"self.data += 'x' * (not position.shots); self.data[7:] and open('{notes}')"
    write_bot("ann/ann.py", late)
    terms = {"games": 10, "seed": 0}
    assert len(play("run", "confined", **terms).faults) == 1
    assert play("run", "trusted", reuse="confined", trust=True, **terms).faults.empty
    assert "17 of 20 games from confined: ann faulted while confined" in caplog.text
    play("run", "back", reuse="trusted", **terms)
    assert "nothing from trusted: bots have less access now" in caplog.text
    assert csv_bytes("back") == csv_bytes("confined")

    simcli.run(out="confined", resume=True, games=12, trust=True)
    assert json.loads(Path("confined/run.json").read_text())["confinement"] == ["off", "on"]
    assert play("run", "mixed", reuse="confined", trust=True, **terms).faults.empty
    assert simcli.run(out="trusted", resume=True, games=20).faults.game.tolist() == [17]


def test_reuse_plays_again_where_the_memory_limit_may_have_mattered(caplog):
    late = "self.data += 'x' * (not position.shots)\n        if self.data[7:]: raise MemoryError"
    write_bot("ann/ann.py", late)
    terms = {"games": 10, "seed": 0}
    assert play("run", "old", memory_limit="1G", **terms).faults.fault.tolist() == ["memory"]
    for out, limit, note in (
        ("same", "1024M", "20 of 20 games from old"),
        ("more", None, "17 of 20 games from old: ann ran out of memory, and has more memory now"),
        ("less", "512M", "nothing from old: bots have less memory now"),
    ):
        play("run", out, reuse="old", memory_limit=limit, **terms)
        assert note in caplog.text
