"""Where a bot comes from: the part of a spec after its kind. Nothing here runs a bot."""

import contextlib
import functools
import glob
import inspect
import io
import os
import re
import shlex
import shutil
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from simcli.base import values
from simcli.base.errors import InputError
from simcli.players.bots import pycode
from simcli.system import portable
from simcli.system.portable import slashed

# Stands in a stored spec for a bot that was given as an object, and so cannot be loaded again.
OBJECT = "<object>"

SUBMISSION = "submission"  # a kind of spec
ENTRY_POINTS = "battlesim.strategies"
TEXT_TYPES = ("str", "str | None", "Optional[str]")  # annotations of an option that stays text

# These stand in place of a file's digest.
MISSING = "missing"
UNKNOWN = "unknown"  # too large to tell, or changed while it was in use
REFUSED = "refused"  # to a confined bot
WRITTEN = "written"  # by the bot itself, as a log or a cache is

_FILE = re.compile(r"((?:[A-Za-z]:[\\/])?(?:(?!:.*=).)+?\.(?:py|ipynb))(?::(.*))?", re.DOTALL)
SCRIPTS = (".py", ".js", ".jar", ".java", ".rb", ".pl", ".sh", ".lua", ".R", ".jl")
_CLOSES_EARLY = re.compile(r"""(["'])(?:(?!\1).)*(?!\1)\S\1\s.*\S""")
CLASS_PATH = ("-cp", "-classpath", "--class-path")
HOSTED = set[str]()  # in the process of a Python bot, the name of its module
_MOST_SPACES = 20  # in a path that is not quoted
_MODULE = re.compile(r"[^\W\d]\w*(\.[^\W\d]\w*)*")


def signature(path: Path | str) -> str:
    """Returns a text that changes whenever the file does."""
    try:
        facts = os.stat(path)
    except (OSError, ValueError):
        return MISSING
    return f"{facts.st_ino}-{facts.st_size}-{facts.st_mtime_ns}-{facts.st_ctime_ns}"


def _own_word(words: Sequence[str]) -> int:
    """The place of the script, if the command names one, or else of the program."""
    return next((place for place, word in enumerate(words) if word.endswith(SCRIPTS)), 0)


class Copy(NamedTuple):
    """Where a bot plays from. Each file lies below `root` at the original's full path."""

    root: str
    folder: Path  # the bot's own
    directory: Path  # the one that it runs in
    # A program's command, a Python bot's file, or its search path. Each says if it is in the copy.
    words: tuple[tuple[str, bool], ...]
    confined: bool = False
    entrants: tuple[Path, ...] = ()  # the folder of each of the bots, its own too
    entered: str = ""  # of a submission: the file that was taken to be its bot

    @property
    def paths(self) -> list[str]:
        return [self.inside(word) if is_inside else word for word, is_inside in self.words]

    @property
    def is_closed(self) -> bool:
        """Whether it lacks the links by which a relative path can leave the bot's own files."""
        return self.confined or not portable.HAS_LINKS

    def inside(self, original: Path | str) -> str:
        return portable.nested(self.root, original)

    def original(self, path: Path | str) -> Path:
        return Path(portable.unnested(self.root, str(path)))


@dataclass(frozen=True)
class PythonSource:
    target: str  # a file of code, a notebook or a module
    class_name: str | None = None
    options: tuple[tuple[str, str], ...] = ()
    search_path: tuple[str, ...] = ()  # goes before the usual sys.path
    pickled: bytes | None = field(default=None, repr=False)  # a class, a function or an instance
    pickled_from: str = ""  # the module that defines its class, if that can be imported
    code: bytes = field(default=b"", repr=False, compare=False)  # its file's, for the options
    copy: Copy | None = field(default=None, repr=False, compare=False)  # once it is to play

    @property
    def module(self) -> str:
        return self.pickled_from if self.target == OBJECT else self.target

    @property
    def own_name(self) -> str:
        """The name under which its code is imported."""
        return self.stem if self.is_file else self.module

    @property
    def is_file(self) -> bool:
        return self.target.endswith(pycode.SUFFIXES)

    @functools.cached_property
    def speaks_protocol(self) -> bool:
        """A notebook may ask its reader for input, and so must also say `ready`."""
        may = self.target.endswith(".py") or pycode.says_ready(self.code)
        return may and not self.class_name and pycode.is_script(self.code)

    @property
    def takes_batches(self) -> bool:
        return b"def shoot_batch" in self.code or b"shoot_batch" in (self.pickled or b"")

    @property
    def stem(self) -> str:
        return Path(self.target).stem if self.is_file else self.target.rpartition(".")[2]

    def __str__(self) -> str:
        options = ",".join(map("=".join, self.options))
        return ":".join(filter(None, ("py", self.target, self.class_name, options)))


@dataclass(frozen=True)
class ProgramSource:
    words: tuple[str, ...]
    copy: Copy | None = field(default=None, repr=False, compare=False)  # once it is to play
    speaks_protocol, takes_batches = True, False

    @property
    def target(self) -> str:
        return self.words[_own_word(self.words)]

    @property
    def stem(self) -> str:
        return Path(self.target).stem

    def __str__(self) -> str:
        return f'cmd:"{shlex.join(self.words)}"'


@dataclass(frozen=True)
class Submission:
    """What one student handed in. Its copy turns it into one of the others, unless it is broken."""

    export: str  # the folder or zip of the whole class
    student: str  # as the export has it, with any number
    problem: str = field(default="", compare=False)  # why it cannot start
    copy: Copy | None = field(default=None, repr=False, compare=False)
    speaks_protocol = takes_batches = False

    @classmethod
    def parse(cls, details: str, base: Path = Path()) -> "Submission":
        export, slash, student = details.rpartition("/")
        if not (slash and student):
            raise InputError(f"expected submission:PATH/STUDENT, got {values.shown(details)}")
        return cls(slashed(base / export), student)

    @property
    def target(self) -> str:
        return f"{self.export}/{self.student}"

    @property
    def stem(self) -> str:
        return self.student

    def __str__(self) -> str:
        return f"{SUBMISSION}:{self.target}"


Source = PythonSource | ProgramSource | Submission


def _matches(pattern: str, base: Path) -> list[str]:
    found = sorted(glob.glob(os.path.expanduser(pattern), root_dir=base, recursive=True))
    if not (files := [f for f in found if Path(f).name[:1] != "_" and not (base / f).is_dir()]):
        raise InputError(f"no file matches {values.shown(str(base / pattern))}")
    return list(map(slashed, files))


def _files(pattern: str, base: Path) -> list[str]:
    path = base / os.path.expanduser(pattern)
    if os.path.exists(path) or not re.search(r"[*?[]", pattern):
        return [slashed(path)]
    return [slashed(base / match) for match in _matches(pattern, base)]


def _from_file(
    file: str, class_name: str | None, options: tuple[tuple[str, str], ...], base: Path = Path()
) -> PythonSource:
    with contextlib.suppress(OSError):  # that is told when the bot starts
        if (base / file).is_file():
            code = pycode.code_of(file, (base / file).read_bytes())
            return PythonSource(file, class_name, options, code=code)
    return PythonSource(file, class_name, options)


def _class_and_options(rest: str) -> tuple[str | None, tuple[tuple[str, str], ...]]:
    first, _, options = rest.strip().partition(":")
    if "=" in first:
        return None, tuple(values.assignments(rest).items())
    return first.strip() or None, tuple(values.assignments(options).items())


def option_value(text: str, default: object = None) -> object:
    """Of the type of the option's default, or else whatever the text looks like."""
    readers: dict[type, Callable[[str], object]] = {
        int: lambda typed: values.whole(typed, -(2**63), 2**64),
        float: lambda typed: values.real(typed, -1e300, 1e300),
        bool: values.truth,
        str: str,
    }
    if type(default) in readers:
        return readers[type(default)](text)
    for kind in int, float, bool:
        with contextlib.suppress(InputError):
            return readers[kind](text)
    return text


def _pickle_by_value(bot: object, own_module: str) -> bytes:
    """Pickles the code and state of all that it refers to, but for installed libraries."""
    import cloudpickle

    def is_users(name: str, file: str) -> bool:
        is_library = name.partition(".")[0] in {*sys.stdlib_module_names, "simcli"}
        is_installed = re.search(r"(site|dist)-packages", file) and name != own_module
        return file.endswith(".py") and not (is_library or is_installed)

    modules = {
        name: module
        for name, module in list(sys.modules.items())
        if isinstance(module, type(sys)) and vars(module).get("__name__") == name
        if is_users(name, str(vars(module).get("__file__")))
    }

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, value: Any) -> Any:
            """A cached function would be sent by name, and so lose the state that it refers to."""
            if isinstance(value, functools._lru_cache_wrapper) and value.__module__ in modules:
                return _cached, (value.__wrapped__, value.cache_parameters())
            return super().reducer_override(value)

    with contextlib.ExitStack() as stack:
        for name in modules.keys() - cloudpickle.list_registry_pickle_by_value():
            cloudpickle.register_pickle_by_value(modules[name])
            stack.callback(cloudpickle.unregister_pickle_by_value, modules[name])
        Pickler(data := io.BytesIO()).dump(bot)
    return data.getvalue()


def _cached(function: Callable[..., object], parameters: dict[str, Any]) -> object:
    return functools.lru_cache(**parameters)(function)


def from_object(bot: object, options: tuple[tuple[str, str], ...] = ()) -> PythonSource:
    """Returns the source of a class, a function or an instance, as it stands now."""
    cls = bot if isinstance(bot, type) or inspect.isfunction(bot) else type(bot)
    try:
        pickled = _pickle_by_value(bot, cls.__module__)
    except Exception as error:
        raise InputError(
            f"{cls.__name__} cannot be sent to its own process as it stands: {error}; enter it by "
            "its file, as in py:bot.py"
        ) from None
    is_importable = cls.__module__ != "__main__" and "<locals>" not in cls.__qualname__
    module = cls.__module__ if is_importable and cls.__module__ in sys.modules else ""
    return PythonSource(OBJECT, cls.__name__, options, tuple(sys.path), pickled, module)


def parse_python(details: str, base: Path, verbatim: bool = False) -> list[PythonSource]:
    """`FILE[:CLASS][:OPTIONS]` or `MODULE[:CLASS][:OPTIONS]`. A file may be a pattern."""
    if file := _FILE.fullmatch(details.strip()):
        class_name, options = _class_and_options(file[2] or "")
        if verbatim:
            return [_from_file(file[1], class_name, options, base)]
        return [_from_file(path, class_name, options) for path in _files(file[1], base)]
    module, _, rest = details.strip().partition(":")
    if module != OBJECT and not _MODULE.fullmatch(module):
        raise InputError(
            f"expected py:FILE.py[:CLASS] or py:MODULE[:CLASS], got {values.shown('py:' + details)}"
        )
    class_name, options = _class_and_options(rest)
    if module == "__main__" and (bot := getattr(sys.modules[module], class_name or "", None)):
        return [from_object(bot, options)]
    # The stored spec must lead to a module beside the config file, too.
    if not verbatim and base != Path() and (file_beside := base / f"{module}.py").is_file():
        return [_from_file(slashed(file_beside), class_name, options)]
    return [PythonSource(module, class_name, options, (str(base.absolute()), *sys.path))]


def _beside(base: Path, word: str, before: str | None) -> str:
    """Turns the paths in a word that lie beside the config file into paths from here.

    `before` is the word before it, or None for the program.
    """

    def moved(path: str, looks: str) -> str:
        whole = slashed(os.path.join(base, path))
        is_path = re.search(looks, path) and (before is None or os.path.exists(whole))
        return whole if is_path and base != Path() else path

    if before in CLASS_PATH:
        return os.pathsep.join(moved(path, ".") for path in word.split(os.pathsep))
    flag, value = (
        found.groups() if (found := re.fullmatch(r"(-[\w.-]+=)(.+)", word)) else ("", word)
    )
    return flag + moved(value, "/" if before is None else r"/|\.\w+$")


def _names_files(word: str, base: Path) -> bool:
    pattern = re.search(r"[*?[]", word) and glob.glob(word, root_dir=base)
    return bool(pattern) or os.path.isfile(base / word)


def _split(command: str, base: Path) -> list[str]:
    """As a shell would, but that a file's path may hold spaces and quotes as it stands."""
    try:
        words = portable.split_words(command)
    except ValueError as error:
        if _names_files(command, base):
            return [command]
        raise InputError(f"cannot split {values.shown(command)}: {str(error).lower()}") from None
    for start, word in enumerate(words[:2]):  # the program, or its script
        if not (_names_files(word, base) or (start == 0 and shutil.which(word))):
            for stop in range(start + 2, min(len(words), start + _MOST_SPACES) + 1):
                if _names_files(joined := " ".join(words[start:stop]), base):
                    return [*words[:start], joined, *words[stop:]]
    return words


def parse_programs(details: str, base: Path, verbatim: bool = False) -> list[ProgramSource]:
    """The program may be a pattern, and so may a script."""
    command = details.strip()
    # In `"python" "bot.py"` the outer quotes are no pair: the first closes before a space.
    if re.fullmatch(r"""(["']).*\1""", command, re.DOTALL) and not _CLOSES_EARLY.match(command):
        command = command[1:-1]
    if not (words := _split(command, base)) or not words[0]:
        raise InputError('cmd: needs a command, as in cmd:"./bot --deep"')
    commands, place = [words], _own_word(words)
    words[place] = slashed(words[place])
    words[0] = portable.program_named(words[0], base)
    if re.search(r"[*?[]", word := words[place]) and not os.path.exists(base / word):
        found = (file if place or "/" in file else f"./{file}" for file in _matches(word, base))
        commands = [[*words[:place], file, *words[place + 1 :]] for file in found]
    base = Path() if verbatim else base
    return [
        ProgramSource(tuple(map(functools.partial(_beside, base), words, [None, *words])))
        for words in commands
    ]


def installed_bots() -> dict[str, str]:
    """The `MODULE:CLASS` of each bot that an installed package offers, by its name."""
    from importlib.metadata import entry_points

    return {point.name.lower(): point.value for point in entry_points(group=ENTRY_POINTS)}
