from pathlib import Path

import pytest

from tests.support import assert_refused, battlesim, csv_bytes

RUN = ("run", "-s", "hard", "--games", 4)


def test_a_run_is_replaced_only_when_asked_and_other_files_stay():
    assert battlesim(*RUN, "--out", "a/b").code == 0
    before = csv_bytes("a/b")
    Path("a/b/notes.txt").write_text("mine")
    assert_refused(battlesim(*RUN, "--out", "a/b", "--seed", 1), "--overwrite")
    assert_refused(battlesim(*RUN, "--out", "a/b", "--overwrite", "--seed", "x"), "--seed")
    assert csv_bytes("a/b") == before
    assert battlesim(*RUN, "--out", "a/b", "--seed", 1, "--overwrite").code == 0
    assert csv_bytes("a/b") != before
    assert Path("a/b/notes.txt").read_text() == "mine"


@pytest.mark.parametrize("name", ["games.csv", "run.json", ".hidden"])
def test_a_folder_that_is_no_run_is_never_overwritten(name):
    Path("folder").mkdir()
    Path("folder", name).write_text("{}")
    assert_refused(battlesim(*RUN, "--out", "folder", "--overwrite"), "no run")
    assert [path.read_text() for path in Path("folder").iterdir()] == ["{}"]


@pytest.mark.parametrize("out", ["file", "file/below", "x" * 300])
def test_an_unwritable_folder_is_refused(out):
    Path("file").write_text("mine")
    assert_refused(battlesim(*RUN, "--out", out), "--out")
    assert Path("file").read_text() == "mine"
