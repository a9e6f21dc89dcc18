"""`--reuse`: takes over from a stored run the units that would come out the same."""

import contextlib
import copy
import dataclasses
import math
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from operator import gt, lt
from pathlib import Path
from typing import NamedTuple

from simcli.base.errors import InputError, blaming, reason
from simcli.base.values import counted
from simcli.players.faults import FAULT_KINDS, MEMORY
from simcli.players.luck import Assessor, luck_weight
from simcli.players.notes import Fault, Luck, Moves, PeekEvidence, Printed, Timing
from simcli.players.spec import Spec
from simcli.settings.config import BaseConfig, Labels, LaneSeat
from simcli.settings.inputs import Inputs
from simcli.stats.forfeits import AFTER_STREAK, file_order
from simcli.store.changes import (
    check_version,
    entrant_changes,
    listed,
    luck_changes,
    setting_changes,
    stored_opened,
)
from simcli.store.folder import log_file
from simcli.store.formats import MOVES
from simcli.store.journal import joined
from simcli.store.store import Store
from simcli.workers.records import Batch, Note

# From the notes of some lanes' first games, finds why each bot's games cannot be taken over.
SpotChecker = Callable[[Mapping[int, Sequence[Moves | Fault]]], Mapping[str, str]]

# The faults that too little of something can cause, and the words for them.
_FAULTS_FOR_LACK_OF: Mapping[str, tuple[Sequence[str], str]] = {
    "time": (["timeout"], "timed out"),
    "memory": (["memory"], "ran out of memory"),
    "access": (FAULT_KINDS, "faulted while confined"),
}


class _ReusedLane(NamedTuple):
    """A lane whose first units are taken over."""

    lane: int
    source: LaneSeat  # of the lane's first player, in the stored run
    units: int


class _Limit(NamedTuple):
    units: int  # that a lane can take over
    why: str


def _needs_moves(config: BaseConfig, lane: int) -> bool:
    """Whether a lane needs stored moves: for moves.csv, or to work out a bot's luck."""
    specs = config.lanes[lane]
    return config.keeps_moves(specs) or (config.has_luck and any(spec.source for spec in specs))


class _Planner:
    """Decides how many units each lane takes over. Raises InputError if none can."""

    def __init__(self, store: Store, config: BaseConfig, inputs: Inputs) -> None:
        check_version(manifest := store.manifest)
        store.check_settings()
        stored, earlier = store.config, store.inputs
        terms = stored.as_settings(), config.as_settings(), config.shared_keys
        if changes := list(setting_changes(*terms)):
            raise InputError(listed(changes))
        if stored.no_games_csv:
            raise InputError("it was played with --no-games-csv")
        self._reader = reader = store.verified_reader
        if not reader.is_lossless:
            raise InputError(f"it has no journal, and {store.format_type.main} does not tell all")
        self._progress = store.progress or store.format.write(reader, reader.batches())
        if not self._progress.tally.units:
            raise InputError(f"it has no {config.unit_key}")
        self._config, self._stored, self._confinement = config, stored, earlier.confinement
        self._digests = earlier.digests, inputs.digests
        self._same_luck = stored.has_luck and not luck_changes(manifest)
        self._entrants = entrant_changes(manifest, stored.strategy, earlier.digests, config, inputs)

    def verify(self, store: Store, inputs: Inputs, spot_check: SpotChecker) -> None:
        """Replays a few games of each bot, and rules out those that now play differently."""
        config, fresh = self._config, copy.deepcopy(inputs.opened)
        seats = {
            share.lane: share.source
            for share in self.shares()[0]
            if any(spec.source for spec in config.lanes[share.lane])
        }
        bots = {spec for lane in seats for spec in config.lanes[lane] if spec.source}
        inputs.observe({spec.name: stored_opened(store.manifest, spec) for spec in bots})
        for name, why in spot_check(store.first_games(seats)).items() if seats else ():
            self._entrants[name], inputs.opened[name] = why, fresh[name]

    def shares(self) -> tuple[list[_ReusedLane], list[str]]:
        """Returns the lanes that take over some units, and the reasons why not all do."""
        config, shares, reasons = self._config, [], list(self._entrants.values())
        faults = self._first_faults()
        # A run of the first release may have been extended, and lacks only its earlier moves.
        has_moves = any(batch.notes for batch in self._reader.batches(range(1), [Moves]))
        for labels, (lane, side) in config.seats.items():
            if side or any(spec.name in self._entrants for spec in config.lanes[lane]):
                continue
            units, why = min(self._limits(lane, labels, faults, has_moves))
            reasons += [why] * (units < config.units)
            if units := min(units, config.units):
                shares.append(_ReusedLane(lane, self._stored.seats[labels], units))
        names = {spec.name for spec in config.strategy}
        gone = (spec.name for spec in self._stored.strategy if spec.name not in names)
        return shares, [*reasons, *(f"{name} is left out" for name in gone)]

    def _limits(
        self, lane: int, labels: Labels, faults: Mapping[int, _Limit], has_moves: bool
    ) -> Iterator[_Limit]:
        """Yields each limit on the number of units that a lane can take over."""
        config, stored, specs = self._config, self._stored, self._config.lanes[lane]
        if not (seat := stored.seats.get(labels)):
            yield _Limit(0, f"{config.describe(labels)} is new")
            return
        placer = config.only(lane).placers[0]
        if placer.path and len({digests.get(placer.file) for digests in self._digests}) > 1:
            yield _Limit(0, f"{placer.path} has changed")
        if _needs_moves(config, lane) and not (has_moves and stored.keeps_moves(specs)):
            yield _Limit(0, f"it lacks the rows that {MOVES} needs")
        if config.has_luck and not _needs_moves(config, lane) and not self._same_luck:
            yield _Limit(0, "it lacks the built-ins' luck")
        for spec in (spec for spec in specs if spec.source):
            yield from (_Limit(0, f"bots have less {it} now") for it in self._changes(spec, lt))
        if seat.lane in faults:
            yield faults[seat.lane]
        yield self._end(seat)

    def _changes(self, bot: Spec, compare: Callable[[float, float], bool]) -> Iterator[str]:
        """Yields each allowance of a bot for which `compare(now, before)` holds."""
        now, was = self._config, self._stored
        default = MEMORY if bot.confinement == "on" else math.inf
        pairs = [
            ("time", now.move_timeout, was.move_timeout),
            ("time", now.limits.game, was.limits.game),
            ("memory", now.memory_limit or default, was.memory_limit or default),
            *(("access", bot.confinement == "off", it == "off") for it in self._confinement),
        ]
        for what, new, old in pairs:
            if compare(new, old) and (bot.is_outside or what != "access"):
                yield what

    def _first_faults(self) -> dict[int, _Limit]:
        """Returns each stored lane's first fault that the new limits might have spared the bot."""
        bots = (spec for spec in self._config.strategy if spec.source)
        gains = {bot.name: list(self._changes(bot, gt)) for bot in bots}
        found: dict[int, _Limit] = {}
        for batch in self._reader.batches(kinds=[Fault]) if any(gains.values()) else ():
            for lane, fault in batch.noted(Fault):
                name = self._stored.lanes[lane][fault.side].name
                for what in gains.get(name, ()):
                    kinds, verb = _FAULTS_FOR_LACK_OF[what]
                    if fault.kind in kinds and lane not in found:
                        found[lane] = _Limit(fault.unit, f"{name} {verb}, and has more {what} now")
        return found

    def _end(self, seat: LaneSeat) -> _Limit:
        """Returns where a stored lane ends. Its forfeits are worked out again, not copied."""
        specs, played = self._stored.lanes[seat.lane], self._progress.tally.units
        first, seats = self._progress.forfeits.first, enumerate(specs, seat.lane * len(specs))
        forfeits = [(*first[own], spec.name) for own, spec in seats if own in first]
        if forfeits:
            place, why, name = min(forfeits, key=lambda it: (it[0], it[1] != AFTER_STREAK))
            # A streak depends on no other lane, so the rest is sure to be forfeit again.
            if why == AFTER_STREAK:
                return _Limit(self._config.units, "")
            if (unit := place // self._stored.unit_size) < played:
                return _Limit(unit, f"{name} forfeited")
        return _Limit(played, f"it has only {self._config.counted_units(played)}")


class Takeover:
    """Puts the units that are taken over into the batches of the new run."""

    def __init__(
        self, store: Store, config: BaseConfig, shares: Sequence[_ReusedLane], start: int
    ) -> None:
        self.starts = {share.lane: share.units for share in shares}  # the first to play, by lane
        self._store, self._config = store, config
        self._shares = {share.source.lane: share for share in shares}
        self._stored = store.verified_reader.batches(range(start, max(self.starts.values())))
        self._held = next(self._stored, None)  # the stored units that come next
        rules = {lane: config.only(lane).first_rules for lane in self.starts if config.has_luck}
        assessors = {own: Assessor(own, luck_weight(own)) for own in set(rules.values())}
        self._assessors = {lane: assessors[own] for lane, own in rules.items()}

    def faults(self) -> Iterator[tuple[int, int]]:
        """Yields the lane and unit of each fault that is taken over, of lanes that play on."""
        shares = {key: it for key, it in self._shares.items() if it.units < self._config.units}
        if any(spec.source for it in shares.values() for spec in self._config.lanes[it.lane]):
            for batch in self._store.verified_reader.batches(kinds=[Fault]):
                for lane, fault in batch.noted(Fault):
                    if lane in shares and fault.unit < shares[lane].units:
                        yield shares[lane].lane, fault.unit

    def _take(self, stop: int) -> Batch | None:
        """Returns the stored units before `stop` that have not been returned yet."""
        parts = []
        while self._held and self._held.units.start < stop:
            head, rest = self._held.split(min(stop, self._held.units.stop))
            self._held = rest if rest.units else next(self._stored, None)
            parts.append(head)
        return joined(parts) if parts else None

    def fill(self, batch: Batch) -> Batch:
        """Returns the next batch with the stored units in place of those that were not played."""
        if not (stored := self._take(batch.units.stop)):
            return batch
        table, notes = batch.table.copy(), [*(() if batch.units.start else self._logs())]
        for lane, source, stop in self._shares.values():
            records = stored.table[source.lane, : max(0, stop - batch.units.start)]
            table[lane, : len(records)] = records[..., ::-1] if source.side else records
        for stored_lane, note in stored.notes:
            if (share := self._shares.get(stored_lane)) and note[0] < share.units:
                notes += ((share.lane, own) for own in self._notes_for(share, note))
        notes = sorted([*notes, *batch.notes], key=file_order)
        return dataclasses.replace(batch, table=table, notes=tuple(notes))

    def _notes_for(self, share: _ReusedLane, note: Note) -> Iterator[Note]:
        """Yields the notes that a stored note becomes in the new run."""
        needs_moves = _needs_moves(self._config, share.lane)
        if share.source.side and isinstance(note, Fault | Moves | PeekEvidence | Timing):
            note = note._replace(side=1 - note.side)
        if isinstance(note, Moves):
            yield from [note] * needs_moves
            if needs_moves and self._config.has_luck:
                yield from self._assessors[share.lane].assess_all(self._config.seed, [note])
        elif isinstance(note, Luck):
            yield from [note] * (self._config.has_luck and not needs_moves)
        elif getattr(note, "kind", None) != "forfeit":
            yield note

    def _logs(self) -> Iterator[tuple[int, Note]]:
        """Yields each bot's whole log, since a log does not say which game printed what."""
        lanes = {s.name: lane for lane in reversed(self.starts) for s in self._config.lanes[lane]}
        for name, lane in lanes.items():
            with contextlib.suppress(OSError):
                data = (self._store.folder / log_file(name)).read_bytes()
                yield lane, Printed(0, name, data.decode(errors="surrogateescape"))


def plan_reuse(
    run: Path, config: BaseConfig, inputs: Inputs, start: int, spot_check: SpotChecker
) -> tuple[Takeover | None, str]:
    """Plans what to take over from unit `start` on, and returns it with a notice for the user.

    Whatever is in doubt is played again. It raises InputError only if the folder is no run of the
    same kind, or is the one to be written.
    """
    with blaming("--reuse"):
        folder = (store := Store(run)).folder
        if store.kind != config.kind:
            raise InputError(f"{folder} holds a {store.kind}, not a {config.kind}")
        if config.out and os.path.realpath(config.out) == os.path.realpath(folder):
            raise InputError(f"{folder} is only read, and never changed; choose another --out")
    takeover, taken = None, 0
    try:
        (planner := _Planner(store, config, inputs)).verify(store, inputs, spot_check)
        shares, reasons = planner.shares()
        if due := sum(max(0, share.units - start) for share in shares):
            takeover, taken = Takeover(store, config, shares, start), due
    except InputError as error:
        reasons = [str(error)]
    except OSError as error:
        reasons = [f"{error.filename}: {reason(error)}"]
    total = counted((config.units - start) * len(config.lanes) * config.unit_size, config.game_noun)
    share = f"{taken * config.unit_size:,} of {total}" if taken else "nothing"
    notice = f"taking over {share} from {folder}"
    return takeover, f"{notice}: {listed(reasons)}" if reasons else notice
