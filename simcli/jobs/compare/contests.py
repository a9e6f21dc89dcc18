"""`compare` of contests: the pairings of one, or each player's win rate in two."""

import dataclasses
import statistics
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from simcli.base.errors import InputError
from simcli.base.tables import Row
from simcli.game.placer import find_placer
from simcli.jobs.compare.contrast import Change, Contrast
from simcli.jobs.compare.renaming import renamed_by, renaming_notes
from simcli.jobs.compare.verdict import WIN_RATE, Comparison, Gate, Judgement, judge
from simcli.runfolder.folder import unfinished
from simcli.runfolder.manifest import read_manifest, stored_digests
from simcli.runfolder.pairings import read_ratings
from simcli.runfolder.run import StoredRun
from simcli.runfolder.schema import DUELS
from simcli.runfolder.scores import Score
from simcli.runfolder.settled import settled_pieces
from simcli.stats.inference import LEAST_VARIANCE, Estimate, Moments, SeriesSample
from simcli.stats.ratings import Gap, Ratings, repeat_notes

_TEST = "series"
_TERMS = ("board", "fleet", "touching", "firing", "sunk", "showdown", "duels", "placer")


@dataclass(frozen=True)
class ContestRanking:
    ratings: Ratings
    gaps: list[Judgement]  # of every two players; NEW is the one ranked higher
    leads: list[Judgement]  # of each pairing's own duels; NEW is the one who won more


class _Stored:
    def __init__(self, folder: Path) -> None:
        self.folder, self._manifest, self.run = folder, read_manifest(folder), StoredRun(folder)
        if not self.run.complete:
            raise InputError(unfinished(folder))
        self.ratings, self.config = read_ratings(self.run), self.run.config

    def rows(self, name: str, opponents: Collection[str] = ()) -> list[Row]:
        rows = (row for (player, _), row in self.ratings.rows.items() if player == name)
        return [row for row in rows if not opponents or row["opponent"] in opponents]

    def score(self, rows: Sequence[Row], rate: float | None = None) -> Score:
        """Returns one player's score in these pairings; by default, in their distinct series."""
        duels, faults = (sum(row[key] for row in rows) for key in ("duels", "faults"))
        if rate is None:
            rate = statistics.fmean(sample.wins / sample.duels for sample in self.samples(rows))
        labels = rows[0]["player"], self.config["placer"], self.config["touching"]
        return Score(*labels, Moments(duels, rate, 0), faults)

    def samples(self, rows: Sequence[Row]) -> list[SeriesSample]:
        return [self.ratings.samples[row["player"], row["opponent"]] for row in rows]

    def identity(self, name: str) -> object:
        """Equal in two contests if nothing is known to have changed its play."""
        described, digests = (
            self._manifest["strategies"][name],
            stored_digests(self.folder, self._manifest),
        )
        files = sorted(str(digests.get(file)) for file in described.get("files", ()))
        specs = dict(zip(self.run.names, self.config["strategy"], strict=False))
        # A bot's path may differ with the folder that the contest was started from.
        words = [Path(word).name for word in specs.get(name, "").removeprefix(f"{name}=").split()]
        return {**described, "files": files}, words

    def series_digests(self) -> Counter[tuple[str, str, int]]:
        """Of the duels that each player opened against each other in each series."""
        if self.config.get("no_games_csv"):
            raise InputError(f"--identical needs each contest's {DUELS}; {self.folder} has none")
        digests = Counter[tuple[str, str, int]]()
        for piece in settled_pieces(self.folder, DUELS):
            first_won = piece["first"].astype(str) == piece.winner.astype(str)
            facts = piece[["duel", "first_shots", "second_shots", "first_fault", "second_fault"]]
            hashes = pd.util.hash_pandas_object(facts.assign(won=first_won), index=False)
            keys = [piece[column] for column in ("first", "second", "series")]
            sums: dict[Any, int] = (hashes % 2**32).groupby(keys, observed=True).sum().to_dict()
            digests.update(sums)
        return digests


def rank_contest(folder: Path, alpha: float) -> ContestRanking:
    stored = _Stored(folder)
    ratings, gate = stored.ratings, Gate(alpha, fails=False, measure=WIN_RATE)
    opponents = {name: {row["opponent"] for row in stored.rows(name)} for name in ratings.names}

    def judged(gap: Gap, alone: bool) -> Judgement:
        common = set() if alone else opponents[gap.player] & opponents[gap.other]
        base, new = (
            stored.score(
                [ratings.rows[name, o] for o in (common | {rival}) & opponents[name]], rate
            )
            for name, rival, rate in (
                (gap.other, gap.player, gap.other_rate),
                (gap.player, gap.other, gap.rate),
            )
        )
        return Judgement(Contrast(base, new, _TEST), gap.finding, gate)

    gaps = [judged(gap, alone=False) for gap in ratings.gaps(alpha).values()]
    return ContestRanking(ratings, gaps, [judged(gap, alone=True) for gap in ratings.leads(alpha)])


def _check_same_terms(base: _Stored, new: _Stored) -> None:
    for key in _TERMS:
        before, after = (str(side.config.get(key)) for side in (base, new))
        if before != after and not (key == "placer" and find_placer(before, [after])):
            raise InputError(
                f"contests with different --{key} cannot be compared: "
                f"{base.folder} has {before}, {new.folder} has {after}"
            )


def _contrast(base: _Stored, new: _Stored, name: str, names: Mapping[str, str]) -> Contrast:
    """Against the opponents that it met in both."""
    met = {row["opponent"] for row in new.rows(names[name])}
    common = [row["opponent"] for row in base.rows(name) if names.get(row["opponent"]) in met]
    sides = base.rows(name, common), new.rows(names[name], [names[other] for other in common])
    before, after = base.score(sides[0]), new.score(sides[1])
    if not common or min(base.ratings.series, new.ratings.series) < 2:
        return Contrast(before, after, _TEST)
    parts = [
        (max(sample.variance, LEAST_VARIANCE) / (len(rows) * sample.duels) ** 2, sample.series - 1)
        for stored, rows in zip((base, new), sides, strict=True)
        for sample in stored.samples(rows)
    ]
    change = Estimate.of_parts(after.moments.mean - before.moments.mean, *zip(*parts, strict=True))
    return Contrast(before, after, _TEST, dataclasses.replace(change, reach=1))


def _first_changes(base: _Stored, new: _Stored, names: Mapping[str, str]) -> dict[str, Change]:
    """Of each player of BASE."""
    before, after, found = base.series_digests(), new.series_digests(), dict[str, Change]()
    for one, other, series in sorted(before, key=lambda key: key[2]):
        key = names.get(one, ""), names.get(other, ""), series
        if key in after and after[key] != before[one, other, series]:
            for name, opponent in ((one, other), (other, one)):
                found.setdefault(
                    name, Change(series, f"series {series} against {opponent} changed")
                )
    return found


def compare_contests(
    base_folder: Path, new_folder: Path, gate: Gate, pairs: Sequence[str]
) -> Comparison:
    if gate.tolerance >= 1:
        raise InputError("--tolerance: for contests it is a win rate, such as 0.02 for two points")
    base, new = _Stored(base_folder), _Stored(new_folder)
    _check_same_terms(base, new)
    renamed = renamed_by(pairs, base.ratings.names, new.ratings.names)
    offered = {name.lower(): name for name in new.ratings.names}
    wanted = ((name, renamed.get(name.lower(), name.lower())) for name in base.ratings.names)
    names = {name: offered[key] for name, key in wanted if key in offered}

    # One player's gain is the others' loss, which is no fault of theirs.
    changed = [old for old, name in names.items() if base.identity(old) != new.identity(name)]
    gauntlet = [old for old, name in names.items() if name == new.config.get("gauntlet")]
    judged = gauntlet or changed or list(names)
    changes = _first_changes(base, new, names) if gate.identical else {}
    contrasts = [
        dataclasses.replace(
            _contrast(base, new, name, names),
            excused=name not in judged,
            first_change=changes.get(name),
        )
        if name in names
        else Contrast(base.score(base.rows(name)), None)
        for name in base.ratings.names
    ]
    added = (name for name in new.ratings.names if name not in names.values())
    contrasts += [Contrast(None, new.score(new.rows(name))) for name in added]

    notes = ["Each player against the opponents that it met in both, with the series as the unit."]
    for side in (base, new):
        notes += (f"In {side.folder}: {note}" for note in repeat_notes(side.ratings))
    if len(judged) < len(names):
        why = "the gauntlet's player" if gauntlet else "the players that changed"
        listed = ", ".join(names[name] for name in judged)
        notes.append(f"One's gain is the others' loss, so only {why} can fail by it: {listed}.")
    gate = dataclasses.replace(gate, measure=WIN_RATE)
    return Comparison(judge(contrasts, gate), [*notes, *renaming_notes(contrasts)])
