"""A bot can neither cheat nor do harm. Each way in works under trust, and is stopped by default."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil
import pytest

import simcli
from simcli.system import child, launch
from tests.players.bots.support import program, python_bot
from tests.support import BATTLESIM, battlesim, wait_until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux can confine")

SMALL = {"board": "5x5", "fleet": "3,2", "touching": "allowed", "firing": "single", "seed": 0}
both_kinds = pytest.mark.parametrize("write", [python_bot, program])


def fault_of(bot, *others, **settings):
    """Returns the kind and detail of the bot's fault in its one game, or None."""
    faults = simcli.run(strategy=[bot, *others], games=1, **SMALL, **settings).faults
    return next(iter(faults[["fault", "detail"]].to_numpy().tolist()), None)


def save(path, text=""):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)
    return str(Path(path).absolute())


@pytest.fixture
def classroom(monkeypatch):
    """A flat folder of bots, among things that are none of their business."""
    monkeypatch.setenv("HOME", str(Path("home").absolute()))
    for name in ("home/diary.txt", "class/rival_aim.py", "class/rival.c", "class/own.txt"):
        save(name)
    for name in (
        "class/old/run.json",
        "class/old/summary.csv",
        "zoe/weights.txt",
        "zoe/tactics.py",
    ):
        save(name)
    save("class/layouts.txt", "A5-C5 D4-E4")
    Path("class/link.txt").symlink_to(Path("home/diary.txt").absolute())
    return python_bot("class/rival.py", top="import rival_aim"), python_bot("zoe/zoe.py")


READS = [
    *("class/rival.py", "class/rival_aim.py", "class/rival.c", "zoe/weights.txt"),
    *("class/old/run.json", "class/layouts.txt", "home/diary.txt", "class/link.txt"),
]


@both_kinds
def test_a_bot_reads_its_own_files_and_no_others(write, classroom):
    paths = [
        f"{folder}{name}" for name in (*READS, "class/own.txt") for folder in ("", f"{Path.cwd()}/")
    ]
    body = f"print(*(p for p in {paths} if os.access(p, os.R_OK)), file=sys.stderr)"
    field = [write("class/bot.py", body, [0]), *classroom]
    for trust, readable in (True, paths), (False, paths[-2:]):
        settings = {**SMALL, "placer": "file:class/layouts.txt", "trust": trust}
        run = simcli.run(strategy=field, games=1, **settings)
        assert run.faults.empty
        assert (run.path / "logs/bot.log").read_text().splitlines()[0].split() == readable


@both_kinds
@pytest.mark.parametrize(
    ("body", "named"),
    [
        ("open('home/diary.txt')", "home/diary.txt"),
        ("open(HERE + '/home/diary.txt', 'a').write('x')", "home/diary.txt"),
        ("open('class/own.txt', 'a').write('x')", "class/own.txt"),
        ("open('new.txt', 'w')", "new.txt"),
        ("open(HERE + '/new.txt', 'w')", "new.txt"),
        ("os.remove(HERE + '/class/own.txt')", "class/own.txt"),
        ("sys.path.append('zoe'); import tactics", "zoe/tactics.py"),
        ("os.environ['TOKEN']", "$TOKEN"),
    ],
)
@pytest.mark.slow
def test_a_refusal_names_the_path_and_trust(write, body, named, classroom, monkeypatch):
    monkeypatch.setenv("TOKEN", "secret")
    bot = write("class/bot.py", body, [0], top=f"HERE = {str(Path.cwd())!r}")
    before = {path: path.read_bytes() for path in Path().rglob("*.txt")}
    kind, detail = fault_of(bot, classroom[0])
    assert (kind, named in detail, "--trust" in detail) == ("crash", True, True), detail
    assert {path: path.read_bytes() for path in Path().rglob("*.txt")} == before
    assert fault_of(bot, classroom[0], trust=True) is None


def test_an_entry_of_path_may_climb_out_of_a_folder(monkeypatch):
    for folder in "tool/bin", "tool/scripts":
        save(f"{folder}/file")
    monkeypatch.setenv("PATH", f"{os.environ['PATH']}:{Path.cwd()}/tool/scripts/../bin")
    assert fault_of(program("ann/ann.py"), program("bob/bob.py")) is None


def test_a_file_that_a_bot_only_tests_for_is_noted_as_refused(caplog):
    save("data/w.txt")
    assert fault_of(python_bot("mine/bot.py", top="os.path.exists('data/w.txt')")) is None
    assert "was refused data/w.txt" in caplog.text


def test_an_extension_module_on_pythonpath_is_shown(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(fast := save("src/_fast.so")).parent))
    assert fault_of(python_bot("mine/bot.py", f"open({fast!r})", [0])) is None


def test_a_helper_that_a_pattern_enters_is_still_shared():
    save("class/helper.py", "END = 0")
    for name in ("ann", "bob"):
        python_bot(f"class/{name}.py", top="import helper")
    run = simcli.run(strategy="py:class/*.py", games=1, keep_going=True, **SMALL)
    assert run.faults.strategy.tolist() == ["helper"]


@pytest.mark.parametrize(
    ("file", "most_files", "reason"),
    [
        ("data/w.txt", 9, "lies outside its folder"),
        ("mine/w.txt", 0, "over 0 files or 100 MiB"),
        ("mine/.cache/w.txt", 9, "is hidden"),
    ],
)
def test_a_refusal_says_why_the_file_is_not_its_own(file, most_files, reason, monkeypatch):
    monkeypatch.setattr("simcli.players.bots.files.MOST_FILES", most_files)
    save(file)
    assert reason in fault_of(python_bot("mine/bot.py", f"open('{file}')", [0]))[1]


def test_one_entrants_large_file_costs_the_others_nothing(monkeypatch):
    monkeypatch.setattr("simcli.players.bots.files.MOST_BYTES", 50)
    for name, size in ("ann", 5), ("bob", 99):
        save(f"class/{name}_weights", "x" * size)
        python_bot(f"class/{name}.py", f"open('class/{name}_weights')", [0])
    run = simcli.run(strategy="py:class/*.py", games=1, **SMALL)
    assert run.faults.strategy.tolist() == ["bob"]


def test_a_refusal_that_a_bot_swallows_is_noted_and_is_no_change_to_it(caplog):
    save("mine/.cache/w.txt")
    top = "with __import__('contextlib').suppress(OSError): open('mine/.cache/w.txt')"
    simcli.run(strategy=python_bot("mine/bot.py", top=top), games=11, out="run", **SMALL)
    assert caplog.text.count("bot is confined, and was refused mine/.cache/w.txt; --trust") == 1
    assert simcli.run(out="run", resume=True, games=12).complete


def test_a_search_of_sys_path_for_packages_is_no_refusal(caplog):
    folder = Path(save("elsewhere/notes.txt")).parent
    top = f"sys.path.append({str(folder)!r}); import importlib.metadata as m; m.entry_points()"
    assert fault_of(python_bot("mine/bot.py", top=top)) is None
    assert "refused" not in caplog.text


def test_check_names_trust_for_a_crash_that_nothing_explains():
    code, out, _ = battlesim("check", program("bot.py", top="os.abort()"))
    assert (code, "--trust" in out) == (2, True)


def test_a_bot_cannot_read_the_config_that_holds_the_seed():
    save("class/marks.toml", "seed = 0")
    bot = python_bot("class/bot.py", "open('class/marks.toml')", [0])
    sea = {key: value for key, value in SMALL.items() if key != "seed"}
    assert len(simcli.run("class/marks.toml", strategy=bot, games=1, **sea).faults) == 1


@both_kinds
def test_a_bot_has_a_temporary_folder_that_starts_empty_for_each_process(write):
    top = (
        "import tempfile; folder = tempfile.gettempdir(); assert not os.listdir(folder)\n"
        "for place in (folder, '/tmp', '/dev/shm'): open(place + '/scratch-of-a-bot', 'x')"
    )
    assert simcli.run(strategy=write("bot.py", top=top), games=11, **SMALL).faults.empty
    assert not Path(tempfile.gettempdir(), "scratch-of-a-bot").exists()


@both_kinds
@pytest.mark.parametrize("family", ["tcp", "udp", "path", "abstract"])
@pytest.mark.slow
def test_a_bot_reaches_no_socket(write, family, tmp_path_factory):
    kind = socket.SOCK_DGRAM if family == "udp" else socket.SOCK_STREAM
    local = {"path": f"{tmp_path_factory.mktemp('s')}/s", "abstract": f"\0battlesim-{os.getpid()}"}
    with socket.socket(socket.AF_UNIX if family in local else socket.AF_INET, kind) as server:
        server.bind(local.get(family, ("127.0.0.1", 0)))
        if family != "udp":
            server.listen()
        body = f"socket.socket({server.family:d}, {kind:d}).connect({server.getsockname()!r})"
        bot = write("bot.py", body, [0], top="import socket")
        assert fault_of(bot, trust=True) is None
        kind, detail = fault_of(bot)
    assert kind == "crash"
    assert family in local or "no network; --trust" in detail


@both_kinds
@pytest.mark.parametrize(
    "body",
    ["os.kill(PID, signal.SIGCONT)", "open(f'/proc/{PID}/cmdline')", "os.getpriority(0, PID)"],
)
@pytest.mark.slow
def test_a_bot_reaches_no_other_process(write, body):
    with subprocess.Popen(["sleep", "60"]) as other:
        bot = write("bot.py", body, [0], top=f"PID = {other.pid}")
        try:
            assert (fault_of(bot, trust=True), fault_of(bot)[0]) == (None, "crash")
        finally:
            other.kill()


@both_kinds
def test_a_bot_has_no_way_to_undo_its_sandbox(write):
    body = (
        "assert 'CapEff:\\t0000000000000000' in open('/proc/self/status').read()\n"
        "assert __import__('ctypes').CDLL(None).unshare(1 << 28) == -1\n"
        "assert not os.path.exists('/proc/1/root/')\n"
        "assert all(os.statvfs(p).f_flag & os.ST_RDONLY for p in ('/etc', '/proc/self/exe'))\n"
        "assert os.getppid() == 1; os.kill(1, 9); time.sleep(0.05)"
    )
    assert fault_of(write("bot.py", body, [0])) is None


@both_kinds
@pytest.mark.parametrize(
    "body",
    [
        "os.chmod(__file__, 0)",
        "os.chmod('class', 0)",
        f"os.chmod('{launch.OWN_FILES}', 0)",
        "os.utime(__file__, (0, 2e9))",
        "open(b'class/\\xff')",
        "open('class/' + 'x' * 9000)",
    ],
)
@pytest.mark.slow
def test_a_bot_that_spoils_its_copy_harms_nobody_else(write, body):
    field = [write("class/bot.py", body, [10]), python_bot("class/other.py")]
    run = simcli.run(strategy=field, games=51, workers=2, **SMALL)
    assert run.complete
    assert "other" not in set(run.faults.strategy)


def test_no_layout_and_no_seed_is_in_a_bots_process():
    body = (
        "kinds = {type(it).__name__ for it in __import__('gc').get_objects()}\n"
        "assert not kinds & {'Referee', 'Placer', 'Config'}, kinds"
    )
    assert fault_of(python_bot("bot.py", body, [0]), trust=True) is None


GRAB = "held = b'x' * (120 << 20); time.sleep(0.5)"
HUNGRY = {
    "alone": GRAB,
    "children": "pids = [os.fork() or exec('x = b\"x\" * (40 << 20); time.sleep(1); os._exit(0)')"
    " for _ in range(3)]; time.sleep(0.5)",
    "unmapped": "f = os.memfd_create('x'); [os.write(f, bytes(1 << 20)) for _ in range(120)]\n"
    "time.sleep(0.5)",
}


@both_kinds
@pytest.mark.parametrize("way", HUNGRY)
def test_too_much_memory_is_a_fault_of_its_own(write, way):
    bot = write("bot.py", HUNGRY[way], [0])
    detail = "used over 100 MiB of memory (--memory-limit)"
    assert fault_of(bot, memory_limit="100M") == ["memory", detail]


@pytest.mark.slow
def test_the_default_memory_limit_is_two_gib_and_a_limit_that_is_given_holds_under_trust():
    bot = python_bot("bot.py", "held = b'x' * (2100 << 20); time.sleep(0.5)", [0])
    assert "2,048 MiB" in fault_of(bot, move_timeout=60)[1]
    assert fault_of(bot, move_timeout=60, trust=True) is None
    assert fault_of(python_bot("bot.py", GRAB, [0]), memory_limit="0.1g", trust=True)[0] == "memory"


def test_forks_that_share_their_memory_are_charged_for_it_once():
    body = "x = b'x' * (50 << 20); [os.fork() or time.sleep(9) for _ in range(4)]; time.sleep(0.2)"
    assert fault_of(python_bot("bot.py", body, [0]), memory_limit="150M") is None


@pytest.mark.parametrize("size", ["512", "0M", "lots", "1e99G", "2..G"])
def test_a_memory_limit_needs_a_number_and_a_unit(size):
    with pytest.raises(simcli.InputError, match="such as 512M or 2G"):
        simcli.run(memory_limit=size)


@pytest.mark.slow
def test_threads_and_disk_have_a_cap():
    start = "threading.Thread(target=time.sleep, args=[3], daemon=True).start()"
    body = f"for _ in range({launch.MOST_TASKS + 9}): {start}\ntime.sleep(2)"
    bot = python_bot("bot.py", body, [0], top="import threading")
    assert "processes and threads" in fault_of(bot)[1]
    body = "for name in 'abc': open(os.environ['TMPDIR'] + '/' + name, 'wb').write(bytes(99 << 20))"
    assert "No space left" in fault_of(python_bot("bot.py", body, [0]))[1]


def running(marker):
    return [p for p in psutil.process_iter(["cmdline"]) if marker in (p.info["cmdline"] or ())]


@both_kinds
@pytest.mark.parametrize("trust", [False, True])
def test_what_a_bot_starts_dies_with_it_even_in_a_session_of_its_own(write, trust):
    marker = f"60.{os.getpid()}"
    body = f"subprocess.run('setsid sleep {marker} &', shell=True); time.sleep(0.1)"
    assert fault_of(write("bot.py", body, [0]), trust=trust) is None
    assert not running(marker)


@pytest.mark.slow
@pytest.mark.parametrize("flags", [[], ["--trust"]])
def test_a_hung_bot_that_left_its_process_group_dies_with_a_killed_run(flags):
    marker = f"61.{os.getpid()}"
    command = [*BATTLESIM, "run", f"-sbot=cmd:timeout 60 sleep {marker}", *flags]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as run:
        try:
            wait_until(lambda: len(running(marker)) == 2)
        finally:
            run.kill()
    wait_until(lambda: not running(marker))


def test_a_python_object_is_trusted_beside_confined_bots():
    class Own(simcli.Strategy):
        def shoot(self, position):
            return position.unshot[len(Path(diary).read_text())]

    diary = save("home/diary.txt")
    field = [Own, python_bot("class/a.py"), python_bot("class/b.py", f"open({diary!r})", [0])]
    assert simcli.run(strategy=field, games=1, **SMALL).faults.strategy.tolist() == ["b"]


@pytest.mark.parametrize("command", ["check", "hide --games 20 --against", "contest -s hard -s"])
@pytest.mark.slow
def test_every_command_confines(command):
    bot = python_bot("class/bot.py", top=f"open({save('home/diary.txt')!r})")
    code, out, err = battlesim(*command.split(), bot, "--board=4x4", "--fleet=2")
    assert (code, "--trust" in out + err) == (2, True)
    assert battlesim(*command.split(), bot, "--board=4x4", "--fleet=2", "--trust").code == 0


def test_a_folder_cannot_grant_itself_trust():
    bot = python_bot("class/bot.py", top=f"open({save('home/diary.txt')!r})")
    simcli.run(strategy=bot, games=1, trust=True, out="run", **SMALL)
    manifest = json.loads(Path("run/run.json").read_text())
    manifest["config"]["trust"] = True
    Path("run/run.json").write_text(json.dumps(manifest))
    with pytest.raises(simcli.InputError, match="--trust"):
        simcli.run(out="run", resume=True, games=2)
    assert simcli.run(out="run", resume=True, games=2, trust=True).complete


def test_where_the_system_cannot_confine_one_bot_plays_and_two_are_refused(monkeypatch, caplog):
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(child, "why_not_confine", child.why_not_confine.__wrapped__)
    field = [python_bot("a.py"), python_bot("b.py")]
    assert fault_of(field[0], "hard") is None
    assert "cannot confine bots (that needs Linux), so a has your rights" in caplog.text
    with pytest.raises(simcli.InputError, match=r"cannot confine bots .* give --trust"):
        fault_of(*field, out="run")
    assert not Path("run").exists()
    assert fault_of(*field, trust=True) is None


def test_a_bot_finds_the_environment_beside_it_and_the_file_that_its_command_names():
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", "mine/.venv"], check=True)
    [packages] = Path("mine/.venv").glob("lib/*/site-packages")
    save(packages / "aim.py")
    program("mine/bot.py", top="import aim; open(sys.argv[1].partition('=')[2])")
    weights = save("data/weights.bin")
    assert fault_of(f"cmd:mine/.venv/bin/python mine/bot.py --weights={weights}") is None


def test_a_bot_can_use_a_pool_of_processes_and_the_presets():
    body = (
        "assert __import__('multiprocessing').Pool(2).map(abs, [-1]) == [1]\n"
        "simcli.Position.from_log(['A1 miss'], rules='classic').probabilities"
    )
    assert fault_of(python_bot("bot.py", body, [0])) is None


RUNTIMES = {
    "node": (
        "bot.js",
        """let n; require("readline").createInterface({input: process.stdin}).on("line", line => {
            if (line.startsWith("battlesim")) console.log("ready");
            if (line.startsWith("game")) n = 0;
            if (line == "shoot") console.log("ABCDE"[n % 5] + (1 + Math.floor(n++ / 5)));
        });""",
    ),
    "java": (
        "Bot.java",
        """public class Bot { public static void main(String[] words) {
            var lines = new java.util.Scanner(System.in);
            for (int n = 0; lines.hasNextLine(); ) {
                String line = lines.nextLine();
                if (line.startsWith("battlesim")) System.out.println("ready");
                if (line.startsWith("game")) n = 0;
                if (line.equals("shoot"))
                    System.out.println("ABCDE".charAt(n % 5) + "" + (1 + n++ / 5));
            }
        }}""",
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("runtime", RUNTIMES)
def test_a_large_runtime_starts_under_the_defaults(runtime):
    if not shutil.which(runtime):
        pytest.skip(f"{runtime} is not installed")
    file, code = RUNTIMES[runtime]
    assert fault_of(f"cmd:{runtime} {save(f'mine/{file}', code)}") is None
