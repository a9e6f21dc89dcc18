"""Finds the directory that a stored run's paths start from."""

import contextlib
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from simcli.base.errors import InputError
from simcli.runfolder.checkpoint import read_checkpoint
from simcli.runfolder.manifest import stored_digests
from simcli.settings.inputs import Inputs


def stored_inputs(folder: Path, manifest: Mapping[str, Any]) -> Inputs:
    """The folder may have moved with its directory or without it, so this is the first place that
    has the most of the files: by run.json, by the checkpoint, or the present one."""
    digests, places = stored_digests(folder, manifest), list(manifest.get("directory", []))
    if "inputs" in manifest:
        with contextlib.suppress(InputError):
            places += filter(None, [read_checkpoint(folder).directory])
    found = [Path(os.path.normpath(folder.resolve() / str(place))) for place in places]
    # A name is that of a file or of a module.
    names = [file for name in digests for file in (name, name.replace(".", "/") + ".py")]
    directory = max(
        filter(os.path.isdir, [*found, Path.cwd()]),
        key=lambda place: sum(map(os.path.exists, (place / name for name in names))),
    )
    return Inputs(directory, digests)
