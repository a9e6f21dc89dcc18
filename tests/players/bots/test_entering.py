"""The ways to enter a bot, and what the other commands do with one."""

import subprocess
from pathlib import Path

import pytest

import simcli
from simcli.players.spec import expand, parse_specs
from simcli.settings.config import resolve
from simcli.settings.configfile import read_config
from tests.players.bots.support import program, python_bot
from tests.support import ROOT, assert_refused, battlesim, csv_bytes, posix_only

QUICK = {"games": 4, "touching": "allowed", "firing": "single", "workers": 1, "seed": 0}

OPTIONS = """
import simcli

class Bot(simcli.Strategy):
    def __init__(self, depth=1, greed=0.5, label="", wary=False):
        print(repr((depth, greed, label, wary)))

    def shoot(self, position):
        return str(position.unshot[-1]).lower()

class Other(Bot):
    pass
"""


@pytest.mark.slow
def test_the_example_bots_play_well_and_repeat_for_any_number_of_workers():
    subprocess.run(["cc", "-Wall", "-Werror", "-o", "chunter", ROOT / "kits/c/bot.c"], check=True)
    field = [f"py:{ROOT}/examples/*.py", f"hunter=py:{ROOT}/kits/python/bot.py", "cmd:./chunter"]
    one, three = (
        simcli.run(strategy=field, games=100, touching="allowed", seed=0, workers=n) for n in (1, 3)
    )
    assert csv_bytes(one.path) == csv_bytes(three.path)
    means = one.summary.set_index("strategy").query("firing == 'single'").mean_shots
    assert means["lattice"] < 47
    assert max(means["hunter"], means["chunter"]) < 70


def test_a_program_is_told_each_answer_and_then_to_quit():
    top = "sys.stdin = (print(line, end='', file=sys.stderr) or line for line in sys.stdin)"
    bot = program(
        "echo.py", "print('# thinking\\n'); reply = reply.lower() + ' and why\\r'", [0], top
    )
    run = simcli.run(strategy=bot, board="4x1", fleet="4", **QUICK | {"games": 1})
    lines = (run.path / "logs/echo.log").read_text().splitlines()
    assert lines[1].startswith("game 4x1 4 allowed reveal ")
    assert 0 <= int(lines.pop(1).split()[-1]) < 2**31
    assert "|".join(lines) == (
        "battlesim 1|shoot|A1 hit|shoot|B1 hit|shoot|C1 hit|shoot|D1 sunk A1-D1|over|quit|goodbye"
    )


def test_options_take_the_types_of_their_defaults():
    Path("bots.py").write_text(OPTIONS)
    run = simcli.run(strategy="mine=py:bots.py:Bot:depth=2,greed=1,label=7,wary=yes", **QUICK)
    assert (run.path / "logs/mine.log").read_text().startswith("(2, 1.0, '7', True)\n")


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("py:bots.py", "several bots (Bot, Other)"),
        ("py:bots.py:Bto", "did you mean 'Bot'"),
        ("py:bots:Bot:dept=1", "did you mean 'depth'"),
        ("py:bots.py:Bot:depth=deep", "option depth: expected a whole number"),
        ("py:missing.py", "no such file"),
        ("py:json", "has no bot"),
    ],
)
def test_a_wrong_spec_is_explained(spec, cause):
    Path("bots.py").write_text(OPTIONS)
    code, out, _ = battlesim("check", spec)
    assert code == 2
    assert cause in out


def test_bots_each_get_their_own_folder_first_on_the_path():
    for name in ("ann", "bob"):
        python_bot(f"class/{name}/bot.py", top="import utils; print(utils.NAME)")
        Path(f"class/{name}/utils.py").write_text(f"NAME = '{name}'")
    Path("utils.py").write_text("NAME = 'neither'")
    run = simcli.run(strategy="py:class/*/bot.py", **QUICK)
    for name in ("ann", "bob"):
        assert set((run.path / f"logs/{name}.log").read_text().split()) == {name}


@pytest.mark.slow
def test_a_class_or_an_instance_plays_from_a_notebook():
    class Local(simcli.Strategy):
        def __init__(self, end=0):
            self.end = end

        def shoot(self, position):
            return position.unshot[self.end]

    run = simcli.run(strategy=[Local, {"last": Local(-1), "rival": "hard"}], **QUICK)
    assert run.summary.strategy.tolist() == ["Local", "last", "rival"]
    assert run.faults.empty
    assert run.summary.mean_shots[0] != run.summary.mean_shots[1]
    assert "the stored result" in battlesim("replay", run.path, "-s", "last").out
    resumed = battlesim("run", "--out", run.path, "--resume", "--games=99")
    assert (resumed.code, "given as a Python object" in resumed.err) == (2, True)


def test_an_installed_package_offers_a_bot(monkeypatch):
    Path("site/pack-1.dist-info").mkdir(parents=True)
    Path("site/pack-1.dist-info/METADATA").write_text("Name: pack\nVersion: 1\n")
    Path("site/pack-1.dist-info/entry_points.txt").write_text(
        "[battlesim.strategies]\nace = pack:Other"
    )
    Path("site/pack.py").write_text(OPTIONS)
    monkeypatch.syspath_prepend(Path("site").absolute())
    assert "Installed: pack:Other" in battlesim("list").out
    run = simcli.run(strategy="ace:depth=3", **QUICK)
    assert (run.path / "logs/ace.log").read_text().startswith("(3, ")


def test_paths_in_a_config_file_are_relative_to_it():
    python_bot("contest/bots/a.py")
    Path("contest/b.sh").touch()
    Path("contest/fast").mkdir()
    Path("contest/m.py").touch()
    Path("contest/t.toml").write_text(
        """strategy = ["py:**/a*.py", "py:m", 'cmd:"sh b.sh fast"', "cmd:./c 'x y'"]"""
    )
    specs = resolve(read_config("contest/t.toml")).strategy
    assert [spec.text for spec in specs] == [
        "a=py:contest/bots/a.py",
        "m=py:contest/m.py",
        'b=cmd:"sh contest/b.sh fast"',
        "c=cmd:\"contest/./c 'x y'\"",
    ]
    assert [expand(spec.text) for spec in specs] == [[spec] for spec in specs]
    Path("contest/t.toml").write_text("""strategy = 'cmd:"java -cp fast Bot --load=m.py"'""")
    [spec] = resolve(read_config("contest/t.toml")).strategy
    assert spec.source.words == ("java", "-cp", "contest/fast", "Bot", "--load=contest/m.py")


@pytest.mark.parametrize(
    ("file", "name"), [("2 Zoë's.py", "bot_2_Zoë_s"), ("NA.py", "bot_NA"), ("🚢.py", "bot")]
)
def test_a_stem_that_is_no_name_is_made_into_one(file, name):
    assert [spec.name for spec in expand(f"py:{file}")] == [name]


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("py:class/*.py", "no file matches"),
        ("mine.py", "'py:mine.py'"),
        ("cmd:", "needs a command"),
        ("cmd:./bot 'open", "no closing quotation"),
        ("py:no such", "expected py:FILE.py"),
    ],
)
def test_a_malformed_spec_is_refused(spec, cause):
    assert_refused(battlesim("run", "-s", spec), cause)


def test_names_that_come_out_alike_are_numbered():
    for stem in ("a b", "a+b", "🚢", "🚤"):
        Path(f"{stem}.py").touch()
    assert [spec.name for spec in expand("py:*.py")] == ["a_b", "a_b-2", "bot", "bot-2"]


@pytest.mark.parametrize(
    "command",
    [
        '"my bot" "a b"',
        pytest.param('"my bot" a\\ b', marks=posix_only("escapes")),
        "\"'my bot' 'a b'\"",
        '""my bot" "a b""',
    ],
)
def test_a_command_loses_only_an_enclosing_pair_of_quotes(command):
    assert [spec.source.words for spec in expand(f"cmd:{command}")] == [("my bot", "a b")]


@pytest.mark.parametrize(
    ("specs", "names"),
    [
        (["py:class/z*/bot.py"], ["bot"]),
        (["py:class/ann/bot.py", "py:class/z*/bot.py"], ["ann", "zoe"]),
        (["py:class/ann/bot.py", "cmd:class/zoe/bot.sh", "hard"], ["ann", "zoe", "hard"]),
        (["py:a/src/bot.py", "py:b/src/bot.py"], ["a", "b"]),
        (["cmd:class/*/bot.sh"], ["ann", "zoe"]),
        (['cmd:"python class/*/bot.py --deep"'], ["ann", "zoe"]),
        (["cmd:./bot --words *.txt"], ["bot"]),
    ],
)
def test_files_of_one_name_are_told_apart_by_their_folders(specs, names):
    for file in ("ann/bot.py", "ann/bot.sh", "zoe/bot.py", "zoe/bot.sh"):
        python_bot(f"class/{file}")
    parsed = parse_specs(specs)
    assert [spec.name for spec in parsed] == names
    assert parse_specs(spec.text for spec in parsed) == parsed


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ('"./My Bots/bot.sh"', ["./My Bots/bot.sh"]),
        ("./My Bots/bot.sh --deep", ["./My Bots/bot.sh", "--deep"]),
        ("sh My Bots/bot.sh 2", ["sh", "My Bots/bot.sh", "2"]),
        ("./Jo's bot", ["./Jo's bot"]),
        ("./My Bots/*.sh", ["./My Bots/bot.sh"]),
        ("./My other.sh", ["./My", "other.sh"]),
    ],
)
def test_a_file_that_exists_may_have_spaces_in_its_path(command, words):
    python_bot("My Bots/bot.sh")
    python_bot("Jo's bot")
    [spec] = expand(f"cmd:{command}")
    assert list(spec.source.words) == words
    assert expand(spec.text) == [spec]


@pytest.mark.slow
def test_no_mean_that_holds_a_fault_is_shown_without_saying_so():
    bot = python_bot("bot.py", "1 / 0", [1])
    assert "Faults" in battlesim("run", "-s", bot, "-s", "hard", "--games=4", "--out=run").out
    assert "every cell: bot 2." in battlesim("compare", "run").out
    assert "bot (BASE) 2, bot (NEW) 2." in battlesim("compare", "run", "run").out
    assert "every cell: bot 2." in simcli.report("run", "page.html").read_text()


def test_compare_fails_a_new_bot_that_faults_and_flags_an_old_one():
    good, bad = python_bot("good.py"), python_bot("bad.py", "1 / 0", [1])
    flags = ("--games=20", "--touching=allowed", "--workers=1", "--seed=0")
    assert battlesim("compare", "-s", good, "-s", bad, *flags).code == 3
    assert battlesim("compare", "-s", bad, "-s", good, *flags).code == 4
    assert_refused(battlesim("solve", "-s", good), "only a built-in")


def test_a_file_that_plays_its_own_bot_as_it_loads_is_told_so_at_once():
    code = "import simcli\ndef shoot(position): pass\nsimcli.run(strategy=[shoot], games=1)"
    Path("bot.py").write_text(code)
    with pytest.raises(simcli.InputError, match="it plays games as it loads"):
        simcli.run(strategy="py:bot.py", games=1)
