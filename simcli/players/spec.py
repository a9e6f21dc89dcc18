"""Reads a strategy as the user gives it: `[NAME=]KIND[:DETAILS]`."""

import itertools
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from simcli.base import values
from simcli.base.errors import InputError, blaming
from simcli.game.placer import ADAPTIVE, Placer, parse_placers, refuse_adaptive
from simcli.players.bots import source as sources
from simcli.players.bots.source import PythonSource, Source
from simcli.players.bots.strategy import Strategy
from simcli.players.catalogue import BUILT_INS, BuiltIn

MAX_NAME_LENGTH = 100

_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_.-]*")
_BASE = re.compile(r"(?<==file:)[^,]*?/\./")
# Words that pandas or a spreadsheet would read as a missing value, a number or a truth value.
_VALUE_WORDS = {"na", "nan", "nat", "none", "null", "inf", "infinity", "true", "false"}


@dataclass(frozen=True)
class Spec:
    name: str
    kind: str
    options: tuple[tuple[str, float], ...]  # all of a built-in's, defaults included
    text: str  # reads back as this Spec
    source: Source | None = None  # None for a built-in
    placer: Placer | None = None  # a built-in's own way to hide, in a live duel
    by_file: bool = field(default=False, compare=False)  # whether its name is only its file's
    prior: Placer | None = None  # how a built-in that learns expects an opponent to hide

    @property
    def learns(self) -> bool:
        """Of a built-in."""
        return not self.source and BUILT_INS[self.kind].learns

    @property
    def hides_by(self) -> Placer | None:
        return self.placer or (ADAPTIVE if self.learns else None)


def _check_name(name: str) -> None:
    if len(name) > MAX_NAME_LENGTH:
        raise InputError(f"the name {values.shown(name)} is over {MAX_NAME_LENGTH} characters")
    if not _NAME.fullmatch(name):
        raise InputError(
            f"the name {values.shown(name)} must start with a letter and hold only letters, "
            "digits, '_', '.' and '-'"
        )
    if name.lower() in _VALUE_WORDS:
        raise InputError(f"pandas or a spreadsheet would read the name '{name}' as a value")


def _name_from(stem: str) -> str:
    plain = unicodedata.normalize("NFKD", stem).encode("ascii", "ignore").decode()
    name = re.sub(r"[^A-Za-z0-9_.-]+", "_", plain)
    if not _NAME.fullmatch(name) or name.lower() in _VALUE_WORDS:
        name = f"bot_{name}".rstrip("_")
    return name[: MAX_NAME_LENGTH - len("-999")]


def _file_text(typed: str, base: Path) -> str:
    """A config file's folder ends in `/./`, so that a name can leave it out."""
    [own], [found] = parse_placers(typed, Path()), parse_placers(typed, base)
    return own.name if own == found else own.name.replace(":", f":{base}/./", 1)


def _built_in_spec(name: str, built_in: BuiltIn, details: str, text: str, base: Path) -> Spec:
    options = {key: option.default for key, option in built_in.options.items()}
    placers: dict[str, Placer | None] = dict.fromkeys(["placer", *["prior"] * built_in.learns])
    for typed, value in values.assignments(details).items():
        key = values.choice(typed, [*options, *placers], f"{built_in.kind} option")
        with blaming(f"{built_in.kind} option {key}"):
            if key in placers:
                placer = parse_placers(value, base)[0]
                placers[key] = refuse_adaptive(placer) if key == "prior" else placer
                if placer.path:
                    text = text.replace(value, placer.name if name else _file_text(value, base))
            else:
                options[key] = built_in.options[key].parse(value)
    text = re.sub(r" ?([=:,]) ?", r"\1", " ".join(text.split()))
    if len(name := name or _BASE.sub("", text)) > MAX_NAME_LENGTH:
        raise InputError(f"{values.shown(text)} is too long to be its own name; put NAME= first")
    own, prior = placers["placer"], placers.get("prior")
    return Spec(name, built_in.kind, tuple(options.items()), text, None, own, prior=prior)


def _bot_spec(name: str, source: Source, by_file: bool = False) -> Spec:
    kind = "py" if isinstance(source, PythonSource) else "cmd"
    return Spec(name, kind, (), f"{name}={source}", source, by_file=by_file)


def _bot_specs(name: str, found: Sequence[Source]) -> list[Spec]:
    if name and len(found) > 1:
        raise InputError(f"the name '{name}' is for one bot, but {len(found)} files match")
    # As in class/*/bot.py, only the folders may tell the bots apart.
    stems = [source.stem for source in found]
    folders = [Path(source.target).parent.name for source in found]
    by_folder = len(set(stems)) < len(stems) and len(set(folders)) > len(set(stems))
    names: list[str] = []
    for wanted in map(_name_from, folders if by_folder else stems):
        taken = {earlier.lower() for earlier in names}
        choices = (f"{wanted}-{n}" if n > 1 else wanted for n in itertools.count(1))
        names.append(next(choice for choice in choices if choice.lower() not in taken))
    return [
        _bot_spec(name or own, source, not name) for own, source in zip(names, found, strict=True)
    ]


def _from_text(text: str, base: Path) -> list[Spec]:
    head, _, details = text.partition(":")
    name, equals, typed_kind = (part.strip() for part in head.rpartition("="))
    kind = values.folded(typed_kind)
    if "\0" in text:
        raise InputError(f"{values.shown(text)} holds a null character")
    if equals:
        _check_name(name)
    if kind in BUILT_INS:
        return [_built_in_spec(name, BUILT_INS[kind], details, text, base)]
    if kind == "py":
        return _bot_specs(name, sources.parse_python(details, base))
    if kind == "cmd":
        return _bot_specs(name, sources.parse_programs(details, base))
    if kind in (installed := sources.installed_bots()):
        found = sources.parse_python(f"{installed[kind]}:{details}", base)
        return _bot_specs(name or _name_from(kind), found)
    if "," in head:
        raise InputError(f"{values.shown(head)} is not one strategy; give each on its own")
    if kind.endswith(".toml"):
        raise InputError(f"{values.shown(typed_kind)} is a config file; give a bot's spec")
    if "/" in kind or kind.endswith(".py"):
        prefix = "py" if kind.endswith(".py") else "cmd"
        raise InputError(f"a bot needs its kind, as in {values.shown(f'{prefix}:{typed_kind}')}")
    raise values.unknown("strategy", typed_kind, [*BUILT_INS, *installed])


def _from_object(name: str, bot: object) -> Spec:
    source = sources.from_object(bot)
    return _bot_spec(name or _name_from(source.class_name or ""), source)


def expand(value: object, base: Path = Path()) -> list[Spec]:
    """A spec, a Strategy class or instance, or a dict of those by name. Paths start from `base`."""
    named = value.items() if isinstance(value, Mapping) else [("", value)]
    specs = []
    for name, item in named:
        if name != "":
            _check_name(values.text(name))
        if isinstance(item, Strategy) or (isinstance(item, type) and issubclass(item, Strategy)):
            specs.append(_from_object(name, item))
        elif isinstance(item, str):
            specs += _from_text(f"{name}={item.strip()}" if name else item.strip(), base)
        else:
            raise InputError(f"expected text or a simcli.Strategy, got {values.shown(item)}")
    return specs


def parse_spec(value: object) -> Spec:
    specs = expand(value)
    if len(specs) != 1:
        raise InputError(f"expected one strategy, but {values.shown(value)} gives {len(specs)}")
    return specs[0]


def _told_apart(specs: list[Spec]) -> Iterator[Spec]:
    """Where files of one name clash, the nearest folder that differs names them."""
    alike = defaultdict(list)
    for spec in specs:
        if spec.source and spec.by_file:
            alike[spec.name.lower()].append(Path(spec.source.target).parts[-2::-1])
    for spec in specs:
        if spec.source and spec.by_file and len(paths := alike[spec.name.lower()]) > 1:
            for depth, folder in enumerate(Path(spec.source.target).parts[-2::-1]):
                if sum(path[depth : depth + 1] == (folder,) for path in paths) == 1:
                    spec = _bot_spec(_name_from(folder), spec.source)
                    break
        yield spec


def parse_specs(given: Iterable[object], base: Path = Path()) -> tuple[Spec, ...]:
    specs: dict[str, Spec] = {}
    for spec in _told_apart([spec for value in given for spec in expand(value, base)]):
        if spec.name.lower() in specs:
            example = f"other={spec.source or spec.kind}"
            raise InputError(f"duplicate name '{spec.name}'; give each its own, as in {example}")
        specs[spec.name.lower()] = spec
    return tuple(specs.values())


def spec_named(name: str, specs: Sequence[Spec]) -> Spec:
    for spec in specs:
        if spec.name.lower() == name.lower():
            return spec
    raise values.unknown("strategy", name, [spec.name for spec in specs])
