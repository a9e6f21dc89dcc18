"""Works out from a game's moves how lucky it was, and whether a bot is too lucky to be honest.

csrc/luck/luck.h and csrc/luck/peeking.h have the methods.
"""

import functools
import math
from collections.abc import Iterable, Iterator, Sequence

from simcli.base.errors import InputError
from simcli.game.placer import UNIFORM
from simcli.game.rules import Rules
from simcli.game.sea import Sea, engine_seed, sea_for
from simcli.players.builtin import BuiltInPlayer
from simcli.players.notes import GAIN_UNIT, LUCK_UNIT, Luck, Moves, PeekEvidence
from simcli.players.spec import parse_spec

# A sea is tried with these, on a seed of its own. They are the ends and the middle of the field.
_TRIAL_SHOOTERS = ("hard", "hunt", "random")
_TRIAL_SEED, _TRIAL_GAMES, _TRIAL_MEMO = 0x7121A15EED, 400, 1 << 12
_STANDARD_ERRORS = 2
_UNSEEN_NOISE = 0.01  # of the variance. No trial can prove that an aimless shooter gains nothing
_WEIGHT_STEPS, _LEAST_WEIGHT = 32, 0.1

FALSE_ACCUSATIONS = 1e-6  # a bound on the chance that a command names any honest bot


def _cells(sea: Sea, text: str) -> bytes:
    return bytes(map(sea.numbers.__getitem__, text.split()))


def engine_moves(sea: Sea, moves: Moves) -> tuple[list[tuple[int, int]], bytes]:
    """Returns the ships' ends and the shots. Raises KeyError unless battlesim wrote them."""
    ends = _cells(sea, moves.layout.replace("-", " "))
    return list(zip(ends[::2], ends[1::2], strict=True)), _cells(sea, moves.cells)


def evidence_of(rules: Rules, notes: Iterable[object]) -> Iterator[PeekEvidence]:
    """Yields the evidence of peeking in each game whose moves are among the notes.

    The uniform placer must have dealt the layouts. There is none where it is not exactly uniform.
    """
    sea = sea_for(rules)
    for note in notes if sea.dealer(UNIFORM).method != "MCMC" else ():
        if isinstance(note, Moves) and note.cells:
            gains = sea.build.bet_on_hits(sea.tables, *engine_moves(sea, note), GAIN_UNIT)
            yield PeekEvidence(note.unit, gains, note.duel, note.side)


def is_too_lucky(gains: Sequence[int], bots: float) -> bool:
    """Tests one of `bots` for peeking, from the summed gains of each bet in each of its seats.

    For an honest bot each wealth is a martingale that starts at 1, and so is their mean. By Ville's
    inequality, that ever reaches k with chance at most 1/k, however long the run goes on. A union
    bound then covers all the bots. Seats may share layouts, so their wealths are not multiplied.
    """
    # --max-faults may drop one game for another seat's fault on the same layout. At worst that
    # doubles the mean wealth.
    enough = 2 * len(gains) * bots / FALSE_ACCUSATIONS
    return sum(math.exp(min(gain / GAIN_UNIT, math.log(2 * enough))) for gain in gains) > enough


class Assessor:
    """For games at uniform layouts. `weight` multiplies their luck."""

    def __init__(self, rules: Rules, weight: float) -> None:
        self._sea = sea = sea_for(rules)
        self.engine = sea.build.Assessor(sea.tables, weight)

    def assess(self, seed: int, game: int, cells: bytes) -> Luck:
        seed = engine_seed(seed, game)
        ships = self._sea.dealer(UNIFORM).deal(seed, game)
        shots, *_ = self.engine.assess(ships, cells, seed, game)
        return Luck(game, round(LUCK_UNIT * shots))

    def assess_all(self, seed: int, notes: Iterable[object]) -> Iterator[Luck]:
        """Of each game whose moves are among the notes."""
        for note in notes:
            if isinstance(note, Moves):
                try:
                    yield self.assess(seed, note.unit, _cells(self._sea, note.cells))
                except ValueError:  # a bot that faulted may have spoilt its trail
                    yield Luck(note.unit, 0)


def _break_even(shots: Sequence[int], lucks: Sequence[int]) -> float:
    """The most weight at which luck is shown to add no noise, beyond _UNSEEN_NOISE."""
    if not (spread := sum(luck**2 for luck in lucks)):
        return 0.0
    mean = sum(shots) / len(shots)
    pairs = [(LUCK_UNIT * (own - mean), luck) for own, luck in zip(shots, lucks, strict=True)]
    slope = math.fsum(length * luck for length, luck in pairs) / spread
    misfits = [(length - slope * luck) * luck for length, luck in pairs]
    error = math.sqrt(math.fsum(misfit * misfit for misfit in misfits)) / spread
    least = slope - _STANDARD_ERRORS * error
    allowance = _UNSEEN_NOISE * math.fsum(length * length for length, _ in pairs) / spread
    return least + math.sqrt(least * least + allowance)


def _tried_weight(rules: Rules) -> float:
    assessor, weight = Assessor(rules, 1), 1.0
    for name in _TRIAL_SHOOTERS:
        player = BuiltInPlayer(parse_spec(name), rules, _TRIAL_MEMO)
        shots, lucks = list[int](), list[int]()
        for game in range(_TRIAL_GAMES):
            played = player.play(_TRIAL_SEED, range(game, game + 1), record=True)
            shots += played.shots.tolist()
            lucks += (luck.shots for luck in assessor.assess_all(_TRIAL_SEED, played.notes))
        weight = min(weight, _break_even(shots, lucks))
    return math.floor(weight * _WEIGHT_STEPS) / _WEIGHT_STEPS


@functools.cache
def luck_weight(rules: Rules) -> float:
    """How far the values of answers hold on this sea, from 0 to 1. Raises if luck is of no use."""
    sea = f"this sea, with touching {rules.touching}"
    if sea_for(rules).dealer(UNIFORM).method == "MCMC":
        raise InputError(
            f"--adjust-luck cannot be used on {sea}: it is so crowded that its layouts come from a "
            "Markov chain, so their chances are not known without bias"
        )
    if (rules.board, rules.fleet) == (Rules.board, Rules.fleet) and rules.sunk != "silent":
        return 1.0  # most of the tuning was here
    if (weight := _tried_weight(rules)) < _LEAST_WEIGHT:
        raise InputError(
            f"--adjust-luck cannot be used on {sea}: in trial games, too little of the luck could "
            "be told to be sure that it adds no noise"
        )
    return weight
