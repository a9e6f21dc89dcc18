"""Reads a TOML config file or a preset, whole or for its rules alone."""

import contextlib
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from importlib import resources
from pathlib import Path
from typing import Any

import tomli

from simcli.base import textio, values
from simcli.base.errors import InputError, blaming
from simcli.game.rules import Rules
from simcli.settings import parsing
from simcli.settings.parsing import RULE_KEYS, Parsers, Setting, parse_settings

# The parser limits how deep a key or a value nests. This bounds the work of many deep keys.
MAX_BYTES = 64 << 10

_KEYS = {**parsing.PARSERS, **parsing.CONTEST_PARSERS}
_PATH_HINT = r"put a Windows path in single quotes, as in out = 'C:\runs\new'"
# Patterns for the line that the parser stopped at, and their hints.
_HINTS = {
    r'"[^"]*\\': _PATH_HINT,
    r"(?i)[=\[,]\s*(true|false|yes|no|on|off)\s*($|[#,\]])": "write true or false, in lower case",
    r"=\s*\d+(,\d+)+\s*($|#)": 'a number has no commas, and a list needs quotes: fleet = "3,2"',
    r"=[\s\[]*(?![\d_.\s]*($|#))[^\s\"'\[{]": 'text needs quotes, as in touching = "apart"',
}

# What word processors and web pages put in place of quotes and spaces.
_PLAIN = str.maketrans({"“": '"', "”": '"', "‘": "'", "’": "'", "\xa0": " ", "\u200b": ""})


def presets() -> dict[str, str]:
    """Returns the text of each preset, by name."""
    files = resources.files("simcli").joinpath("configs").iterdir()
    return {
        file.name.removesuffix(".toml"): file.read_text(encoding="utf-8")
        for file in sorted(files, key=lambda file: file.name)
        if file.name.endswith(".toml")
    }


def preset_summary(text: str) -> str:
    return text.partition("\n")[0].removeprefix("#").strip()


def _parse_toml(text: str) -> dict[str, Any]:
    """Parses TOML. A fraction stays text, so that `games = 10.000` is not taken for ten."""
    try:
        with contextlib.suppress(tomli.TOMLDecodeError):
            return tomli.loads(text, parse_float=str)
        return tomli.loads(text.translate(_PLAIN), parse_float=str)
    except tomli.TOMLDecodeError as error:
        line = error.doc.split("\n")[error.lineno - 1][:1000]
        hint = next((f"; {hint}" for form, hint in _HINTS.items() if re.search(form, line)), "")
        raise InputError(f"not valid TOML: {error}{hint}") from None
    except RecursionError:
        raise InputError("a key or a value is nested too deeply") from None
    except ValueError:
        raise InputError("not valid TOML: a number is too long") from None


def _refuse_escapes(value: object) -> None:
    r"""Raises for a path such as "C:\runs\new", whose \r and \n TOML has read as line ends."""
    for item in value if isinstance(value, list) else [value]:
        if isinstance(item, str) and re.search(r"[\w:.][\b\t\n\f\r\x1b]\w", item):
            raise InputError(f"{values.shown(item)} holds a control character; {_PATH_HINT}")


def _where(key: str, text: str, name: str) -> str:
    match = re.search(rf"^[ \t\[\"']*{re.escape(key)}[ \t\"']*[=\].]", text, re.MULTILINE)
    line = text.count("\n", 0, match.start()) + 1 if match else None
    return f"{name}, line {line}" if line else name


def _settings(text: str, name: str, base: Path) -> list[Setting]:
    with blaming(name):
        table = _parse_toml(text)
    settings: dict[str, Setting] = {}
    for typed, value in table.items():
        where = _where(typed, text, name)
        with blaming(where):
            key = values.choice(typed.replace("-", "_"), _KEYS, "key")
            if key in settings:
                raise InputError(f"{key} is given twice")
            if key in ("strategy", "placer", "out", "reuse"):
                _refuse_escapes(value)
        settings[key] = Setting(key, value, f"{where}: {key}", base)
    return list(settings.values())


def read_config(source: str | os.PathLike[str] | None) -> list[Setting]:
    """Returns the settings of a config file or, if there is no such file, of a preset."""
    if source is None:
        return []
    name = os.fspath(source)
    if name.endswith(".py") or name.startswith(("py:", "cmd:")):
        raise InputError(f"{name} is no config file; each bot needs its own -s, as in -s py:bot.py")
    if not os.path.exists(name) or os.path.isdir(name):  # noqa: PTH110, PTH112 (Path's may raise)
        known = presets()
        if name.lower() in known:
            settings = _settings(known[name.lower()], f"preset {name}", Path())
            return [setting._replace(is_preset=True) for setting in settings]
        if os.path.isdir(name):  # noqa: PTH112
            raise InputError(f"{name} is a folder, not a config file; a run's folder goes in --out")
        if not re.search(r"[./]", name):
            raise values.unknown("config file or preset", name, known)
    with blaming(name):
        text = textio.read_file(Path(name), MAX_BYTES)
    return [it._replace(file=Path(name)) for it in _settings(text, name, Path(name).parent)]


def with_config(
    config: Iterable[Setting], keys: Sequence[str], given: Iterable[Setting]
) -> list[Setting]:
    """Returns the config's settings of these keys, overruled by the given ones."""
    return list(({s.key: s for s in config if s.key in keys} | {s.key: s for s in given}).values())


def expand_rules(settings: Sequence[Setting]) -> list[Setting]:
    """Replaces the setting `rules`, a config file or a preset, with the rules that it holds."""
    config: list[Setting] = []
    for setting in settings:
        if setting.key == "rules":
            with blaming(setting.source):
                config = read_config(parsing.parse_path(setting.value))
    return with_config(config, RULE_KEYS, (s for s in settings if s.key != "rules"))


def refuse_preset(word: object) -> None:
    """Raises if a command's argument is a preset's name where a file is expected."""
    if isinstance(word, str) and word.lower() in presets() and not os.path.exists(word):  # noqa: PTH110 (Path's may raise)
        raise InputError(f"{word} is a preset; to take its rules, give --rules {word}")


def parse_keywords(
    keywords: Mapping[str, object], parsers: Parsers, solo: bool = True
) -> dict[str, Any]:
    """Parses the keywords of a game or an environment. The others overrule `rules`."""
    if isinstance(rules := keywords.get("rules"), Rules):
        keywords = {**vars(rules), **keywords, "rules": None}
    settings = expand_rules(given := parsing.from_arguments(keywords, parsers))
    if solo:  # firing only shapes duels, so a config's is passed over, and a keyword only checked
        settings = [it for it in settings if it.key != "firing" or it in given]
    parsed = parse_settings(settings, parsers)
    if solo:
        parsed.pop("firing", None)
    return parsed
