"""A stored contest's pairings, checked to be whole."""

import itertools

from simcli.base.errors import InputError, blaming
from simcli.runfolder.run import StoredRun, records
from simcli.runfolder.schema import PAIRINGS
from simcli.stats.ratings import Ratings


def read_ratings(run: StoredRun) -> Ratings:
    table, gauntlet = run.pairings, run.config.get("gauntlet")
    pairs = list(zip(table.player, table.opponent, strict=True))
    planned = {pair for pair in itertools.permutations(run.names, 2) if gauntlet in (None, *pair)}
    with blaming(str(run.path / PAIRINGS)):
        if len(pairs) != len(planned) or set(pairs) != planned:
            raise InputError(f"is cut off or edited: the contest has {len(planned) // 2} pairings")
        if not table.duels.any():
            raise InputError("the contest has played no series")
        sound = table.wins.between(0, table.duels) & (table.series > 0) & (table.duels > 0)
        spread = (table.sd_wins >= 0) & table.ci_low.notna() & table.ci_high.notna()
        if not (sound & (spread | (table.series == 1))).all() or table.series.nunique() > 1:
            raise InputError("holds a count that no contest can give")
    return Ratings(records(table.assign(win_rate=table.wins / table.duels)))
