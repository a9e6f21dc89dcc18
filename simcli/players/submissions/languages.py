"""Finds the bot among a student's files, and says how to build and run it."""

import os
import re
import shutil
from collections.abc import Callable, Iterable, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from simcli.base import values
from simcli.base.errors import InputError
from simcli.players.bots import pycode
from simcli.players.bots.source import ProgramSource, PythonSource
from simcli.system.portable import EXECUTABLE_SUFFIX

Contents = dict[PurePosixPath, bytes]
Commands = Sequence[Sequence[str]]

_MAIN_STEMS = ("bot", "main")  # of several bots, the one with the earlier of these names plays

_C, _CPP, _JAVASCRIPT = (".c",), (".cpp", ".cc", ".cxx"), (".js", ".mjs", ".cjs")
_HEADERS = (".h", ".hpp")
_BUILT = "battlesim-built"  # the program, or the folder of its classes
_TEST = re.compile(r"(^|/)(tests?/|test_|tests?\.|conftest\.)|(_t|\.t|T)ests?\.\w+$")
_GENERATED = re.compile(r"(^|/)(node_modules|CMakeFiles)/")
_SET_ASIDE = re.compile(r"(?i)(^|/)(old|backups?|archive)/")
_IMPORT_LINE = re.compile(rb"(?m)^[ \t]*(?:from|import)[ \t].*")
_IMPORTED = re.compile(rb"^[ \t]*(?:from[ \t]+(\w+)|import[ \t]+([\w., \t]+))", re.MULTILINE)
_INCLUDED = re.compile(rb"""(?:require\(|\bfrom|#[ \t]*include)[ \t]*["'](?:\./)?([^"'/\n]+)""")
_PUBLIC_CLASS = re.compile(rb"(?m)^public\s+(?:\w+\s+)*?(?:class|interface|enum)\s+(\w+)")
# Comments, and in C the blocks that are compiled only on request.
_UNUSED = re.compile(
    rb"(?ms)//[^\n]*|/\*.*?(?:\*/|\Z)"
    rb"|^[ \t]*#[ \t]*if(?:def| +0| +defined| +[A-Z]\w*\s*?$)\b.*?(?:#[ \t]*e[ln]|\Z)"
)
_JAVA_TOKEN = re.compile(
    r"""(?s)//[^\n]*|/\*.*?(?:\*/|\Z)|(["'])(?:\\.|[^\n\\])*?\1"""  # what is no code
    r"|(?<![\w.])(?:class|record|enum|interface)\s+(?P<name>\w+)|[{}]|\b(?P<main>void\s+main)\b"
)
_MOST_NAMED = 4


class Recipe(NamedTuple):
    """Its commands run in the folder of the bot's main file."""

    files: Contents
    main: PurePosixPath
    source: PythonSource | ProgramSource
    builds: Commands = ()  # with the helpers, and else without: one may be a draft
    passed_over: str = ""  # the other files that might have been meant


def _installed(what: str, *programs: str) -> str:
    for program in filter(shutil.which, programs):
        return program
    raise InputError(f"it needs {what}, and {programs[0]} is not installed on this machine")


def _python(files: Contents, main: PurePosixPath) -> Recipe:
    """What kind of bot a file is may show only in the helpers that it imports."""
    helpers = (main.with_name(f"{name}.py") for name in imports({main: files[main]}))
    own = [main, *(path for path in helpers if path in files and not _is_bot(main, files[main]))]
    code = b"\n".join(pycode.code_of(path.name, files[path]) for path in own)
    above = tuple("../" * depth for depth in range(1, len(main.parts)))  # for `import src.util`
    return Recipe(files, main, PythonSource(main.name, search_path=above, code=code))


def _javascript(files: Contents, main: PurePosixPath) -> Recipe:
    node = _installed("Node.js", "node")
    is_module = re.search(rb"(?m)^(import|export)\s", files[main])
    if is_module and not any(path.name == "package.json" for path in files):
        files = files | {main.with_name("package.json"): b'{"type": "module"}'}
    return Recipe(files, main, ProgramSource((node, f"./{main.name}")))


def _from(main: PurePosixPath, path: PurePosixPath) -> str:
    return "./" + os.path.relpath(path, main.parent).replace(os.sep, "/")


def _helpers(files: Contents, main: PurePosixPath, suffixes: Sequence[str]) -> list[PurePosixPath]:
    """Returns the other sources in and below the main file's folder that are no programs."""
    near = (p for p in files if p.suffix in suffixes and p.is_relative_to(main.parent))
    deepest_first = sorted(near, key=lambda path: -len(path.parts))  # so old/util.c gives way
    by_name = {p.name: p for p in deepest_first if not (is_test(p) or _is_bot(p, files[p]))}
    return list(by_name.values())


def _c(files: Contents, main: PurePosixPath) -> Recipe:
    included = imports(files)
    helpers = _helpers(files, main, _C if main.suffix in _C else _C + _CPP)
    sources = [_from(main, path) for path in helpers if path.name not in included]
    if main.suffix in _C:
        compiler = [_installed("a C compiler", "cc", "gcc", "clang")]
    else:
        compiler = [_installed("a C++ compiler", "c++", "g++", "clang++")]
        in_c = [it for it in sources if it.endswith(_C)]
        # C is compiled as C++ unless it is declared as C. Clang then refuses a standard of C++.
        if in_c and any(b'extern "C"' in data for data in files.values()):
            sources = [*(it for it in sources if it not in in_c), "-xc", *in_c]
        else:
            compiler.append("-std=gnu++20")
    folders = {f"-I{_from(main, path.parent)}" for path in files if path.suffix in _HEADERS}
    program = f"./{_BUILT}{EXECUTABLE_SUFFIX}"
    build = [*compiler, "-O2", "-w", *sorted(folders), "-o", program, _from(main, main)]
    builds = [[*build, *others, "-lm", "-pthread"] for others in (sources, [])]
    return Recipe(files, main, ProgramSource((program,)), builds)


def _main_class(code: str) -> str:
    """Returns the name under which Java knows the class that holds `main`."""
    blocks, name = list[str](), ""
    for token in _JAVA_TOKEN.finditer(code):
        if token["main"]:
            break
        if token[0] == "{":
            blocks, name = [*blocks, name], ""
        elif token[0] == "}":
            blocks = blocks[:-1]
        elif token["name"]:
            name = token["name"]
    return "$".join(filter(None, blocks))


def _java(files: Contents, main: PurePosixPath) -> Recipe:
    """Java wants each file named after its public class, which an export may undo."""
    javac, java = (_installed("a Java JDK", program) for program in ("javac", "java"))
    code, files = files[main].decode(), dict(files)
    for path in sorted((path for path in files if path.suffix == ".java"), key=main.__ne__):
        if (public := _PUBLIC_CLASS.search(files[path])) and public[1].decode() != path.stem:
            data, proper = files.pop(path), path.with_stem(public[1].decode())
            if path == main or proper not in files:  # or else it is an old copy
                files[proper], main = data, proper if path == main else main
    package = re.findall(r"(?m)^[ \t]*package\s+([\w.]+)\s*;", code)[:1]
    top = "/".join([".", *(".." for name in package for _ in name.split("."))])
    jars = [_from(main, path) for path in files if path.suffix == ".jar"]
    sources = [_from(main, path) for path in (main, *_helpers(files, main, [".java"]))]
    quick = "-J-XX:TieredStopAtLevel=1", "-proc:none", "-nowarn", "-encoding", "UTF-8"
    build = [javac, *quick, "-cp", os.pathsep.join([top, *jars]), "-d", _BUILT]
    name = ".".join([*package, _main_class(code) or main.stem])
    run = java, "-XX:+UseSerialGC", "-cp", os.pathsep.join([_BUILT, *jars]), name
    return Recipe(files, main, ProgramSource(run), [build + sources, build + sources[:1]])


class _Language(NamedTuple):
    sign: bytes  # a pattern that a bot's main file holds
    recipe: Callable[[Contents, PurePosixPath], Recipe]


_LANGUAGES = {
    **dict.fromkeys(pycode.SUFFIXES, _Language(rb"\bdef\s+shoot(_batch)?\b|Strategy\)", _python)),
    **dict.fromkeys(_C + _CPP, _Language(rb"(?m)(^|\b(int|void|auto)\s+)main\s*\(", _c)),
    **dict.fromkeys(_JAVASCRIPT, _Language(rb"\bstdin\b|readFileSync\(0", _javascript)),
    ".java": _Language(rb"\bvoid\s+main\s*\(", _java),
}
SUFFIXES = (*_LANGUAGES, *_HEADERS)


def code_name(path: PurePosixPath) -> PurePosixPath | None:
    """Returns a source file's proper name: an editor may add .txt, or use capitals. Else None."""
    plain = path.with_suffix("") if path.suffix == ".txt" and path.stem else path
    return plain.with_suffix(suffix) if (suffix := plain.suffix.lower()) in SUFFIXES else None


def _is_bot(path: PurePosixPath, data: bytes) -> bool:
    if path.suffix not in _LANGUAGES:
        return False
    is_script = path.suffix == ".py" and b"ready" in data.lower() and pycode.is_script(data)
    if path.suffix != pycode.NOTEBOOK:
        data = re.sub(rb"(?m)^[ \t]*#.*" if path.suffix == ".py" else _UNUSED, b"", data)
    return is_script or bool(re.search(_LANGUAGES[path.suffix].sign, data))


def is_test(path: PurePosixPath) -> bool:
    """Also true of what a tool has put there."""
    return bool(_TEST.search(str(path)) or _GENERATED.search(str(path)))


def has_main_name(path: PurePosixPath) -> bool:
    return path.stem.lower() in _MAIN_STEMS and path.suffix in _LANGUAGES


def bots_among(files: Contents) -> list[PurePosixPath]:
    """Returns the files that look like a bot's main one. A test is none."""
    return [p for p, data in files.items() if not is_test(p) and _is_bot(p, data)]


def imports(sources: Contents) -> set[str]:
    """Returns the names of the modules, files and classes that this code brings in."""
    names = set[bytes]()
    for path, data in sources.items():
        if path.suffix in pycode.SUFFIXES:
            for package, modules in _IMPORTED.findall(pycode.code_of(path.name, data)):
                names.update(re.findall(rb"(?:^|,)\s*(\w+)", package or modules))
        elif path.suffix == ".java":
            names.update(re.findall(rb"\b[A-Z]\w*(?=[.(])", data))
        elif path.suffix in SUFFIXES:
            names.update(_INCLUDED.findall(data))
    return {name.decode(errors="replace") for name in names}


def _some(paths: Iterable[PurePosixPath]) -> str:
    names = [values.printable(str(path)) for path in paths]
    return ", ".join([*names[:_MOST_NAMED], *["..."] * (len(names) > _MOST_NAMED)])


def _may_play(path: PurePosixPath, data: bytes, bots: Sequence[PurePosixPath]) -> bool:
    """Whether a file with no sign of a bot is meant as one. An editor's own main.py is not."""
    if not has_main_name(path) or is_test(path):
        return False
    brings_in = imports({path: data}) & {name for bot in bots for name in (bot.stem, bot.name)}
    if path.suffix not in pycode.SUFFIXES:
        return bool(brings_in) and path.suffix in _JAVASCRIPT
    # Starting a misspelt bot tells what it lacks.
    return bool(not bots or brings_in or path.stem.lower() == "bot" or b"shoot" in data.lower())


def _main_file(files: Contents) -> tuple[PurePosixPath, list[PurePosixPath]]:
    """Returns the bot's file, and any others that might have been meant."""
    code, signed = [path for path in files if path.suffix in _LANGUAGES], bots_among(files)
    bots = [path for path in code if path in signed or _may_play(path, files[path], signed)]
    if not (bots := bots or [path for path in code if not is_test(path)] or code):
        found = f"only {_some(files)}" if files else "no file"
        kinds = ".py, .ipynb, .c, .cpp, .java or .js"
        raise InputError(f"it holds {found}; hand in a {kinds} file, or a .zip of them")
    used = {name.removesuffix(".js") for name in imports({path: files[path] for path in bots})}
    # A file that speaks the protocol drives those that it names, whatever they are called.
    driven = set[str]()
    speakers = [path for path in signed if pycode.says_ready(files[path])]
    for path in speakers:
        if path.suffix == ".java":
            driven |= imports({path: files[path]}) - {it.stem for it in speakers}
        elif pycode.is_script(files[path]):
            lines = b" ".join(_IMPORT_LINE.findall(files[path])).decode(errors="replace")
            driven |= {*re.findall(r"\w+", lines)} - {path.stem}

    def rank(path: PurePosixPath) -> tuple[bool, int, int, bool]:
        is_old = bool(_SET_ASIDE.search(str(path)))
        is_twin = path.suffix == pycode.NOTEBOOK and path.with_suffix(".py") in bots
        if has_main_name(path) and path.stem not in driven:
            return is_old, _MAIN_STEMS.index(path.stem.lower()), len(path.parts), is_twin
        return is_old, 2 + (path.stem in used | driven), 0, is_twin

    first = min(map(rank, bots))
    if len(best := [path for path in bots if rank(path) == first]) > 1:
        raise InputError(
            f"it holds several bots ({_some(best)}); keep one, or name only one bot{best[0].suffix}"
        )
    others = [path for path in bots if path.stem not in used | driven and path != best[0]]
    return best[0], others + [path for path in files if path.suffix == ".zip"]


def recipe_for(files: Contents) -> Recipe:
    """Raises InputError, with a reason for the student."""
    main, others = _main_file(files)
    return _LANGUAGES[main.suffix].recipe(files, main)._replace(passed_over=_some(others))
