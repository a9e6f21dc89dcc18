"""Makes a Python bot from its source. This runs the bot's code, so only its host calls it."""

import ast
import builtins
import contextlib
import functools
import importlib
import importlib.util
import inspect
import linecache
import os
import pickle
import re
import sys
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

from simcli.base import values
from simcli.base.errors import InputError, blaming
from simcli.players.bots import pycode
from simcli.players.bots.source import OBJECT, TEXT_TYPES, PythonSource, option_value
from simcli.pybot.strategy import METHODS, Adapter, Strategy, takes

_PLAYS_GAMES = re.compile(r"\bsimcli\.(run|contest|compare|hide|report|replay|load)\(")
_WAITS = ("input(", "unittest.main(")
_DEFINITIONS = (ast.FunctionDef, ast.ClassDef)
_SHOT_AT = re.compile(r"(Game|Practice|Test)?(Board|Grid|Ship|Fleet|Game|Sea|Ocean)")


@contextlib.contextmanager
def _passed_over(is_the_bot: bool) -> Iterator[None]:
    """As in Jupyter, an error stops nothing further on, unless it is in the bot itself."""
    try:
        yield
    except (Exception, SystemExit):
        if is_the_bot:
            raise
        traceback.print_exc(limit=-1)


def _run_notebook(path: Path, namespace: dict[str, Any]) -> None:
    """Runs every cell in order, but for the statements in which its author tried the bot out."""
    with blaming(path.name):
        cells = pycode.notebook_cells(path.read_bytes())
    last = max((n for n, cell in enumerate(cells, 1) if pycode.has_shoot(cell)), default=0)
    for number, cell in enumerate(cells, 1):
        name, statements = f"{path} cell {number}", []
        linecache.cache[name] = len(cell), None, cell.splitlines(keepends=True), name
        with _passed_over(number == last):
            statements = ast.parse(cell, name).body
        future = [it for it in statements if getattr(it, "module", "") == "__future__"]
        for statement in statements:
            code = ast.unparse(statement)
            if isinstance(statement, _DEFINITIONS) or not _PLAYS_GAMES.search(code):
                with _passed_over(number == last and pycode.has_shoot(code)):
                    module = ast.Module([*future, statement], [])
                    exec(compile(module, name, "exec", dont_inherit=True), namespace)


def _without_trial(module: ast.Module) -> ast.Module:
    """Leaves out the end of a student's file, from where it tries the bot out."""
    last = max((n for n, it in enumerate(module.body) if isinstance(it, _DEFINITIONS)), default=-1)
    for place, statement in enumerate(module.body[last + 1 :] * (last >= 0), last + 1):
        calls = (it.func for it in ast.walk(statement) if isinstance(it, ast.Call))
        names = (
            f"{ast.unparse(it)}(" for it in calls if not isinstance(statement, ast.If | ast.Try)
        )
        if any(_PLAYS_GAMES.match(name) or name in _WAITS for name in names):
            return ast.Module(module.body[:place], [])
    return module


def _run_file(source: PythonSource, name: str = "") -> ModuleType:
    assert source.copy is not None
    path = Path(source.copy.paths[0])
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        raise InputError(f"{'cannot read' if path.exists() else 'no such file'}: {source.target}")
    above = (str(it.parent) for it in pycode.packages_around(path)[-1:])  # before an installed copy
    sys.path[:0] = str(path.parent), *above, *source.search_path
    # A bot in random.py must not take the place of the module that is already loaded.
    is_free = path.stem.isidentifier() and path.stem not in sys.modules
    name = name or (path.stem if is_free else "_bot")
    code = path.read_bytes()
    package = [str(path.parent)] if re.search(rb"(?m)^from \.", code) else None  # for `from .util`
    spec = importlib.util.spec_from_file_location(
        name, path.with_suffix(".py"), submodule_search_locations=package
    )
    assert spec is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    if path.suffix == pycode.NOTEBOOK:
        _run_notebook(path, vars(module))
    else:
        is_cut = source.copy.entered and name != "__main__"
        program = _without_trial(ast.parse(code, path)) if is_cut else code
        exec(compile(program, path, "exec", dont_inherit=True), vars(module))
    return module


def run_script(source: PythonSource) -> None:
    """Runs a script that speaks the protocol. A prompt would spoil its next line, so is dropped."""
    if source.options:
        sys.exit(f"{source.target} speaks the protocol itself, and so takes no options")
    read_line = builtins.input
    builtins.input = lambda _="", /: read_line()
    _run_file(source, "__main__")


def _shoots(owner: object, arguments: int) -> bool:
    return any(takes(getattr(owner, name, None), arguments) for name in ("shoot", "shoot_batch"))


def _outermost(classes: list[Any]) -> list[Any]:
    """Leaves out the classes that another extends, a practice board, and those that are called."""
    classes = [cls for cls in classes if not set(cls.__subclasses__()).intersection(classes)]
    classes = [cls for cls in classes if not _SHOT_AT.fullmatch(cls.__name__)] or classes
    used = set[str]()
    for cls in classes:
        methods = filter(inspect.isfunction, vars(cls).values())
        used |= {name for method in methods for name in method.__code__.co_names} - {cls.__name__}
    return [cls for cls in classes if cls.__name__ not in used] or classes


def _find_bot(module: ModuleType, source: PythonSource) -> object:
    """Prefers a Strategy to the module's own function `shoot`, and that to any other class."""
    if source.class_name and hasattr(module, source.class_name):
        found = getattr(module, source.class_name)
        return module if source.class_name == "shoot" else found
    classes = {name: it for name, it in vars(module).items() if isinstance(it, type)}
    bots = {name: it for name, it in classes.items() if Strategy in it.__mro__[1:]}
    if not bots and _shoots(module, 1) and not source.class_name:
        return module
    bots = bots or {name: it for name, it in classes.items() if it is not Strategy}
    bots = {n: it for n, it in bots.items() if _shoots(it, 2) or _shoots(it, 1)} or {
        name: it for name, it in bots.items() if issubclass(it, Strategy)
    }
    if not bots:
        raise InputError(
            f"{source.target} has no bot: define shoot(position), or a class with "
            "shoot(self, position)"
        )
    if source.class_name:
        raise values.unknown("class", source.class_name, bots)
    own = [cls for cls in bots.values() if cls.__module__ == module.__name__]
    complete = [cls for cls in own or bots.values() if not inspect.isabstract(cls)]
    choices: list[Any] = list(dict.fromkeys(complete or own or bots.values()))
    names = [cls.__name__ for cls in choices]
    advice = f"name one, as in py:{source.target}:{names[0]}"
    if source.copy and source.copy.entered:  # a student can name none, and may have left an old one
        choices = _outermost(choices)
        names, advice = [cls.__name__ for cls in choices], "keep one"
        if _shoots(module, 1) and "shoot" not in choices[0].shoot.__code__.co_names:
            names.append("the function shoot")
    if len(names) > 1:
        raise InputError(f"{source.target} has several bots ({', '.join(names)}); {advice}")
    return choices[0]


def _example(parameter: inspect.Parameter) -> object:
    """Returns a value of the option's type."""
    is_text = inspect.formatannotation(parameter.annotation).strip("'") in TEXT_TYPES
    return "" if is_text else parameter.default


def _arguments(make: Callable[..., object], name: str, source: PythonSource) -> dict[str, object]:
    parameters = inspect.signature(make).parameters.values()
    named = {p.name: p for p in parameters if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)}
    takes_any = any(p.kind == p.VAR_KEYWORD for p in parameters)
    arguments = {}
    for option, text in source.options:
        if not named and not takes_any:
            raise InputError(f"{name} takes no options: it has no parameter '{option}'")
        if option not in named and not takes_any:
            raise values.unknown(f"{name} option", option, named)
        with blaming(f"option {option}"):
            example = _example(named[option]) if option in named else None
            arguments[option] = option_value(text, example)
    for option, parameter in named.items():
        if parameter.default is parameter.empty and option not in arguments:
            if source.copy and source.copy.entered:
                raise InputError(f"{name} needs a default value for its parameter {option}")
            raise InputError(f"{name} needs the option {option}, as in {source}:{option}=1")
    return arguments


def _with_options(functions: object, source: PythonSource) -> object:
    """A function's further parameters are its options."""
    found = {name: getattr(functions, name) for name in METHODS if hasattr(functions, name)}
    for name in found.keys() & {"shoot", "shoot_batch"} if source.options else ():
        options = _arguments(functools.partial(found[name], None), name, source)
        found[name] = functools.partial(found[name], **options)
    return SimpleNamespace(**found)


def load_bot(source: PythonSource) -> Strategy:
    """Raises InputError for a wrong spec, and whatever the bot's own code raises."""
    if not source.is_file:
        sys.path[:0] = source.copy.paths if source.copy else source.search_path
    if source.pickled:
        # Its module may set things up, as by seeding `random`, but need not be there any more.
        with contextlib.suppress(Exception):
            importlib.import_module(source.pickled_from)
        bot = pickle.loads(source.pickled)
    elif source.target == OBJECT:
        raise InputError("it was given as a Python object, which a run does not store")
    else:
        module = _run_file(source) if source.is_file else importlib.import_module(source.target)
        bot = _find_bot(module, source)
    if inspect.isabstract(bot):
        raise InputError(f"{bot.__name__} has no method {min(bot.__abstractmethods__)}")
    if inspect.isfunction(bot) or inspect.ismodule(bot):
        name = "shoot_batch" if bot.__name__ == "shoot_batch" else "shoot"
        bot = _with_options(
            bot if inspect.ismodule(bot) else SimpleNamespace(**{name: bot}), source
        )
    elif isinstance(bot, type) and (_shoots(bot, 2) or _shoots(bot, 1)):
        bot = bot(**_arguments(bot, bot.__name__, source))
    if isinstance(bot, Strategy):
        return bot
    if not _shoots(bot, 1):
        raise InputError(f"{source.class_name or source.target} has no shoot(self, position)")
    return Adapter(bot)
