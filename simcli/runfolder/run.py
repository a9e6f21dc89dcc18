"""A run folder, read as DataFrames."""

import functools
from pathlib import Path
from typing import Any

import pandas as pd

from simcli.base.errors import InputError
from simcli.base.tables import Row
from simcli.runfolder.manifest import read_manifest
from simcli.runfolder.schema import FAULTS, GAMES, HISTOGRAM, MATCHES, SCHEMAS, SUMMARY
from simcli.runfolder.settled import read_settled
from simcli.stats.hiding import PLACER_COLUMNS, placer_standings
from simcli.stats.standings import STANDINGS_COLUMNS, standings


class Run:
    """A tournament's results. Each table is read from its CSV file when first used."""

    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self._manifest = read_manifest(path)

    def __repr__(self) -> str:
        return f"Run({str(self.path)!r})"

    def __fspath__(self) -> str:
        return str(self.path)

    @property
    def config(self) -> dict[str, Any]:
        """The settings that decided the results: `simcli.run(**run.config)` repeats the run."""
        return dict(self._manifest["config"])

    @property
    def complete(self) -> bool:
        return bool(self._manifest["complete"])

    @functools.cached_property
    def games(self) -> pd.DataFrame:
        """A row for each game under each firing rule: filter on one before counting games."""
        if self.config.get("no_games_csv"):
            raise InputError(f"the run in {self.path} was played with --no-games-csv")
        return self._read(GAMES)

    @functools.cached_property
    def summary(self) -> pd.DataFrame:
        return self._read(SUMMARY)

    @functools.cached_property
    def histogram(self) -> pd.DataFrame:
        return self._read(HISTOGRAM)

    @functools.cached_property
    def matches(self) -> pd.DataFrame:
        return self._read(MATCHES)

    @functools.cached_property
    def faults(self) -> pd.DataFrame:
        """What went wrong in each faulted game."""
        if not (self.path / FAULTS).exists():
            return pd.DataFrame(columns=list(SCHEMAS[FAULTS].columns))
        return self._read(FAULTS)

    @functools.cached_property
    def standings(self) -> pd.DataFrame:
        """The ranked tables that `battlesim run` prints."""
        ranked = standings(records(self.summary), records(self.matches))
        return pd.DataFrame(ranked, columns=list(STANDINGS_COLUMNS))

    @functools.cached_property
    def placers(self) -> pd.DataFrame:
        """The placers, hardest to find first. Empty unless the run has several."""
        ranked = placer_standings(records(self.summary), records(self.matches))
        return pd.DataFrame(ranked, columns=list(PLACER_COLUMNS))

    def _read(self, name: str) -> pd.DataFrame:
        table = read_settled(self.path, name)
        if name != GAMES:
            table = table.astype(dict.fromkeys(table.select_dtypes("category").columns, "str"))
        return table.reset_index(drop=True)


def records(table: pd.DataFrame) -> list[Row]:
    """An undefined value becomes None."""
    return [
        {str(key): None if pd.isna(value) else value for key, value in row.items()}
        for row in table.to_dict("records")
    ]
