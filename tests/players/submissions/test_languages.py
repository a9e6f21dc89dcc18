import itertools
import json
import subprocess
import sys
from pathlib import Path, PurePosixPath

import pytest

from simcli.players.submissions.archive import as_meant
from simcli.players.submissions.languages import recipe_for
from tests.players.submissions.support import IN_TURN, first_fault, played, zipped
from tests.support import ROOT, assert_refused, battlesim, posix_only

C, JAVA, JAVASCRIPT = (
    (ROOT / "kits" / it).read_text() for it in ("c/bot.c", "java/Bot.java", "javascript/bot.js")
)
HUNTER = (ROOT / "kits/python/bot.py").read_text()
SCRIPT = "import bot\ninput()\nprint('ready')\n"
compilers = posix_only("compilers")


@pytest.mark.parametrize(
    ("files", "main"),
    [
        ({"mine.py": IN_TURN, "util.py": "", "test_mine.py": IN_TURN}, "mine.py"),
        ({"old.py": IN_TURN, "Bot.py": IN_TURN, "old/bot.py": IN_TURN}, "Bot.py"),
        ({"base.py": IN_TURN, "smart.py": "import base\n" + IN_TURN}, "smart.py"),
        ({"bot.py": IN_TURN, "main.py": SCRIPT}, "main.py"),
        ({"bot.py": IN_TURN, "model.zip": zipped({"main.py": IN_TURN})}, "bot.py"),
        ({"bot.py": "from base import Base\nclass Mine(Base): pass", "base.py": IN_TURN}, "bot.py"),
        ({"bot.py": "def Shoot(position): pass", "example.py": IN_TURN}, "bot.py"),
        ({"hw.py": IN_TURN, "hw.ipynb": IN_TURN}, "hw.py"),
        ({"mine.py": IN_TURN, "util.py": "# def shoot(position):"}, "mine.py"),
        ({"mine.py": IN_TURN, "main.py": "print('Hi, PyCharm')"}, "mine.py"),
        ({"example.py": IN_TURN, "main.py": "def Shoot(position): pass"}, "main.py"),
        ({"src/bot.py": "", "main.py": SCRIPT.replace("bot", "src.bot")}, "main.py"),
        ({"mine.py": IN_TURN, "old/bot.py": IN_TURN}, "mine.py"),
        ({"BOT.PY.txt": IN_TURN}, "BOT.py"),
    ],
)
def test_the_bot_is_told_from_its_helpers_and_tests(files, main):
    contents = {PurePosixPath(k): v.encode() if isinstance(v, str) else v for k, v in files.items()}
    assert recipe_for(as_meant(contents)).source.target == main


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"a.py": IN_TURN, "b.py": IN_TURN}, "several bots (a.py, b.py); keep one"),
        ({"essay.docx": ""}, "only essay.docx; hand in a .py"),
        ({"bot.py": "def fire(position): pass"}, "define shoot(position)"),
        ({"bot.py": HUNTER + IN_TURN}, "several bots (Hunter, the function shoot); keep one"),
        ({"bot.py": "class A:\n def __init__(s, n): pass\n def shoot(s, p): pass"}, "a default"),
        ({"bot.ipynb": "{"}, "is not a Jupyter notebook"),
        ({"bot.py": "x = 1\nimport nothing_such\n" + IN_TURN}, "'nothing_such' (bot.py, line 2)"),
    ],
)
def test_one_that_cannot_start_is_told_why(files, words):
    assert words in first_fault(files)


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": cell} for cell in cells]})


METHOD = "class Mine:\n def shoot(self, position): return position.unshot[0]\n"
LOOP = """
def loop():
    for line in iter(input, "quit"):
        if line.startswith("game"):
            cells = [column + row for row in "12345" for column in "ABCDE"]
        elif line == "shoot" or line.startswith("battlesim"):
            print(cells.pop() if line == "shoot" else "ready")
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    "files",
    [
        {"bot.py": HUNTER + "class Better(Hunter): pass"},
        {"bot.py": IN_TURN.encode("utf-16")},
        {"bot.py": IN_TURN + "if __name__ == '__main__': input('Ready? Press Enter')"},
        {"main.py": "import talk\ntalk.loop()", "talk.py": LOOP},
        {"src/bot.py": "import src.util\n" + IN_TURN, "src/util.py": ""},
        {"bot.py": "from .util import shoot", "util.py": IN_TURN, "__init__.py": ""},
        {"sea/main.py": "import sea.aid\n" + LOOP + "loop()", "sea/aid.py": "", "notes.md": ""},
        {"bot.py": LOOP.replace('iter(input, "quit")', "map(str.strip, open(0))") + "loop()"},
        {"bot.py": IN_TURN + "if __name__ == '__main__': print(input('Ready?'), 'Shoot at')"},
        {"bot.py": IN_TURN + "input('Press Enter')"},
        {"bot.py": IN_TURN + "import simcli\nrun = simcli.run(strategy=[shoot])\nprint(run)"},
        {"bot.py": "class Board:\n def shoot(self, cell): pass\n" + METHOD},
        {"bot.py": METHOD + "class Boss:\n def shoot(self, p): return Mine().shoot(p)"},
        {"bot.py": METHOD.replace("0]", "999]") + METHOD.replace("Mine", "Grid(Mine)")},
        {"bot.py": IN_TURN.replace("0]", "N]") + "try: input()\nexcept EOFError: pass\nN = 0"},
        {"bot.py": "assert not __package__\n" + IN_TURN},
        {"bot.ipynb": notebook(IN_TURN, "# def shoot(p):\nprint(")},
    ],
    ids=itertools.count(),
)
def test_what_runs_for_its_student_plays(files):
    assert first_fault(files) is None


@pytest.mark.parametrize(
    ("file", "code", "program"),
    [("a.c", C, "cc"), ("A.java", JAVA, "javac"), ("a.js", JAVASCRIPT, "node")],
    ids=range(3),
)
def test_a_missing_compiler_is_named(file, code, program, monkeypatch):
    monkeypatch.setattr("simcli.players.submissions.languages.shutil.which", lambda _: None)
    assert f"{program} is not installed" in first_fault({file: code})


@pytest.mark.slow
@compilers
def test_programs_are_built_with_their_helpers_and_run_in_their_own_folders(caplog):
    opening = 'if (!fopen("data.txt", "r") || twice(2) != 4) return 1;\nchar line'
    packaged = "package sea.war;\n// café\n" + JAVA.replace(
        "Bot bot = null", "Bot bot = Aid.none()"
    )
    aid = "package sea.war; class Aid { static Bot none() { return null; } }"
    run = played(
        {
            "ann/src/main.c": '#include "util.h"\n' + C.replace("char line", opening),
            "ann/src/util.c": "/* for main() */ int twice(int n) { return 2 * n; }",
            "ann/src/old/util.c": "int twice(int n) { return 0; }",
            "ann/cmake-build-debug/CMakeFiles/id.c": "int main(void) {}",
            "ann/include/util.h": "int twice(int);",
            "ann/src/data.txt": "",
            "ann/src/test_util.c": "int main(void) {}",
            "bob/draft.cpp": "int unfinished(",
            "bob/bot.cpp": "#include <string>\nstd::string name;\n" + C,
            "carl/src/sea/war/Bot (1).java": packaged.encode("cp1252"),
            "carl/src/sea/war/Aid.java": aid,
            "carl/src/sea/war/Aid_old.java": "package sea.war;\npublic class Aid {}",
            "carl/src/sea/war/Draft.java": "class Draft { int unfinished( }",
            "dora.js": JAVASCRIPT.replace(
                'const readline = require("node:readline")', 'import readline from "node:readline"'
            ),
        }
    )
    assert list(run.faults.detail) == []
    assert run.names == ["ann", "bob", "carl", "dora"]
    assert not list(Path("class").rglob("battlesim-built*"))
    assert "bob plays without its other sources: draft.cpp:1" in caplog.text


@pytest.mark.slow
@compilers
def test_a_broken_draft_does_not_hide_the_bots_own_error():
    detail = first_fault({"bot.c": "void lost(); int main() { lost(); }", "draft.c": "int ("})
    assert "draft.c:1" in detail
    assert "lost" in detail


@pytest.mark.slow
@compilers
def test_a_compiler_is_confined_and_its_first_error_is_told():
    Path("secret.h").write_text("int secret;")
    detail = first_fault({"bot.c": f'#include "{Path("secret.h").absolute()}"\n' + C})
    assert "does not compile with cc: bot.c:1:10: fatal error" in detail


@pytest.mark.slow
@compilers
def test_a_program_that_fails_as_it_loads_is_told_its_error():
    assert "ReferenceError: oops" in first_fault({"bot.js": "oops();\n" + JAVASCRIPT})


@pytest.mark.slow
@compilers
def test_a_program_that_never_flushes_is_told_so_within_seconds():
    detail = first_fault({"bot.c": C.replace("fflush(stdout);", "")})
    assert "within 30 s" not in detail
    assert "flush" in detail


@pytest.mark.slow
@pytest.mark.parametrize(
    "language",
    ["python", *(pytest.param(it, marks=compilers) for it in ("c", "java", "javascript"))],
)
def test_a_kit_passes_its_own_test_and_check_as_it_is(language):
    assert battlesim("init", "kit", "--language", language).code == 0
    assert "$" not in Path("kit/README.md").read_text()
    subprocess.run([sys.executable, "test_bot.py"], cwd="kit", check=True)
    done = battlesim("check", "--submissions", "kit", "--rules", "kit/rules.toml", "--games", 2)
    assert (done.code, done.out[:7]) == (0, "kit: ok")


def test_init_replaces_nothing():
    Path("bot.py").write_text("mine")
    assert_refused(battlesim("init", "."), "already has bot.py")
    assert [path.read_text() for path in Path().iterdir()] == ["mine"]
    assert_refused(battlesim("init", "kit", "--language", "jaav"), "did you mean 'java'")


SEVEN = "int seven(void) { return 7; }\n"
CALLS_SEVEN = "int seven(void);\nint (*needed)(void) = seven;\n" + C


@pytest.mark.slow
@compilers
@pytest.mark.parametrize(
    "files",
    [
        {"mine.c": CALLS_SEVEN, "ai.c": SEVEN + "// int main() { return seven(); }"},
        {"mine.c": CALLS_SEVEN, "ai.c": SEVEN + "/*\nint main() {}\n*/"},
        {"mine.c": CALLS_SEVEN, "ai.c": SEVEN + "#ifdef TEST\nint main() {}\n#endif"},
        {"main.c": CALLS_SEVEN, "bot.c": SEVEN + "#if TESTING\nint main() {}\n#endif"},
        {"mine.c": f"#ifndef TEST\n{CALLS_SEVEN}\n#endif", "ai.c": SEVEN},
        {"mine.cpp": CALLS_SEVEN, "ai.c": SEVEN},
        {"mine.cpp": 'extern "C" ' + CALLS_SEVEN, "ai.c": SEVEN},
    ],
)
def test_a_helper_is_linked_in_although_it_has_an_unused_main_or_is_in_c(files):
    assert not first_fault(files)


MAIN = "public static void main(String[] words) {}"
TALKS = MAIN.replace("{}", '{ Bot.say("ready"); }')


@pytest.mark.parametrize(
    ("files", "started"),
    [
        ({"Bot.java": f"class Bot {{\n/*\nThis class keeps }} count\n*/\n{MAIN} }}"}, "Bot"),
        ({"Bot.java": f"class Bot {{\nstatic class Cell {{ char c = '{{'; }}\n{MAIN} }}"}, "Bot"),
        ({"Bot.java": f"class Bot {{ static class Start {{ {MAIN} }} }}"}, "Bot$Start"),
        ({"Bot.java": f"class Bot {{ {MAIN} }}", "Main.java": f"class Main {{ {TALKS} }}"}, "Main"),
        ({"Bot.java": JAVA, "Try.java": f"class Try {{ {TALKS} }}"}, "Bot"),
        ({"bot.js": "require('./io.js').start()", "io.js": "process.stdin"}, "./bot.js"),
    ],
    ids=itertools.count(),
)
def test_the_right_class_or_file_is_started(files, started, monkeypatch):
    monkeypatch.setattr("simcli.players.submissions.languages.shutil.which", str)
    contents = {PurePosixPath(name): code.encode() for name, code in files.items()}
    assert recipe_for(contents).source.words[-1] == started
