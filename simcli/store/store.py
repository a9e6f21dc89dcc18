"""Reads the folder of a run or a contest. Every command that opens one does so through Store."""

import contextlib
import functools
import io
import itertools
import logging
import os
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from simcli.base import values
from simcli.base.errors import InputError, blaming
from simcli.base.textio import Row
from simcli.players.notes import Fault, Moves
from simcli.settings.config import ADJUSTABLE, BaseConfig, Labels, LaneSeat
from simcli.settings.inputs import Inputs
from simcli.settings.parsing import RULE_KEYS
from simcli.stats.standings import excluding
from simcli.store import migrate
from simcli.store.changes import setting_changes
from simcli.store.checkpoint import Checkpoint, Checksum, Progress, read_checkpoint
from simcli.store.folder import folder_of, unfinished
from simcli.store.formats import DUELS, FAULTS, FORMATS, GAMES, MOVES, FolderFormat
from simcli.store.journal import JOURNAL, BatchReader, Journal
from simcli.store.manifest import (
    MANIFEST,
    Plan,
    read_manifest,
    read_plan,
    stored_digests,
    stored_settings,
)

if TYPE_CHECKING:
    import pandas as pd

    from simcli.store.importer import Importer

_FIRST_GAMES = 5

_log = logging.getLogger(__name__)


class Store:
    """A snapshot of a folder, in which each property is read once.

    The games come from the journal as long as the CSV files are as they were written. A file that
    somebody has edited is read as it stands instead, and `log_warnings` says so.
    """

    def __init__(self, path: Path) -> None:
        """Opens a folder, given its path or that of any file in it."""
        self.folder = folder_of(path)
        self.manifest = read_manifest(self.folder)
        self.kind: str = self.manifest["kind"]
        self.settings: dict[str, Any] = self.manifest["config"]  # as they stand in run.json
        described = self.manifest.get("strategies")
        self.names: list[str] = list(described) if isinstance(described, dict) else []
        self.format_type = FORMATS[self.kind]
        self.config_type = self.format_type.config_type
        no_games_csv = self.settings.get("no_games_csv") is True
        self.appended_files = self.format_type.appended_files(no_games_csv)
        self._files_read = set[str]()
        self.is_edited = functools.cache(self._is_edited)

    @functools.cached_property
    def plan(self) -> Plan:
        return read_plan(self.folder, self.manifest)

    @functools.cached_property
    def inputs(self) -> Inputs:
        """The digests of the run's input files, and the directory that their paths start from.

        The folder may have been moved. So the directory is whichever has the most of those files:
        the one in run.json, the one in the checkpoint, or the working directory.
        """
        digests = stored_digests(self.folder, self.manifest)
        places = list(self.manifest.get("directory", []))
        if "inputs" in self.manifest and self.checkpoint:
            places += filter(None, [self.checkpoint.directory])
        found = [Path(os.path.normpath(self.folder.resolve() / str(place))) for place in places]
        # A name is that of a file or of a module.
        names = [file for name in digests for file in (name, name.replace(".", "/") + ".py")]
        directory = max(
            filter(os.path.isdir, [*found, Path.cwd()]),
            key=lambda place: sum(map(os.path.exists, (place / name for name in names))),
        )
        noted = self.manifest.get("confinement")
        confinement = set(map(str, noted)) if isinstance(noted, list) else set()
        return Inputs(directory, digests, confinement=confinement)

    @functools.cached_property
    def config(self) -> BaseConfig:
        """The stored settings. Call `ready` on them to read their layouts files."""
        settings = stored_settings(self.folder, self.manifest, self.inputs.directory)
        return self.config_type.build(settings)

    @functools.cached_property
    def format(self) -> FolderFormat:
        return self.format_type(self.config)

    @functools.cached_property
    def ended_cleanly(self) -> bool:
        """Whether the run wrote its summaries, as a finished or an interrupted one does."""
        last_file = self.folder / self.format_type.last_file
        return bool(self.manifest["complete"]) or last_file.exists()

    @functools.cached_property
    def _stored_checkpoint(self) -> Checkpoint | None:
        return read_checkpoint(self.folder, self.format_type.tally_type)

    def _differences(self, settings: Mapping[str, Any]) -> list[str]:
        """Lists how run.json differs from the settings in the checkpoint or the journal."""
        known = *settings, "gauntlet", "opponents", "record", "adjust_luck"
        keys = (key for key in self.settings if key in known and key not in ADJUSTABLE)
        return list(setting_changes(settings, self.settings, dict.fromkeys([*keys, *RULE_KEYS])))

    def follows(self, earlier: "Store") -> bool:
        """Whether it may be the run that was in this folder before, as it was or played on."""
        keys = "seed", "strategy", "placer", "duels", *RULE_KEYS
        if any(setting_changes(earlier.settings, self.settings, keys)):
            return False
        if self.plan.units != earlier.plan.units:
            return self.plan.units > earlier.plan.units
        crcs = earlier.manifest.get("checksums")
        return not isinstance(crcs, dict) or self._has_checksums(crcs)

    def _has_checksums(self, crcs: Mapping[str, object]) -> bool:
        own = self.manifest.get("checksums")
        return not isinstance(own, dict) or all(
            own.get(name, it) == it for name, it in crcs.items()
        )

    def _describes(self, files: Mapping[str, Checksum]) -> bool:
        """Whether run.json is of these files. Checking out a baseline leaves another's journal."""
        return self._has_checksums({name: file.crc for name, file in files.items()})

    @functools.cached_property
    def _stored_journal(self) -> Journal | None:
        with contextlib.suppress(InputError):
            record = self.format_type.record_type(self.plan.duels)
            written = self.checkpoint and self.checkpoint.progress.files.get(JOURNAL)
            return Journal(self.folder / JOURNAL, record, written.size if written else sys.maxsize)
        return None

    def check_settings(self) -> None:
        """Raises if run.json does not match the games played, as when its seed was edited."""
        written = self._stored_checkpoint or self._stored_journal
        if written and (changes := self._differences(written.settings)):
            raise InputError(f"{MANIFEST} does not match the games played: {'; '.join(changes)}")

    @functools.cached_property
    def checkpoint(self) -> Checkpoint | None:
        """The checkpoint, or None if it is missing, damaged or of another run."""
        if not (found := self._stored_checkpoint) or self._differences(found.settings):
            return None
        return found if self._describes({**found.progress.files, **found.summaries}) else None

    @functools.cached_property
    def recorded_units(self) -> int:
        """The games of each entry, or the series of each pairing, when run.json was written."""
        key = self.config_type.unit_key
        with blaming(f"{self.folder / MANIFEST}: {key}_played"):
            played = values.whole(self.manifest.get(f"{key}_played", 0), 0, sys.maxsize)
        return self.plan.units if self.plan.complete else played

    @functools.cached_property
    def journal(self) -> Journal | None:
        """The journal, or None unless it matches run.json and has all that was played."""
        if not (journal := self._stored_journal) or self._differences(journal.settings):
            return None
        if self.checkpoint:
            written = self.checkpoint.progress.files.get(JOURNAL)
            is_intact = written and written == Checksum.of(journal.path, written.size)
            return journal if is_intact else None
        if not journal.is_lossless or self._replayed.tally.units < self.recorded_units:
            return None
        return journal if self._describes(self._replayed.files) else None

    @functools.cached_property
    def _replayed(self) -> Progress:
        """The counts and checksums that the stored journal comes to."""
        journal = self._stored_journal
        assert journal is not None
        return self.format.write(journal, journal.batches())

    @functools.cached_property
    def progress(self) -> Progress | None:
        """The counts and checksums from the checkpoint, or else from the journal, or None."""
        if self.checkpoint:
            return self.checkpoint.progress
        return self._replayed if self.journal else None

    def _whole_lines(self, name: str, most: int | None = None) -> Iterator[int]:
        """Yields the size of each of a file's first lines, but not of one that is cut off."""
        with contextlib.suppress(FileNotFoundError), (self.folder / name).open("rb") as file:
            yield from (len(line) for line in itertools.islice(file, most) if line[-1:] == b"\n")

    @property
    def _rows_per_unit(self) -> int:
        return len(self.config.lanes) * self.plan.duels * len(self.plan.firing)

    @functools.cached_property
    def units(self) -> int:
        """The games of each entry, or the series of each pairing, that the folder holds."""
        if self.ended_cleanly:
            return self.recorded_units
        if self.progress:
            return self.progress.tally.units
        rows = sum(1 for _ in self._whole_lines(self.format_type.main)) - 1
        return max(self.recorded_units, rows // self._rows_per_unit)

    def _size(self, name: str) -> int:
        """Returns how many bytes of a file to read. A killed run's may end within a unit."""
        if self.ended_cleanly:
            is_absent = name == FAULTS and not self._is_available(name)
            return 0 if is_absent else sys.maxsize
        if written := self.checksum(name):
            return written.size
        rows = 1 + self.units * self._rows_per_unit if name == self.format_type.main else None
        return sum(self._whole_lines(name, rows))

    def _is_available(self, name: str) -> bool:
        """Whether a file exists, or can be written again from the journal."""
        return (self.folder / name).exists() or bool(self.journal and self.is_lost(name))

    def checksum(self, name: str) -> Checksum | None:
        """Returns the checksum that a file had when it was written, if that is known."""
        if not self.progress:
            return None
        summaries = self.checkpoint.summaries if self.checkpoint else {}
        unwritten = Checksum() if name in self.appended_files else None
        return self.progress.files.get(name) or summaries.get(name, unwritten)

    def _is_edited(self, name: str) -> bool:
        """Whether a file is known to differ from what was written. A killed run's may be longer."""
        path, written = self.folder / name, self.checksum(name)
        if not written or not path.is_file():
            return False
        if self.ended_cleanly and path.stat().st_size != written.size:
            return True
        return Checksum.of(path, written.size) != written

    def is_lost(self, name: str) -> bool:
        """Whether a file was written and has been deleted since."""
        return bool((self.checksum(name) or Checksum()).size) and not (self.folder / name).exists()

    def log_warnings(self) -> None:
        """Warns if the files that were read since the last call are unfinished or edited."""
        if self._files_read and not self.ended_cleanly:
            held = self.config.counted_units(self.units)
            _log.warning("reading the first %s: %s", held, unfinished(self.folder))
        for name in sorted(filter(self.is_edited, self._files_read)):
            _log.warning(
                "%s has changed since battlesim wrote it, and is read as it stands now",
                self.folder / name,
            )
        self._files_read.clear()

    @functools.cached_property
    def reader(self) -> BatchReader:
        """A reader of the games as the CSV files show them, edits included."""
        if not self.progress and not self.ended_cleanly:
            raise InputError(unfinished(self.folder))
        self._files_read.update(self.appended_files)
        if self.journal and not any(map(self.is_edited, self.appended_files)):
            return self.journal
        return self._import({})

    @functools.cached_property
    def verified_reader(self) -> BatchReader:
        """A reader of the games as they were played. Raises if the files may have changed."""
        if self.journal:
            return self.journal
        for name in (*self.appended_files, migrate.DUEL_RECORDS):
            if self.is_edited(name):
                raise InputError(f"{self.folder / name} is not as the run wrote it")
            if self.is_lost(name) and name not in (MOVES, migrate.DUEL_RECORDS):
                raise InputError(f"{self.folder / name} is missing")
        imported = self._import(self.config.seats)
        imported.check_complete(self.units)
        return migrate.Completed(imported, self.folder, self.config)

    def first_games(self, seats: Mapping[int, LaneSeat]) -> dict[int, list[Moves | Fault]]:
        """Returns the notes of each seat's first few games, with that seat as the first side."""
        keys, duels = {seat.lane: key for key, seat in seats.items()}, self.plan.duels
        found: dict[int, list[Moves | Fault]] = {key: [] for key in seats}
        for batch in self.verified_reader.batches(range(-(-_FIRST_GAMES // duels)), [Moves, Fault]):
            for lane, note in batch.notes:
                assert isinstance(note, Moves | Fault)
                if lane in keys and note.unit * duels + note.duel < _FIRST_GAMES:
                    found[keys[lane]].append(note._replace(side=note.side ^ seats[keys[lane]].side))
        return found

    def _import(self, seats: Mapping[Labels, LaneSeat]) -> "Importer":
        from simcli.store.importer import IMPORTERS  # pandas is slow to load

        def pieces(name: str) -> Iterable["pd.DataFrame"]:
            is_held = name in self.appended_files and self._is_available(name)
            return self._pieces(name) if is_held else ()

        main = self.format_type.main
        return IMPORTERS[main](self.folder / main, pieces, self.plan, seats)

    def table(self, name: str) -> "pd.DataFrame":
        """Returns a whole CSV file. Labels are text, but categories in the long main file."""
        import pandas as pd

        from simcli.store.csvfile import joined

        if name not in self.format_type.schemas:
            raise InputError(f"{self.folder} holds a {self.kind}, which has no {name}")
        if name == self.format_type.main and name not in self.appended_files:
            raise InputError(f"the {self.kind} in {self.folder} was played with --no-games-csv")
        table = joined(self.folder / name, self.pieces(name))
        if name == DUELS:  # so that they can be compared with each other
            sides = ["first", "second", "winner"]
            names = pd.CategoricalDtype(self.names or None)
            table[sides] = table[sides].astype(object).astype(names)
        elif name != GAMES:
            table = table.astype(dict.fromkeys(table.select_dtypes("category").columns, "str"))
        return table.reset_index(drop=True)

    def honest_rows(self, name: str) -> list[Row]:
        """Returns the rows of a CSV file, without those that involve a bot that peeks."""
        from simcli.store.csvfile import records

        return list(excluding(self.plan.too_lucky, records(self.table(name))))

    def pieces(self, name: str) -> Iterator["pd.DataFrame"]:
        """Yields a CSV file's rows in pieces, as `csvfile.read_pieces` does.

        A killed run is read up to its checkpoint. A deleted file is read from the journal.
        """
        if not (self.ended_cleanly or (self.progress and name in self.appended_files)):
            raise InputError(unfinished(self.folder))
        return self._pieces(name)

    def _pieces(self, name: str) -> Iterator["pd.DataFrame"]:
        from simcli.store import csvfile

        path, schema, size = self.folder / name, self.format_type.schemas[name], self._size(name)
        self._files_read.add(name)
        with contextlib.ExitStack() as stack:
            if not size:
                pieces = csvfile.stream_pieces(io.BytesIO(",".join(schema.columns).encode()))
            elif self.journal and self.progress and self.is_lost(name):
                copy = stack.enter_context(tempfile.TemporaryFile())
                self._write_again(name, self.journal, self.progress, copy)
                copy.seek(0)
                pieces = csvfile.stream_pieces(copy)
            else:
                pieces = csvfile.read_pieces(path, size)
            for piece in pieces:
                with blaming(str(path)):
                    csvfile.require(piece, schema.filled)
                    csvfile.require(piece.head(0), schema.needed)
                    if self.format_type.checks_names:
                        csvfile.require_players(piece, self.names)
                yield piece

    def _write_again(self, name: str, journal: Journal, progress: Progress, file: BinaryIO) -> None:
        """Writes what a deleted CSV file held."""
        if name in self.appended_files:
            batches = journal.batches()
            self.format.write(journal, batches, lambda new: file.write(new.get(name, b"")))
        else:
            file.write(dict(self.format.summary_texts(progress.tally))[name])
