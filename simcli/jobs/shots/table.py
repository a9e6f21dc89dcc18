"""The shooters' games as one table, with a row for each shot."""

from collections.abc import Sequence
from typing import Any, get_args

import numpy as np
import pandas as pd

from simcli.game.sea import sea_for
from simcli.game.vocabulary import Answer
from simcli.jobs.shots.shooters import LABELS, NUMBERS, TOLD_BYTES, Shooter
from simcli.runfolder.schema import MOVES, schemas_of
from simcli.settings.config import BaseConfig

_SMALL = np.int32  # roomy enough for sums and squares


def _categories(codes: Any, labels: Sequence[str]) -> "pd.Categorical[str]":
    return pd.Categorical.from_codes(codes, pd.Index(labels))


def shots_table(config: BaseConfig, shooters: Sequence[Shooter]) -> pd.DataFrame:
    """By shooter, then by game. Each game's key is as in moves.csv."""
    games = [game for shooter in shooters for game in sorted(shooter.told.items())]
    places = np.array([place for place, _ in games], np.int64)
    shots = np.array([len(told) // TOLD_BYTES for _, told in games], np.int64)
    packed = np.frombuffer(b"".join(told for _, told in games), np.uint8)
    cells, answers, lengths = packed.reshape(-1, TOLD_BYTES).T

    numbers = zip(NUMBERS[config.kind], np.divmod(places, config.unit_size), strict=False)
    keys: dict[str, Any] = {name: each.repeat(shots) for name, each in numbers}
    rows = [sum(map(len, shooter.told.values())) // TOLD_BYTES for shooter in shooters]
    for index, name in enumerate(LABELS[config.kind]):
        keys[name] = pd.Categorical(
            own := [shooter.labels[index] for shooter in shooters], list(dict.fromkeys(own))
        ).repeat(rows)
    starts = (shots.cumsum() - shots).astype(_SMALL)
    row, column = np.divmod(cells.astype(_SMALL), config.board.width)
    columns = {
        **{name: keys[name] for name in schemas_of(config.kind)[MOVES].columns if name in keys},
        "shot": np.arange(1, len(cells) + 1, dtype=_SMALL) - starts.repeat(shots),
        "cell": _categories(cells, sea_for(config.first_rules).names),
        "row": row,
        "column": column,
        "answer": _categories(answers, get_args(Answer)),
        "length": pd.arrays.IntegerArray(lengths.astype(_SMALL), lengths == 0),
    }
    return pd.DataFrame(columns, copy=False)
