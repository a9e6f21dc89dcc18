"""The files that a run's games depend on, and the directory that their paths start from."""

import contextlib
import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from simcli.settings.config import Config


class Inputs(NamedTuple):
    directory: Path  # absolute; bots run in it too
    digests: Mapping[str, str]  # by the names in Config.input_files

    def differences(self, earlier: Mapping[str, str]) -> list[str]:
        def state(name: str) -> str:
            if name not in self.digests:
                return f"is missing from {self.directory}"
            return "has changed" if name in earlier else "has no digest to check it by"

        names = {**earlier, **self.digests}
        return [f"{n} {state(n)}" for n in names if earlier.get(n) != self.digests.get(n)]


def read_inputs(config: Config, directory: Path) -> Inputs:
    """A file that cannot be read has no digest."""
    digests = {}
    for name, path in config.input_files(directory).items():
        with contextlib.suppress(OSError):
            if path.is_file():
                with path.open("rb") as file:
                    digests[name] = hashlib.file_digest(file, "sha256").hexdigest()
    return Inputs(directory, digests)
