"""A built-in strategy, ready to play."""

import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from simcli.game.notation import Cell, Layout, Shot, layout_text
from simcli.game.placer import ADAPTIVE, UNIFORM, Placer
from simcli.game.rules import SALVO, Rules, firing_fields
from simcli.game.sea import Hider, engine_seed, is_secret, sea_for
from simcli.players.notes import Moves
from simcli.players.player import Ending, Findings, Played, Player, Seat, SeriesPlan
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
        self, other: "BuiltInPlayer", series: Sequence[SeriesPlan], record: bool
    ) -> tuple[bytearray, list[Moves]]:
        """Plays series that differ only in their seeds, games and openers."""
        _, sides, terms = series[0]
        dealers = [Hider(terms.rules, side.placer, terms.firing).dealer for side in sides]
        each = [
            ([s.seed for s in it.sides], it.terms.games.start, it.terms.opener) for it in series
        ]
        firing, duels = firing_fields(terms.firing), len(terms.games)
        table, moves = self._player.duel(
            other._player, dealers, firing, terms.shown, duels, each, record
        )
        places = ((it.number, *divmod(place, 2)) for it in series for place in range(2 * duels))
        return table, [
            Moves(number, *self._written(it), duel, side)
            for it, (number, duel, side) in zip(moves, places, strict=False)
        ]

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


def duel_in_engine(
    series: Sequence[SeriesPlan], sharers: int, record: bool
) -> tuple[bytes, list[Moves]]:
    """Returns the records of some series of two built-ins, and with `record` their moves."""
    _, sides, terms = series[0]
    # An adaptive placer serves one series. Other series are quicker to play together.
    groups = [[it] for it in series] if ADAPTIVE in (s.placer for s in sides) else [series]
    with (
        kept_player(sides[0].spec, terms.rules, sharers) as one,
        kept_player(sides[1].spec, terms.rules, sharers) as other,
    ):
        tables, moves = zip(*(one.duel(other, group, record) for group in groups), strict=True)
    return b"".join(tables), [it for group in moves for it in group]
