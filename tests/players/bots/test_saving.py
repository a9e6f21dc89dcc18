"""What a trusted bot does in its copy reaches the originals, and nothing is lost on the way."""

import contextlib
import os
import shutil
import sqlite3
from pathlib import Path

import pytest

from simcli.players.bots import files
from simcli.players.bots.copies import Copies
from simcli.players.bots.saving import Saver
from simcli.players.bots.source import Copy
from simcli.players.spec import parse_specs
from tests.support import posix_only, wait_until


@contextlib.contextmanager
def copy_of(originals):
    """Yields the copy of a trusted bot's folder that holds these files."""
    for name, text in {**originals, "bot.py": ""}.items():
        (path := Path("mine", name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    with Copies(parse_specs(["py:mine/bot.py"]), Path.cwd(), trust=True) as copies:
        yield Path(copies.specs[0].source.copy.inside(Path("mine").resolve()))


def temporary_folder_of(home):
    return next(it for it in home.parents if it.name.startswith("battlesim-"))


def saved():
    paths = (it for it in Path("mine").rglob("*") if it.is_file() and it.name != "bot.py")
    return {path.relative_to("mine").as_posix(): path.read_text() for path in paths}


@pytest.mark.parametrize("linked", [False, pytest.param(True, marks=posix_only("links"))])
def test_a_renamed_file_or_folder_keeps_its_contents(linked, monkeypatch):
    if linked:
        monkeypatch.setattr(files, "MOST_FILES", 0)
    with copy_of({"memory": "a", "data/w": "b"}) as home:
        assert (home / "memory").is_symlink() == linked
        for name in "memory", "data":
            (home / name).rename(home / f"{name}.old")
        (home / "data").mkdir()
        for name in "memory", "data/w":
            (home / name).write_text("new")
    assert saved() == {"memory": "new", "memory.old": "a", "data/w": "new", "data.old/w": "b"}


def test_a_renamed_folder_leaves_no_empty_one():
    with copy_of({"data/deep/w": "a"}) as home:
        (home / "data").rename(home / "old")
    assert saved() == {"old/deep/w": "a"}
    assert not Path("mine/data").exists()


def move_across_file_systems(link, place):
    place.symlink_to(link.readlink())
    link.unlink()


@posix_only("links")
@pytest.mark.parametrize("move", [shutil.move, move_across_file_systems])
@pytest.mark.parametrize("folder", ["backup", "../archive"])
def test_a_file_that_is_moved_into_a_linked_folder_keeps_its_contents(folder, move, monkeypatch):
    monkeypatch.setattr(files, "MOST_FILES", 0)
    with copy_of({"memory": "old", f"{folder}/other": ""}) as home:
        move(home / "memory", home / folder / "memory")
        (home / "memory").write_text("new")
    assert (saved()["memory"], Path("mine", folder, "memory").read_text()) == ("new", "old")


@posix_only("links")
@pytest.mark.parametrize("moved", ["memory", "data"])
def test_a_link_that_is_moved_out_of_sight_keeps_its_contents(moved, monkeypatch):
    monkeypatch.setattr(files, "MOST_FILES", 0)
    Path("far/away").mkdir(parents=True)
    with copy_of({"memory": "old", "data/w": "old"}) as home:
        (home / moved).rename(home.parent / "far/away" / moved)
        (file := home / ("data/w" if moved == "data" else moved)).parent.mkdir(exist_ok=True)
        file.write_text("new")
    name = file.relative_to(home).as_posix()
    assert Path("far/away", name).read_text() == "old"
    assert saved() == {"memory": "old", "data/w": "old", f"{name}.bot": "new"}


@posix_only("links")
def test_a_file_stays_while_its_renamed_link_is_unsaved(monkeypatch):
    monkeypatch.setattr(files, "MOST_FILES", 0)
    with copy_of({"memory": "old"}) as home:
        (home / "memory").rename(home / ("m" * 250))  # its draft's name is too long
        (home / "memory").write_text("new")
    assert saved() == {"memory": "old", "memory.bot": "new"}


def test_no_version_of_a_contested_file_is_lost():
    with copy_of({"memory": "a", "memory.bot": "b"}) as home:
        Path("tuned").write_text("c")
        os.utime("tuned", (1e9, 1e9))
        Path("tuned").replace("mine/memory")
        (home / "memory").write_text("d")
    assert saved() == {"memory": "c", "memory.bot": "b", "memory.bot.2": "d"}


def write_through(home):
    (home / "latest").write_text("two")


def replace_whole(home):
    (home / "draft").write_text("two")
    (home / "draft").replace(home / "latest")


def remove_first(home):
    (home / "latest").unlink()
    (home / "latest").write_text("two")


def point_elsewhere(home):
    (home / "second").write_text("two")
    (home / "latest").unlink()
    (home / "latest").symlink_to(home / "second")
    (home / "first").unlink()


@posix_only("links")
@pytest.mark.parametrize(
    ("change", "others"),
    [
        (write_through, {"first": "two"}),
        (replace_whole, {"first": "one"}),
        (remove_first, {"first": "one"}),
        (point_elsewhere, {"second": "two"}),
    ],
)
def test_a_link_changes_as_it_would_in_the_real_folder(change, others):
    Path("mine").mkdir()
    Path("mine/latest").symlink_to("first")
    with copy_of({"first": "one"}) as home:
        change(home)
    assert saved() == {"latest": "two", **others}


def test_a_removed_file_goes_unless_someone_else_has_changed_it():
    with copy_of({"lock": "", "notes": "old", "inbox": "a"}) as home:
        (home / "inbox").rename(home / "done")
        (home / "lock").unlink()
        (home / "notes").unlink()
        Path("mine/notes").write_text("edited")
    assert saved() == {"done": "a", "notes": "edited"}


@posix_only("links")
def test_removing_a_link_spares_what_it_leads_to():
    Path("weights").write_text("learnt")
    Path("mine").mkdir()
    Path("mine/link").symlink_to("../weights")
    with copy_of({}) as home:
        (home / "link").unlink()
        (home / "log").write_text("")
    assert not Path("mine/link").is_symlink()
    assert Path("weights").read_text() == "learnt"


@posix_only("links")
def test_saving_makes_no_link_seem_used():
    Path("unrelated").write_text("")
    with copy_of({}) as home:
        copy = Copy(str(temporary_folder_of(home) / "0"), Path("mine").resolve(), Path.cwd(), ())
        Saver("bot", copy, {}).save()
        assert (home.parent / "unrelated").lstat().st_atime == 0


@posix_only("long paths")
def test_nothing_is_removed_while_a_file_is_unsaved(caplog):
    with copy_of({"memory": "learnt"}) as home:
        (home / "memory").rename(home / ("m" * 250))  # its draft's name is too long
        (home / "log").write_text("")
    assert "cannot save" in caplog.text
    assert saved() == {"memory": "learnt", "log": ""}


@pytest.mark.parametrize("age", ["st_atime", "st_mtime"])
def test_a_cleaner_of_old_temporary_files_removes_no_original(age):
    Path("mine").mkdir()
    for path in Path("mine/weights"), Path("mine/log"):
        path.write_text("old")
        os.utime(path, (1e9, 1e9))
    with copy_of({}) as home:
        (home / "memory").write_text("learnt")
        for path in temporary_folder_of(home).rglob("*"):
            if not path.is_symlink() and path.is_file() and getattr(path.stat(), age) < 1.1e9:
                path.unlink()
        assert not (home / "weights").exists()
        (home / "log").write_text("new")
    assert saved() == {"weights": "old", "memory": "learnt", "log": "old", "log.bot": "new"}


def clean(home, is_taken):
    for folder, _, names in os.walk(temporary_folder_of(home)):
        for path in filter(is_taken, (Path(folder, name) for name in names)):
            path.unlink()


def by_name(path):
    return path.suffix == ".csv"


@pytest.mark.parametrize("is_taken", [by_name, lambda path: path.lstat().st_size == 3])
def test_a_cleaner_that_picks_its_files_removes_no_original(is_taken):
    with copy_of({"weights.csv": "old", "log.csv": "old", "lock": ""}) as home:
        clean(home, is_taken)
        assert not (home / "weights.csv").exists()
        (home / "log.csv").write_text("newer")
        (home / "lock").unlink()
    assert saved() == {"weights.csv": "old", "log.csv": "old", "log.csv.bot": "newer"}


@posix_only("links")
@pytest.mark.parametrize("is_taken", [by_name, lambda path: path.lstat().st_mtime < 1e9])
def test_a_file_begun_anew_after_its_link_was_cleaned_replaces_nothing(is_taken, monkeypatch):
    monkeypatch.setattr(files, "MOST_FILES", 0)
    with copy_of({"log.csv": "old"}) as home:
        clean(home, is_taken)
        (home / "log.csv").write_text("new")
    assert saved() == {"log.csv": "old", "log.csv.bot": "new"}


@pytest.mark.slow
def test_a_cleaner_takes_nothing_that_was_saved_meanwhile():
    with copy_of({}) as home:
        for name in "kept.csv", "log.csv":
            (home / name).write_text("old")
        wait_until(lambda: len(list(Path("mine").glob("*.csv"))) == 2)
        clean(home, by_name)
        (home / "log.csv").write_text("new")
    assert saved() == {"kept.csv": "old", "log.csv": "old", "log.csv.bot": "new"}


def test_a_bot_that_writes_nothing_loses_nothing():
    with copy_of({"weights": "old"}) as home:
        (home / "weights").unlink()
    assert saved() == {"weights": "old"}


def test_the_log_of_an_interrupted_database_undoes_no_later_row():
    def connect(folder):
        return contextlib.closing(sqlite3.connect(Path(folder, "db"), isolation_level=None))

    Path("open").mkdir()
    with connect("open") as database:
        database.executescript("pragma journal_mode=wal; create table games as select 1")
        shutil.copytree("open", "mine", ignore=shutil.ignore_patterns("*-shm"))
    with copy_of({}) as home, connect(home) as database:
        database.execute("insert into games values (2)")
    with connect("mine") as database:
        assert database.execute("select * from games").fetchall() == [(1,), (2,)]


def test_a_file_that_goes_just_as_it_is_saved_does_not_stay(monkeypatch):
    def copy_and_remove(path, draft):
        return shutil.move(path, draft)

    with copy_of({}) as home:
        monkeypatch.setattr(shutil, "copy", copy_and_remove)
        (home / "journal").write_text("")
    assert not saved()


@pytest.mark.slow
def test_a_file_is_saved_meanwhile_and_may_go_again():
    with copy_of({}) as home:
        (home / "scratch/deep").mkdir(parents=True)
        (home / "scratch/deep/journal").write_text("")
        wait_until(Path("mine/scratch/deep/journal").exists)
        shutil.rmtree(home / "scratch")
    assert [it.name for it in Path("mine").iterdir()] == ["bot.py"]


@pytest.mark.slow
def test_an_emptied_temporary_folder_removes_nothing():
    with copy_of({"weights": "old"}) as home:
        (home / "memory").write_text("learnt")
        wait_until(Path("mine/memory").exists)
        shutil.rmtree(temporary_folder_of(home))
    assert saved() == {"weights": "old", "memory": "learnt"}
