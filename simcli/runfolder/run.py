"""A run folder, read as DataFrames."""

import functools
from pathlib import Path
from typing import Any

import pandas as pd

from simcli.errors import InputError, reason
from simcli.runfolder.folder import GAMES, HISTOGRAM, MATCHES, SUMMARY
from simcli.runfolder.manifest import read_manifest
from simcli.stats.standings import STANDINGS_COLUMNS, standings
from simcli.tables import Row

_LABELS = ("strategy", "placer", "touching", "firing", "fault")


class Run:
    """A tournament's results. Each table is read from its CSV file when first used."""

    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self._manifest = read_manifest(path)

    def __repr__(self) -> str:
        return f"Run({str(self.path)!r})"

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
        return self._read(GAMES, dict.fromkeys(_LABELS, "category"))

    @functools.cached_property
    def summary(self) -> pd.DataFrame:
        return self._read(SUMMARY, {"fleet": "str"})

    @functools.cached_property
    def histogram(self) -> pd.DataFrame:
        return self._read(HISTOGRAM, {})

    @functools.cached_property
    def matches(self) -> pd.DataFrame:
        return self._read(MATCHES, {})

    @functools.cached_property
    def standings(self) -> pd.DataFrame:
        """The ranked tables that `battlesim run` prints."""
        ranked = standings(_rows(self.summary), _rows(self.matches))
        return pd.DataFrame(ranked, columns=list(STANDINGS_COLUMNS))

    def _read(self, name: str, types: dict[str, Any]) -> pd.DataFrame:
        path = self.path / name
        try:
            return pd.read_csv(path, dtype=types)
        except OSError as error:
            raise InputError(f"{path}: cannot be read: {reason(error)}") from None
        except ValueError as error:
            raise InputError(f"{path}: not a CSV file of results: {error}".strip()) from None


def _rows(table: pd.DataFrame) -> list[Row]:
    return [{str(key): value for key, value in row.items()} for row in table.to_dict("records")]
