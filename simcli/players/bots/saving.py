"""Carries what a trusted bot writes, renames and removes in its copy over to the originals."""

import contextlib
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
from simcli.players.bots.files import real
from simcli.players.bots.source import MISSING, Copy, signature
from simcli.system import portable

_SAVE_SECONDS, _SAVE_SHARE = 1.0, 20  # a slow save puts the next off by this many times its work
_DRAFT = ".battlesim"
_log = logging.getLogger(__name__)


class _Pair(NamedTuple):
    """Where a file of the copy is saved, and the signatures of both when they were last alike."""

    target: Path
    of_copy: str = ""
    of_target: str = ""


class Saver:
    """Saves one new copy. `originals` has each original's signature from before it was read."""

    def __init__(self, bot: str, copy: Copy, originals: Mapping[Path, str]) -> None:
        self._bot, self._copy, self._failed = bot, copy, set[str]()
        self._made_at, self._has_saved = Path(copy.root + tree.STAMP).stat().st_mtime, False
        # It seems as old as any file of the copy, so a cleaner of temporary files takes it too.
        self._canary = Path(f"{copy.root}.canary")
        self._canary.touch()
        os.utime(self._canary, (0, 1))
        self._pairs = {
            path: _Pair(original, signature(path), originals[original])
            for original in originals
            if os.path.isfile(path := copy.inside(original)) and not os.path.islink(path)
        }

    def save(self) -> None:
        # A link that was renamed must take its contents along before a new file replaces them.
        for path, facts, is_link in list(tree.walk(self._copy.root)):
            if is_link and facts.st_mtime == tree.LINK_TIME:
                with contextlib.suppress(OSError):
                    self._fill_if_renamed(Path(path))
        for path, _, is_link in tree.walk(self._copy.root):
            if not is_link:
                with contextlib.suppress(OSError):
                    self._save_file(path)

    def _fill_if_renamed(self, link: Path) -> None:
        if link.readlink() != self._copy.original(link):
            (shutil.copytree if link.is_dir() else shutil.copy)(link, draft := f"{link}{_DRAFT}")
            link.unlink()
            portable.replace(Path(draft), link)

    def _save_file(self, path: str) -> None:
        """It never replaces what somebody else has written since the copy was made."""
        original = self._copy.original(path)
        target, of_copy, of_target = self._pairs.get(path, _Pair(original))
        if (now := signature(path)) == of_copy or not os.path.isfile(path):
            return
        is_changed = signature(target) not in (of_target, MISSING)
        if is_changed and target.stat().st_mtime >= self._made_at:
            target = original.with_name(f"{original.name}.{self._bot}")
            _log.warning("%s and another both wrote %s; see %s", self._bot, original, target.name)
        draft = (place := real(target)).with_name(f".{place.name}{_DRAFT}")
        try:
            place.parent.mkdir(parents=True, exist_ok=True)
            portable.replace(Path(shutil.copy(path, draft)), place)
            self._failed.discard(path)
            self._has_saved = True
        except OSError as error:
            with contextlib.suppress(OSError):
                draft.unlink()
            if os.path.exists(path) and path not in self._failed:
                _log.warning("cannot save %s, which %s wrote: %s", target, self._bot, reason(error))
                self._failed.add(path)
            now = ""  # so it is tried again
        self._pairs[path] = _Pair(target, now, signature(target))

    def finish(self) -> None:
        """Also removes what the bot no longer has: a stale journal of SQLite would undo later rows.

        Nothing goes if a cleaner may have done the removing, as when the bot has written nothing,
        or if a file is unsaved, as that may be a removed one under a new name.
        """
        self.save()
        if self._has_saved and self._canary.exists() and not any(map(os.path.exists, self._failed)):
            for path, (target, _, of_target) in self._pairs.items():
                if not os.path.lexists(path) and signature(target) == of_target:
                    with contextlib.suppress(OSError):
                        target.unlink()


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
