"""A built-in strategy, ready to play."""

import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from simcli.game.notation import Cell, Layout, Shot, layout_text
from simcli.game.placer import UNIFORM, Placer
from simcli.game.rules import SALVO, Rules, firing_fields
from simcli.game.sea import Hider, engine_seed, is_secret, sea_for
from simcli.players.notes import Moves
from simcli.players.player import Dueled, Ending, Findings, Played, Player, Seat, Side, Terms
from simcli.players.spec import Spec

if TYPE_CHECKING:
    from simcli.engine import binding

# The memos of a thread's kept players share this many nodes, of 16 bytes each.
_MEMO_NODES = 18 << 20

_thread = threading.local()


class BuiltInPlayer(Player):
    """It plays whole games inside the engine, without the GIL."""

    def __init__(self, spec: Spec, rules: Rules, memo_size: int | None = None) -> None:
        self._sea = sea = sea_for(rules)
        self._player = sea.build.Player(sea.tables, spec.kind, dict(spec.options), memo_size)
        self._learns, self._disarms = spec.learns, False
        if spec.prior and spec.prior != UNIFORM:
            self._player.expect(sea.dealer(spec.prior))

    def play(
        self, seed: int, games: range, placer: Placer = UNIFORM, record: bool = False
    ) -> Played:
        dealer, play = self._sea.dealer(placer), self._player.play
        if is_secret(seed):
            each = [play(dealer, engine_seed(seed, game), game, 1, record) for game in games]
            shots, moves = bytearray().join(it[0] for it in each), [m for it in each for m in it[1]]
        else:
            shots, moves = play(dealer, seed, games.start, len(games), record)
        notes = (Moves(game, *self._written(it)) for game, it in enumerate(moves, games.start))
        return Played(memoryview(shots).cast("H"), tuple(notes))

    def duel(
        self, other: Player, sides: Sequence[Side], terms: Terms, record: bool
    ) -> Dueled | None:
        if not isinstance(other, BuiltInPlayer) or any(is_secret(side.seed) for side in sides):
            return None
        dealers = [Hider(terms.rules, side.placer, terms.firing).dealer for side in sides]
        seeds = [side.seed for side in sides]
        firing = firing_fields(terms.firing)
        series = firing, terms.shown, terms.opener, terms.games.start, len(terms.games)
        table, moves = self._player.duel(other._player, dealers, seeds, *series, record)
        return Dueled(bytes(table), list(map(self._written, moves)))

    def _written(self, moves: "binding.MovesFields") -> tuple[str, str]:
        ships, cells = moves
        return layout_text(tuple(map(self._sea.placement_at, ships))), self._sea.cells_text(cells)

    def begin_series(self, duels: int) -> None:
        self._player.start_series()

    def end_duel(self, ending: Ending, layout: Layout | None) -> None:
        if self._learns:
            self._player.end_duel(list(map(self._sea.ends_of, layout)) if layout else None)

    def belief(self) -> list[float] | None:
        return self._player.belief()

    def findings(self) -> Findings | None:
        found = self._player.findings()
        return found and Findings(*found)

    def start(self, seed: int, game: int, seat: Seat | None = None) -> None:
        self._player.start(engine_seed(seed, game), game)
        self._disarms = bool(seat and seat.firing == SALVO)

    def choose(self) -> Cell:
        return self._sea.cells[self._player.choose()]

    def choose_salvo(self, count: int) -> list[Cell]:
        return [self._sea.cells[cell] for cell in self._player.choose_salvo(count, self._disarms)]

    def record(self, shot: Shot) -> None:
        self._player.record(self._sea.fields_of(shot))


class KeptPlayer(BuiltInPlayer):
    """It outlives its use for the sake of its memo, without which `exact` is 100 times slower."""

    in_use = False

    def close(self, politely: bool) -> None:
        self.in_use = False


def kept_player(spec: Spec, rules: Rules, sharers: int) -> KeptPlayer:
    """Returns one of this thread's. Entrants that differ only in name or placer share them."""
    kept: dict[tuple[Any, ...], list[KeptPlayer]] = vars(_thread).setdefault("players", {})
    nodes = _MEMO_NODES // sharers
    key = nodes, rules, spec.kind, spec.options, spec.prior
    if not (player := next((it for it in kept.get(key, ()) if not it.in_use), None)):
        if nodes + sum(size * len(alike) for (size, *_), alike in kept.items()) > _MEMO_NODES:
            kept.clear()  # some are an earlier run's, since a cluster's threads outlive it
        kept.setdefault(key, []).append(player := KeptPlayer(spec, rules, nodes))
    player.in_use = True
    return player
