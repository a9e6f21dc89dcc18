"""Compares each player's win rate in two stored contests, or ranks the players of one."""

import contextlib
import dataclasses
import functools
import statistics
import sys
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from simcli.base import values
from simcli.base.errors import InputError, blaming
from simcli.base.textio import Row
from simcli.game.placer import Placer, find_placer
from simcli.jobs.compare.scores import Score
from simcli.jobs.compare.verdict import (
    WIN_RATE,
    Change,
    Comparison,
    Contrast,
    Gate,
    Judgement,
    honest_name,
    judge,
    renamed_by,
    renaming_notes,
)
from simcli.players.names import name_key
from simcli.settings.pairings import pairings
from simcli.settings.parsing import RULE_KEYS
from simcli.stats.duels import DuelTally
from simcli.stats.inference import ALPHA, LEAST_VARIANCE, Estimate, Moments, SeriesSample
from simcli.stats.ratings import Gap, Ratings, repeat_notes
from simcli.stats.standings import excluding
from simcli.store.changes import identity
from simcli.store.csvfile import records, require
from simcli.store.formats import DUELS, PAIRINGS, ContestFormat
from simcli.store.manifest import MANIFEST, stored_digests
from simcli.store.store import Store

_TEST = "series"
_TERMS = (*RULE_KEYS, "showdown", "duels", "placer")


def _check_pairings(store: Store, table: pd.DataFrame) -> None:
    """Raises if pairings.csv is incomplete or impossible."""
    settings, names = store.settings, store.names
    pairs = list(zip(table.player, table.opponent, strict=True))
    with blaming(f"{store.folder / MANIFEST}: opponents"):
        opponents = values.whole(settings.get("opponents", 0), 0, sys.maxsize)
        met = pairings(names, store.plan.seed, settings.get("gauntlet"), opponents)
    planned = {(names[one], names[other]) for pair in met for one, other in (pair, pair[::-1])}
    with blaming(str(store.folder / PAIRINGS)):
        if len(pairs) != len(planned) or set(pairs) != planned:
            raise InputError(f"is cut off or edited: the contest has {len(planned) // 2} pairings")
        if not table.duels.any():
            raise InputError("the contest has played no series")
        if settings.get("equal_turns"):
            require(table, ["draws"])
        draws = table.get("draws", 0)
        sound = table.wins.between(0, table.duels - draws) & (table.series > 0) & (table.duels > 0)
        spread = (table.sd_wins >= 0) & table.ci_low.notna() & table.ci_high.notna()
        possible = sound & (draws >= 0) & (spread | (table.series == 1))
        if not possible.all() or table.series.nunique() > 1:
            raise InputError("holds a count that no contest can give")


def _rows_to_rate(store: Store, table: pd.DataFrame) -> Iterable[Row]:
    if "distinct_series" not in table:  # the stored duels may still tell which series are copies
        with contextlib.suppress(InputError):
            if (reader := store.verified_reader).has_results:
                format, tally = store.format, store.format.write(reader, reader.batches()).tally
                assert isinstance(format, ContestFormat)
                assert isinstance(tally, DuelTally)
                return format.pairings(tally)
    return records(table.assign(win_rate=(table.wins + table.get("draws", 0) / 2) / table.duels))


class StoredContest:
    """A contest's ratings, and the tests between its players."""

    def __init__(self, store: Store, alpha: float = ALPHA) -> None:
        self.store, self.folder, self.config = store, store.folder, store.settings
        self.pairings, self.too_lucky = store.table(PAIRINGS), store.plan.too_lucky
        _check_pairings(store, self.pairings)
        rows = excluding(self.too_lucky, _rows_to_rate(store, self.pairings))
        self.ratings, self.gate = Ratings(rows, alpha), Gate(alpha, fails=False, measure=WIN_RATE)

    def rows(self, name: str, opponents: Collection[str] = ()) -> list[Row]:
        rows = self.ratings.rows_of.get(name, {}).values()
        return [row for row in rows if not opponents or row["opponent"] in opponents]

    def score(self, rows: Sequence[Row], rate: float | None = None) -> Score:
        """Returns one player's score in these pairings; by default, in their distinct series."""
        duels, faults = (sum(row[key] for row in rows) for key in ("duels", "faults"))
        if rate is None:
            rate = statistics.fmean(sample.wins / sample.duels for sample in self.samples(rows))
        labels = rows[0]["player"], self.config["placer"], self.config["touching"]
        return Score(*labels, Moments(duels, rate, 0), faults)

    def peekers(self) -> Iterator[Score]:
        """Yields the score of each bot that peeks, which the ratings leave out."""
        for name in self.too_lucky:
            if rows := records(self.pairings[self.pairings.player == name]):
                yield self.score(rows, statistics.fmean(row["win_rate"] for row in rows))

    def samples(self, rows: Sequence[Row]) -> list[SeriesSample]:
        return [self.ratings.samples[row["player"], row["opponent"]] for row in rows]

    def identity(self, name: str) -> object | None:
        specs = dict(zip(self.store.names, self.config["strategy"], strict=False))
        return identity(self.store.manifest, name, specs.get(name, ""))

    @property
    def layouts_digest(self) -> str | None:
        """The digest of the placer's layouts file, if it has one."""
        file = Placer(str(self.config["placer"])).file
        return stored_digests(self.folder, self.store.manifest).get(file)

    def series_digests(self) -> dict[tuple[str, str, int], int]:
        """Returns a checksum of the shots, faults and wins, by player, opponent and series."""
        if not (reader := self.store.reader).has_results:
            raise InputError(f"--identical needs each contest's {DUELS}; {self.folder} has none")
        digests = {}
        for batch in reader.batches(kinds=()):
            results = np.stack([batch.table[field] for field in ("shots", "fault", "won")], -1)
            for (player, opponent), (lane, side) in reader.seats.items():
                for series, own in zip(batch.units, results[lane, :, :, side], strict=True):
                    digests[player, opponent, series] = zlib.crc32(own.tobytes())
        return digests

    def judged(self, gap: Gap, alone: bool = False) -> Judgement:
        """NEW is the gap's first player. With `alone`, it is of their duels against each other."""
        rows, is_rated = self.ratings.rows_of, self.ratings.is_sparse and not alone
        common = set() if alone else rows[gap.player].keys() & rows[gap.other]
        base, new = (
            self.score(self.rows(name, () if is_rated else {*common, gap.player, gap.other}), rate)
            for name, rate in ((gap.other, gap.other_rate), (gap.player, gap.rate))
        )
        return Judgement(Contrast(base, new, _TEST), gap.finding, self.gate)

    @functools.cached_property
    def judgements(self) -> list[Judgement]:
        """The gaps of the standings. NEW is the player ranked higher."""
        return list(map(self.judged, self.ratings.gaps.values()))

    @functools.cached_property
    def leads(self) -> list[Judgement]:
        """The result of each pairing's own duels. NEW is the player who won more."""
        return [self.judged(lead, alone=True) for lead in self.ratings.leads]

    def versus(self, typed: str) -> Comparison:
        """Tests each player against one, as the standings test their neighbours."""
        ratings, base = self.ratings, honest_name(typed, self.store.names, self.too_lucky)
        if ratings.ranked and base not in ratings.ranked:
            raise InputError(f"--versus: {base} met only bots that peek, and so has no rating")
        gaps = ratings.judged([(name, base) for name in ratings.ranked if name != base])
        peekers = [Contrast(None, it, too_lucky=(it.strategy,)) for it in self.peekers()]
        rates = (
            "that their ratings predict"
            if ratings.is_sparse
            else "against each other and their common opponents"
        )
        notes = [f"BASE is {base}. The win rates are those {rates}.", *repeat_notes(ratings)]
        return Comparison([*map(self.judged, gaps), *judge(peekers, self.gate)], notes)


def _check_same_terms(base: StoredContest, new: StoredContest) -> None:
    for key in _TERMS:
        before, after = (str(side.config.get(key, "none")) for side in (base, new))
        if before != after and not (key == "placer" and find_placer(before, [after])):
            raise InputError(
                f"contests with different --{key.replace('_', '-')} cannot be compared: "
                f"{base.folder} has {before}, {new.folder} has {after}"
            )


def _contrast(
    base: StoredContest, new: StoredContest, name: str, names: Mapping[str, str]
) -> Contrast:
    """Tests a player's change in win rate against the opponents that it met in both contests."""
    met = {row["opponent"] for row in new.rows(names[name])}
    common = [row["opponent"] for row in base.rows(name) if names.get(row["opponent"]) in met]
    sides = base.rows(name, common), new.rows(names[name], [names[other] for other in common])
    before, after = base.score(sides[0]), new.score(sides[1])
    if not common or min(base.ratings.series, new.ratings.series) < 2:
        return Contrast(before, after, _TEST, unmet=not common)
    parts = [
        (max(sample.variance, LEAST_VARIANCE) / (len(rows) * sample.duels) ** 2, sample.series - 1)
        for stored, rows in zip((base, new), sides, strict=True)
        for sample in stored.samples(rows)
    ]
    change = Estimate.of_parts(after.moments.mean - before.moments.mean, *zip(*parts, strict=True))
    return Contrast(before, after, _TEST, dataclasses.replace(change, reach=1))


def _first_changes(
    base: StoredContest, new: StoredContest, names: Mapping[str, str]
) -> dict[str, Change]:
    """Returns the first series that came out differently, for each player of BASE."""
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
    base: StoredContest, new: StoredContest, gate: Gate, pairs: Sequence[str]
) -> Comparison:
    gate = gate.of(WIN_RATE)
    _check_same_terms(base, new)
    renamed = renamed_by(pairs, *(it.ratings.names + it.too_lucky for it in (base, new)))
    offered = {name_key(name): name for name in new.ratings.names}
    wanted = ((name, renamed.get(name_key(name), name_key(name))) for name in base.ratings.names)
    names = {name: offered[key] for name, key in wanted if key in offered}

    # One player's gain is the others' loss, which is no fault of theirs.
    identities = {old: (base.identity(old), new.identity(name)) for old, name in names.items()}
    judged = [
        old
        for old, (before, after) in identities.items()
        if before is None or before != after or names[old] == new.config.get("gauntlet")
    ] or list(names)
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
        if renamed.get(name_key(name), name_key(name)) not in map(name_key, new.too_lucky)
    ]
    added = (name for name in new.ratings.names if name not in names.values())
    contrasts += [Contrast(None, new.score(new.rows(name))) for name in added]
    contrasts += [Contrast(score, None, too_lucky=(score.strategy,)) for score in base.peekers()]
    contrasts += [Contrast(None, score, too_lucky=(score.strategy,)) for score in new.peekers()]

    notes = ["Each player against the opponents that it met in both, with the series as the unit."]
    for side in (base, new):
        notes += (f"In {side.folder}: {note}" for note in repeat_notes(side.ratings))
    if base.layouts_digest != new.layouts_digest:
        placer = values.printable(str(new.config["placer"]))
        notes.append(f"The layouts of {placer} changed between the contests.")
    if len(judged) < len(names):
        why = "a gauntlet's player and " * bool(new.config.get("gauntlet"))
        why += "those that may have changed"
        listed = ", ".join(names[name] for name in judged)
        notes.append(f"One's gain is the others' loss, so only {why} can fail by it: {listed}.")
    return Comparison(judge(contrasts, gate), [*notes, *renaming_notes(contrasts)])
