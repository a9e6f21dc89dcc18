"""Tells a trusted bot's doings in its copy from those of a cleaner of temporary files.

Each file and link of the copy has a canary beside the copy, of the same name, size and age. A bot
removes only the file, but a cleaner takes both.
"""

import contextlib
import os
from pathlib import Path


class Canaries:
    def __init__(self, root: str) -> None:
        self._root = root
        self._of_files: dict[str, Path] = {}
        self._of_links: dict[str, Path] = {}

    def _place(self, path: str, kind: str) -> Path:
        """The kinds lie apart, or a file's canary could be written through a link's."""
        place = Path(f"{self._root}.{kind}{path.removeprefix(self._root)}")
        place.parent.mkdir(parents=True, exist_ok=True)
        return place

    def add_file(self, path: str) -> None:
        """Its canary is blank, since programs such as gzip refuse a file that has hard links."""
        with contextlib.suppress(OSError):
            facts = os.stat(path)
            with (canary := self._place(path, "files")).open("wb") as file:
                file.truncate(facts.st_size)
            os.utime(canary, (facts.st_atime, facts.st_mtime))
            self._of_files[path] = canary

    def add_link(self, path: str) -> None:
        """Its canary is a hard link to it, and so shows whether it still exists somewhere."""
        with contextlib.suppress(OSError):
            os.link(path, canary := self._place(path, "links"), follow_symlinks=False)
            self._of_links[path] = canary

    def is_dead(self, path: str) -> bool:
        return path in self._of_files and not self._of_files[path].exists()

    def has_lost_link(self, path: str) -> bool:
        """Whether a link that led to a new file's original was moved away, or cleaned away."""
        canaries = filter(None, map(self._of_links.get, map(str, (path, *Path(path).parents))))
        return any(not it.is_symlink() or it.lstat().st_nlink > 1 for it in canaries)
