"""Makes the copies that bots play from, and finds out which files a bot has opened.

A copy is a temporary folder, its root, in which each of the bot's own files lies at its full path.
Every other entry of the folders on the way is a link to the original, so a relative path that
leaves the bot's files still leads where it did. A confined bot's copy links only to environments,
such as `.venv` and `node_modules`, and the bot sees it at OWN_FILES. On Windows, none has links.

Everything in a new copy has an access time of zero, so the system shows what a bot has opened.
"""

import contextlib
import dataclasses
import hashlib
import json
import logging
import os
import shutil
import tempfile
import threading
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple, Self

from simcli.base.errors import InputError, reason
from simcli.players.bots import files
from simcli.players.bots.files import digest, real
from simcli.players.bots.software import readable_paths
from simcli.players.bots.source import (
    MISSING,
    REFUSED,
    WRITTEN,
    Copy,
    ProgramSource,
    PythonSource,
    Source,
    signature,
)
from simcli.players.spec import Spec
from simcli.system import portable
from simcli.system.child import why_not_confine
from simcli.system.launch import OWN_FILES, Sandbox

PROGRAM = "<program>"  # in place of a file's name: the installed program that a command names

# Beside a root, and so out of its bot's reach. It has the digests, is made last, and is read once.
_STAMP = ".json"
_SAVE_SECONDS, _SAVE_SHARE = 1.0, 20  # a slow save puts the next off by this many times its work

_received: dict[str, str] = {}  # on a cluster's worker: its own root for each of the client's

_log = logging.getLogger(__name__)


class _File(NamedTuple):
    path: Path
    data: bytes | None  # None for a folder
    mode: int
    modified: float


def _read(paths: Iterable[Path], place: Callable[[Path], str] = str) -> Iterator[_File]:
    for path in sorted(paths):
        with contextlib.suppress(OSError):  # the bot then meets the same error by the link
            facts = (found := Path(place(path))).stat()
            data = None if found.is_dir() else found.read_bytes()
            yield _File(path, data, facts.st_mode, facts.st_mtime)


@contextlib.contextmanager
def _temporary_folder() -> Iterator[Path]:
    with portable.start_remover(folder := real(tempfile.mkdtemp(prefix="battlesim-"))):
        yield folder


def _is_linked(path: Path, copy: Copy) -> bool:
    """Whether a copy has a link in place of something that is not the bot's own."""
    if not copy.confined:
        return True
    is_near = path.parent == copy.directory or path.is_relative_to(copy.folder)
    is_wanted = (is_near or path.name == "node_modules") and files.is_environment(path)
    return is_wanted and not os.path.islink(path) and path not in copy.entrants


def _build(own: Iterable[_File], copy: Copy) -> None:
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
        names = os.listdir(folder) if os.access(folder, os.R_OK) else []
        for name in {*names} - {"__pycache__", *os.listdir(copy.inside(folder))}:
            if _is_linked(folder / name, copy):
                os.symlink(folder / name, link := copy.inside(folder / name))
                os.utime(link, (0, 1), follow_symlinks=False)
    (stamp := Path(copy.root + _STAMP)).write_bytes(json.dumps(digests).encode())
    os.utime(stamp, (0, stamp.stat().st_mtime))
    stamp.read_bytes()


def _walk(folder: str) -> Iterator[tuple[str, os.stat_result, bool]]:
    """Yields each file and link of a copy, its facts, and whether it is a link."""
    with contextlib.suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                yield from _walk(entry.path) if entry.name != "__pycache__" else ()
            else:
                with contextlib.suppress(OSError):
                    yield entry.path, os.lstat(entry), entry.is_symlink()


def _words(source: Source, directory: Path, own: Collection[Path]) -> Iterator[tuple[str, bool]]:
    """Yields the words of a Copy."""
    folder = files.folder_of(source, directory)
    if isinstance(source, PythonSource) and source.is_file:
        yield str(real(directory / source.target)), True
    elif isinstance(source, PythonSource):
        for path in (real(directory / entry) for entry in source.search_path):
            yield str(path), folder.is_relative_to(path)
    else:
        for place, word in enumerate(source.words):
            typed = directory / word
            path = real(typed.parent) / typed.name
            # A relative path without links leads into the copy as it stands.
            strays = os.path.isabs(word) or os.path.normpath(typed) != str(path)
            is_own = (path in own or path == folder) and bool(place or "/" in word)
            if strays and is_own:
                yield str(path), True
            elif not (is_own or portable.HAS_LINKS) and "/" in word and os.path.exists(typed):
                yield str(path), False  # such as .venv/Scripts/python.exe
            else:
                yield word, False


class Copies(contextlib.ExitStack):
    """The bots of one command, each with a copy of its files as they are now.

    Unless they are trusted, bots from files and commands are confined, and their copies lack the
    `withheld` files. What a trusted bot writes in its copy is saved to the original place. Leaving
    the block removes the copies.
    """

    def __init__(
        self, specs: Sequence[Spec], directory: Path, trust: bool, withheld: Iterable[Path] = ()
    ) -> None:
        super().__init__()
        self.specs, self._directory = tuple(specs), real(directory)
        self._trust, self._withheld = trust, {real(directory / path) for path in withheld}
        self._made: dict[str, tuple[str, set[Path], Copy]] = {}  # by root: a bot's name and files
        self._saved: dict[str, tuple[str, Path, str]] = {}  # by file: its signature, and its twin's

    def __enter__(self) -> Self:
        if not (bots := {spec.name: spec.source for spec in self.specs if spec.source}):
            return self
        with contextlib.ExitStack() as stack:
            try:
                copied = self._copy(bots, stack.enter_context(_temporary_folder()))
            except OSError as error:
                raise InputError(
                    f"cannot copy the bots' files to {tempfile.gettempdir()}: {reason(error)}; "
                    "TMPDIR names another place"
                ) from None
            self.push(stack.pop_all())
        self.specs = tuple(dataclasses.replace(s, source=copied.get(s.name)) for s in self.specs)
        ended = threading.Event()
        saver = threading.Thread(target=self._keep_saving, args=[ended], daemon=True)
        saver.start()
        for step in (self._save, saver.join, ended.set):  # they are taken in reverse
            self.callback(step)
        return self

    def _confined(self) -> set[str]:
        """Returns the names of the bots to confine. A lone bot plays even where that cannot be."""
        names = {spec.name for spec in self.specs if spec.is_outside and not self._trust}
        if len(names) == 1 and (why := why_not_confine()):
            _log.warning("this system cannot confine bots (%s), so %s has your rights", why, *names)
            return set()
        return names

    def _copy(self, bots: Mapping[str, Source], temporary: Path) -> dict[str, Source]:
        """Returns the sources with their copies. The settings of one Python bot share a copy."""
        directory, copied, roots = self._directory, {}, dict[object, str]()
        sources, confined = list(bots.values()), self._confined()
        folders = [files.folder_of(source, directory) for source in sources]
        private = files.private_files(sources, directory, self._withheld) if confined else []
        whole = files.own_files(sources, directory) if len(confined) < len(bots) else []
        for place, (name, source) in enumerate(bots.items()):
            own = (private if name in confined else whole)[place]
            key = source.words if isinstance(source, ProgramSource) else frozenset(own)
            root = roots.setdefault((key, name in confined), str(temporary / str(len(roots))))
            words = tuple(_words(source, directory, own))
            copy = Copy(root, folders[place], directory, words, name in confined, tuple(folders))
            if root not in self._made:
                _build(_read(own), copy)
                self._made[root] = name, own, copy
            copied[name] = dataclasses.replace(source, copy=copy)
        return copied

    def delivery(self) -> Callable[[], contextlib.ExitStack] | None:
        """Returns a call that makes the same copies on another machine, if there are any."""
        packed = [(list(_read(own, copy.inside)), copy) for _, own, copy in self._made.values()]
        return partial(_receive, packed) if packed else None

    def _keep_saving(self, ended: threading.Event) -> None:
        took = 0.0
        while not ended.wait(max(_SAVE_SECONDS, _SAVE_SHARE * took)):
            began = time.thread_time()
            self._save()
            took = time.thread_time() - began

    def _save(self) -> None:
        trusted = ((name, copy) for name, _, copy in self._made.values() if not copy.confined)
        for name, copy in trusted:
            with contextlib.suppress(OSError):
                stamp = Path(copy.root + _STAMP).stat().st_mtime
                for path, facts, is_link in _walk(copy.root):
                    if facts.st_mtime >= stamp and not is_link and os.path.isfile(path):
                        self._save_file(name, path, real(copy.original(path)), stamp)

    def _save_file(self, bot: str, path: str, original: Path, stamp: float) -> None:
        """It never replaces what somebody else has written since the copy was made."""
        was, target, left = self._saved.get(path, ("", original, ""))
        if (now := signature(path)) == was:
            return
        try:
            if signature(target) not in (left, MISSING) and target.stat().st_mtime >= stamp:
                target = original.with_name(f"{original.name}.{bot}")
                _log.warning("%s and another both wrote %s; see %s", bot, original, target.name)
            target.parent.mkdir(parents=True, exist_ok=True)
            draft = Path(shutil.copy(path, target.with_name(f".{target.name}.battlesim")))
            portable.replace(draft, target)
        except OSError as error:
            if os.path.exists(path) and not was:
                _log.warning("cannot save %s, which %s wrote: %s", target, bot, reason(error))
        self._saved[path] = now, target, signature(target)


def _receive(packed: Iterable[tuple[list[_File], Copy]]) -> contextlib.ExitStack:
    """Makes a client's copies on a cluster's worker. Closing the result removes them."""
    with contextlib.ExitStack() as stack:
        temporary = stack.enter_context(_temporary_folder())
        for own, copy in packed:
            here = _received[copy.root] = str(temporary / Path(copy.root).name)
            stack.callback(_received.pop, copy.root, None)
            _build(own, copy._replace(root=here))
        return stack.pop_all()


def local_copy(source: Source) -> Copy | None:
    """Returns a bot's copy as it lies on this machine."""
    copy = source.copy
    return copy and copy._replace(root=_received.get(copy.root, copy.root))


@lru_cache(maxsize=256)
def sandbox_of(source: Source, copy: Copy) -> Sandbox | None:
    """Returns a confined bot's sandbox. Its files are also linked where the originals lie."""
    if not copy.confined:
        return None
    links = (copy.original(path) for path, _, is_link in _walk(copy.root) if is_link)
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


def opened_files(source: Source, noted: Mapping[str, str]) -> dict[str, str]:
    """Returns the digest of each file that a bot has opened, by its path from the bot's folder.

    `noted` has what a Python bot's host saw it open, each with its signature then, or WRITTEN.
    """
    if not (copy := local_copy(source)):
        return {}
    found = _opened_confined(copy, noted) if copy.confined else _opened(source, copy, noted)
    opened = {portable.relative(path, copy.folder): state for path, state in found.items()}
    is_program = isinstance(source, ProgramSource)
    return opened | (_command_files(source, copy, opened) if is_program else {})


def _opened_confined(copy: Copy, noted: Iterable[str]) -> dict[Path, str]:
    """The bot may claim anything, and may change its copy's times and permissions."""
    digests = json.loads((stamp := Path(copy.root + _STAMP)).read_bytes())
    times = {path.removeprefix(copy.root): facts.st_atime for path, facts, _ in _walk(copy.root)}
    unread = {path for path, read in times.items() if not read} if stamp.stat().st_atime else ()
    found = {Path(path): own for path, own in digests.items() if path not in unread}
    for path in (Path(os.path.normpath(it.removeprefix(OWN_FILES))) for it in noted):
        if str(path) not in digests and files.is_refused(copy, path):
            found[path] = REFUSED
        elif path.is_relative_to(copy.folder) and not os.path.lexists(path):
            found.setdefault(path, MISSING)
    return found


def _opened(source: Source, copy: Copy, noted: Mapping[str, str]) -> dict[Path, str]:
    is_program, found = isinstance(source, ProgramSource), dict[Path, str]()
    stamp = Path(copy.root + _STAMP).stat()
    has_access_times = portable.HAS_ACCESS_TIMES and stamp.st_atime
    for path, facts, is_link in _walk(copy.root if is_program else copy.inside(copy.folder)):
        original = copy.original(path)
        if is_link:  # of what lies behind it, a Python bot's host tells more exactly
            if is_program and facts.st_atime and not _is_ignored(original):
                found[original] = digest(original)
        # Where the system keeps no access times, a program may have opened any of its files.
        elif facts.st_atime if has_access_times else is_program:
            found[original] = WRITTEN if facts.st_mtime >= stamp.st_mtime else digest(Path(path))
    for path, then in noted.items():
        original, now = copy.original(here := real(path)), signature(path)
        is_outside = original == here
        if (is_outside and _is_ignored(here)) or os.path.isdir(path) or now == MISSING != then:
            continue
        state = WRITTEN if then == WRITTEN else digest(here) if now == then else f"changed-{then}"
        if is_outside or original not in found:
            found[original] = state
    return found


def _is_ignored(path: Path) -> bool:
    return files.is_installed(path) or files.is_environment(path)


def _command_files(source: Source, copy: Copy, opened: Mapping[str, str]) -> dict[str, str]:
    """Returns the digests of what a command names outside its copy."""
    paths = (Path(w) for w, is_own in copy.words if not is_own and os.path.isabs(w))
    found = {
        portable.relative(path, copy.folder): digest(path)
        for path in paths
        if os.path.isfile(path) and not _is_ignored(path)
    }
    if not opened and (program := shutil.which(copy.words[0][0])):
        found[PROGRAM] = digest(Path(program))
    return found
