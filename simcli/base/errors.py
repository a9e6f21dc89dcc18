"""The errors that users meet. Each message is one line that names the cause."""

import contextlib
from collections.abc import Iterable, Iterator
from pathlib import Path


class InputError(ValueError):
    """A setting or a file is wrong. Nothing was played or written."""


class ListedErrors(InputError):
    """Several things are wrong, and each has a line of the message."""

    def __init__(self, heading: str, lines: Iterable[str]) -> None:
        super().__init__("\n  ".join([heading, *lines]))


class RunError(RuntimeError):
    """The work could not be finished. What was played is kept."""


class Interrupted(KeyboardInterrupt):
    """A run was stopped. `folder` holds what was played."""

    def __init__(self, folder: Path) -> None:
        super().__init__(f"the games played so far are in {folder}")
        self.folder = folder


@contextlib.contextmanager
def blaming(source: str) -> Iterator[None]:
    """Puts the flag, file or line that was being read before the message of an InputError."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{source}: {error}") from None


def reason(error: OSError) -> str:
    return (error.strerror or str(error)).lower()
