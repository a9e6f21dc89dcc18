"""What runs on a cluster's worker: it makes a pickled call, or says why the worker must not play.

It travels as this text. So the scheduler needs no battlesim, and a worker with none, with another
version or with another Python can say so before it meets any bytecode or pickle of ours.
"""

import importlib
import pickle
import sys
from collections.abc import Mapping


def gate(
    call: bytes | None, python: str, versions: tuple[str, str], ours: Mapping[str, object]
) -> tuple[str | None, bytes]:
    """`versions` is the module and name of the function that gave `ours`."""
    worker = "it"
    if call:
        worker = f"the worker at {importlib.import_module('distributed').get_worker().address}"
    if (own := "{}.{}".format(*sys.version_info)) != python:
        return f"{worker} has Python {own}, and this battlesim {python}", b""
    try:
        theirs = getattr(importlib.import_module(versions[0]), versions[1])()
    except Exception as error:
        return f"{worker} cannot load battlesim {ours['version']}: {error}", b""
    for key, value in ours.items():
        if theirs.get(key) != value:
            return f"{worker} has {key} {theirs.get(key)}, and this battlesim {value}", b""
    return None, pickle.dumps(pickle.loads(call)() if call else None)
