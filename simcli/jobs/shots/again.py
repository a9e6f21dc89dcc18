"""Plays again the games whose moves the folder lacks, and holds them against the stored results."""

import contextlib
import dataclasses
import functools
import logging
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from simcli.base.background import Background
from simcli.base.errors import InputError, blaming
from simcli.jobs.run.works import works_of
from simcli.jobs.shots.shooters import Shooter
from simcli.players.notes import Fault, Moves
from simcli.runfolder.changes import check_version, listed, version_changes
from simcli.settings.config import BaseConfig
from simcli.settings.inputs import Inputs, read_inputs
from simcli.settings.kinds import KINDS
from simcli.workers.records import Note

_CHUNK_GAMES = 500  # after Ctrl-C, no more than these are played on unheeded

_log = logging.getLogger(__name__)


def _lacking(shooter: Shooter, units: Sequence[int]) -> set[int]:
    """The places. A fault may not come again, so such a game is not played."""
    size = shooter.lane.unit_size
    places = {place for unit in units for place in range(unit * size, (unit + 1) * size)}
    return places - shooter.told.keys() - shooter.faulted


def _recording(lane: BaseConfig, manifest: Mapping[str, Any], earlier: Inputs) -> BaseConfig:
    """The lane, ready to play. Raises if it is known that it would play otherwise."""
    check_version(manifest)
    settings = {field.name: getattr(lane, field.name) for field in dataclasses.fields(lane)}
    settings.pop("adjust_luck", None)
    lane = KINDS[lane.kind].playable(settings | {"record": True, "no_games_csv": False})
    inputs = read_inputs(lane, earlier.directory)
    digests = {name: earlier.digests[name] for name in inputs.digests.keys() & earlier.digests}
    if changes := version_changes(manifest, lane) | inputs.differences(digests):
        raise InputError(listed(changes.values()))
    return lane


def _notes(lane: BaseConfig, units: list[int], thread: Background) -> Iterator[Note]:
    """The units are in rising order."""
    [work], most = works_of(lane), max(1, _CHUNK_GAMES // lane.unit_size)
    done = 0
    while done < len(units):
        first, ahead = units[done], units[done : done + most]
        in_a_row = sum(unit == first + step for step, unit in enumerate(ahead))
        records = thread.call(functools.partial(work.play, range(first, first + in_a_row)))
        done += len(records.units)
        yield from records.notes


def _play_lane(
    lane: BaseConfig, sides: Mapping[int, tuple[Shooter, set[int]]], thread: Background
) -> None:
    size = lane.unit_size
    units = {place // size for _, places in sides.values() for place in places}
    for note in _notes(lane, sorted(units), thread):
        if isinstance(note, Moves) and note.side in sides:
            (shooter, places), place = sides[note.side], note.unit * size + note.duel
            if place in places:
                shots = shooter.take(place, note.layout, note.cells)
                if shots != (stored := shooter.shots.get(place, shots)):
                    raise InputError(
                        f"{shooter.game(place)} took {stored} shots then, and {shots} now"
                    )
        elif isinstance(note, Fault):
            for shooter, places in sides.values():
                if (place := note.unit * size + note.duel) in places:
                    raise InputError(f"{shooter.game(place)} has a fault now: {note.detail}")


def play_again(
    manifest: Mapping[str, Any], earlier: Inputs, shooters: Sequence[Shooter], units: Sequence[int]
) -> None:
    lanes: dict[BaseConfig, dict[int, tuple[Shooter, set[int]]]] = {}
    for shooter in shooters:
        if places := _lacking(shooter, units):
            lanes.setdefault(shooter.lane, {})[shooter.side] = shooter, places
    with blaming("the folder lacks these moves, and they cannot be played again"):
        ready = [_recording(lane, manifest, earlier) for lane in lanes]
        if bots := dict.fromkeys(s.name for lane in lanes for s in lane.strategy if s.source):
            _log.warning(
                "the folder lacks the moves of %s, whose code is run again but for faulted games",
                ", ".join(bots),
            )
        # One thread plays them all, so that a built-in keeps its memo to the end, and no longer.
        with contextlib.closing(Background()) as thread:
            for lane, sides in zip(ready, lanes.values(), strict=True):
                _play_lane(lane, sides, thread)
