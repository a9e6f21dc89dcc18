"""A built-in strategy, ready to play."""

from simcli.game.notation import Cell, Shot
from simcli.game.placer import UNIFORM, Placer
from simcli.game.rules import Rules
from simcli.game.sea import sea_for
from simcli.players.spec import Spec


class BuiltInPlayer:
    """Plays shot by shot for a referee, or whole games inside the engine, to the same effect."""

    def __init__(self, spec: Spec, rules: Rules, memo_size: int | None = None) -> None:
        self._sea = sea = sea_for(rules)
        self._player = sea.build.Player(sea.tables, spec.kind, dict(spec.options), memo_size)

    def start(self, seed: int, game: int) -> None:
        self._player.start(seed, game)

    def choose(self) -> Cell:
        return self._sea.cells[self._player.choose()]

    def record(self, shot: Shot) -> None:
        self._player.record(self._sea.fields_of(shot))

    def play(self, seed: int, games: range, placer: Placer = UNIFORM) -> memoryview:
        """The shot count of each game, as unsigned 16-bit numbers. Releases the GIL."""
        shots = self._player.play(self._sea.dealer(placer), seed, games.start, len(games))
        return memoryview(shots).cast("H")
