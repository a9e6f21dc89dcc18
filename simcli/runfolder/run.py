"""A run folder, read as DataFrames."""

import functools
from pathlib import Path
from typing import Any

import pandas as pd

from simcli.base.errors import InputError
from simcli.base.tables import Row
from simcli.runfolder.entrants import read_entrants
from simcli.runfolder.manifest import read_manifest
from simcli.runfolder.schema import (
    CELLS,
    DUELS,
    FAULTS,
    GAMES,
    HISTOGRAM,
    LEARNING,
    MATCHES,
    PAIRINGS,
    STANDINGS,
    SUMMARY,
    schemas_of,
)
from simcli.runfolder.settled import read_settled
from simcli.stats.hiding import PLACER_COLUMNS, placer_standings
from simcli.stats.standings import STANDINGS_COLUMNS, standings, standings_columns
from simcli.stats.sweeps import option_columns

_TAKEN = {
    *STANDINGS_COLUMNS,
    *(
        c
        for name in (GAMES, SUMMARY, HISTOGRAM)
        for c in schemas_of("run", luck=True)[name].columns
    ),
    *schemas_of("contest")[STANDINGS].columns,
}


class StoredRun:
    """What the files hold. `simcli.Run` adds what may take playing to find."""

    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self._manifest = read_manifest(path)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self.path)!r})"

    def __fspath__(self) -> str:
        return str(self.path)

    @property
    def config(self) -> dict[str, Any]:
        """The settings that decided the results: `simcli.run(**run.config)` repeats the run."""
        return dict(self._manifest["config"])

    @property
    def kind(self) -> str:
        """The command that wrote it: "run" or "contest"."""
        return str(self._manifest["kind"])

    @property
    def names(self) -> list[str]:
        """Of the strategies, as they were entered."""
        described = self._manifest.get("strategies")
        return list(described) if isinstance(described, dict) else []

    @property
    def complete(self) -> bool:
        return bool(self._manifest["complete"])

    @functools.cached_property
    def games(self) -> pd.DataFrame:
        """A row for each game under each firing rule: filter on one before counting games."""
        return self._with_options(self._read(GAMES))

    @functools.cached_property
    def summary(self) -> pd.DataFrame:
        return self._with_options(self._read(SUMMARY))

    @functools.cached_property
    def histogram(self) -> pd.DataFrame:
        return self._with_options(self._read(HISTOGRAM))

    @functools.cached_property
    def matches(self) -> pd.DataFrame:
        return self._read(MATCHES)

    @functools.cached_property
    def duels(self) -> pd.DataFrame:
        return self._read(DUELS)

    @functools.cached_property
    def pairings(self) -> pd.DataFrame:
        return self._read(PAIRINGS)

    @functools.cached_property
    def learning(self) -> pd.DataFrame:
        """Each pairing's win rate in each stretch of a series."""
        return self._read(LEARNING)

    @functools.cached_property
    def cells(self) -> pd.DataFrame:
        """The share of duels in which each player hid on each cell, and opened fire on it."""
        return self._read(CELLS)

    @functools.cached_property
    def faults(self) -> pd.DataFrame:
        """What went wrong in each faulted game."""
        if not (self.path / FAULTS).exists():
            return pd.DataFrame(columns=list(schemas_of(self.kind)[FAULTS].columns))
        return self._read(FAULTS)

    @functools.cached_property
    def standings(self) -> pd.DataFrame:
        """The ranked tables that the command prints."""
        if self.kind == "contest":
            return self._with_options(self._read(STANDINGS), "player")
        versus = self._manifest.get("versus")
        ranked = standings(records(self.summary), records(self.matches), versus)
        return self._with_options(pd.DataFrame(ranked, columns=standings_columns(ranked)))

    @functools.cached_property
    def placers(self) -> pd.DataFrame:
        """The placers, hardest to find first. Empty unless the run has several."""
        ranked = placer_standings(records(self.summary), records(self.matches))
        return pd.DataFrame(ranked, columns=list(PLACER_COLUMNS))

    def _with_options(self, table: pd.DataFrame, names: str = "strategy") -> pd.DataFrame:
        """A column for each option that differs between the settings of a bot."""
        entrants = read_entrants(self._manifest)
        for option in option_columns(entrants):
            found = pd.Series({e.name: e.options[option] for e in entrants if option in e.options})
            column = f"option_{option}" if option in _TAKEN else option
            table[column] = table[names].astype(object).map(found)
        return table

    def _read(self, name: str) -> pd.DataFrame:
        if name not in schemas_of(self.kind):
            raise InputError(f"{self.path} holds a {self.kind}, which has no {name}")
        if name in (GAMES, DUELS) and self.config.get("no_games_csv"):
            raise InputError(f"the {self.kind} in {self.path} was played with --no-games-csv")
        table = read_settled(self.path, name)
        if name == DUELS:  # so that they can be compared with each other
            sides = ["first", "second", "winner"]
            names = pd.CategoricalDtype(self.names or None)
            table[sides] = table[sides].astype(object).astype(names)
        elif name != GAMES:
            table = table.astype(dict.fromkeys(table.select_dtypes("category").columns, "str"))
        return table.reset_index(drop=True)


def records(table: pd.DataFrame) -> list[Row]:
    """An undefined value becomes None."""
    return [
        {str(key): None if pd.isna(value) else value for key, value in row.items()}
        for row in table.to_dict("records")
    ]
