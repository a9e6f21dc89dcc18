"""Opens what earlier releases stored. Nothing else in battlesim knows their formats.

Their folders have no journal, so the importer reads their CSV files, and `--resume` writes the
journal before it goes on. tests/cases has folders of each release:

- 54d84ec wrote runs with checkpoint format 1, and without moves.csv.
- 1c7dcfb wrote runs and contests with checkpoint format 3. A contest's duels.records holds what
  duels.csv lacks: where each side hid, and where it opened fire.
"""

import contextlib
import dataclasses
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from simcli.game.placer import UNIFORM
from simcli.players.bots.source import UNKNOWN
from simcli.players.faults import FAULTS_BEFORE_FORFEIT
from simcli.players.luck import evidence_of
from simcli.players.notes import STORED_NOTES, Moves, PeekEvidence
from simcli.settings.config import BaseConfig
from simcli.settings.inputs import UNTRACKED
from simcli.stats.forfeits import AFTER_STREAK, file_order
from simcli.store.journal import ALL_UNITS, BatchReader, NoteKinds
from simcli.workers.records import Batch

DUEL_RECORDS = "duels.records"
# Of one side of a duel in that file. A set of cells has only the bytes that the board needs.
_CELL_SETS = ("fleet", "opening")
_COUNTS = [("shots", "<u2"), ("turns", "<u2"), ("fault", "u1"), ("won", "u1")]
# Their reports have no mark, so they are known by what their writers put in them.
_UNMARKED_PAGE = re.compile(
    rb'<!doctype html>\n<html lang="en"><head><meta charset="utf-8">\n(<meta .*\n){1,2}<title>.*'
    rb"(: Battleship tournament</title>|\n<style>body .* color: #1c1c1c; background: white;\n)"
)
_UNMARKED_CHART = re.compile(
    rb"(?s)pHYs\0\0\x1e\xc2.{13}IDAT|/Producer \(svg2pdf\)|'Liberation Sans', Arial, Helvetica"
)


def is_unmarked_report(data: bytes, suffix: str, page: Path | None) -> bool:
    """Whether an earlier release wrote this page or chart.

    Other programs use the same image converter, so a chart counts only if `page` is ours too.
    """
    if suffix in (".html", ".htm"):
        return bool(_UNMARKED_PAGE.match(data))
    beside = page and page.is_file() and _UNMARKED_PAGE.match(page.read_bytes())
    return bool(beside and _UNMARKED_CHART.search(data))


def upgrade_manifest(manifest: dict[str, Any]) -> None:
    """Adds the keys of run.json that the releases left out."""
    manifest.setdefault("kind", "run")
    manifest.setdefault("play_version", 1)
    if not isinstance(manifest.get("placer_versions"), dict):
        manifest["placer_versions"] = {}
    # A Python bot's `files` went on with the modules that it imports, and none had `opened`.
    with contextlib.suppress(AttributeError, KeyError, TypeError, ValueError):
        for bot in manifest["strategies"].values():
            if bot["kind"] == "py" and "opened" not in bot and bot.get("files"):
                (main, *imported), digests = bot["files"], manifest["inputs"]
                names = {os.path.relpath(file, Path(main).parent): file for file in imported}
                known = {name: digests[file] for name, file in names.items() if file in digests}
                bot |= {"files": [main], "opened": known | {UNTRACKED: UNKNOWN}}


def _from_format_1(facts: dict[str, Any], counts: dict[str, Any]) -> None:
    due = {e: AFTER_STREAK for e, a, b in facts["streaks"] if b - a == FAULTS_BEFORE_FORFEIT}
    forfeits = due | dict(facts["forfeits"])
    facts["forfeits"] = [(entry, counts["games"], why) for entry, why in forfeits.items()]
    facts |= {"faults": list(enumerate(counts["faults"].tolist())), "directory": None}
    facts |= {"reused": None, "format": 3}


def _from_format_3(facts: dict[str, Any], counts: dict[str, Any]) -> None:
    """Drops the games that some lanes had played ahead, and the old test for peeking's sums."""
    if "luck" in counts:
        counts["luck"] = counts["luck"][:, :3]
    files = {name: fields[:2] for name, fields in facts["files"].items()}
    facts |= {"files": files, "leads": [], "summaries": {}, "format": 4}


_STEPS = {1: _from_format_1, 3: _from_format_3}


def upgrade_checkpoint(facts: dict[str, Any], counts: dict[str, Any]) -> None:
    """Brings a checkpoint's JSON document and its tally's fields up to the present format."""
    while step := _STEPS.get(facts.get("format", 1)):
        step(facts, counts)


class Completed(BatchReader):
    """Adds to imported games what their CSV files lack, where that can still be found."""

    def __init__(self, imported: BatchReader, folder: Path, config: BaseConfig) -> None:
        self._imported, self.seats, self.most_units = imported, imported.seats, imported.most_units
        self._path, set_size = folder / DUEL_RECORDS, -(-config.board.cells // 8)
        self._side = np.dtype([*((name, "u1", (set_size,)) for name in _CELL_SETS), *_COUNTS])
        size = self.most_units * len(self.seats) * config.unit_size * self._side.itemsize
        is_whole = self._path.is_file() and self._path.stat().st_size >= size > 0
        self._has_records = is_whole and not imported.is_lossless
        self.has_results = imported.has_results or self._has_records
        self.is_lossless = imported.is_lossless or self._has_records
        # Bots are tested for peeking where the settings show that their layouts are uniform.
        self._tested = {
            (lane, side): own.first_rules
            for lane, side in config.seats.values()
            # A bot's opponent may have hidden its own fleet, if that is a bot too.
            if [i for i, spec in enumerate(config.lanes[lane]) if spec.source] == [side]
            and set((own := config.only(lane)).placers) == {UNIFORM}
        }

    def _add_cells(self, batch: Batch) -> None:
        """Fills in the fleets and the first shots from duels.records."""
        table = batch.table.swapaxes(0, 1)  # the file's order: series, pairing, duel, side
        offset = batch.units.start * table[0].size * self._side.itemsize
        stored = np.fromfile(self._path, self._side, table.size, offset=offset).reshape(table.shape)
        for name in _CELL_SETS:
            table[name][..., : stored[name].shape[-1]] = stored[name]

    def batches(self, units: range = ALL_UNITS, kinds: NoteKinds = STORED_NOTES) -> Iterator[Batch]:
        for batch in self._imported.batches(units, kinds):
            if self._has_records:
                self._add_cells(batch)
            notes = list(batch.notes)
            for lane, moves in batch.noted(Moves) if PeekEvidence in kinds else ():
                if rules := self._tested.get((lane, moves.side)):
                    with contextlib.suppress(KeyError, ValueError):  # the row was edited
                        notes += ((lane, found) for found in evidence_of(rules, [moves]))
            yield dataclasses.replace(batch, notes=tuple(sorted(notes, key=file_order)))
