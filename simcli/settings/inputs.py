"""The files that a run's games depend on, and the directory that their paths start from."""

import hashlib
import logging
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from simcli.base.errors import RunError
from simcli.base.values import printable
from simcli.game.placer import Placer
from simcli.players.bots.files import digest, folder_of, main_files, named_files
from simcli.players.bots.opened import PROGRAM
from simcli.players.bots.source import (
    MISSING,
    OBJECT,
    REFUSED,
    UNKNOWN,
    WRITTEN,
    ProgramSource,
    Source,
)
from simcli.players.faults import TRUST
from simcli.players.spec import Spec
from simcli.settings.config import BaseConfig
from simcli.system.portable import relative

# In place of a file's name: some of the bot's games are from a release that did not note its files.
UNTRACKED = "<untracked>"
_MOST_SHARED = 3  # files that notes name

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Inputs:
    directory: Path  # absolute; bots run in it too
    digests: Mapping[str, str]  # of the files that the settings name, by those names
    owned: Mapping[str, list[str]] = field(default_factory=dict)  # those names, by strategy
    bots: Mapping[str, Source] = field(default_factory=dict)
    # By bot, the digest of each file that it has opened, by its path from the bot's folder.
    # It grows as the games are played.
    opened: dict[str, dict[str, str]] = field(default_factory=dict)
    # Whether it was "on" or "off" for the outside bots. A resumed run may have had both.
    confinement: set[str] = field(default_factory=set)
    refused: set[str] = field(default_factory=set)  # the bots that were refused a file
    readers: dict[str, str] = field(default_factory=dict)  # the first bot to read each file
    shared: set[str] = field(default_factory=set)  # the files named for having a second

    def differences(self, earlier: Mapping[str, str]) -> dict[str, str]:
        """Returns a clause for each file that differs, by its name."""
        clauses = {}
        for name in sorted({*earlier, *self.digests}):
            now = self.digests.get(name) or digest(self.directory / name)
            if earlier.get(name) != now:
                clauses[name] = self._clause(name, now if name in earlier else UNKNOWN)
        return clauses

    def _clause(self, file: str, now: str) -> str:
        if now == MISSING:
            return f"{file} is missing from {self.directory}"
        return f"{file} has no digest to check it by" if now == UNKNOWN else f"{file} has changed"

    def _shown(self, bot: str, file: str) -> str:
        """Returns the name of a file that a bot opened, for a message."""
        path = folder_of(self.bots[bot], self.directory) / file
        return "program" if file == PROGRAM else relative(path, self.directory.resolve())

    def is_tracked(self, bot: str) -> bool:
        """Whether the files that it opened are known for all its games."""
        return UNTRACKED not in self.opened[bot]

    def read_by(self, bot: str) -> dict[str, str]:
        return _read_files(self.opened[bot])

    def changed_files(self, bot: str, earlier: Mapping[str, str]) -> list[str]:
        """Returns a clause for each file that a bot once read, and that is otherwise now."""
        folder = folder_of(self.bots[bot], self.directory)
        return [
            f"{bot}'s {self._clause(self._shown(bot, file), now)}"
            for file, was in _read_files(earlier).items()
            if was != UNKNOWN and (now := digest(folder / file)) != was
        ]

    def _note_refusal(self, bot: str, file: str) -> None:
        """Warns once for each bot, since one that catches the error plays on without the file."""
        if bot not in self.refused:
            self.refused.add(bot)
            shown = printable(self._shown(bot, file))
            _log.warning("%s is confined, and was refused %s; %s", bot, shown, TRUST)

    def _note_sharing(self, bot: str, file: str) -> None:
        """Two versions of a bot that share a file may only seem alike."""
        source = self.bots[bot]
        if isinstance(source, ProgramSource) and Path(file).name == Path(source.words[0]).name:
            return
        first = self.readers.setdefault(shown := self._shown(bot, file), bot)
        folders = {folder_of(self.bots[name], self.directory) for name in (first, bot)}
        if len(folders) > 1 and shown not in self.shared and len(self.shared) < _MOST_SHARED:
            self.shared.add(shown)
            note = "%s and %s lie in different folders but both read %s, so cannot differ in it"
            _log.warning(note, *sorted([first, bot]), printable(shown))

    def observe(self, opened: Mapping[str, Mapping[str, str]] | None) -> None:
        """Takes note of the files that bots have opened. Raises RunError if one has changed."""
        for bot, files in (opened or {}).items():
            known, is_program = self.opened[bot], isinstance(self.bots[bot], ProgramSource)
            for file, now in files.items():
                if now == REFUSED:
                    self._note_refusal(bot, file)
                    continue
                if file not in known and now not in (MISSING, WRITTEN) and file != PROGRAM:
                    self._note_sharing(bot, file)
                if known.setdefault(file, now) in (now, WRITTEN, UNKNOWN):
                    continue
                change = f"{bot}'s {self._shown(bot, file)} is not the one that the run began with"
                if now == WRITTEN:
                    known[file] = WRITTEN
                elif is_program and file != PROGRAM:  # nothing shows whether it wrote that itself
                    known[file] = UNKNOWN
                    _log.warning("%s; unless it wrote that itself, play the run again", change)
                else:
                    raise RunError(change)


def _read_files(opened: Mapping[str, str]) -> dict[str, str]:
    """Leaves out what a bot wrote itself, and the entries that are no files."""
    return {f: it for f, it in opened.items() if it != WRITTEN and f not in (PROGRAM, UNTRACKED)}


def _layout_files(placer: Placer | None, directory: Path) -> dict[str, Path]:
    return {placer.file: directory / placer.path} if placer and placer.path else {}


def _own_files(spec: Spec, directory: Path) -> dict[str, Path]:
    if not spec.source:
        return _layout_files(spec.placer, directory) | _layout_files(spec.prior, directory)
    if spec.source.target == OBJECT or spec.submission:
        return {}
    return named_files(spec.source, directory)


def read_inputs(config: BaseConfig, directory: Path) -> Inputs:
    """A file that cannot be read has no digest."""
    owned = {spec.name: _own_files(spec, directory) for spec in config.strategy}
    groups = *owned.values(), *(_layout_files(placer, directory) for placer in config.placers)
    found = ((name, digest(path)) for files in groups for name, path in files.items())
    digests = {name: it for name, it in found if it not in (MISSING, UNKNOWN)}
    for name in config.letters.keys() & digests:  # the same bytes give other layouts
        digests[name] = hashlib.sha256(f"{digests[name]} letters rows".encode()).hexdigest()
    names = {name: list(files) for name, files in owned.items()}
    if submissions := {s.name: s.submission for s in config.strategy if s.submission}:
        from simcli.players.submissions.exports import digest_of, handed_in

        digests |= {
            it.target: digest_of(own) for it, own in handed_in(submissions.values(), directory)
        }
        names |= {name: [submission.target] for name, submission in submissions.items()}
    bots = {spec.name: spec.submission or spec.source for spec in config.strategy if spec.source}
    opened: dict[str, dict[str, str]] = {name: {} for name in bots}
    for name, source in bots.items():
        # An installed program is not copied, so each worker's is held against this one.
        is_installed = isinstance(source, ProgramSource) and not main_files(source, directory)
        if is_installed and source.target in digests:
            opened[name][PROGRAM] = digests[source.target]
    return Inputs(directory, digests, names, bots, opened)
