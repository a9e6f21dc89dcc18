"""`--reuse`: decides how many units of each lane would come out as they did in a stored run."""

import contextlib
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from simcli.base.errors import InputError, blaming, reason
from simcli.base.words import counted
from simcli.game.placer import Placer
from simcli.players.notes import Fault
from simcli.runfolder.changes import (
    check_version,
    entrant_changes,
    listed,
    luck_changes,
    setting_changes,
)
from simcli.runfolder.directory import stored_inputs
from simcli.runfolder.folder import folder_of
from simcli.runfolder.manifest import read_manifest, stored_settings
from simcli.runfolder.readback import Labels, Readback, Seat, seats_by_labels
from simcli.runfolder.schema import DUEL_RECORDS, FAULTS, GAMES, MOVES
from simcli.runfolder.takeover import Share, Takeover, needs_moves
from simcli.runfolder.vouched import vouched_progress
from simcli.settings.config import BaseConfig, Config
from simcli.settings.contest import contest_of
from simcli.settings.inputs import Inputs
from simcli.stats.forfeits import AFTER_STREAK

# The settings that every lane's records depend on.
_SEA = ("board", "fleet", "sunk", "seed")
_TERMS = {"run": _SEA, "contest": (*_SEA, "placer", "touching", "firing", "showdown", "duels")}


class Reuse(NamedTuple):
    takeover: Takeover | None
    notice: str


class _Limit(NamedTuple):
    units: int  # that a lane can take over
    why: str


class _Judge:
    """Raises InputError if nothing can be taken over."""

    def __init__(
        self, folder: Path, manifest: Mapping[str, Any], config: BaseConfig, inputs: Inputs
    ) -> None:
        check_version(manifest)
        earlier = stored_inputs(folder, manifest)
        with contextlib.chdir(earlier.directory):
            settings = stored_settings(folder, manifest)
        stored = Config(**settings) if isinstance(config, Config) else contest_of(settings)
        terms = stored.as_settings(), config.as_settings(), _TERMS[config.kind]
        if changes := list(setting_changes(*terms)):
            raise InputError(listed(changes))
        if stored.no_games_csv:
            raise InputError("it was played with --no-games-csv")
        progress, damage, _ = vouched_progress(folder, stored, manifest)
        if not progress.tally.units:
            raise InputError(damage or f"it has no {config.unit_key}")
        self.readback = Readback(folder, stored, progress)
        if not self.readback.has_records:
            raise InputError(f"it has no whole {GAMES if config.kind == 'run' else DUEL_RECORDS}")
        self._config, self._stored, self._progress = config, stored, progress
        self._digests, self._seats = (earlier.digests, inputs.digests), seats_by_labels(stored)
        self._same_luck = stored.has_luck and not luck_changes(manifest)
        self._entrants = entrant_changes(manifest, stored.strategy, earlier.digests, config, inputs)

    def shares(self) -> tuple[list[Share], list[str]]:
        """With the reasons why they are not all."""
        config, shares, reasons = self._config, [], list(self._entrants.values())
        timeouts, has_moves = self._first_timeouts(), self.readback.has_moves
        for labels, (lane, side) in seats_by_labels(config).items():
            if side or any(spec.name in self._entrants for spec in config.lanes[lane]):
                continue
            units, why = min(self._limits(lane, labels, timeouts, has_moves))
            reasons += [why] * (units < config.units)
            if units:
                shares.append(Share(lane, self._seats[labels], min(units, config.units)))
        names = {spec.name for spec in config.strategy}
        gone = (spec.name for spec in self._stored.strategy if spec.name not in names)
        return shares, [*reasons, *(f"{name} is left out" for name in gone)]

    def _limits(
        self, lane: int, labels: Labels, timeouts: Mapping[int, _Limit], has_moves: bool
    ) -> Iterator[_Limit]:
        config, stored, specs = self._config, self._stored, self._config.lanes[lane]
        if not (seat := self._seats.get(labels)):
            options = "placer {1} with touching {2}" if config.kind == "run" else "{0} against {1}"
            yield _Limit(0, f"{options.format(*labels)} is new")
            return
        placer = Placer(labels[1]) if config.kind == "run" else config.placers[0]
        if placer.path and len({digests.get(str(placer.path)) for digests in self._digests}) > 1:
            yield _Limit(0, f"{placer.path} has changed")
        if needs_moves(config, lane) and not (has_moves and stored.keeps_moves(specs)):
            yield _Limit(0, f"it lacks the rows that {MOVES} needs")
        if config.has_luck and not needs_moves(config, lane) and not self._same_luck:
            yield _Limit(0, "it lacks the built-ins' luck")
        shorter = config.move_timeout < stored.move_timeout
        shorter |= config.game_timeout < stored.game_timeout
        if shorter and any(spec.source for spec in specs):
            yield _Limit(0, "bots have less time now")
        if seat.lane in timeouts:
            yield timeouts[seat.lane]
        yield self._end(seat)

    def _first_timeouts(self) -> dict[int, _Limit]:
        """By stored lane, if bots have more time now."""
        found: dict[int, _Limit] = {}
        if self._config.limits != self._stored.limits:
            for lane, fault in self.readback.notes(FAULTS, self._seats):
                if isinstance(fault, Fault) and fault.kind == "timeout" and lane not in found:
                    name = self._stored.lanes[lane][fault.side].name
                    found[lane] = _Limit(fault.unit, f"{name} timed out, and has more time now")
        return found

    def _end(self, seat: Seat) -> _Limit:
        """Forfeits are never taken over: they follow again from the faults, or they do not."""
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
        unit_name = counted(played, "game") if self._config.kind == "run" else f"{played:,} series"
        return _Limit(played, f"it has only {unit_name}")


def find_reusable(config: BaseConfig, run: Path) -> Path:
    """Raises unless it is a folder of the same kind, and another than the one to be written."""
    with blaming("--reuse"):
        folder = folder_of(run)
        if (kind := read_manifest(folder)["kind"]) != config.kind:
            raise InputError(f"{folder} holds a {kind}, not a {config.kind}")
        if config.out and os.path.realpath(config.out) == os.path.realpath(folder):
            raise InputError(f"{folder} is only read, and never changed; choose another --out")
    return folder


@contextlib.contextmanager
def open_reuse(run: Path, config: BaseConfig, inputs: Inputs, start: int) -> Iterator[Reuse]:
    """For the units from `start` on. Whatever is in doubt is left to be played."""
    folder, takeover, taken = find_reusable(config, run), None, 0
    with contextlib.ExitStack() as stack:
        try:
            judge = _Judge(folder, read_manifest(folder), config, inputs)
            stack.callback(judge.readback.close)
            shares, reasons = judge.shares()
            if taken := sum(max(0, share.units - start) for share in shares):
                takeover = Takeover(judge.readback, config, shares, start)
        except InputError as error:
            reasons = [str(error)]
        except OSError as error:
            taken, reasons = 0, [f"{error.filename}: {reason(error)}"]
        noun = "game" if config.kind == "run" else "duel"
        total = counted((config.units - start) * len(config.lanes) * config.unit_size, noun)
        share = f"{taken * config.unit_size:,} of {total}" if taken else "nothing"
        notice = f"taking over {share} from {folder}"
        yield Reuse(takeover, f"{notice}: {listed(reasons)}" if reasons else notice)
