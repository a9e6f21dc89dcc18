"""Makes a Python bot from its source. This runs the bot's code, so only its host calls it."""

import contextlib
import importlib
import importlib.util
import inspect
import os
import pickle
import sys
from pathlib import Path
from types import ModuleType

from simcli.base import values
from simcli.base.errors import InputError, blaming
from simcli.players.bots.source import OBJECT, TEXT_TYPES, PythonSource, option_value
from simcli.pybot.strategy import Strategy


def _import_file(source: PythonSource) -> ModuleType:
    assert source.copy is not None
    path = Path(source.copy.paths[0])
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        raise InputError(f"{'cannot read' if path.exists() else 'no such file'}: {source.target}")
    sys.path.insert(0, str(path.parent))
    # A bot in random.py must not take the place of the module that is already loaded.
    name = path.stem if path.stem.isidentifier() and path.stem not in sys.modules else "_bot"
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module))
    return module


def _find_class(module: ModuleType, source: PythonSource) -> object:
    classes = {
        name: value
        for name, value in vars(module).items()
        if isinstance(value, type) and issubclass(value, Strategy) and value is not Strategy
    }
    if source.class_name and hasattr(module, source.class_name):
        return getattr(module, source.class_name)
    if not classes:
        raise InputError(f"{source.target} has no subclass of simcli.Strategy")
    if source.class_name:
        raise values.unknown("class", source.class_name, classes)
    own = [cls for cls in classes.values() if cls.__module__ == module.__name__]
    complete = [cls for cls in own or classes.values() if not inspect.isabstract(cls)]
    choices = list(dict.fromkeys(complete or own or classes.values()))
    if len(choices) > 1:
        names = [cls.__name__ for cls in choices]
        raise InputError(
            f"{source.target} has several bots ({', '.join(names)}); name one, as in "
            f"py:{source.target}:{names[0]}"
        )
    return choices[0]


def _example(parameter: inspect.Parameter) -> object:
    """Returns a value of the option's type."""
    is_text = inspect.formatannotation(parameter.annotation).strip("'") in TEXT_TYPES
    return "" if is_text else parameter.default


def _arguments(cls: type, source: PythonSource) -> dict[str, object]:
    parameters = inspect.signature(cls).parameters.values()
    named = {p.name: p for p in parameters if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)}
    takes_any = any(p.kind == p.VAR_KEYWORD for p in parameters)
    arguments = {}
    for name, text in source.options:
        if not named and not takes_any:
            raise InputError(f"{cls.__name__} takes no options: its __init__ has no '{name}'")
        if name not in named and not takes_any:
            raise values.unknown(f"{cls.__name__} option", name, named)
        with blaming(f"option {name}"):
            arguments[name] = option_value(text, _example(named[name]) if name in named else None)
    for name, parameter in named.items():
        if parameter.default is parameter.empty and name not in arguments:
            raise InputError(f"{cls.__name__} needs the option {name}, as in {source}:{name}=1")
    return arguments


def load_bot(source: PythonSource) -> Strategy:
    """Raises InputError for a wrong spec, and whatever the bot's own code raises."""
    sys.path[:0] = source.copy.paths if source.copy and not source.is_file else source.search_path
    if source.pickled:
        # Its module may set things up, as by seeding `random`, but need not be there any more.
        with contextlib.suppress(Exception):
            importlib.import_module(source.pickled_from)
        found = pickle.loads(source.pickled)
    elif source.target == OBJECT:
        raise InputError("it was given as a Python object, which a run does not store")
    elif source.is_file:
        found = _find_class(_import_file(source), source)
    else:
        found = _find_class(importlib.import_module(source.target), source)
    if isinstance(found, Strategy):
        return found
    if not (isinstance(found, type) and issubclass(found, Strategy)):
        raise InputError(f"{source.class_name} is not a subclass of simcli.Strategy")
    if inspect.isabstract(found):
        raise InputError(f"{found.__name__} has no method {min(found.__abstractmethods__)}")
    return found(**_arguments(found, source))
