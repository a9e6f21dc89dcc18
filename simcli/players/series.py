"""Plays a series between any two players, shot by shot. The referee stays in this process."""

import contextlib
import functools
import struct
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from simcli import engine
from simcli.game.notation import Layout, layout_text
from simcli.game.placer import UNIFORM
from simcli.game.referee import IllegalShot, Referee
from simcli.game.rules import is_salvo
from simcli.game.sea import Hider, bits_of, sea_for
from simcli.players.factory import open_player
from simcli.players.faults import (
    FAULT_KINDS,
    FAULTS_BEFORE_FORFEIT,
    NO_START,
    BotFault,
    BotLog,
    Limits,
    as_fault,
)
from simcli.players.luck import evidence_of
from simcli.players.notes import Fault, Moves, PeekEvidence, Printed, Timing, printed, timing
from simcli.players.player import Ending, Player, Seat, Side, Terms

# One side of one duel, as in the engine's series.h, with each field's format.
SIDE_FIELDS = {
    "fleet": "32B",
    "opening": "32B",
    "shots": "H",
    "turns": "H",
    "fault": "B",
    "won": "B",
}
_SIDE = struct.Struct("=" + "".join(SIDE_FIELDS.values()).replace("32B", "32s"))


class Supervision(NamedTuple):
    """What decides no duel between sound players."""

    limits: Limits = Limits()
    max_faults: int | None = None
    with_moves: bool = True
    sharers: int = 0  # of the built-ins' memos; with none, they have no memo


class Duellist:
    """One side through a series. A bot that faults is started afresh for the next duel."""

    def __init__(self, side: Side, terms: Terms, supervision: Supervision) -> None:
        self.side, self._terms, self._supervision = side, terms, supervision
        self.log, self.faults, self.streak = BotLog(), 0, 0
        self.player: Player | None = None
        self.exchange: list[str] = []  # before its last fault
        self._ready = False
        # Of the duel in play:
        self.layout: Layout | None = None
        self.is_uniform = False  # whether the uniform placer dealt that layout
        self.cells: list[int] = []
        self.fault: tuple[int | None, BotFault] | None = None

    @functools.cached_property
    def _hider(self) -> Hider:
        return Hider(self._terms.rules, self.side.placer, self._terms.firing)

    def launch(self) -> Player:
        """It does not wait, so both sides' bots load at once."""
        if not self.player:
            limits, sharers = self._supervision.limits, self._supervision.sharers
            self.player = open_player(self.side.spec, self._terms.rules, limits, self.log, sharers)
            self._ready = False
        return self.player

    def close(self, politely: bool) -> None:
        player, self.player = self.player, None
        if player:
            player.close(politely)

    @contextlib.contextmanager
    def faulting(self, shot: int | None = None, doing: str = "") -> Iterator[None]:
        try:
            yield
        except (BotFault, IllegalShot) as error:
            fault = as_fault(error)
            shot = shot if fault.at_shot else None
            self.fault = shot, BotFault(fault.kind, doing + fault.detail, fault.hint)
            self.exchange = self.player.exchange() if self.player else []
            self.close(politely=False)

    def prepare(self, game: int, first: bool) -> None:
        terms, seed = self._terms, self.side.seed
        self.layout, self.cells, self.fault = None, [], None
        if not (self.player and self._ready):
            with self.faulting(doing=NO_START):
                (started := self.launch()).await_ready()
                started.check_firing(terms.firing)
                started.begin_series(terms.games.stop - game)
                self._ready = True
        if player := self.player:
            with self.faulting():
                player.start(seed, game, Seat(terms.firing, first))
                self.is_uniform = not (own := player.hide()) and self.side.placer == UNIFORM
                self.layout = own or self._hider.deal(seed, game)

    def conclude(self, ending: Ending, other: "Duellist") -> None:
        self._hider.watch(other.cells)
        self.log.shots += len(self.cells) if self.side.spec.source else 0
        if player := self.player:
            with self.faulting():
                player.end_duel(ending, other.layout if self._terms.shown else None)
                player.finish()
        self.faults += bool(self.fault)
        self.streak = self.streak + 1 if self.fault else 0


def _fire_singly(referee: Referee, players: Sequence[Player], fired: Sequence[list[int]]) -> None:
    state, answer = referee.state, referee.answer
    calls = [
        (player.choose, player.record, other.incoming, cells.append)
        for player, other, cells in zip(players, players[::-1], fired, strict=True)
    ]
    while not state.won:
        choose, record, tell, keep = calls[state.seat]
        shot = answer(choose())
        record(shot)
        tell(shot)
        keep(state.cell)


def _fire_salvos(referee: Referee, players: Sequence[Player], fired: Sequence[list[int]]) -> None:
    state = referee.state
    while not state.won:
        seat = state.seat
        for shot in referee.answer_salvo(players[seat].choose_salvo(state.due)):
            players[seat].record(shot)
            players[1 - seat].incoming(shot)
            fired[seat].append(state.cell)


def _fire(seats: Sequence[Duellist], terms: Terms) -> tuple[Duellist | None, list[int]]:
    """Plays to the end or a fault. Returns who is ahead, or None in a draw, and each's turns."""
    first, second = seats
    if not (first.player and first.layout and second.player and second.layout):
        return first if first.layout else second, [0, 0]
    referee = Referee(terms.rules, second.layout, first.layout, firing=terms.firing)
    state, fire = referee.state, _fire_salvos if is_salvo(terms.firing) else _fire_singly
    try:
        fire(referee, (first.player, second.player), (first.cells, second.cells))
    except (BotFault, IllegalShot):
        with seats[state.seat].faulting(len(seats[state.seat].cells) + 1):
            raise
    ahead = None if state.drawn else seats[state.seat ^ (not state.won)]
    # After a last reply that failed, the seat is the winner's again.
    replied = state.seat or (state.won and terms.rules.equal_turns)
    return ahead, [state.turn, state.turn - (not replied)]


class Series:
    """It stops short, with zeros for records, once a side is sure to forfeit the rest."""

    def __init__(
        self, number: int, sides: Sequence[Side], terms: Terms, supervision: Supervision
    ) -> None:
        self._number, self._sides, self._terms = number, sides, terms
        self._supervision, self._sea = supervision, sea_for(terms.rules)
        self.duellists = [Duellist(side, terms, supervision) for side in sides]
        self.table = b""
        self.notes: list[Printed | Moves | Fault | PeekEvidence | Timing] = []

    def play(self, duels: range | None = None) -> "Series":
        """Plays these duels, or all."""
        finished = False
        try:
            for duellist in self.duellists:
                with contextlib.suppress(BotFault):  # it comes again in the first duel
                    duellist.launch()
            self.table = self._play_duels(duels)
            finished = True
        finally:
            with contextlib.ExitStack() as stack:
                for duellist in self.duellists:
                    stack.callback(duellist.close, finished)
        logs = (printed(it.log, self._number, it.side.spec.name) for it in self.duellists)
        self.notes[:0] = (note for log in logs for note in log)
        for side, duellist in enumerate(self.duellists):
            self.notes += timing(duellist.log, self._number, side)
        return self

    def _play_duels(self, duels: range | None) -> bytes:
        records, most, sides = list[bytes](), self._supervision.max_faults, self.duellists
        for duel in duels or range(len(self._terms.games)):
            records += self._play_duel(duel)
            if any(it.streak == FAULTS_BEFORE_FORFEIT or it.faults == most for it in sides):
                break
        return b"".join(records).ljust(2 * len(self._terms.games) * _SIDE.size, b"\0")

    def _play_duel(self, duel: int) -> Iterator[bytes]:
        terms, duellists = self._terms, self.duellists
        seats = duellists[::-1] if (terms.opener + duel) % 2 else duellists
        for seat in seats:
            seat.prepare(terms.games[duel], seat is seats[0])
        ahead, turns = _fire(seats, terms)
        for seat, other in (seats, seats[::-1]):
            seat.conclude("won" if seat is ahead else "lost" if ahead else "drawn", other)
        for side, (own, other) in enumerate((duellists, duellists[::-1])):
            won = not own.fault and bool(other.fault or own is ahead)
            drawn = not (ahead or own.fault or other.fault)
            layout, cells = layout_text(other.layout or ()), self._sea.cells_text(own.cells)
            moves = Moves(self._number, layout, cells, duel, side)
            if self._supervision.with_moves:
                self.notes.append(moves)
            if own.side.spec.source and other.is_uniform:
                self.notes += evidence_of(terms.rules, [moves])
            if own.fault:
                shot, fault = own.fault
                self.notes.append(Fault(self._number, shot, fault.kind, str(fault), duel, side))
            yield _SIDE.pack(
                self._sea.fleet_bits(own.layout or ()).to_bytes(32, "little"),
                bits_of(own.cells[: engine.common.OPENING_SHOTS]).to_bytes(32, "little"),
                *(len(own.cells), turns[seats.index(own)] * (won or drawn)),
                *(FAULT_KINDS.index(own.fault[1].kind) if own.fault else 0, won),
            )
