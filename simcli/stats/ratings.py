"""A contest's Elo ratings and the tests between its players, from the rows of pairings.csv.

Every figure takes the distinct series of a pairing as its unit, since the duels of a series need
not be independent. A duel that neither won counts half for each.

The ratings are the Bradley-Terry fit, with sandwich errors. That fit is finite only within a
*group*: players who are linked both ways by duels that they did not lose. So each group is fitted
alone, and is put a fixed distance below the groups that won every duel against it.

The fit orders the players by their win rates, so the test of a gap is a test of those. In a sparse
schedule two players may share no opponent, so there it is a test of their ratings.
"""

import dataclasses
import functools
import itertools
import math
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simcli.base.textio import Row
from simcli.stats.inference import (
    ALPHA,
    LEAST_VARIANCE,
    Estimate,
    Evidence,
    Finding,
    ScoreTest,
    SeriesSample,
    critical_t,
    holm,
    points,
)

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

GROUP_DISTANCE = 1200  # in Elo: it predicts 999 duels in 1,000
_ELO = 400 / math.log(10)
_LEAST_SHARE = 0.01  # of a pairing's duels; fewer wins than this place a player only roughly
_MOST_NAMED = 3
_LARGEST_FULL_FIELD = 100  # the pairs of more players are too many: only neighbours are tested
_MOST_STEPS, _LONGEST_STEP, _CLOSE_ENOUGH = 500, 2.0, 1e-10


class Gap(NamedTuple):
    """Two players' win rates, against each other and the opponents that both met.

    In a sparse schedule they are those that the ratings predict against each other.
    """

    player: str
    other: str
    rate: float
    other_rate: float
    finding: Finding | None  # of `difference`, corrected for every pair; None after one series
    clear: bool  # whether p is under alpha, which is when the interval leaves out 0

    @property
    def difference(self) -> float:
        return self.rate - self.other_rate


class _RatingTest(NamedTuple):
    """The test of a gap in rating, with its interval as a lead in win rate."""

    logit: Estimate

    @property
    def p(self) -> float:
        return self.logit.p

    def interval(self, alpha: float) -> tuple[float, float]:
        low, high = self.logit.interval(alpha)
        return math.tanh(low / 2), math.tanh(high / 2)


def _reachable(edges: Mask) -> Mask:
    """Returns the reflexive and transitive closure of a directed graph."""
    reach = edges | np.eye(len(edges), dtype=np.bool_)
    for middle in range(len(edges)):
        reach |= np.outer(reach[:, middle], reach[middle])
    return reach


class Ratings:
    def __init__(self, pairings: Iterable[Row], alpha: float = ALPHA) -> None:
        """`alpha` is the level of the tests between players. A rating's interval is always 95%."""
        self.alpha = alpha
        self.rows = rows = {(r["player"], r["opponent"]): r for r in pairings if r["duels"]}
        self.names = list(dict.fromkeys(player for player, _ in rows))
        self.rows_of = {name: dict[str, Row]() for name in self.names}  # by player and opponent
        for (player, opponent), row in rows.items():
            self.rows_of[player][opponent] = row
        self.series = min((row["series"] for row in rows.values()), default=0)
        self.samples = {pair: SeriesSample.of(row) for pair, row in rows.items()}
        self._places = {name: place for place, name in enumerate(self.names)}

        # The arrays are [player, opponent].
        counts = np.zeros((4, len(self.names), len(self.names)))
        for (one, other), sample in self.samples.items():
            counts[:, self._places[one], self._places[other]] = sample
        series, duels, wins, variances = counts
        self._met, self._duels, self._freedoms = duels > 0, np.maximum(duels, 1), series - 1
        opponents, everyone = self._met.sum(axis=1), len(self.names) - 1
        is_gauntlet = opponents.sum() == 2 * opponents.max(initial=0)
        self.is_sparse = not is_gauntlet and bool((opponents < everyone).any())
        self._wins, self._variances = wins, (variances + variances.T) / 2
        self._rates = (duels + wins - wins.T) / (2 * self._duels)
        reach = _reachable(self._rates > 0)
        self._grouped = reach & reach.T
        # Each group's depth: 0 for the best, 1 for those below it, and so on.
        self._depths = np.unique((reach & ~reach.T).sum(axis=0), return_inverse=True)[1]

    def main_group(self) -> Mask:
        """Returns the players whose mean rating is 0, or nobody if no two share their duels.

        It is the largest set that is linked by wins, and the best of several. Rare wins link
        players only as a last resort, as their noise would otherwise be in every rating.
        """
        for share in (_LEAST_SHARE, 0):
            reach = _reachable(self._wins > share * self._duels)
            sizes, below = (reach & reach.T).sum(axis=1), reach.sum(axis=1)
            if sizes.max() > 1:
                member = np.lexsort((self._rates.sum(axis=1), below, sizes))[-1]
                return np.asarray(reach[member] & reach[:, member])
        return np.zeros(len(self.names), np.bool_)

    @functools.cached_property
    def _fit(self) -> tuple[Floats, Floats, Floats]:
        """Fits each group by Newton's method, with every pairing weighed alike.

        Returns the ratings as logits, the inverse of their information matrix, and the variance of
        each pairing's win rate.
        """
        from scipy.special import expit  # slow to load, and a run has no use for it

        fitted, logits = self._met & self._grouped, np.zeros(len(self.names))
        for _ in range(_MOST_STEPS):
            chances = expit(logits[:, None] - logits)
            weights = fitted * chances * (1 - chances)
            # The last term holds each group's sum at zero.
            inverse = np.linalg.inv(np.diag(weights.sum(axis=1)) - weights + self._grouped)
            step = inverse @ (fitted * (self._rates - chances)).sum(axis=1)
            if (length := np.abs(step).max()) < _CLOSE_ENOUGH:
                break
            logits += step * min(1, _LONGEST_STEP / length)
        least = np.minimum(LEAST_VARIANCE, weights * self._duels)
        return logits, inverse, np.maximum(self._variances, least) / self._duels**2

    @functools.cached_property
    def _fitted_pairings(self) -> tuple[NDArray[np.intp], ...]:
        return np.nonzero(np.triu(self._met & self._grouped))

    def _contrast(self, weights: Floats) -> Estimate:
        """Returns a weighted sum of the ratings within one group, as a logit."""
        (logits, inverse, variances), pairings = self._fit, self._fitted_pairings
        effects = inverse @ weights
        parts = (effects[pairings[0]] - effects[pairings[1]]) ** 2 * variances[pairings]
        return Estimate.of_parts(float(weights @ logits), parts, self._freedoms[pairings])

    def _margin(self, weights: Floats) -> float:
        """Returns half the interval of a contrast of ratings, as a logit."""
        estimate = dataclasses.replace(self._contrast(weights), value=0)
        # The inverse sinh makes this Wilson's interval where there are two players (Newcombe).
        size = float(np.abs(weights).sum())
        return size * math.asinh(estimate.interval(ALPHA)[1] / size)

    def _bounds(self, elos: Floats, margins: Floats, main: Mask) -> tuple[Floats, Floats]:
        """Returns the ends of the intervals. A clean sweep bounds a rating on one side only."""
        low, high, count = elos - margins, elos + margins, len(elos)
        sweeps = self._met & (self._depths[:, None] < self._depths)
        # The least distance that each sweep shows: the end of its Wilson interval.
        least = np.full(sweeps.shape, -np.inf)
        for pair in zip(*np.nonzero(sweeps), strict=True):
            least[pair] = _ELO * math.log(self._duels[pair] / critical_t(self._freedoms[pair]) ** 2)
        order = np.argsort(self._depths)
        if not main.any():
            # Zero is the mean of all, which bounds only a player who swept, or lost to, all others.
            sides = (low, 1, sweeps, least), (high, -1, sweeps.T, least.T)
            for ends, side, swept, distances in sides:
                for player in np.flatnonzero(swept.sum(axis=1) == count - 1):
                    ends[player] = side * distances[player, swept[player]].sum() / count
        else:
            for player in order[::-1][np.isinf(margins[order[::-1]])]:
                low[player] = (low + least[player]).max()
            for player in order[np.isinf(margins[order])]:
                high[player] = (high - least[:, player]).min()
        return np.minimum(low, elos), np.maximum(high, elos)

    def _space_groups(self, elos: Floats) -> None:
        """Moves each group below those above it. In a sparse schedule only those it met count."""
        for depth in range(1, self._depths.max() + 1):
            here, above = self._depths == depth, self._depths < depth
            if not self.is_sparse:
                elos[here] += elos[above].min() - GROUP_DISTANCE - elos[here].max()
                continue
            for group in np.unique(self._grouped[here], axis=0):
                leads = elos[above, None] - elos[group]
                elos[group] += leads[self._met[np.ix_(above, group)]].min() - GROUP_DISTANCE

    @functools.cached_property
    def standings(self) -> list[Row]:
        """The rows of standings.csv, the best first. An unbounded end is None."""
        if not self.names:
            return []
        elos, main = _ELO * self._fit[0], self.main_group()
        self._space_groups(elos)
        elos -= (elos[main] if main.any() else elos).mean()
        low = high = margins = np.full(len(elos), np.inf)
        if self.series > 1:
            for player in np.flatnonzero(self._grouped[main].any(axis=0)):
                weights = (np.arange(len(elos)) == player) - main / main.sum()
                margins[player] = _ELO * self._margin(weights)
            low, high = self._bounds(elos, margins, main)
        elos, ranked = np.round(elos, 4) + 0.0, []
        for name, elo, *ends in zip(self.names, elos, low, high, strict=True):
            own = list(self.rows_of[name].values())
            duels, faults = (sum(row[key] for row in own) for key in ("duels", "faults"))
            ci_low, ci_high = (float(end) if np.isfinite(end) else None for end in ends)
            rating = {"elo": float(elo), "ci_low": ci_low, "ci_high": ci_high}
            record = {"duels": duels, "win_rate": sum(map(points, own)) / duels, "faults": faults}
            record |= {"draws": sum(row["draws"] for row in own)} if "draws" in own[0] else {}
            ranked.append({"rank": 1 + int((elos > elo).sum()), "player": name, **rating, **record})
        return sorted(ranked, key=lambda row: row["rank"])

    @functools.cached_property
    def ranked(self) -> list[str]:
        return [row["player"] for row in self.standings]

    @property
    def has_sweeps(self) -> bool:
        """Whether some players won every duel against the rest, so that no rating fits both."""
        return not self._grouped.all()

    def repeated(self) -> list[tuple[str, str]]:
        """Returns the pairings in which some series are copies of others."""
        return [pair for pair in self._pairs if self.samples[pair].series < self.series]

    @functools.cached_property
    def _pairs(self) -> list[tuple[str, str]]:
        """Each pairing once, in the order of the standings."""
        rank = {name: place for place, name in enumerate(self.ranked)}
        pairs = ((one, other) for one, other in self.rows if rank[one] < rank[other])
        return sorted(pairs, key=lambda pair: (rank[pair[0]], rank[pair[1]]))

    def margin(self, names: Collection[str]) -> float:
        """Returns the farthest that an interval reaches from its win rate, among these players."""
        rows = filter(None, map(self.rows.get, itertools.permutations(names, 2)))
        ends = (abs(row[end] - row["win_rate"]) for row in rows for end in ("ci_low", "ci_high"))
        return float(max(ends, default=0))

    def _test(self, one: int, other: int, common: Mask) -> ScoreTest:
        """Tests two players' mean win rates against each other and these opponents."""
        rates, met = self._rates[[one, other]], int(self._met[one, other])
        # An opponent that both always beat, or never, says nothing of the gap.
        telling = common & ~((rates[0] == rates[1]) & (rates[0] % 1 == 0))
        others = np.flatnonzero(telling if met or telling.any() else common)
        players = np.repeat([one, other, one], [len(others), len(others), met])
        opponents = np.concatenate([others, others, np.repeat(other, met)])
        pairings, count = (players, opponents), len(others) + met
        weights = np.repeat([1, -1, 2], [len(others), len(others), met]) / count
        lead = float(np.clip(weights @ (self._rates[pairings] - 0.5), -1, 1))
        least = LEAST_VARIANCE / np.where(opponents == other, 1, len(others))
        variances = np.maximum(self._variances[pairings], least) / self._duels[pairings] ** 2
        spread = Estimate.of_parts(lead, weights**2 * variances, self._freedoms[pairings])
        trials = (1 - lead**2) / spread.error**2
        if math.isclose(abs(lead), 1):
            trials = count * float(self._duels[pairings].min())
        return ScoreTest(lead, trials, spread.freedom, count / (int(common.sum()) + met))

    def _lead(self, one: int, other: int, alone: bool) -> tuple[float, float, Evidence | None]:
        """Returns two players' win rates, and the test of their gap if there can be one."""
        common = self._met[one] & self._met[other] & (not alone)
        is_comparable, is_tested = common.any() or self._met[one, other], self.series > 1
        if self.is_sparse and not alone and self._grouped[one, other]:
            weights = np.zeros(len(self.names))
            weights[[one, other]] = 1, -1
            rate = (1 + math.tanh(weights @ self._fit[0] / 2)) / 2
            return rate, 1 - rate, _RatingTest(self._contrast(weights)) if is_tested else None
        opponents = common.copy() if is_comparable else ~common
        opponents[[one, other]] = True
        own, theirs = (self._rates[it, opponents & self._met[it]] for it in (one, other))
        test = self._test(one, other, common) if is_comparable and is_tested else None
        return float(own.sum()) / len(own), float(theirs.sum()) / len(theirs), test

    def judged(
        self, pairs: Sequence[tuple[str, str]], family: int = 0, alone: bool = False
    ) -> Iterator[Gap]:
        """Tests these pairs together. With `alone`, only their duels against each other count."""
        leads = [self._lead(self._places[one], self._places[other], alone) for one, other in pairs]
        findings = iter(holm([test for *_, test in leads if test], self.alpha, family))
        for names, (one, other, test) in zip(pairs, leads, strict=True):
            found = next(findings) if test else None
            yield Gap(*names, one, other, found, bool(found and found.p < self.alpha))

    @functools.cached_property
    def gaps(self) -> dict[tuple[str, str], Gap]:
        """The gap of every two players, the one ranked higher first, in ranking order.

        A large field, or a sparse schedule, has only the gaps between neighbours.
        This is the one test behind the standings' marks and `compare`'s verdicts. Pairs within a
        group are corrected apart, so that a player who never wins does not widen their intervals.
        """
        ranked = self.ranked
        is_full = len(ranked) <= _LARGEST_FULL_FIELD and not self.is_sparse
        pairs = list(itertools.combinations(ranked, 2) if is_full else itertools.pairwise(ranked))
        within, across = list[tuple[str, str]](), list[tuple[str, str]]()
        for one, other in pairs:
            grouped = self._grouped[self._places[one], self._places[other]]
            (within if grouped else across).append((one, other))
        # The duels chose which players are neighbours, so every pair counts as tested.
        gaps = (
            *self.judged(within, int(np.triu(self._grouped, 1).sum())),
            *self.judged(across, math.comb(len(ranked), 2)),
        )
        found = {(gap.player, gap.other): gap for gap in gaps}
        return {pair: found[pair] for pair in pairs}

    def level(self) -> list[tuple[str, str]]:
        """Returns the neighbours in the standings whose gap is not clear."""
        return [pair for pair in itertools.pairwise(self.ranked) if not self.gaps[pair].clear]

    @functools.cached_property
    def leads(self) -> list[Gap]:
        """Each pairing's own result, with the player who won more of its duels first."""
        wins = {pair: sample.wins for pair, sample in self.samples.items()}
        pairs = [(a, b) if wins[a, b] >= wins[b, a] else (b, a) for a, b in self._pairs]
        return list(self.judged(pairs, alone=True))

    def circle(self) -> list[str]:
        """Returns the shortest cycle of players, each shown to beat the next, if there is one."""
        beats: dict[str, list[str]] = {name: [] for name in self.names}
        for lead in self.leads if self.series > 1 else ():
            beats[lead.player] += [lead.other] * lead.clear
        cycles = (_shortest_cycle(beats, name) for name in beats)
        return min(filter(None, cycles), key=len, default=[])


def repeat_notes(ratings: Ratings) -> Iterator[str]:
    """Yields a note that names the pairings whose series repeat, and the cause."""
    if pairs := ratings.repeated():
        named = [
            f"{one} against {other} ({ratings.samples[one, other].series:,} distinct of "
            f"{ratings.series:,})"
            for one, other in pairs[:_MOST_NAMED]
        ]
        more = f" and {len(pairs) - len(named):,} more" * (len(pairs) > len(named))
        yield (
            f"Series that repeat move for move count once: {', '.join(named)}{more}. A bot repeats "
            "itself if it seeds its own generator, as with random.seed(42), or draws no random "
            "numbers. Draw them from position.rng, or from the seed on the `game` line."
        )


def _shortest_cycle(beats: dict[str, list[str]], start: str) -> list[str]:
    paths, seen = deque([[start]]), {start}
    while paths:
        path = paths.popleft()
        if start in beats[path[-1]]:
            return path
        paths.extend([*path, name] for name in beats[path[-1]] if name not in seen)
        seen.update(beats[path[-1]])
    return []
