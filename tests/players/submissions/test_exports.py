import zipfile
from pathlib import Path

import pytest

import simcli
from simcli.players.submissions.languages import SUFFIXES
from tests.players.submissions.support import (
    BACKWARDS,
    IN_TURN,
    SMALL,
    export,
    first_fault,
    played,
    students,
    zipped,
)
from tests.support import assert_refused, battlesim, csv_bytes, posix_only

LAYOUTS = {
    "moodle": (
        {
            "Ann Lee_7_assignsubmission_file/bot.py": IN_TURN,
            "Ann Lee_7_assignsubmission_file/data/a.txt": "",
            "Ann Lee_7_assignsubmission_onlinetext/onlinetext.html": "",
            "José Ruiz_8_assignsubmission_file_/mine.py": IN_TURN,
            "__MACOSX/Ann Lee_7_assignsubmission_file/._bot.py": "",
        },
        {"Ann Lee_7": ["bot.py", "data/a.txt", "onlinetext.html"], "José Ruiz_8": ["mine.py"]},
    ),
    "moodle without folders": (
        {
            "Ann Lee_7_assignsubmission_file_my_bot.py": IN_TURN,
            "Ann Lee_7_assignsubmission_file_util.py": "",
            "Ann Lee_9_assignsubmission_file_bot.py": IN_TURN,
        },
        {"Ann Lee_7": ["my_bot.py", "util.py"], "Ann Lee_9": ["bot.py"]},
    ),
    "canvas": (
        {
            "leeann_123_9001_bot-2.py": IN_TURN,
            "leeann_123_9002_util_1_2_x-1.py": "",
            "leeann_123_9004_part-1.txt": "",
            "leeann_123_9005_part-2.txt": "",
            "leeann_123_9006_table-1.txt": "",
            "ruizjosé_LATE_45_9003_work.zip": "",
            "poezoe_67_text.html": "",
        },
        {
            "leeann_123": [
                "bot.py",
                "part-1.txt",
                "part-2.txt",
                "table-1.txt",
                "table.txt",
                "util_1_2_x.py",
            ],
            "ruizjosé_45": ["work.zip"],
            "poezoe_67": ["poezoe_67_text.html"],
        },
    ),
    "github classroom": (
        {
            "sea-bot-submissions/sea-bot-ann-lee/bot.py": IN_TURN,
            "sea-bot-submissions/sea-bot-ann-lee/.git/config": "",
            "sea-bot-submissions/sea-bot-ann-poe/README.md": "",
        },
        {"ann-lee": ["bot.py"], "ann-poe": ["README.md"]},
    ),
    "by hand": (
        {
            "ann.py": "import util, ann_aid\n" + IN_TURN,
            "ann.json": "",
            "util.py": "open('table.txt')",
            "table.txt": "",
            "bob.py": "import ann, ann_aid\nopen('ann.json')\n"
            "'carl/', 'dora.pdf', 'fay.py', 'marks.csv'\n" + IN_TURN,
            "carl/bot.py": IN_TURN,
            "carl/venv/pyvenv.cfg": "",
            "carl/venv/bin/tool.py": "",
            "dora.pdf": "",
            "eve.zip": "",
            "fay.py": "def Shoot(position): pass",
            "gus.py.txt": IN_TURN,
            "hal/pyvenv.cfg": "",
            "hal/bin/activate": "",
            "hal/bot.py": IN_TURN,
            "ann_aid.py": "",
            "marks.csv": "",
            "test_all.py": "",
            "README.md": "",
            ".DS_Store": "",
        },
        {
            "ann": ["ann.json", "ann.py", "ann_aid.py", "table.txt", "util.py"],
            "bob": ["bob.py"],
            "carl": ["bot.py"],
            "dora": ["dora.pdf"],
            "eve": ["eve.zip"],
            "fay": ["fay.py"],
            "gus": ["gus.py.txt"],
            "hal": ["bot.py", "pyvenv.cfg"],
        },
    ),
    "numbered": (
        {"team-1/bot.py": IN_TURN, "team-2/bot.py": IN_TURN},
        {"team-1": ["bot.py"], "team-2": ["bot.py"]},
    ),
    "wrapped beside a note": (
        {"all/ann/bot.py": IN_TURN, "all/bob/main.py": IN_TURN, "README.txt": ""},
        {"ann": ["bot.py"], "bob": ["main.py"]},
    ),
    "the download in a folder": (
        {"export.zip": zipped({"Ann_1_assignsubmission_file/bot.py": IN_TURN}), "book.csv": ""},
        {"Ann_1": ["bot.py"]},
    ),
    "sections": (
        {f"{n // 2}/S{n}_{n}_assignsubmission_file/bot.py": IN_TURN for n in range(4)},
        {f"S{n}_{n}": ["bot.py"] for n in range(4)},
    ),
    "only like canvas": (
        {"hw_3_26_ann.py": IN_TURN, "hw_3_26_bob.py": IN_TURN, "cs_1_2_cy/bot.py": IN_TURN},
        {
            "hw_3_26_ann": ["hw_3_26_ann.py"],
            "hw_3_26_bob": ["hw_3_26_bob.py"],
            "cs_1_2_cy": ["bot.py"],
        },
    ),
    "two alike": (
        {"jean-luc/bot.py": IN_TURN, "jean-paul/bot.py": IN_TURN},
        {"jean-luc": ["bot.py"], "jean-paul": ["bot.py"]},
    ),
    "a kit with an old bot": (
        {"bot.py": IN_TURN, "old.py": IN_TURN, "test_bot.py": ""},
        {"class": ["bot.py", "old.py", "test_bot.py"]},
    ),
    "one student": ({"ann/bot.py": IN_TURN, "ann/util.py": ""}, {"ann": ["bot.py", "util.py"]}),
    "one of them called bot": (
        {"bot.py": IN_TURN, "ann.py": IN_TURN},
        {"bot": ["bot.py"], "ann": ["ann.py"]},
    ),
}


@pytest.mark.parametrize("path", ["class", "class.zip"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_student_gets_their_own_files(layout, path):
    files, expected = LAYOUTS[layout]
    assert students(export(files, path)) == expected


@pytest.mark.parametrize("name", [*(f"bot{it}" for it in SUFFIXES), "BOT.PY", "bot.py.txt"])
def test_a_students_folder_that_is_an_environment_is_entered_whatever_its_code(name):
    files = {f"ann/{name}": "", "ann/pyvenv.cfg": "", "ann/lib/a.py": "", "bob/bot.py": IN_TURN}
    assert students(export(files))["ann"] == [name, "pyvenv.cfg"]


def test_what_is_not_entered_and_what_does_not_play_are_named(caplog):
    run = played({"ann/bot.py": IN_TURN, "ann/final.py": BACKWARDS, "bob.py": IN_TURN, "cy": ""})
    assert "not entered as students: cy" in caplog.text
    assert "ann plays bot.py, and not final.py" in caplog.text
    simcli.marks(run)
    assert "The bot that played is bot.py" in Path("out/bots/ann.html").read_text()


def test_students_of_one_name_keep_their_numbers_and_none_takes_an_entrants_name():
    files = LAYOUTS["moodle without folders"][0] | {"Hard_3_assignsubmission_file_a.py": IN_TURN}
    assert played(files, strategy="hard").names == ["hard", "Ann_Lee_7", "Ann_Lee_9", "Hard-2"]


@pytest.mark.parametrize(
    "name", ["../bot.py", "/tmp/bot.py", "a/../../bot.py", "..\\bot.py", "C:/bot.py"]
)
def test_a_zip_that_climbs_out_is_refused(name):
    done = battlesim("run", "--submissions", export({"ann.py": IN_TURN, name: ""}, "class.zip"))
    assert_refused(done, "lies outside")
    assert "lies outside" in first_fault({"work.zip": zipped({name: IN_TURN})})


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"PK\3\4 cut off", "not a zip"),
        (zipped({"bot.py": IN_TURN}, zipfile.ZIP_BZIP2), "rare compression"),
        (zipped({"bot.py": IN_TURN, "big": bytes(2000)}), "hand in less"),
        (zipped({"bot.py": IN_TURN, "bot.py/x": ""}), "cannot be unpacked"),
        (zipped({"a.zip": zipped({"b.zip": zipped({"bot.py": IN_TURN})})}), "only b.zip"),
    ],
    ids=range(5),
)
def test_a_zip_that_cannot_be_used_costs_only_its_student(data, words, monkeypatch):
    monkeypatch.setattr("simcli.players.submissions.archive.MOST_BYTES", 1500)
    run = played({"ann.zip": data, "bob.py": IN_TURN})
    assert set(run.faults.strategy) == {"ann"}
    assert words in run.faults.detail[0]


def test_two_versions_in_two_zips_are_not_mixed():
    zips = {"v1.zip": zipped({"a/bot.py": IN_TURN}), "v2.zip": zipped({"a/bot.py": BACKWARDS})}
    assert "v2.zip is refused: it holds a second 'a/bot.py'" in first_fault(zips)


def test_an_export_that_is_missing_empty_or_too_large_is_refused(monkeypatch):
    assert_refused(battlesim("run", "--submissions", "nothing.zip"), "nothing.zip", "no such file")
    assert_refused(battlesim("check", "--submissions", export({"a.md": ""})), "no submissions")
    assert_refused(battlesim("contest", "--submissions", "class/a.md"), "not a zip")
    monkeypatch.setattr("simcli.players.submissions.archive.MOST_EXPORT_BYTES", 10)
    assert_refused(
        battlesim("run", "--submissions", export({"a.py": IN_TURN}, "c.zip")), "come to over"
    )


@posix_only("links")
def test_a_students_link_is_not_followed():
    export({"ann/bot.py": IN_TURN, "bob/bot.py": IN_TURN})
    Path("class/ann/stolen.py").symlink_to("../bob/bot.py")
    Path("class/ann/rival").symlink_to("../bob")
    assert students("class")["ann"] == ["bot.py"]


def test_even_a_trusted_bot_changes_no_original():
    code = "open('notes.txt', 'w').write('new')\n" + IN_TURN
    assert first_fault({"bot.py": code, "notes.txt": "old"}, trust=True) is None
    assert Path("class/ann/notes.txt").read_text() == "old"


@posix_only("confinement")
def test_no_entrant_reads_another_students_files():
    secret = Path("class/bob/bot.py").absolute()
    spy = f"import os\nassert not os.path.exists({str(secret)!r})\n"
    spy += "assert os.listdir('..') == ['ann']\n"
    Path("late.py").write_text("import os\nassert not os.path.exists('class/bob')\n" + IN_TURN)
    files = {"ann/bot.py": spy + IN_TURN, "bob/bot.py": IN_TURN}
    assert played(files, strategy="py:late.py").faults.empty


@pytest.mark.slow
def test_a_later_export_plays_only_what_changed_and_a_changed_one_is_not_resumed(caplog):
    files = {"ann.py": IN_TURN, "bob.py": IN_TURN, "carl.py": "def"}
    first = simcli.run(submissions=export(files, "monday.zip"), games=4, out="first", **SMALL)
    simcli.run(out=first, resume=True, games=6)
    assert csv_bytes(simcli.run(**simcli.load("first").config).path) == csv_bytes("first")
    files |= {"bob.py": BACKWARDS, "carl.py": IN_TURN}
    later = {"submissions": export(files, "friday.zip"), "games": 6, **SMALL}
    again = simcli.run(reuse="first", **later)
    assert "taking over 6 of 18 games from first: bob has changed; carl has changed" in caplog.text
    assert csv_bytes(again.path) == csv_bytes(simcli.run(**later).path)
    export(files, "monday.zip")
    with pytest.raises(simcli.InputError, match=r"monday\.zip/bob has changed"):
        simcli.run(out=first, resume=True, games=8)
