"""Reads a strategy as the user gives it: `[NAME=]KIND[:DETAILS]`."""

import dataclasses
import functools
import inspect
import logging
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from simcli.base import values
from simcli.base.errors import InputError, blaming
from simcli.game.placer import ADAPTIVE, Placer, parse_placers, refuse_adaptive
from simcli.players import sweep
from simcli.players.bots import source as sources
from simcli.players.bots.source import SUBMISSION, ProgramSource, PythonSource, Source, Submission
from simcli.players.catalogue import BUILT_INS, BuiltIn
from simcli.players.names import (
    MAX_NAME_LENGTH,
    check_name,
    distinct_names,
    name_among,
    name_from,
    name_key,
    setting_name,
    setting_names,
    split_spec,
)
from simcli.players.sweep import Options, Verbatim, options_text
from simcli.system.portable import slashed

_BASE = re.compile(r"(?<==file:)[^,]*?/\./")
_KINDS = {PythonSource: "py", ProgramSource: "cmd", Submission: SUBMISSION}
BOT_KINDS = tuple(_KINDS.values())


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
    # They join a name that the user did not give, should another setting of the bot have it too.
    traits: Options = field(default=(), compare=False)

    @property
    def learns(self) -> bool:
        """Of a built-in."""
        return not self.source and BUILT_INS[self.kind].learns

    @property
    def is_outside(self) -> bool:
        """Whether it is a bot from a file or a command, and not a built-in or a Python object."""
        return self.source is not None and self.source.target != sources.OBJECT

    @property
    def speaks_protocol(self) -> bool:
        """Whether it is a program or a script, and not a Python bot that battlesim calls."""
        return self.source is not None and self.source.speaks_protocol

    @property
    def submission(self) -> Submission | None:
        """What was handed in, even once `source` has become the bot in it."""
        return Submission.parse(split_spec(self.text)[1]) if self.kind == SUBMISSION else None

    @property
    def confinement(self) -> str:
        """Is "on" for a bot that has been given a confined copy to play from, and else "off"."""
        return "on" if self.source and self.source.copy and self.source.copy.confined else "off"

    @property
    def hides_by(self) -> Placer | None:
        return self.placer or (ADAPTIVE if self.learns else None)


def _file_text(typed: str, base: Path) -> str:
    """A config file's folder ends in `/./`, so that a name can leave it out."""
    [own], [found] = parse_placers(typed, Path()), parse_placers(typed, base)
    return own.name if own == found else own.name.replace(":", f":{base.as_posix()}/./", 1)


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


def _built_in_specs(name: str, kind: str, details: str, text: str, base: Path) -> list[Spec]:
    """`kind` is as it was typed."""
    built_in, options = BUILT_INS[values.folded(kind)], tuple(values.assignments(details).items())
    settings = sweep.combinations(options, lambda _, typed: sweep.built_in_values(typed, base))
    if len(settings) == 1:
        return [_built_in_spec(name, built_in, details, text, base)]
    names = setting_names(name, settings, given=True) if name else [""] * len(settings)
    return [
        _built_in_spec(own, built_in, typed, f"{own}={kind}:{typed}".removeprefix("="), base)
        for own, typed in zip(names, map(options_text, settings), strict=True)
    ]


def _bot_spec(name: str, source: Source, by_file: bool = False) -> Spec:
    return Spec(name, _KINDS[type(source)], (), f"{name}={source}", source, by_file=by_file)


def _bot_specs(name: str, found: Sequence[Source]) -> list[Spec]:
    if name and len(found) > 1:
        raise InputError(f"the name '{name}' is for one bot, but {len(found)} files match")
    # As in class/*/bot.py, only the folders may tell the bots apart.
    stems = [source.stem for source in found]
    folders = [Path(source.target).parent.name for source in found]
    by_folder = len(set(stems)) < len(stems) and len(set(folders)) > len(set(stems))
    names = distinct_names(folders if by_folder else stems)
    return [
        _bot_spec(name or own, source, not name) for own, source in zip(names, found, strict=True)
    ]


def _settings_of(spec: Spec, given: bool, verbatim: bool) -> list[Spec]:
    """Of a Python bot. `given` is whether the user named it."""
    source = spec.source
    assert isinstance(source, PythonSource)
    values_of = functools.partial(sweep.bot_values, source)
    if verbatim or len(settings := sweep.combinations(source.options, values_of)) == 1:
        return [dataclasses.replace(spec, traits=() if given else source.options)]
    return [
        _bot_spec(name, dataclasses.replace(source, options=own), spec.by_file)
        for name, own in zip(setting_names(spec.name, settings, given), settings, strict=True)
    ]


def _from_text(text: str, base: Path, verbatim: bool) -> list[Spec]:
    head, details = split_spec(text)
    name, equals, typed_kind = (part.strip() for part in head.rpartition("="))
    kind = values.folded(typed_kind)
    if "\0" in text:
        raise InputError(f"{values.shown(text)} holds a null character")
    if equals:
        check_name(name)
    if kind in BUILT_INS:
        if verbatim:
            return [_built_in_spec(name, BUILT_INS[kind], details, text, Path())]
        return _built_in_specs(name, typed_kind, details, text, base)
    if kind == SUBMISSION:
        return _bot_specs(name, [Submission.parse(details, Path() if verbatim else base)])
    if kind == "cmd":
        return _bot_specs(name, sources.parse_programs(details, base, verbatim))
    installed = {} if kind == "py" else sources.installed_bots()
    if kind == "py" or kind in installed:
        details = f"{installed[kind]}:{details}" if installed else details
        found = sources.parse_python(details, base, verbatim)
        bots = _bot_specs(name or (name_from(kind) if installed else ""), found)
        return [spec for bot in bots for spec in _settings_of(bot, bool(name), verbatim)]
    if "," in head:
        raise InputError(f"{values.shown(head)} is not one strategy; give each on its own")
    if kind.endswith(".toml"):
        raise InputError(f"{values.shown(typed_kind)} is a config file; give a bot's spec")
    if re.fullmatch(r"[a-z]:[\\/].*", f"{kind}:{details}"):  # the kind is a drive
        typed_kind += f":{details}"
    if re.search(r"[\\/]|\.(py|exe)$", typed_kind):
        prefix = "py" if typed_kind.endswith(".py") else "cmd"
        raise InputError(f"a bot needs its kind, as in {values.shown(f'{prefix}:{typed_kind}')}")
    raise values.unknown("strategy", typed_kind, [*BUILT_INS, *installed])


def _from_object(name: str, bot: object) -> Spec:
    source = sources.from_object(bot)
    spec = _bot_spec(name or name_from(source.class_name or ""), source)
    return dataclasses.replace(spec, traits=() if name else sweep.options_of(bot))


def expand(value: object, base: Path = Path()) -> list[Spec]:
    """Reads a spec, a bot as an object, or a dict of those by name. Paths start from `base`."""
    named = value.items() if isinstance(value, Mapping) else [("", value)]
    specs = []
    for name, item in named:
        if name != "":
            check_name(values.text(name))
        if hasattr(item, "shoot") or hasattr(item, "shoot_batch") or inspect.isfunction(item):
            specs.append(_from_object(unicodedata.normalize("NFC", name), item))
        elif isinstance(item, str):
            text = f"{name}={item.strip()}" if name else item.strip()
            specs += _from_text(text, base, isinstance(item, Verbatim))
        else:
            raise InputError(f"expected text or a simcli.Strategy, got {values.shown(item)}")
    return specs


def parse_spec(value: object) -> Spec:
    specs = expand(value)
    if len(specs) != 1:
        raise InputError(f"expected one strategy, but {values.shown(value)} gives {len(specs)}")
    return specs[0]


def _by_folder(specs: list[Spec]) -> Iterator[Spec]:
    """Where files of one name clash, the nearest folder that differs names them."""
    alike = defaultdict(set)
    for spec in specs:
        if spec.source and spec.by_file:
            alike[name_key(spec.name)].add(Path(spec.source.target).parts[-2::-1])
    for spec in specs:
        if spec.source and spec.by_file and len(paths := alike[name_key(spec.name)]) > 1:
            for depth, folder in enumerate(Path(spec.source.target).parts[-2::-1]):
                if sum(path[depth : depth + 1] == (folder,) for path in paths) == 1:
                    name = "".join([name_from(folder), *spec.name.partition(":")[1:]])
                    spec = dataclasses.replace(_bot_spec(name, spec.source), traits=spec.traits)
                    break
        yield spec


def _by_options(specs: list[Spec]) -> Iterator[Spec]:
    counts = Counter(name_key(spec.name) for spec in specs)
    for spec in specs:
        clashes = counts[name_key(spec.name)] > 1
        if clashes and spec.traits and isinstance(spec.source, PythonSource):
            source = dataclasses.replace(spec.source, options=spec.traits)
            spec = _bot_spec(setting_name(spec.name, spec.traits), source)
        yield spec


def parse_specs(given: Iterable[object], base: Path = Path()) -> tuple[Spec, ...]:
    specs: dict[str, Spec] = {}
    entered = [spec for value in given for spec in expand(value, base)]
    for spec in _by_options(list(_by_folder(entered))):
        if name_key(spec.name) in specs:
            example = f"other={spec.source or spec.kind}"
            example = "{'old': one, 'new': other}" if sources.OBJECT in example else example
            raise InputError(f"duplicate name '{spec.name}'; give each its own, as in {example}")
        specs[name_key(spec.name)] = spec
    return tuple(specs.values())


def parse_pair(given: Iterable[object]) -> tuple[Spec, ...]:
    """Reads two strategies. They share a name only if they are the same, as it stands for them."""
    specs = [spec for value in given for spec in expand(value)]
    if len(specs) != 2:
        raise InputError(f"expected two strategies, BASE and then NEW, got {len(specs)}")
    if specs[0] == specs[1]:
        return tuple(specs)
    base, new = _by_options(list(_by_folder(specs)))
    if name_key(base.name) == name_key(new.name):
        [name] = distinct_names([new.name], [base.name])
        text = f"{name}={new.text.removeprefix(f'{new.name}=')}"
        new = dataclasses.replace(new, name=name, text=text)
    return base, new


def submission_specs(export: Path, others: Iterable[Spec]) -> list[Spec]:
    """Returns a spec for each student of an export, with a name that none of the others has."""
    from simcli.players.submissions.exports import open_export

    with open_export(export) as found:
        students = list(found.students)
    if students and found.unentered:
        left = values.printable(", ".join(found.unentered))
        logging.getLogger(__name__).warning("these are not entered as students: %s", left)
    if not students:
        raise InputError(f"{export} holds no submissions")
    counts = Counter(name_key(name_from(student.name)) for student in students)
    wanted = (it.name if counts[name_key(name_from(it.name))] == 1 else it.key for it in students)
    names = distinct_names(wanted, (spec.name for spec in others))
    sources = (Submission(slashed(export), student.key) for student in students)
    return list(map(_bot_spec, names, sources))


def spec_named(name: str, specs: Sequence[Spec]) -> Spec:
    names = [spec.name for spec in specs]
    return specs[names.index(name_among(name, names))]
