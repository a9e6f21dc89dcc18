"""A run that takes over from another has a fresh run's bytes, and plays only what it must."""

import dataclasses
import os
import random
import shutil
import sys
from collections import Counter
from pathlib import Path

import pytest

import simcli
from simcli.jobs.run import startup
from simcli.jobs.run.work import Duels, Games
from simcli.players.catalogue import BUILT_INS
from simcli.store.changes import version_changes
from simcli.store.store import Store
from simcli.store.writer import RunWriter
from tests.players.bots.support import duellist, program, python_bot
from tests.support import (
    ROOT,
    assert_refused,
    battlesim,
    csv_bytes,
    edit_manifest,
    edit_rows,
    posix_only,
)

SEA = {"board": "5x5", "fleet": "3,2", "seed": 0}
RUN = {**SEA, "strategy": ["hunt", "hard"], "touching": "allowed", "games": 9}
CUP = {**SEA, "strategy": ["hunt", "hard", "champion"], "series": 3, "duels": 5}
SHORT = {**SEA, "touching": "allowed", "firing": "single"}


@pytest.fixture(autouse=True)
def played(monkeypatch):
    """Counts the units that workers play, by the lane's players, but for the spot checks."""
    counts = Counter()

    class CountedGames(Games):
        def __call__(self, games):
            counts[self.entry.spec.name] += len((records := super().__call__(games)).units)
            return records

    class CountedDuels(Duels):
        def __call__(self, series):
            names = " ".join(sorted(spec.name for spec in self.pairing.strategy))
            counts[names] += len((records := super().__call__(series)).units)
            return records

    def uncounted(*arguments, play=startup._play):
        before, parts = counts.copy(), play(*arguments)
        counts.clear()
        counts.update(before)
        return parts

    monkeypatch.setattr(startup, "_play", uncounted)
    monkeypatch.setattr("simcli.jobs.run.work.Games", CountedGames)
    monkeypatch.setattr("simcli.jobs.run.work.Duels", CountedDuels)
    monkeypatch.setattr("os.fsync", lambda file: None)
    return counts


def everything(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def results(folder):
    journal = Store(Path(folder)).journal
    batches = journal.batches() if journal.has_results else ()
    return csv_bytes(folder), b"".join(it.table.swapaxes(0, 1).tobytes() for it in batches)


@pytest.fixture
def reusing(played, caplog):
    """Plays afresh and then with --reuse old. Gives what the second played, and said."""

    def play(command, **settings):
        fresh, before = command(**settings, out="fresh", overwrite=True), everything("old")
        played.clear()
        caplog.clear()
        command(**settings, reuse="old", out="new", overwrite=True)
        assert results("new") == results(fresh)
        assert simcli.load("new").config == fresh.config
        assert everything("old") == before
        [notice] = (line for line in caplog.messages if line.startswith("taking over"))
        return dict(played), notice

    return play


@pytest.mark.parametrize(
    ("change", "plays", "words"),
    [
        ({}, {}, "18 of 18 games from old"),
        (
            {"strategy": ["easy", "hard", "hunt"]},
            {"easy": 9},
            "18 of 27 games from old: easy is new",
        ),
        ({"strategy": ["hard"]}, {}, "hunt is left out"),
        ({"strategy": ["hunt", "hard=hard:mistakes=0.5"]}, {"hard": 9}, "hard has changed"),
        ({"games": 14}, {"hunt": 5, "hard": 5}, "it has only 9 games"),
        ({"games": 4}, {}, "8 of 8"),
        ({"firing": "again", "move_timeout": 1, "no_games_csv": True}, {}, "18 of 18"),
        (
            {"touching": "apart,allowed"},
            {"hunt": 9, "hard": 9},
            "hunt (placer uniform, touching apart) is new",
        ),
        ({"placer": "edge,uniform", "cross_placers": True}, {"hunt": 9, "hard": 9}, "18 of 36"),
        ({"seed": 1}, {"hunt": 9, "hard": 9}, "nothing from old: --seed was 0, not 1"),
        ({"sunk": "silent"}, {"hunt": 9, "hard": 9}, "--sunk was reveal, not silent"),
        ({"sunk": "named"}, {"hunt": 9, "hard": 9}, "--sunk was reveal, not named"),
    ],
)
def test_a_run_plays_only_what_is_new_or_changed(reusing, change, plays, words):
    simcli.run(**RUN, out="old")
    counts, notice = reusing(simcli.run, **RUN | change)
    assert counts == plays
    assert words in notice


@pytest.mark.parametrize(
    ("change", "plays"),
    [
        ({"strategy": ["champion", "hunt", "hard"]}, {}),
        ({"strategy": ["hard", "easy", "hunt"]}, {"easy hard": 3, "easy hunt": 3}),
        ({"strategy": ["hunt", "hard=hard:placer=edge"]}, {"hard hunt": 3}),
        ({"gauntlet": "hunt", "series": 5}, {"champion hunt": 2, "hard hunt": 2}),
        ({"series": 2}, {}),
        *(
            ({"strategy": ["hunt", "hard"], key: value}, {"hard hunt": 3})
            for key, value in {
                **{"duels": 4, "firing": "again", "showdown": "hidden"},
                **{"placer": "edge", "touching": "apart"},
            }.items()
        ),
    ],
)
def test_a_contest_plays_only_what_is_new_or_changed(reusing, change, plays):
    simcli.contest(**CUP, out="old")
    assert reusing(simcli.contest, **CUP | change)[0] == plays


def test_a_built_in_or_a_battlesim_that_plays_differently_is_played_again(reusing, monkeypatch):
    simcli.run(**RUN, out="old")
    monkeypatch.setitem(
        BUILT_INS, "hunt", dataclasses.replace(BUILT_INS["hunt"], versions=(99,) * 21)
    )
    assert reusing(simcli.run, **RUN)[0] == {"hunt": 9}
    edit_manifest("old", stream_version=0)
    assert reusing(simcli.run, **RUN)[0] == {"hunt": 9, "hard": 9}


def test_the_games_of_a_placer_that_deals_differently_open_but_are_not_extended(reusing):
    settings = RUN | {"placer": "guarded"}
    simcli.run(**settings, out="old")
    shutil.copytree("old", "new")
    edit_manifest("old", placer_versions={"guarded": 0})
    assert "the layouts of guarded changed" in battlesim("compare", "old", "new").out
    resumed = battlesim("run", "--out", "old", "--resume", "--games", 20)
    assert_refused(resumed, "guarded deals differently now")
    assert reusing(simcli.run, **settings)[0] == {"hunt": 9, "hard": 9}


def test_a_changed_placer_costs_only_the_pairings_of_those_who_hide_by_it():
    field = {"strategy": ["hunt", "hard", "shy=hard:placer=adaptive"], "series": 1, "duels": 2}
    simcli.contest(**field, out="old")
    edit_manifest("old", placer_versions={"adaptive": 0})
    store = Store(Path("old"))
    assert list(version_changes(store.manifest, store.config)) == ["shy"]


@pytest.mark.parametrize(("command", "settings"), [(simcli.run, RUN), (simcli.contest, CUP)])
def test_built_ins_are_taken_over_for_a_record_only_with_their_moves(reusing, command, settings):
    command(**settings, out="old")
    counts, notice = reusing(command, **settings, record=True)
    assert (sum(counts.values()) > 0, "nothing" in notice, "moves.csv" in notice) == (True,) * 3
    shutil.rmtree("old")
    Path("new").rename("old")
    for record in (True, False):
        backwards = {"strategy": settings["strategy"][::-1], "record": record}
        assert reusing(command, **settings | backwards)[0] == {}


def test_a_changed_file_of_layouts_is_played_again(reusing):
    settings = {**RUN, "strategy": "hard", "placer": ["uniform", "file:mine.txt"]}
    Path("mine.txt").write_text("A1-A3 C1-C2")
    simcli.run(**settings, out="old")
    assert reusing(simcli.run, **settings)[0] == {}
    Path("mine.txt").write_text("A1-A3 E4-E5")
    assert reusing(simcli.run, **settings) == (
        {"hard": 9},
        "taking over 9 of 18 games from old: mine.txt has changed",
    )


@pytest.mark.parametrize("has_journal", [True, False])
@pytest.mark.parametrize(
    ("damage", "games", "words"),
    [
        (lambda: Path("old/checkpoint.npz").unlink(), 0, "18 of 18"),
        (lambda: os.truncate("old/games.csv", 800), 9, "not as the run wrote"),
        (lambda: Path("old/games.csv").unlink(), 9, "games.csv is missing"),
        (lambda: edit_rows("old/games.csv", lambda t: t.assign(shots=20)), 9, "not as the run"),
    ],
)
def test_a_damaged_file_costs_games_only_without_a_journal(
    reusing, has_journal, damage, games, words
):
    simcli.run(**RUN, out="old")
    damage()
    if not has_journal:
        Path("old/journal.bin").unlink()
    counts, notice = reusing(simcli.run, **RUN)
    assert counts.get("hard", 0) == (0 if has_journal else games)
    assert ("18 of 18" if has_journal else words) in notice


@pytest.mark.parametrize(
    ("damage", "games", "words"),
    [
        (lambda: edit_manifest("old", strategy=["gone"]), 9, "gone"),
        (lambda: simcli.run(**RUN, out="old", overwrite=True, no_games_csv=True), 9, "--no-games"),
    ],
)
def test_what_a_folder_does_not_hold_is_played(reusing, damage, games, words):
    simcli.run(**RUN, out="old")
    damage()
    counts, notice = reusing(simcli.run, **RUN)
    assert counts.get("hard", 0) == games
    assert words in notice


def test_a_contest_that_went_on_without_its_journal_is_played_again(reusing):
    settings = {**CUP, "strategy": ["hunt", "hard"]}
    simcli.contest(**settings | {"series": 1}, out="old")
    Path("old/journal.bin").unlink()
    simcli.contest(out="old", resume=True, series=3)
    assert reusing(simcli.contest, **settings) == (
        {"hard hunt": 3},
        "taking over nothing from old: it has no journal, and duels.csv does not tell all",
    )


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("run --reuse nowhere --out new", ["--reuse", "run.json"]),
        ("contest --reuse old --out new", ["holds a run, not a contest"]),
        ("run --reuse old --out old --overwrite", ["another --out"]),
        ("run --reuse link/games.csv --out ./old/ --resume --games 20", ["another --out"]),
    ],
)
@posix_only("links")
def test_a_wrong_folder_is_refused_with_nothing_written(arguments, words):
    simcli.run(**RUN, out="old")
    Path("link").symlink_to("old")
    before = everything(".")
    assert_refused(battlesim(*arguments.split()), *words)
    assert everything(".") == before


@pytest.mark.parametrize("gone", [False, True])
@pytest.mark.parametrize(("command", "settings"), [(simcli.run, RUN), (simcli.contest, CUP)])
def test_a_stopped_run_goes_on_taking_over(command, settings, gone, played, monkeypatch, caplog):
    command(**settings, out="old")
    settings = {**settings, "strategy": ["easy", *settings["strategy"]]}
    fresh, add = command(**settings), RunWriter.add

    def stop_early(writer, batch):
        add(writer, batch.split(1)[0])
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(RunWriter, "add", stop_early)
        with pytest.raises(simcli.Interrupted):
            command(**settings, reuse="old", out="new")
    if gone:
        shutil.rmtree("old")
    played.clear()
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    assert results(command(out="../new", resume=True)) == results(fresh)
    assert all("easy" in names for names in played) != gone
    assert ("old is gone" in caplog.text) == gone


@pytest.mark.slow
def test_a_class_is_judged_by_its_files_wherever_they_lie(reusing):
    python_bot("class/ann.py", "[][0]", [2], top="print('hello')")
    python_bot("class/bob.py", top="import _helper")
    Path("class/_helper.py").touch()
    settings = {**SHORT, "games": 4, "strategy": ["py:class/*.py", program("cy.py")]}
    simcli.run(**settings, out="old")
    Path("class/_helper.py").write_text("mended = True")
    python_bot("class/zoe.py")
    Path("class").rename("again")
    settings["strategy"][0] = "py:again/*.py"
    assert reusing(simcli.run, **settings) == (
        {"bob": 4, "zoe": 4},
        "taking over 8 of 16 games from old: bob has changed; zoe is new",
    )
    assert Path("new/logs/ann.log").read_text() == Path("old/logs/ann.log").read_text() != ""
    shutil.rmtree("old")
    Path("new").rename("old")
    assert reusing(simcli.run, **settings)[0] == {}


@pytest.mark.slow
def test_a_bot_with_no_file_to_check_it_by_is_played_again(reusing, monkeypatch):
    class Mine(simcli.Strategy):
        def shoot(self, position):
            return position.unshot[0]

    program("site-packages/module.py")
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("PYTHONPATH", str(Path.cwd() / "site-packages"), prepend=os.pathsep)
    settings = {**SHORT, "games": 2, "strategy": [Mine, "by_name=cmd:python -m module"]}
    simcli.run(**settings, out="old")
    assert reusing(simcli.run, **settings)[0] == {"Mine": 2, "by_name": 2}


@pytest.mark.slow
@pytest.mark.parametrize(("seconds", "games", "taken"), [(0.5, 0, 10), (20, 5, 7), (0.4, 5, 5)])
def test_a_timeout_stands_unless_the_limits_change(reusing, seconds, games, taken):
    """With more time it plays the games before the timeout too, as a bot may remember them."""
    settings = {**SHORT, "games": 5, "strategy": [program("bot.py", "time.sleep(1)", [2]), "hard"]}
    assert len(simcli.run(**settings, move_timeout=0.5, out="old").faults) == 1
    played, notice = reusing(simcli.run, **settings, move_timeout=seconds)
    assert played == Counter(bot=games) + Counter()
    assert notice.startswith(f"taking over {taken} of 10 games")


@pytest.mark.slow
def test_a_bot_that_forfeited_by_a_streak_is_not_played_again(reusing):
    settings = {**SHORT, "strategy": program("bot.py", "reply = 'A1'", range(2, 22))}
    assert simcli.run(**settings, games=24, out="old").faults.fault.iloc[-1] == "forfeit"
    for change in ({"games": 30}, {"games": 22}, {"games": 24, "max_faults": 3}):
        assert reusing(simcli.run, **settings, **change)[0] == {}


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["run", "contest"])
def test_faults_and_forfeits_come_out_as_in_a_fresh_run_whatever_changes(reusing, kind):
    rng, command = random.Random(kind), getattr(simcli, kind)
    field = [
        duellist("ann.py", shoot="assert position.rng.random() > 0.02, '=1, \"x\"'"),
        duellist("bob.py", place="assert position.rng.random() > 0.2"),
        *("py:missing.py", "hard", "hunt"),
    ]

    def settings():
        own = {"series": rng.randint(1, 3), "duels": 3}
        if kind == "run":
            own = {"games": rng.randint(1, 15), "touching": rng.sample(["allowed", "apart"], 2)}
        limit = {"max_faults": rng.choice([None, 1, 2, 4]), "keep_going": True}
        return {**SEA, "strategy": rng.sample(field, rng.randint(4, 5)), **own, **limit}

    command(**settings(), out="old")
    notices, faults = [], set()
    for _ in range(6):
        notices.append(reusing(command, **settings())[1])
        faults.update(simcli.load("new").faults.fault)
        shutil.rmtree("old")
        Path("new").rename("old")
    assert faults == {"crash", "forfeit"}
    assert sum("nothing" not in notice for notice in notices) > len(notices) / 2


@pytest.mark.slow
@pytest.mark.parametrize(("folder", "kept"), [("bots", 24), ("interrupted", 1), ("killed", 1)])
def test_a_folder_of_the_first_release_is_taken_over_but_for_the_moves_it_lacks(
    reusing, folder, kept
):
    shutil.copytree(ROOT / "tests/cases/format-1", ".", dirs_exist_ok=True)
    settings, left = simcli.load(folder).config, 24 - kept
    Path(folder).rename("old")
    counts, notice = reusing(simcli.run, **settings)
    assert Counter(counts) == Counter(steady=24, shaky=24, hard=left)
    assert "moves.csv" in notice
    counts, _ = reusing(simcli.run, **settings | {"no_games_csv": True})
    assert Counter(counts) == Counter(steady=24, shaky=24, hard=left)


@pytest.mark.parametrize("kept", [["journal.bin"], ["journal.bin", "checkpoint.npz"]])
def test_a_journal_left_by_another_run_is_not_taken_for_the_baselines(kept):
    """Checking out a baseline replaces its files, but not those that Git ignores."""
    bot = "def shoot(position): return position.unshot[{}]"
    settings = {**SHORT, "strategy": "py:bot.py", "games": 6}
    Path("bot.py").write_text(bot.format(-1))
    simcli.run(**settings, out="other")
    Path("bot.py").write_text(bot.format(0))
    expected = csv_bytes(simcli.run(**settings, out="old").path)
    Path("old/checkpoint.npz").unlink()
    for name in kept:
        shutil.copy(Path("other", name), "old")
    assert csv_bytes(simcli.run(**settings, reuse="old", out="new").path) == expected


def test_a_run_object_never_shows_the_games_of_the_run_that_replaced_it():
    first = simcli.run(**RUN, out="same")
    second = simcli.run(**RUN | {"seed": 1}, out="same", overwrite=True)
    for use in (lambda: first.games, first.shots, lambda: simcli.compare(first, second)):
        with pytest.raises(simcli.InputError, match="another run has replaced"):
            use()
    simcli.run(**RUN | {"seed": 1}, out="same", overwrite=True, no_games_csv=True)
    assert len(second.summary)
    simcli.run(**RUN | {"seed": 1}, out="same", overwrite=True)
    simcli.run(out="same", resume=True, games=12)
    assert second.games.game.max() == 11
