"""Tells whether two copies of battlesim play the same games."""

import functools
from collections.abc import Mapping, Sequence

import simcli
from simcli import engine
from simcli.players.bots.source import PythonSource
from simcli.players.catalogue import BUILT_INS
from simcli.players.spec import Spec
from simcli.players.sweep import option_values

# Rises when the same settings would give every strategy other games, as when a rule is mended. Each
# built-in has a version of its own besides.
PLAY_VERSION = 3


@functools.cache
def versions() -> dict[str, object]:
    return {
        "version": simcli.__version__,
        "stream_version": engine.common.STREAM_VERSION,
        "play_version": PLAY_VERSION,
        "luck_version": engine.common.LUCK_VERSION,
        **{f"{kind}'s version": max(built_in.versions) for kind, built_in in BUILT_INS.items()},
    }


def describe_strategy(
    spec: Spec, ships: int, files: Sequence[str], opened: Mapping[str, str] | None
) -> dict[str, object]:
    own: dict[str, object] = (
        {"play_version": BUILT_INS[spec.kind].versions[ships]} if spec.kind in BUILT_INS else {}
    )
    own |= {"files": list(files)} if files else {}
    own |= {} if opened is None else {"opened": dict(sorted(opened.items()))}
    typed = option_values(spec.source) if isinstance(spec.source, PythonSource) else {}
    return {"kind": spec.kind, "options": {**dict(spec.options), **typed}, **own}
