"""duels.records: each duel as the engine gave it, so that another contest can take it over.

No CSV file tells where two built-ins hid and opened fire, which cells.csv needs. The order is
series, pairing, duel and side, and a set of cells has only the bytes that the board needs.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from simcli.settings.contest import Contest
from simcli.stats.duels import series_record


class DuelRecords:
    def __init__(self, contest: Contest) -> None:
        self._side, most = series_record(contest).base, -(-contest.board.cells // 8)
        fields = (field[:2] for field in (self._side.fields or {}).values())
        self._kept = [
            offset + byte
            for kind, offset in fields
            for byte in range(most if kind.shape else kind.itemsize)
        ]
        self._shape = len(contest.lanes), contest.duels, 2
        self.series_size = len(contest.lanes) * contest.duels * 2 * len(self._kept)

    def pack(self, table: NDArray[Any]) -> bytes:
        """The table is [pairing, series, duel, side]."""
        return table[..., None].view(np.uint8).swapaxes(0, 1).take(self._kept, axis=-1).tobytes()

    def unpack(self, series: bytes) -> NDArray[Any]:
        """[pairing, duel, side]"""
        table = np.zeros((*self._shape, self._side.itemsize), np.uint8)
        table[..., self._kept] = np.frombuffer(series, np.uint8).reshape(*self._shape, -1)
        return table.view(self._side)[..., 0]
