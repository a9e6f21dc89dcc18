"""The files that a run's games depend on, and the directory that their paths start from."""

import contextlib
import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from simcli.game.placer import Placer
from simcli.players.spec import Spec
from simcli.settings.config import BaseConfig


class Inputs(NamedTuple):
    directory: Path  # absolute; bots run in it too
    digests: Mapping[str, str]  # by each file's name. A resumed run must find them unchanged
    owned: Mapping[str, list[str]] = {}  # the names of each strategy's own files

    def differences(self, earlier: Mapping[str, str]) -> dict[str, str]:
        """A clause for each file that differs, by its name."""

        def state(name: str) -> str:
            if name not in self.digests:
                return f"is missing from {self.directory}"
            return "has changed" if name in earlier else "has no digest to check it by"

        names = {**earlier, **self.digests}
        return {n: f"{n} {state(n)}" for n in names if earlier.get(n) != self.digests.get(n)}


def _layout_files(placer: Placer | None, directory: Path) -> dict[str, Path]:
    return {str(placer.path): directory / placer.path} if placer and placer.path else {}


def _own_files(spec: Spec, directory: Path) -> dict[str, Path]:
    if not spec.source:
        return _layout_files(spec.placer, directory) | _layout_files(spec.prior, directory)
    from simcli.players.bots.files import bot_files

    return bot_files(spec.source, directory)


def read_inputs(config: BaseConfig, directory: Path) -> Inputs:
    """A file that cannot be read has no digest."""
    owned, digests = {spec.name: _own_files(spec, directory) for spec in config.strategy}, {}
    for files in (*owned.values(), *(_layout_files(p, directory) for p in config.placers)):
        for name, path in files.items():
            with contextlib.suppress(OSError):
                if name not in digests and path.is_file():
                    with path.open("rb") as file:
                        digests[name] = hashlib.file_digest(file, "sha256").hexdigest()
    for name in config.letters.keys() & digests:  # the same bytes give other layouts
        digests[name] = hashlib.sha256(f"{digests[name]} letters rows".encode()).hexdigest()
    return Inputs(directory, digests, {name: list(files) for name, files in owned.items()})
