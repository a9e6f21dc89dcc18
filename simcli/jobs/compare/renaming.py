"""`--pair`: strategies that go by another name in NEW."""

from collections.abc import Iterable, Iterator, Sequence

from simcli.base import values
from simcli.base.errors import InputError
from simcli.jobs.compare.contrast import Contrast
from simcli.players.names import name_key


def renamed_by(pairs: Iterable[str], base: Iterable[str], new: Iterable[str]) -> dict[str, str]:
    """In lower case. A name such as `hard:mistakes=0.1` has its own `=`, so each one is tried."""
    olds, news = (sorted(set(map(name_key, side))) for side in (base, new))
    renamed: dict[str, str] = {}
    for pair in map(name_key, pairs):
        splits = [(pair[:i].strip(), pair[i + 1 :].strip()) for i, c in enumerate(pair) if c == "="]
        if not splits:
            raise InputError(f"--pair: expected OLD=NEW, got {values.shown(pair)}")
        old, name = max(splits, key=lambda split: (split[0] in olds) + (split[1] in news))
        for typed, known, side in ((old, olds, "BASE"), (name, news, "NEW")):
            if typed not in known:
                raise InputError(f"--pair: {values.unknown(f'{side} strategy', typed, known)}")
        if renamed.setdefault(old, name) != name:
            raise InputError(f"--pair: {values.shown(old)} is paired twice")
    return renamed


def renaming_notes(contrasts: Sequence[Contrast]) -> Iterator[str]:
    lost = {c.base.strategy for c in contrasts if c.base and not c.new}
    added = {c.new.strategy for c in contrasts if c.new and not c.base}
    if lost and added - lost:
        yield "If a strategy was renamed, add --pair OLD=NEW."
