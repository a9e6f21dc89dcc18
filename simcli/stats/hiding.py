"""Ranks the placers of a run by how long their fleets last."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from simcli.base.tables import Row
from simcli.stats.standings import win_rates

PLACER_COLUMNS = ("touching", "placer", "mean_shots", "ci_low", "ci_high", "win_rate")


def _mean(rows: Mapping[str, Row], column: str) -> float | None:
    found = [row.get(column) for row in rows.values()]
    return None if None in found else sum(filter(None, found)) / len(found)


def placer_standings(summary: Iterable[Row], matches: Iterable[Row]) -> list[Row]:
    """For each touching rule, the most shots first. Empty unless there are several placers.

    Means are over the strategies. So are the ends of the intervals, which is on the safe side
    however the shared layouts tie the strategies' luck together.
    """
    means: dict[str, dict[str, dict[str, Row]]] = defaultdict(lambda: defaultdict(dict))
    for row in summary:
        if row["games"]:
            means[row["touching"]][row["placer"]][row["strategy"]] = row
    if all(len(placers) < 2 for placers in means.values()):
        return []
    crossed = (match for match in matches if match["first_placer"] != match["second_placer"])
    rates = win_rates(crossed, lambda match, seat: (match[f"{seat}_placer"], match["touching"]))
    return [
        {
            "touching": touching,
            "placer": placer,
            **{column: _mean(rows, column) for column in ("mean_shots", "ci_low", "ci_high")},
            "win_rate": rates.get((placer, touching)),
        }
        for touching, placers in means.items()
        for placer, rows in sorted(placers.items(), key=lambda p: -(_mean(p[1], "mean_shots") or 0))
    ]
