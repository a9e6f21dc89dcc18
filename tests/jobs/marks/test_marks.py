import csv
import runpy
import shutil
from pathlib import Path

import pytest

import simcli
from simcli.jobs.marks.levels import RunResults, reached
from simcli.jobs.marks.matching import match
from simcli.jobs.marks.roster import read_roster
from simcli.store.folder import as_argument
from tests.players.submissions.support import DENSE, IN_TURN, export
from tests.support import ROOT, assert_refused, battlesim, posix_only

RULES = {"board": "7x7", "fleet": "4,3,2", "touching": "allowed", "firing": "single", "seed": 3}
AT_RANDOM = "def shoot(position):\n    return position.rng.choice(position.unshot)\n"
CLASS = {
    "Ann Lee_1_assignsubmission_file/bot.py": DENSE,
    "Bob Poe_2_assignsubmission_file/bot.py": AT_RANDOM,
    "=Carl()_3_assignsubmission_file/bot.py": "def shoot(:",
    "Dora_4_assignsubmission_file/bot.py": "def shoot(position): return 'A1'",
}
LEVELS = "random=30,hard=90"


@pytest.fixture(scope="module")
def _class_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    submissions, field = export(CLASS, f"{folder}/class.zip"), ["random", "easy", "hard"]
    return simcli.run(submissions=submissions, strategy=field, games=80, out=folder / "r", **RULES)


@pytest.fixture
def run(_class_run):
    return shutil.copytree(_class_run, "run")


def rows(folder="run"):
    return list(csv.DictReader(Path(folder, "marks.csv").read_text("utf-8").splitlines()))


def test_each_student_gets_a_row_and_a_page(run):
    done = battlesim("marks", run, "--levels", LEVELS)
    assert done.code == 0
    assert (
        ",".join(rows()[0])
        == "student,status,mean_shots,ci_low,ci_high,faults,seconds,level,mark,note"
    )
    assert [(r["student"], r["status"], r["level"], r["mark"]) for r in rows()] == [
        ("bot__Carl", "broken", "", ""),
        ("Ann_Lee", "ok", "hard", "90"),
        ("Bob_Poe", "ok", "random", "30"),
        ("Dora", "broken", "", ""),
    ]
    summary = simcli.load(run).summary.set_index("strategy").loc["Ann_Lee"]
    assert [float(rows()[1][c]) for c in ("mean_shots", "ci_low")] == [
        summary.mean_shots,
        summary.ci_low,
    ]
    assert "Dora is broken: fired at A1 a second time" in done.out
    assert "Mark 90" in Path("run/bots/Ann_Lee.html").read_text()
    assert "SyntaxError" in Path("run/bots/bot__Carl.html").read_text()


def test_a_later_report_keeps_the_marks_on_the_pages(run):
    battlesim("marks", run, "--levels", "random=<&>,hard=A")
    pages = {path: path.read_text("utf-8") for path in Path("run/bots").iterdir()}
    assert "Mark &lt;&amp;&gt;" in pages[Path("run/bots/Bob_Poe.html")]
    shutil.rmtree("run/bots")
    assert battlesim("report", run).code == 0
    assert pages == {path: path.read_text("utf-8") for path in pages}


@pytest.mark.slow
def test_no_page_shows_a_mark_from_before_the_run_went_on():
    Path("ann.py").write_text(DENSE)
    run = simcli.run(strategy=["py:ann.py", "hard"], games=5, out="run", **RULES)
    simcli.marks(run, "hard=90")
    Path("run/marks.csv").write_text("my own")
    simcli.run(out="run", resume=True, games=6)
    assert battlesim("report", "run").code == 0
    assert "Mark 90" not in Path("run/bots/ann.html").read_text("utf-8")
    assert Path("run/marks.csv").read_text() == "my own"


@pytest.mark.slow
def test_a_student_who_seems_far_below_the_level_is_flagged_at_any_number_of_games():
    shutil.copy(ROOT / "kits/python/bot.py", "ann.py")
    marks = set()
    for games in range(20, 45, 4):
        settings = {"games": games, "seed": 2, "touching": "allowed", "firing": "single"}
        played = simcli.run(strategy=["py:ann.py", "random", "normal"], **settings)
        [row] = simcli.marks(played, "random=30,normal=70").fillna("").itertuples()
        marks.add((row.mark, row.note))
    assert marks == {("70", "too few games to tell"), ("30", "")}


def test_marks_may_be_grades_or_run_downwards(run):
    for levels, marks in ("hard=A,random=F", ["A", "F"]), ("hard=1,random=2", ["1", "2"]):
        assert list(simcli.marks(run, levels).mark.dropna()) == marks
    assert list(simcli.marks(run, {"hard": 90}).mark.dropna()) == ["90"]


def test_a_short_scale_is_refused_if_its_direction_is_in_doubt():
    files = export({"ann.py": DENSE})
    few = simcli.run(submissions=files, strategy=["random", "hard"], games=3, **RULES)
    assert "better" not in set(simcli.compare(few).verdict)
    assert_refused(battlesim("marks", few.path, "--levels", "random=2,hard=1"), "2 or 1")
    assert list(simcli.marks(few, "random=1,hard=2").mark) == ["2"]


def test_a_level_that_seldom_clears_the_sea_gives_no_sure_mark():
    settings = {"strategy": ["ann=random", "hard"], "games": 300, "shot_limit": 11, **RULES}
    assert reached(RunResults(simcli.run(**settings).store), "ann", ["hard"]) == ("hard", True)


def test_it_says_when_the_games_are_too_few(run):
    assert "50?" not in battlesim("marks", run, "--levels", "random=30,easy=50").out
    few = simcli.run(
        submissions=export({"a.py": IN_TURN}), strategy=["easy", "hard"], games=3, **RULES
    )
    out = battlesim("marks", few.path, "--levels", "easy=50,hard=90").out
    assert "90?" in out
    assert "too few" in out
    assert f"battlesim run --out {as_argument(few.path)} --resume --games 12" in out
    assert rows(few.path)[0]["note"] == "too few games to tell"


@pytest.mark.parametrize(
    ("levels", "words"),
    [
        ("expert=90", "did not play"),
        ("hard", "NAME=MARK"),
        ("hard=1,HARD=2", "twice"),
        ("Dora=9", "faulted"),
        (",", "NAME=MARK"),
    ],
)
def test_wrong_levels_are_refused(run, levels, words):
    assert_refused(battlesim("marks", run, "--levels", levels), "--levels", words)


def test_an_edited_file_of_marks_is_kept_and_a_stale_one_is_not(run):
    battlesim("marks", run)
    with Path("run/marks.csv").open("a") as file:
        file.write("my note\n")
    assert_refused(battlesim("marks", run), "has been edited")
    assert battlesim("marks", run, "--overwrite").code == 0
    simcli.run(strategy="easy", games=1, out=run, overwrite=True)
    assert not Path("run/marks.csv").exists()


def test_a_roster_keeps_its_columns_and_shows_who_is_missing(run):
    Path("book.csv").write_text(
        "Student,ID,mark\n    Points Possible,,100\n"
        '"Poe, Bob",002,-5\n"=HYPERLINK(1)",7,-\n"Lee, Ann",9,=1+1\n'
    )
    out = battlesim("marks", run, "--levels", LEVELS, "--roster", "book.csv").out
    assert [[r[c] for c in ("Student", "ID", "roster_mark", "status", "mark")] for r in rows()] == [
        ["Poe, Bob", "002", "-5", "ok", "30"],
        ["'=HYPERLINK(1)", "7", "-", "missing", ""],
        ["Lee, Ann", "9", "'=1+1", "ok", "90"],
        ["", "", "", "broken", ""],
        ["", "", "", "broken", ""],
    ]
    assert "handed in nothing: =HYPERLINK(1)" in out
    assert "not in the roster: bot__Carl; Dora" in out


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        (
            "Identifier,Full name\nParticipant 5,Ann Lee\nParticipant 7,Ann Lee",
            ["Ann Lee_5", "Ann Lee_7"],
        ),
        ("sep=;\nNotes\nNom;Prénom;ID\nRuiz;José;2\n\nLee;Ann;1", ["Jose Ruiz_1", "leeann_2"]),
        ('"identifier","github_username"\n"Ann","ann-l"\n"Bob","b0b"', ["ann-l", "b0b"]),
        ("first,last,user\nAlex,Chen,alex\nAlex,Novak,anovak", ["alex", "anovak"]),
        (
            "Identifier,Full name\nP 1,Ann Lee-Smith\nP 2,Bo Kim\nP 3,Ann Lee",
            ["Ann Lee_1", "Bo Kim_2"],
        ),
        ("Identifier,Full name\nP 8,Ann Lee\nP 9,Bo Kim", ["Ann Lee_1", "Bo Kim_2"]),
        ("first,last\nBo,Ng\nCy,Po-Li", ["Team 1-Bo Ng_13", "Group B-Cy Po-Li_14"]),
        ("identifier,github_username\nAnne Lee,annlee\nAnn Lee,ann-lee", ["annlee", "ann-lee"]),
        ("identifier,github_username\nBob Ng,bob\nbob,rob99", ["bob", "rob99"]),
        ("username,github_username\nalice,alice\nbob,bobby99", ["alice", "bob"]),
        ("name\temail\nA\tann.lee@example.org\nB\tbob@example.org", ["ann_lee", "Bob"]),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
def test_students_are_found_in_any_gradebook(text, keys, encoding):
    Path("book.csv").write_text(text, encoding, newline="\r\n")
    assert match(read_roster(Path("book.csv")), {key: key for key in keys}) == {
        keys[0]: 0,
        keys[1]: 1,
    }


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("ID,Name\n13,Zed Zane", "Bob Ray_13"),
        ("Name,Partner\nZed Zane,Bob Ray", "Bob Ray_13"),
        ("Name,Feedback\nZed Zane,Bob Ray", "Bob Ray_13"),
        ("Name\nरमा शर्मा", "राम शर्मा_1"),
    ],
)
def test_nobody_gets_the_row_of_another(text, key):
    Path("book.csv").write_text(text, "utf-8")
    assert match(read_roster(Path("book.csv")), {"student": key}) == {}


def test_a_row_that_names_another_account_is_not_taken():
    Path("book.csv").write_text("identifier,github_username\nBob,rob99\nAnn,alee7")
    assert match(read_roster(Path("book.csv")), {"bob": "bob", "ann": "alee7"}) == {"ann": 1}


def test_a_namesake_with_another_number_gets_no_mark():
    Path("book.csv").write_text('Student,ID,SIS User ID\n"Lee, Ann",777,a\n"Kim, Bo",14,b')
    students = {"ann": "leeann_11", "bo": "kimbo_14"}
    assert match(read_roster(Path("book.csv")), students) == {"bo": 1}


@pytest.mark.slow
def test_walkovers_do_not_hide_that_a_bot_is_broken():
    files = {"ann.py": "def shoot(position): return 1 / 0", "bob.py": "def"}
    contest = simcli.contest(submissions=export(files), strategy="easy", series=2, duels=2, **RULES)
    assert list(simcli.marks(contest, "easy=50").status) == ["broken", "broken"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("first,last\nAnn,Lee\nAnn,Lee", "Ann_Lee could be"),
        ("name,email\nAnn Lee,a@x\nAnn Lee,b@x", "could be 'a@x' and 'b@x'"),
        ("Identifier,Full name\nP 9,Ann Lee\nP 1,Zed Zane", "Ann_Lee could be"),
        ("Ann Lee\nBob Poe", "needs a first row"),
        ("Ann,Lee,1\nBob,Poe,2", "needs a first row"),
        ("a,b\n1,2,3", "more fields"),
        ("", "is empty"),
    ],
)
def test_a_roster_that_leaves_doubt_is_refused(run, text, words):
    Path("book.csv").write_text(text)
    assert_refused(battlesim("marks", run, "--roster", "book.csv"), "book.csv", words)


@pytest.mark.slow
@pytest.mark.parametrize("size", [{"games": 40}, {"series": 3, "duels": 10}])
def test_a_mark_does_not_depend_on_the_rest_of_the_class(size):
    play, found = simcli.run if "games" in size else simcli.contest, []
    for others in (0, 2):
        files = {"ann.py": AT_RANDOM} | {f"other{n}.py": DENSE for n in range(others)}
        played = play(submissions=export(files), strategy=["easy", "hard"], **size, **RULES)
        marks = simcli.marks(played, "easy=50,hard=90").set_index("student")
        found.append(marks.loc["ann", ["status", "level", "mark"]].fillna("").tolist())
    assert found[0] == found[1]
    assert marks.columns[1] == ("mean_shots" if "games" in size else "elo")
    assert marks.mark["other0"] == "90"


@pytest.mark.slow
@posix_only("compilers")
def test_the_made_up_class_goes_from_its_zip_to_marks_and_pages():
    runpy.run_path(str(ROOT / "examples/classroom/made_up_class.py"), run_name="__main__")
    flags = "--touching=allowed", "--games=10", "--seed=1", "--out=run"
    assert battlesim("run", "--submissions=class.zip", "-s", "easy", *flags).code == 4
    assert battlesim("marks", "run", "--levels=easy=50", "--roster=gradebook.csv").code == 0
    assert [row["status"] for row in rows()] == ["ok"] * 25 + ["broken"] * 5 + ["missing"]
    assert {row["faults"] for row in rows()[:25]} == {"0"}
    assert len(list(Path("run/bots").iterdir())) == 30
