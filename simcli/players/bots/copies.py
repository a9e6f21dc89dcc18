"""Gives each bot of a command a copy of its files to play from."""

import contextlib
import dataclasses
import logging
import os
import tempfile
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Self

from simcli.base.errors import InputError, reason
from simcli.players.bots import files, tree
from simcli.players.bots.files import real
from simcli.players.bots.saving import Saver, saving
from simcli.players.bots.source import (
    Copy,
    ProgramSource,
    PythonSource,
    Source,
    Submission,
    signature,
)
from simcli.players.spec import Spec
from simcli.system import portable

_log = logging.getLogger(__name__)


def _words(
    source: PythonSource | ProgramSource, directory: Path, own: Collection[Path]
) -> Iterator[tuple[str, bool]]:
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
        self._made: dict[str, tuple[set[Path], Copy]] = {}  # by root, with the originals
        self._unpacked: dict[str, Source] = {}  # the submissions, whose originals never change
        self._savers: list[Saver] = []

    def __enter__(self) -> Self:
        if not (bots := {spec.name: spec.source for spec in self.specs if spec.source}):
            return self
        with contextlib.ExitStack() as stack:
            try:
                copied = self._copy(bots, stack.enter_context(tree.temporary_folder()))
            except OSError as error:
                raise InputError(
                    f"cannot copy the bots' files to {tempfile.gettempdir()}: {reason(error)}; "
                    "TMPDIR names another place"
                ) from None
            self.push(stack.pop_all())
        self.specs = tuple(dataclasses.replace(s, source=copied.get(s.name)) for s in self.specs)
        self.enter_context(saving(self._savers))
        return self

    def _confined(self) -> set[str]:
        """Returns the names of the bots to confine. A lone bot plays even where that cannot be."""
        from simcli.system.child import why_not_confine  # slow to load, and only bots need it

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
            if isinstance(source, Submission):
                continue
            own = (private if name in confined else whole)[place]
            key = source.words if isinstance(source, ProgramSource) else frozenset(own)
            root = roots.setdefault((key, name in confined), str(temporary / str(len(roots))))
            words = tuple(_words(source, directory, own))
            copy = Copy(root, folders[place], directory, words, name in confined, tuple(folders))
            if root not in self._made:
                originals = {} if copy.confined else {path: signature(path) for path in own}
                tree.write_tree(tree.read_entries(own), copy)
                self._made[root] = own, copy
                if not copy.confined:
                    self._savers.append(Saver(name, copy, originals))
            copied[name] = dataclasses.replace(source, copy=copy)
        if submissions := {name: it for name, it in bots.items() if isinstance(it, Submission)}:
            from simcli.players.submissions.unpack import unpack

            self._unpacked = unpack(submissions, directory, confined, temporary)
        return copied | self._unpacked

    def delivery(self) -> Callable[[], contextlib.ExitStack] | None:
        """Returns a call that makes the same copies on another machine, if there are any."""
        copies = list(self._made.values())
        for copy in filter(None, (source.copy for source in self._unpacked.values())):
            paths = (path for path, _, is_link in tree.walk(copy.root) if not is_link)
            copies.append((set(map(copy.original, paths)), copy))
        packed = [(list(tree.read_entries(own, copy.inside)), copy) for own, copy in copies]
        return partial(tree.receive, packed) if packed else None
