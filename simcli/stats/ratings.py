"""Elo ratings from the rows of pairings.csv, and the circles that they hide.

The ratings are the Bradley-Terry fit to all duels, and sum to zero. A duel that neither won counts
half for each, and so does one more duel in each pairing, which keeps a clean sweep finite. The
duels of a series need not be independent, so the ratings' errors come from how the series vary
(the sandwich estimate), with Satterthwaite's degrees of freedom.
"""

import itertools
import math
from collections import deque
from collections.abc import Collection, Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from simcli.base.tables import Row
from simcli.stats.difference import Estimate, holm
from simcli.stats.intervals import CONFIDENCE, wins_variance

_ELO = 400 / math.log(10)
_MOST_STEPS, _LONGEST_STEP, _CLOSE_ENOUGH = 500, 2.0, 1e-10


class Ratings:
    def __init__(self, pairings: Iterable[Row]) -> None:
        self.rows = rows = {(r["player"], r["opponent"]): r for r in pairings if r["duels"]}
        self.names = list(dict.fromkeys(player for player, _ in rows))
        places = {name: place for place, name in enumerate(self.names)}
        self._pairs = [(a, b) for a, b in rows if places[a] < places[b]]
        self._design = np.zeros((len(self._pairs), len(places)))
        for line, (one, other) in zip(self._design, self._pairs, strict=True):
            line[places[one]], line[places[other]] = 1, -1
        self.series = min((row["series"] for row in rows.values()), default=0)
        self._logits, self._sway = self._fit()
        self._variances = np.array([self._variance(*pair) for pair in self._pairs])

    def _lead(self, one: str, other: str) -> int:
        return int(self.rows[one, other]["wins"] - self.rows[other, one]["wins"])

    def _variance(self, one: str, other: str) -> float:
        """Of half the lead."""
        sds = (self.rows[pair]["sd_wins"] or 0 for pair in ((one, other), (other, one)))
        return sum(wins_variance(self.series, sd) for sd in sds) / 2

    def _fit(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """By Newton's method. Also returns how one more win in each pairing moves each rating."""
        design, logits = self._design, np.zeros(len(self.names))
        duels = np.array([self.rows[pair]["duels"] + 1 for pair in self._pairs])
        scores = (duels + np.array([self._lead(*pair) for pair in self._pairs])) / 2
        from scipy.special import expit  # slow to load, and a run has no use for it

        for _ in range(_MOST_STEPS):
            chances = expit(design @ logits)
            # The ones hold the sum at zero.
            information = design.T * (duels * chances * (1 - chances)) @ design + 1
            sway = np.linalg.solve(information, design.T)
            step = sway @ (scores - duels * chances)
            if (length := np.abs(step).max(initial=0)) < _CLOSE_ENOUGH:
                break
            logits += step * min(1, _LONGEST_STEP / length)
        return logits, sway

    def _estimate(self, weights: NDArray[np.float64]) -> Estimate | None:
        if self.series < 2:
            return None
        parts = (_ELO * weights @ self._sway) ** 2 * self._variances
        return Estimate.of_parts(float(_ELO * weights @ self._logits), parts, self.series - 1)

    def standings(self) -> list[Row]:
        """The best first. Equal ratings share a rank."""
        elos, ranked = np.round(_ELO * self._logits, 4), []
        for name, elo, weights in zip(self.names, elos, np.eye(len(elos)), strict=True):
            own = [row for (player, _), row in self.rows.items() if player == name]
            duels, wins, faults = (sum(row[k] for row in own) for k in ("duels", "wins", "faults"))
            estimate = self._estimate(weights)
            low, high = estimate.interval(1 - CONFIDENCE) if estimate else (None, None)
            rating = {"elo": float(elo) + 0.0, "ci_low": low, "ci_high": high}
            record = {"duels": duels, "win_rate": wins / duels, "faults": faults}
            ranked.append({"rank": 1 + int((elos > elo).sum()), "player": name, **rating, **record})
        return sorted(ranked, key=lambda row: row["rank"])

    def margin(self, names: Collection[str]) -> float:
        """The farthest that an interval reaches from its win rate, among these players."""
        rows = (row for pair, row in self.rows.items() if all(name in names for name in pair))
        ends = (abs(row[end] - row["win_rate"]) for row in rows for end in ("ci_low", "ci_high"))
        return float(max(ends, default=0))

    def level(self, alpha: float = 1 - CONFIDENCE) -> list[tuple[str, str]]:
        """The neighbours in the standings whose ratings are not shown to differ."""
        neighbours = list(itertools.pairwise(row["player"] for row in self.standings()))
        names = np.array(self.names)
        gaps = [
            self._estimate(1.0 * (names == one) - (names == other)) for one, other in neighbours
        ]
        # The duels chose who are neighbours, so every pair counts as tested.
        found = holm(list(filter(None, gaps)), alpha, math.comb(len(names), 2))
        return [
            pair
            for pair, gap in itertools.zip_longest(neighbours, found)
            if not gap or gap.p >= alpha
        ]

    def leads(self) -> Iterator[tuple[str, str, Estimate | None]]:
        """Each pairing with the player ahead first, and its win rate less the other's."""
        for (one, other), variance in zip(self._pairs, self._variances, strict=True):
            lead, duels = self._lead(one, other), self.rows[one, other]["duels"]
            estimate = Estimate(abs(lead) / duels, 2 * variance**0.5 / duels, self.series - 1, 1)
            names = (one, other) if lead >= 0 else (other, one)
            yield *names, estimate if self.series > 1 else None

    def circle(self, alpha: float = 1 - CONFIDENCE) -> list[str]:
        """The shortest ring of players, each shown to beat the next; empty if there is none."""
        leads = [(one, other, lead) for one, other, lead in self.leads() if lead]
        beats: dict[str, list[str]] = {name: [] for name in self.names}
        for (one, other, _), found in zip(
            leads, holm([lead for *_, lead in leads], alpha), strict=True
        ):
            beats[one] += [other] * (found.p < alpha)
        return min(filter(None, (_ring(beats, name) for name in beats)), key=len, default=[])


def _ring(beats: dict[str, list[str]], start: str) -> list[str]:
    paths, seen = deque([[start]]), {start}
    while paths:
        path = paths.popleft()
        if start in beats[path[-1]]:
            return path
        paths.extend([*path, name] for name in beats[path[-1]] if name not in seen)
        seen.update(beats[path[-1]])
    return []
