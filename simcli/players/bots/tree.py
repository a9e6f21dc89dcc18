"""The folder tree of one bot's copy, and the sandbox around it.

A copy is a temporary folder, its root, in which each of the bot's own files lies at its full path.
Every other entry of the folders on the way is a link to the original, so a relative path that
leaves the bot's files still leads where it did. A confined bot's copy links only to environments,
such as `.venv` and `node_modules`, and the bot sees it at OWN_FILES. On Windows, none has links.

Everything in a new copy has an access time of zero, so the system shows what a bot has opened.
"""

import contextlib
import hashlib
import json
import os
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from simcli.players.bots import files
from simcli.players.bots.files import real
from simcli.players.bots.software import readable_paths
from simcli.players.bots.source import Copy, Source
from simcli.system import portable
from simcli.system.launch import Sandbox

# Beside a root, and so out of its bot's reach. It has the digests, is made last, and is read once.
STAMP = ".json"
LINK_TIME = 1  # when a link seems to have been modified, unless the bot has made it

_received: dict[str, str] = {}  # on a cluster's worker: its own root for each of the client's


class TreeEntry(NamedTuple):
    path: Path
    data: bytes | None  # None for a folder
    mode: int
    modified: float


def read_entries(paths: Iterable[Path], place: Callable[[Path], str] = str) -> Iterator[TreeEntry]:
    for path in sorted(paths):
        with contextlib.suppress(OSError):  # the bot then meets the same error by the link
            facts = (found := Path(place(path))).stat()
            data = None if found.is_dir() else found.read_bytes()
            yield TreeEntry(path, data, facts.st_mode, facts.st_mtime)


@contextlib.contextmanager
def temporary_folder() -> Iterator[Path]:
    with portable.start_remover(folder := real(tempfile.mkdtemp(prefix="battlesim-"))):
        yield folder


def _is_linked(path: Path, copy: Copy) -> bool:
    """Whether a copy has a link in place of something that is not the bot's own."""
    if not copy.confined:
        return True
    is_near = path.parent == copy.directory or path.is_relative_to(copy.folder)
    is_wanted = (is_near or path.name == "node_modules") and files.is_environment(path)
    return is_wanted and path not in copy.entrants


def write_tree(own: Iterable[TreeEntry], copy: Copy) -> None:
    digests, folders = dict[str, str](), set[Path]()
    latest = time.time() - 2  # older than the stamp on any file system

    def make(folder: Path) -> None:
        Path(copy.inside(folder)).mkdir(parents=True, exist_ok=True)
        folders.update((folder, *folder.parents))

    for path, data, mode, modified in own:
        make(path if data is None else path.parent)
        if data is not None:
            (file := Path(copy.inside(path))).write_bytes(data)
            digests[str(path)] = hashlib.sha256(data).hexdigest()
            file.chmod(mode & 0o777)
            os.utime(file, (0, min(max(1, modified), latest)))
    for place in (copy.directory, copy.folder):
        make(place)
    for folder in folders if portable.HAS_LINKS else ():
        entries = os.scandir(folder) if os.access(folder, os.R_OK) else ()
        names = {it.name for it in entries if not copy.confined or it.is_dir(follow_symlinks=False)}
        for name in names - {"__pycache__", *os.listdir(copy.inside(folder))}:
            if _is_linked(folder / name, copy):
                os.symlink(folder / name, link := copy.inside(folder / name))
                os.utime(link, (0, LINK_TIME), follow_symlinks=False)
    (stamp := Path(copy.root + STAMP)).write_bytes(json.dumps(digests).encode())
    os.utime(stamp, (0, stamp.stat().st_mtime))
    stamp.read_bytes()


def walk(folder: str) -> Iterator[tuple[str, os.stat_result, bool]]:
    """Yields each file and link of a copy, its facts, and whether it is a link."""
    with contextlib.suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                yield from walk(entry.path) if entry.name != "__pycache__" else ()
            else:
                with contextlib.suppress(OSError):
                    yield entry.path, os.lstat(entry), entry.is_symlink()


def receive(packed: Iterable[tuple[list[TreeEntry], Copy]]) -> contextlib.ExitStack:
    """Makes a client's copies on a cluster's worker. Closing the result removes them."""
    with contextlib.ExitStack() as stack:
        temporary = stack.enter_context(temporary_folder())
        for own, copy in packed:
            here = _received[copy.root] = str(temporary / Path(copy.root).name)
            stack.callback(_received.pop, copy.root, None)
            write_tree(own, copy._replace(root=here))
        return stack.pop_all()


def local_copy(source: Source) -> Copy | None:
    """Returns a bot's copy as it lies on this machine."""
    copy = source.copy
    return copy and copy._replace(root=_received.get(copy.root, copy.root))


@lru_cache(maxsize=1 << 10)
def sandbox_of(source: Source, copy: Copy) -> Sandbox | None:
    """Returns a confined bot's sandbox. Its files are also linked where the originals lie."""
    if not copy.confined:
        return None
    links = (copy.original(path) for path, _, is_link in walk(copy.root) if is_link)
    readable = readable_paths(source, copy, links)
    # A folder on the way to something readable cannot be a link, but its entries can.
    taken = {folder for path in (*readable, "/tmp/*") for folder in Path(path).parents}
    aliases, waiting = list[str](), [Path("/")]
    while waiting:
        if os.path.islink(copy.inside(path := waiting.pop())):
            continue
        if path in taken:
            with contextlib.suppress(OSError):  # the bot has taken the permission away
                waiting += (path / name for name in os.listdir(copy.inside(path)))
        else:
            aliases.append(str(path))
    return Sandbox(copy.root, readable, tuple(aliases))
