"""Keeps a match's log for `solve`. It grows with each shot, so no way of leaving loses any."""

import itertools
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from simcli.base.errors import InputError, reason
from simcli.game.notation import layout_text
from simcli.jobs.play.match import Match


def check_writable(path: Path, overwrite: bool) -> None:
    """Changes nothing."""
    try:
        if not path.exists() and not path.is_symlink():
            tempfile.TemporaryFile(dir=path.parent).close()
        elif not path.is_file():
            raise InputError(f"{path} is not a plain file; name one, such as game.txt")
        elif not overwrite:
            raise InputError(f"{path} already exists; add --overwrite, or name another file")
        else:
            path.open("a").close()
    except OSError as error:
        raise InputError(f"cannot write to {path}: {reason(error)}") from None


def log_text(match: Match) -> str:
    """A log holds one game, so all but the person's shots are comments."""
    request, name = match.request, match.request.strategy.name
    lines = [
        f"rules {request.rules}",
        f"# Against {name}, with --seed {request.seed} --firing {request.firing} "
        f"--first {request.first}",
        f"# Your fleet: {layout_text(match.targets['opponent'])}",
        *(str(shot) if side == "you" else f"# {name}: {shot}" for side, shot in match.moves),
    ]
    if match.winner:
        lines += [f"# {match.outcome}", f"# The enemy fleet: {layout_text(match.targets['you'])}"]
    return "".join(f"{line}\n" for line in lines)


def _numbered(path: Path) -> Iterator[Path]:
    yield path
    for number in itertools.count(2):
        yield path.with_stem(f"{path.stem}-{number}")


class LogFile:
    """Takes the first free name of game.txt, game-2.txt and so on, unless told to overwrite."""

    def __init__(self, match: Match, path: Path, overwrite: bool) -> None:
        self._match = match
        self.path = (
            path if overwrite else next(p for p in _numbered(path) if not os.path.lexists(p))
        )
        self.problem: str | None = None  # why the file is not up to date

    def update(self) -> None:
        """Never raises: a full disk should not end the game. The next call tries again."""
        data = log_text(self._match).encode()
        try:
            # Written over what is there and never truncated first, so a failure keeps the old.
            with os.fdopen(os.open(self.path, os.O_WRONLY | os.O_CREAT, 0o666), "wb") as file:
                file.write(data)
                file.truncate()
            self.problem = None
        except OSError as error:
            self.problem = f"cannot write to {self.path}: {reason(error)}"
