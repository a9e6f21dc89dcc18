"""Gives each shooter what the folder holds of its games: their lengths, faults and moves."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from simcli.base.errors import InputError
from simcli.jobs.shots.shooters import LABELS, NUMBERS, Shooter
from simcli.runfolder.schema import DUELS, FAULTS, GAMES, MOVES
from simcli.runfolder.settled import settled_pieces
from simcli.settings.config import BaseConfig


class _Reader:
    def __init__(
        self, folder: Path, config: BaseConfig, shooters: Sequence[Shooter], units: Sequence[int]
    ) -> None:
        self._folder, self._config, self._units = folder, config, pd.Index(units)
        self._shooters = {shooter.labels: shooter for shooter in shooters}
        span = range(units[0], units[-1] + 1)
        self._span = span if len(span) < config.units else None

    def rows(
        self, name: str, *readings: tuple[Sequence[str], Sequence[str]]
    ) -> Iterator[tuple[Shooter, list[tuple[Any, ...]]]]:
        """A reading is the columns that name a shooter, and those to give after each place."""
        if not (self._folder / name).exists():
            return
        unit, *within = NUMBERS[self._config.kind]
        for piece in settled_pieces(self._folder, name, self._span):
            piece = piece[piece[unit].isin(self._units)]
            piece = piece.assign(
                place=piece[unit] * self._config.unit_size + sum(piece[c] for c in within)
            )
            for labels, columns in readings:
                for key, rows in piece.groupby(list(labels), observed=True):
                    if shooter := self._shooters.get(tuple(map(str, key))):
                        fields = (rows[column].tolist() for column in ("place", *columns))
                        yield shooter, list(zip(*fields, strict=True))


def _take(shooter: Shooter, place: int, layout: str, cells: str) -> None:
    shots = shooter.take(place, layout, cells)
    if place not in shooter.faulted and shots != (stored := shooter.shots.get(place, shots)):
        raise InputError(f"it has {shots} shots, but the stored result is {stored}")


def read_stored(
    folder: Path, config: BaseConfig, shooters: Sequence[Shooter], units: Sequence[int]
) -> None:
    if not units:
        return
    rows, own = _Reader(folder, config, shooters, units).rows, LABELS[config.kind]
    if config.kind == "contest":
        seats = ("first", "second")
        lengths = rows(DUELS, (seats, ["first_shots"]), (seats[::-1], ["second_shots"]))
        faults = rows(FAULTS, (own, []), (own[::-1], []))
    else:
        lengths, faults = rows(GAMES, (own, ["shots"])), rows(FAULTS, (own, []))
    for shooter, found in lengths:
        shooter.shots.update(found)
    for shooter, found in faults:
        shooter.faulted.update(place for (place,) in found)
    for shooter, found in rows(MOVES, (own, ["layout", "cells"])):
        for place, layout, cells in found:
            try:
                _take(shooter, place, str(layout), str(cells))
            except InputError as error:
                raise InputError(f"{folder / MOVES}, {shooter.game(place)}: {error}") from None
