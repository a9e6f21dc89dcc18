"""A bot has one identity, fixed when the run starts."""

import errno
import gc
import importlib
import json
import shlex
import shutil
import sys
import tempfile
from pathlib import Path

import pytest

import simcli
from simcli.players.bots import files
from simcli.players.bots.copies import Copies
from simcli.players.spec import parse_specs
from tests.support import ON_WINDOWS, battlesim, csv_bytes, posix_only, wait_until

SEA = {"board": "4x4", "fleet": "2", "touching": "allowed", "firing": "single", "seed": 0}
RUN = {**SEA, "games": 12}

# From its seventh game on it fires from the end that `late` gives, so the first five show nothing.
PYTHON = """
import importlib, os, sys, simcli
from pathlib import Path
HERE = Path(__file__).resolve().parent
{top}
class Bot(simcli.Strategy):
    games = 0
    def start_game(self, position):
        self.games += 1
    def shoot(self, position):
        return position.unshot[int({late}) if self.games > 6 else int({early})]
"""
PROGRAM = """
import os, sys
from pathlib import Path
HERE, games = Path(sys.argv[0]).parent, 0
{top}
for line in sys.stdin:
    if line.startswith("battlesim"):
        print("ready")
    elif line.startswith("game"):
        games, cells = games + 1, [column + row for row in "1234" for column in "ABCD"]
        end = -1 if games > 6 and int({late}) else 0
    elif line.startswith("shoot"):
        print(cells.pop(end))
"""
APPENDS = (
    "open('log', 'a').write('x'); cache = HERE / 'cache'\n"
    "cache.write_text(cache.read_text() + 'x' if cache.exists() else '')"
)


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)


def python(late="0", top="", early="0", path="mine/bot.py"):
    write(path, PYTHON.format(late=late, top=top, early=early))
    return f"py:{path}"


def program(late="0", top="", path="mine/bot.py"):
    write(path, PROGRAM.format(late=late, top=top))
    return f"cmd:{shlex.join([sys.executable, '-ESu', path])}"


def in_package(path):
    for folder in Path(path).parents[:-1]:
        write(folder / "__init__.py", "")
    return python("aim.END", "from mine import aim", path=path)


def set_end(file, end):
    write(file, f"END = {end}" if file.endswith(".py") else str(end))


def reused(caplog, command=simcli.run, **settings):
    """Returns the note, once the results have been held against a fresh run's."""
    fresh = command(**settings)
    caplog.clear()
    assert csv_bytes(command(**settings, reuse="old").path) == csv_bytes(fresh.path)
    [note] = (line for line in caplog.messages if line.startswith("taking over"))
    return note


SIBLING = "sys.path.insert(0, str(HERE.parent / 'common')); import aim"
CHILD = """import subprocess
END = subprocess.check_output([sys.executable, "-Sc", "print(open('mine/end.txt').read())"])"""
# By name: the file that a bot depends on, and how the bot is written.
OWN = {
    "namespace": ("mine/lib/aim.py", lambda: python("aim.END", "from lib import aim")),
    "importlib": ("mine/aim.py", lambda: python("importlib.import_module('aim').END")),
    "data": ("mine/end.txt", lambda: python("(HERE / 'end.txt').read_text()")),
    "relative": ("mine/end.txt", lambda: python("Path('mine/end.txt').read_text()")),
    "package": ("mine/aim.py", lambda: in_package("mine/bot.py")),
    "subpackage": ("mine/aim.py", lambda: in_package("mine/bots/bot.py")),
    "child": ("mine/end.txt", lambda: python("END", CHILD)),
    "program": ("mine/end.txt", lambda: program("(HERE / 'end.txt').read_text()")),
}
OUTSIDE = {
    "sibling": ("common/aim.py", lambda: python("aim.END", SIBLING)),
    "directory": ("end.txt", lambda: python("Path('end.txt').read_text()")),
    "full path": ("end.txt", lambda: python(f"Path('{Path.cwd()}/end.txt').read_text()")),
    "program's": ("data/end.txt", lambda: program("Path('data/end.txt').read_text()")),
}


@pytest.mark.parametrize("way", OWN | OUTSIDE)
@pytest.mark.slow
def test_a_change_to_a_file_that_a_bot_opened_is_noticed(way, caplog):
    file, bot = (OWN | OUTSIDE)[way]
    set_end(file, 0)
    settings = {**RUN, "strategy": bot(), "trust": way in OUTSIDE}
    assert simcli.run(**settings, out="old").faults.empty
    write("mine/notes.txt", "never opened")
    assert reused(caplog, **settings) == "taking over 12 of 12 games from old"
    set_end(file, -1)
    assert reused(caplog, **settings) == "taking over nothing from old: bot has changed"
    with pytest.raises(simcli.InputError, match=f"bot's ({file}|data) has changed"):
        simcli.run(out="old", resume=True, games=14, trust=way in OUTSIDE)


def edit_during_the_run(monkeypatch, file):
    """Between the first block and the second."""
    call = (games := importlib.import_module("simcli.jobs.run.work").Games).__call__

    def edit_first(self, units):
        if units.start:
            set_end(file, -1)
        return call(self, units)

    monkeypatch.setattr(games, "__call__", edit_first)


@pytest.mark.parametrize("way", OWN)
def test_an_edit_during_a_run_changes_nothing(way, monkeypatch):
    file, bot = OWN[way]
    set_end(file, 0)
    settings = {**RUN, "strategy": bot(), "games": 20}
    before = csv_bytes(simcli.run(**settings).path)
    edit_during_the_run(monkeypatch, file)
    assert csv_bytes(simcli.run(**settings).path) == before
    assert csv_bytes(simcli.run(**settings).path) != before


@posix_only("links")
def test_an_edit_outside_its_files_stops_the_run_before_any_game_that_it_touches(monkeypatch):
    set_end("common/aim.py", 0)
    edit_during_the_run(monkeypatch, "common/aim.py")
    with pytest.raises(simcli.RunError, match=r"bot's common/aim.py is not the one"):
        simcli.run(**RUN, strategy=python("aim.END", SIBLING), out="run", trust=True)
    assert len(simcli.load("run").games) <= 10


def test_what_no_file_shows_is_caught_by_playing_a_few_games_again(monkeypatch, caplog):
    settings = {**RUN, "strategy": python(early="os.environ['END']"), "trust": True}
    monkeypatch.setenv("END", "0")
    simcli.run(**settings, out="old")
    monkeypatch.setenv("END", "-1")
    assert reused(caplog, **settings).endswith("nothing from old: bot plays otherwise now")
    with pytest.raises(simcli.InputError, match=r"bot plays otherwise now.*--reuse"):
        simcli.run(out="old", resume=True, games=14, trust=True)


@pytest.mark.slow
def test_only_the_pairings_of_the_bot_that_plays_otherwise_are_played_again(monkeypatch, caplog):
    for name in ("ann", "bob", "cy", "dee"):
        python(early="os.environ['END']" if name == "ann" else "0", path=f"class/{name}.py")
    settings = {**SEA, "strategy": "py:class/*.py", "series": 1, "duels": 2, "trust": True}
    monkeypatch.setenv("END", "0")
    simcli.contest(**settings, out="old")
    monkeypatch.setenv("END", "-1")
    note = reused(caplog, simcli.contest, **settings)
    assert note == "taking over 6 of 12 duels from old: ann plays otherwise now"


def test_a_bot_that_never_repeats_can_be_resumed():
    bot = python(early="__import__('random').randrange(len(position.unshot))")
    simcli.run(**RUN, strategy=bot, out="run")
    assert len(simcli.run(out="run", resume=True, games=14).games) == 14


@pytest.mark.parametrize("bot", [python, pytest.param(program, marks=posix_only("access times"))])
def test_a_bot_in_a_repository_keeps_what_it_writes_and_is_still_the_same(bot, caplog):
    settings = {**RUN, "strategy": bot(top=APPENDS, path="bot.py"), "trust": True}
    for file in (".git/HEAD", ".venv/pyvenv.cfg", "README.md"):
        write(file, "one")
    simcli.run(**settings, out="old")
    assert (Path("log").read_text(), Path("cache").exists()) == ("xxx", True)
    for file in (".git/HEAD", "README.md"):
        write(file, "two")
    assert reused(caplog, **settings) == "taking over 12 of 12 games from old"
    assert simcli.run(out="old", resume=True, games=14, trust=True).complete


@pytest.mark.slow
def test_a_save_that_fails_is_told_of_and_leaves_no_draft(monkeypatch, caplog):
    def fill_the_disk(source, draft):
        Path(draft).write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    with Copies(parse_specs([python(path="bot.py")]), Path.cwd(), trust=True) as copies:
        memory = Path(copies.specs[0].source.copy.inside(Path("memory").resolve()))
        memory.write_text("first")
        wait_until(Path("memory").exists)
        monkeypatch.setattr("shutil.copy", fill_the_disk)
        memory.write_text("and more")
    assert caplog.text.count("which bot wrote: no space left on device") == 1
    assert [path.read_text() for path in Path().glob("*memory*")] == ["first"]


@pytest.mark.slow
@pytest.mark.parametrize("trust", [False, True])
def test_a_package_on_pythonpath_is_among_a_bots_files(trust, monkeypatch, caplog):
    monkeypatch.setenv("PYTHONPATH", str(Path("src").absolute()))
    set_end("src/aim/__init__.py", 0)
    field = [python("aim.END", "import aim", path=f"{it}/bot.py") for it in ("old", "new")]
    simcli.run(**RUN, strategy=field, trust=trust, out="run")
    assert caplog.messages == [
        "new and old lie in different folders but both read src/aim/__init__.py, so cannot differ "
        "in it"
    ]
    set_end("src/aim/__init__.py", -1)
    with pytest.raises(simcli.InputError, match=r"src/aim/__init__.py has changed"):
        simcli.run(out="run", resume=True, games=14, trust=trust)


@pytest.mark.slow
@pytest.mark.parametrize("trust", [False, True])
@pytest.mark.parametrize("inner", ["", "/bots"])
def test_each_version_plays_its_own_package_and_no_installed_one(inner, trust, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path("new").absolute()))
    for version, end in ("old", 0), ("new", -1):
        for folder in "", inner:
            write(f"{version}/mine{folder}/__init__.py", "")
        set_end(f"{version}/mine/aim.py", end)
        python(top="from mine import aim", early="aim.END", path=f"{version}/mine{inner}/bot.py")
    field = {version: f"py:{version}/mine{inner}/bot.py" for version in ("old", "new")}
    shots = simcli.run(**SEA, games=1, strategy=field, trust=trust).shots()
    assert shots.cell[shots.shot == 1].tolist() == ["A1", "D4"]


@pytest.mark.parametrize(
    "rival", ["", "py:all/bob/bot.py", "py:all/bob/src/bot.py", "py:all.bob.bot"]
)
def test_a_bot_has_its_whole_package_unless_a_rival_has_a_folder_there(rival, monkeypatch):
    monkeypatch.syspath_prepend(Path.cwd())
    imported = {"__init__.py", "ann/__init__.py", "ann/bot.py", "aim.py"}
    others = {"data/w.txt", "bob/__init__.py", "bob/bot.py", "bob/brain.py", "bob/src/bot.py"}
    for name in imported | others:
        write(f"all/{name}", "")
    write("all/ann/bot.py", "import all.aim, all.bob.brain")
    specs = parse_specs(["ann=py:all/ann/bot.py", *filter(None, [rival])])
    own = files.private_files([spec.source for spec in specs], Path.cwd(), ())[0]
    names = {path.relative_to(Path.cwd() / "all").as_posix() for path in own if path.is_file()}
    assert names == (imported if rival else imported | others)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can confine")
def test_a_file_that_a_bot_only_tests_for_counts_too(caplog):
    bot = python("-(HERE / 'late').exists()")
    simcli.run(**RUN, strategy=bot, out="old")
    write("mine/late", "")
    assert reused(caplog, **RUN, strategy=bot).endswith("nothing from old: bot has changed")


def test_what_two_bots_write_to_one_file_is_all_kept():
    field = [python(top=f"open('log', 'w').write('{n}')", path=f"{n}.py") for n in "ab"]
    simcli.run(**RUN, strategy=field, trust=True)
    assert sorted(path.read_text() for path in Path().glob("log*")) == ["a", "b"]


def test_a_command_that_names_no_file_is_known_by_those_that_it_opens(caplog):
    bot = program("Path('end.txt').read_text()", path="Bot")
    set_end("end.txt", 0)
    settings = {**RUN, "strategy": f"bot={bot}"}
    simcli.run(**settings, out="old")
    assert reused(caplog, **settings) == "taking over 12 of 12 games from old"
    set_end("end.txt", 1)
    assert reused(caplog, **settings).endswith("bot has changed")


def own_files(*specs):
    found = files.own_files([spec.source for spec in parse_specs(specs)], Path.cwd())
    return [
        sorted(path.relative_to(Path.cwd()).as_posix() for path in own if path.is_file())
        for own in found
    ]


def test_a_bots_files_leave_out_rivals_runs_environments_and_hidden_folders(monkeypatch):
    names = "rival.py zoe/bot.py zoe/data .git/HEAD env/pyvenv.cfg node_modules/x lib/aim.py data"
    for name in (*names.split(), "results/a/run.json", "results/a/summary.csv"):
        write(name, "")
    write("bot.py", "import lib.aim")
    mine, _, zoe = own_files("a=py:bot.py", "py:rival.py", "z=py:zoe/bot.py")
    assert (mine, zoe) == (["bot.py", "data", "lib/aim.py"], ["zoe/bot.py", "zoe/data"])
    with monkeypatch.context() as patch:
        patch.setenv("USERPROFILE" if ON_WINDOWS else "HOME", str(Path.cwd()))
        assert own_files("py:bot.py") == [["bot.py", "lib/aim.py"]]
    monkeypatch.setattr(files, "MOST_FILES", 3)
    assert own_files("py:bot.py") == [["bot.py", "lib/aim.py"]]


def test_the_copy_is_removed_and_no_result_names_it(monkeypatch):
    Path("temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(Path("temporary").absolute()))
    run = simcli.run(**RUN, strategy=python("open(HERE / 'gone')"))
    assert repr(str(Path("mine/gone").absolute())) in run.faults.detail[0]
    assert "temporary" not in (run.path / "logs/bot.log").read_text()
    gc.collect()  # Windows lists a deleted file for as long as it is mapped
    assert not list(Path("temporary").iterdir())
    opened = json.loads((run.path / "run.json").read_text())["strategies"]["bot"]["opened"]
    assert (sorted(opened), opened["gone"]) == (["bot.py", "gone"], "missing")


@pytest.mark.parametrize("gauntlet", [None, "other"])
@pytest.mark.slow
def test_compare_excuses_only_a_player_that_is_known_to_be_the_same(gauntlet):
    set_end("mine/end.txt", 0)
    field = [python("(HERE / 'end.txt').read_text()"), python(path="mine/other.py")]
    field += [python(path="mine/same.py"), "hunt"]
    settings = {**SEA, "strategy": field, "series": 2, "duels": 7, "gauntlet": gauntlet}
    simcli.contest(**settings, out="old")
    set_end("mine/end.txt", -1)
    python(top="# a comment", path="mine/other.py")
    simcli.contest(**settings, out="new")
    assert "can fail by it: bot, other." in " ".join(battlesim("compare", "old", "new").out.split())


@pytest.fixture
def module(monkeypatch):
    top = "import aim, functools, threading\nEND = 0\ncached = functools.cache(lambda: END)"
    python(early="self.end + END + cached() + aim.END", top=top, path="mine/mybot.py")
    set_end("mine/aim.py", 0)
    monkeypatch.syspath_prepend(Path("mine").absolute())
    importlib.import_module("mybot").Bot.end = 0
    yield sys.modules["mybot"]
    del sys.modules["mybot"], sys.modules["aim"]


@pytest.mark.parametrize("change", ["Bot.end = -1", "aim.END = -1", "END = -0.5"])
def test_a_class_plays_as_it_stood_at_the_call(module, change):
    settings = {**SEA, "games": 6}
    exec(change, vars(module))
    shots = simcli.run(**settings, strategy=[module.Bot]).games.shots.tolist()
    assert shots == simcli.run(**settings, strategy=python(early="-1")).games.shots.tolist()
    shutil.rmtree("mine")
    assert simcli.run(**settings, strategy=[module.Bot()]).games.shots.tolist() == shots


def test_a_class_that_cannot_be_sent_as_it_stands_is_refused(module):
    module.Bot.lock = module.threading.Lock()
    with pytest.raises(simcli.InputError, match=r"as it stands.*py:bot.py"):
        simcli.run(**RUN, strategy=[module.Bot])
