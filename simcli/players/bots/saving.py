"""Carries what a trusted bot writes, renames and removes in its copy over to the originals."""

import contextlib
import glob
import itertools
import logging
import os
import shutil
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from simcli.base.errors import reason
from simcli.players.bots import tree
from simcli.players.bots.canaries import Canaries
from simcli.players.bots.files import real
from simcli.players.bots.source import MISSING, Copy, signature
from simcli.system import portable

_SAVE_SECONDS, _SAVE_SHARE = 1.0, 20  # a slow save puts the next off by this many times its work
_DRAFT = ".battlesim"
_NEAR, _MOST_NEAR = ("*/*", "../*/*", "*/*/*"), 100_000  # the files searched for a moved link
_log = logging.getLogger(__name__)


class _Pair(NamedTuple):
    """Where a file of the copy is saved, and the signatures of both when they were last alike."""

    target: Path
    of_copy: str = ""
    of_target: str = ""
    inode: int | None = None  # of the copy's file as it was made, if it was copied


def _free_name(path: Path, bot: str) -> Path:
    ends = itertools.chain([bot], (f"{bot}.{number}" for number in itertools.count(2)))
    return next(it for end in ends if not os.path.lexists(it := Path(f"{path}.{end}")))


def _fill(link: Path) -> None:
    """Puts what a link leads to in its place."""
    (shutil.copytree if link.is_dir() else shutil.copy)(link, draft := f"{link}{_DRAFT}")
    link.unlink()
    portable.replace(Path(draft), link)


class Saver:
    """Saves one new copy. `originals` has each original's signature from before it was read."""

    def __init__(self, bot: str, copy: Copy, originals: Mapping[Path, str]) -> None:
        self._bot, self._copy, self._failed = bot, copy, set[str]()
        self._made_at, self._has_saved = Path(copy.root + tree.STAMP).stat().st_mtime, False
        self._canaries = Canaries(copy.root)
        self._folders = [it for it in originals if os.path.isdir(copy.inside(it))]
        self._pairs = {
            path: _Pair(original, signature(path), originals[original], os.stat(path).st_ino)
            for original in originals
            if os.path.isfile(path := copy.inside(original)) and not os.path.islink(path)
        }
        for path, pair in self._pairs.items():
            self._canaries.add_file(path)
            if pair.target.is_symlink():  # so that no new file can take its inode
                with contextlib.suppress(OSError):
                    os.link(path, f"{copy.root}.{pair.inode}")
                self._pairs[path] = pair._replace(of_copy=signature(path))
        # These are never read, since their access times show what a program has used.
        self._links = {(path, it.st_ino) for path, it, is_link in tree.walk(copy.root) if is_link}
        for path, _ in self._links:
            self._canaries.add_link(path)

    def save(self) -> None:
        entries = list(tree.walk(self._copy.root))
        renamed = [path for path, it, is_link in entries if is_link and self._is_renamed(path, it)]
        # A link that was renamed must take its contents along before a new file replaces them.
        for path in renamed:
            with self._trying(path):
                _fill(Path(path))
        for path, _, is_link in tree.walk(self._copy.root) if renamed else entries:
            if not is_link:
                with self._trying(path):
                    self._save_file(path)

    def _is_renamed(self, link: str, facts: os.stat_result) -> bool:
        return facts.st_mtime == tree.LINK_TIME and (link, facts.st_ino) not in self._links

    @contextlib.contextmanager
    def _trying(self, path: str) -> Iterator[None]:
        """Tells once of a file that cannot be saved."""
        try:
            yield
            self._failed.discard(path)
        except OSError as error:
            if os.path.lexists(path) and path not in self._failed:
                file = self._copy.original(path)
                _log.warning("cannot save %s, which %s wrote: %s", file, self._bot, reason(error))
                self._failed.add(path)

    def _save_link(self, link: Path) -> None:
        """A link of the bot's making replaces only a link, so it costs no contents."""
        leads_to, target = link.readlink(), self._copy.original(link)
        if leads_to.is_relative_to(self._copy.root):
            leads_to = self._copy.original(leads_to)
        if target.is_symlink() and leads_to not in (target, target.readlink()):
            target.unlink()
        if not target.is_symlink():
            target.parent.mkdir(parents=True, exist_ok=True)
            target.symlink_to(leads_to)

    def _is_contested(self, path: str, pair: _Pair) -> bool:
        """Whether the target holds something that the bot's file was not made from."""
        if (now := signature(pair.target)) == MISSING:
            return False
        if self._canaries.is_dead(path):
            return True  # the bot may have begun the file anew
        if pair.of_target:
            return now != pair.of_target
        if any(map(os.path.islink, self._failed)) or self._canaries.has_lost_link(path):
            return True  # a link may still stand for the old contents
        return pair.target.stat().st_mtime >= self._made_at

    def _fill_moved_links(self, original: Path) -> None:
        """A link that the bot moved into a linked folder, such as `backup`, has left the copy."""
        # Unlike Path.glob, this goes on when a folder vanishes.
        found = (glob.iglob(it, root_dir=original.parent, include_hidden=True) for it in _NEAR)
        near = itertools.islice(itertools.chain(*found), _MOST_NEAR)
        for link in filter(os.path.islink, map(original.parent.joinpath, near)):
            if link.readlink() == original and link.lstat().st_ctime >= self._made_at:
                _fill(link)

    def _save_file(self, path: str) -> None:
        """It never replaces what somebody else has written since the copy was made."""
        original = self._copy.original(path)
        pair = self._pairs.get(path, _Pair(original))
        if (now := signature(path)) == pair.of_copy or not os.path.isfile(path):
            return
        if not pair.of_target and original.exists():
            self._fill_moved_links(original)
        if self._is_contested(path, pair):
            pair = self._pairs[path] = _Pair(other := _free_name(original, self._bot))
            _log.warning("%s may have changed, so %s's is saved as %s", original, self._bot, other)
        # A write goes through a link, but a new file takes the link's place.
        place = real(pair.target) if os.stat(path).st_ino == pair.inode else pair.target
        draft = place.with_name(f".{place.name}{_DRAFT}")
        self._folders += (it for it in place.parents if not it.exists())
        place.parent.mkdir(parents=True, exist_ok=True)
        self._canaries.add_file(path)
        try:
            portable.replace(Path(shutil.copy(path, draft)), place)
        finally:
            draft.unlink(missing_ok=True)
        self._pairs[path] = pair._replace(of_copy=now, of_target=signature(pair.target))
        self._has_saved = True

    def finish(self) -> None:
        """Also removes what the bot no longer has: a stale journal of SQLite would undo later rows.

        Nothing goes if a cleaner may have done the removing, as when the bot has written nothing,
        or if a file is unsaved, as that may be a removed one under a new name.
        """
        self.save()
        for path, facts, is_link in tree.walk(self._copy.root):
            if is_link and facts.st_mtime != tree.LINK_TIME:  # only now, since it may be a lock
                with self._trying(path):
                    self._save_link(Path(path))
        if not self._has_saved or any(map(os.path.lexists, self._failed)):
            return
        for path, pair in self._pairs.items():
            is_removed = not (os.path.lexists(path) or self._canaries.is_dead(path))
            if is_removed and signature(pair.target) == pair.of_target:
                with contextlib.suppress(OSError):
                    pair.target.unlink()
        for folder in sorted(self._folders, reverse=True):
            if not os.path.lexists(self._copy.inside(folder)):
                with contextlib.suppress(OSError):
                    folder.rmdir()


@contextlib.contextmanager
def saving(savers: Sequence[Saver]) -> Iterator[None]:
    """Saves now and then while the block runs, and once more after it."""

    def keep_saving() -> None:
        took = 0.0
        while not ended.wait(max(_SAVE_SECONDS, _SAVE_SHARE * took)):
            began = time.thread_time()
            for saver in savers:
                saver.save()
            took = time.thread_time() - began

    ended = threading.Event()
    (thread := threading.Thread(target=keep_saving, daemon=True)).start()
    with contextlib.ExitStack() as stack:
        for step in reversed([ended.set, thread.join, *(saver.finish for saver in savers)]):
            stack.callback(step)
        yield
