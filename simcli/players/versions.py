"""Tells whether two copies of battlesim play the same games."""

import functools

import simcli
from simcli import engine

# Rises when the same settings would give another games.csv or faults.csv, as when a built-in is
# changed. A run is resumed, or shared with a cluster, only among copies that agree on it.
PLAY_VERSION = 3


@functools.cache
def versions() -> dict[str, object]:
    return {
        "version": simcli.__version__,
        "stream_version": engine.common.STREAM_VERSION,
        "play_version": PLAY_VERSION,
    }
