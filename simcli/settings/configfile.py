"""Reads a TOML config file, or one of the presets that ship as such files."""

import itertools
import os
import re
import tomllib
from collections.abc import Iterable, Sequence
from importlib import resources
from pathlib import Path
from typing import Any

from simcli.base import textfile, values
from simcli.base.errors import InputError, blaming
from simcli.settings.parsing import (
    CONTEST_KEYS,
    PARSERS,
    Parsers,
    Setting,
    parse_path,
    parse_settings,
)

RULE_KEYS = ("board", "fleet", "touching", "sunk", "firing")
# For the commands that take a config's rules alone.
RULES_PARSER: Parsers = {"rules": parse_path}

# The memory that tomllib takes grows with the square of a key's parts.
MAX_NESTING = 16

_TEXT_OR_COMMENT = re.compile(
    r'''"""(?:\\.|[^\\])*?(?:"{3,5}|\\?\Z)|"(?:\\.|[^"\\\n])*"?'''
    r"|'''.*?(?:'{3,5}|\Z)|'[^'\n]*'?|#[^\n]*",
    re.DOTALL,
)
_DEEP_KEY = re.compile(rf"(?:\.[ \t]*[\w-]+[ \t]*){{{MAX_NESTING}}}")

# What word processors and web pages put in place of quotes and spaces.
_PLAIN = str.maketrans({"“": '"', "”": '"', "‘": "'", "’": "'", "\xa0": " ", "\u200b": ""})


def presets() -> dict[str, str]:
    """The text of each preset, by name."""
    files = resources.files("simcli").joinpath("configs").iterdir()
    return {
        file.name.removesuffix(".toml"): file.read_text(encoding="utf-8")
        for file in sorted(files, key=lambda file: file.name)
        if file.name.endswith(".toml")
    }


def preset_summary(text: str) -> str:
    return text.partition("\n")[0].removeprefix("#").strip()


def _load_shallow(text: str) -> dict[str, Any]:
    bare = _TEXT_OR_COMMENT.sub("_", text)
    depths = itertools.accumulate(1 if b in "[{" else -1 for b in re.findall(r"[][{}]", bare))
    if _DEEP_KEY.search(bare) or max(depths, default=0) > MAX_NESTING:
        raise InputError(f"a key or a value is nested deeper than the limit of {MAX_NESTING}")
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        raise
    except ValueError:
        raise InputError("not valid TOML: a number is too long") from None


def _parse_toml(text: str) -> dict[str, Any]:
    try:
        try:
            return _load_shallow(text)
        except tomllib.TOMLDecodeError:
            return _load_shallow(text.translate(_PLAIN))
    except tomllib.TOMLDecodeError as error:
        hint = '; text needs quotes, as in touching = "apart"' if "value" in str(error) else ""
        raise InputError(f"not valid TOML: {error}{hint}") from None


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
            key = values.choice(typed.replace("-", "_"), [*PARSERS, *CONTEST_KEYS], "key")
            if key in settings:
                raise InputError(f"{key} is given twice")
        settings[key] = Setting(key, value, f"{where}: {key}", base)
    return list(settings.values())


def read_config(source: str | os.PathLike[str]) -> list[Setting]:
    """A file comes before a preset of the same name."""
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
        text = textfile.read_file(Path(name))
    return _settings(text, name, Path(name).parent)


def with_config(
    config: Iterable[Setting], keys: Sequence[str], given: Iterable[Setting]
) -> list[Setting]:
    """The config's settings of these keys, under the given ones."""
    return list(({s.key: s for s in config if s.key in keys} | {s.key: s for s in given}).values())


def expand_rules(settings: Sequence[Setting]) -> list[Setting]:
    """In place of `rules`, a config file or a preset, puts the rules that it holds."""
    config: list[Setting] = []
    for setting in settings:
        if setting.key in RULES_PARSER:
            path = parse_settings([setting], RULES_PARSER)[setting.key]
            with blaming(setting.source):
                config = read_config(path)
    return with_config(config, RULE_KEYS, (s for s in settings if s.key not in RULES_PARSER))


def refuse_preset(word: object) -> None:
    """For a command whose argument is something else."""
    if isinstance(word, str) and word.lower() in presets() and not os.path.exists(word):  # noqa: PTH110 (Path's may raise)
        raise InputError(f"{word} is a preset; to take its rules, give --rules {word}")
