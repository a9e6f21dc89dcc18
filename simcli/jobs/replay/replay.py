"""A game or a duel, told again through the referee and held against the stored result."""

import itertools
import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from simcli.base.background import interruptible
from simcli.base.errors import InputError
from simcli.base.textio import Row
from simcli.game.log import Log
from simcli.game.notation import Layout, Shot
from simcli.game.odds import Choice, Odds, costliest, quick_odds
from simcli.game.referee import DuelShot, Referee, retell
from simcli.game.rules import Firing, is_salvo
from simcli.players.faults import BotFault

SHOT_COLUMNS = ("strategy", "game", "turn", "shot", "cell", "answer", "chance", "highest", "exact")
_COST_COLUMNS = ("likeliest", "cost")

_log = logging.getLogger(__name__)


class GameResult(NamedTuple):
    shots: int
    fault: str = "ok"

    def __str__(self) -> str:
        return f"took {self.shots} shots" if self.fault == "ok" else f"faulted ({self.fault})"


@dataclass(frozen=True)
class ReplayedGame:
    """One player's shots. A run's game goes on to its end, even if a duel ends before that."""

    name: str
    number: int
    layout: Layout  # that it fired at; empty if its opponent never hid one
    log: Log
    fault: BotFault | None
    score: GameResult  # as the folder would hold it
    stored: GameResult | None  # None if the folder does not hold this game
    rerun: bool = False  # whether a bot was run again, for want of its moves

    @property
    def as_stored(self) -> bool | None:
        return self.stored and self.stored == self.score


@dataclass(frozen=True)
class Step:
    seat: int
    turn: int
    fired: tuple[int, ...]  # each seat's shots before this salvo
    salvo: tuple[Shot, ...]  # of one shot, but under a salvo rule
    shot: Shot
    odds: Odds | None  # before the salvo; None in a sea too crowded to solve

    @property
    def number(self) -> int:
        return self.fired[self.seat] + self.salvo.index(self.shot) + 1

    @property
    def choice(self) -> Choice | None:
        cells = [shot.cell for shot in self.salvo]
        return Choice.of(self.shot, self.odds, cells) if self.odds else None


@dataclass(frozen=True)
class Replay:
    games: Sequence[ReplayedGame]  # in the order of firing
    firing: Firing
    dealt: str  # where the layouts come from
    subject: int = 0  # the seat that was asked for
    place: Mapping[str, int] = field(default_factory=dict)  # of a live duel: series and duel
    rival: tuple[str, int] | None = None  # whom the game was picked by, and its shots in it
    action: str = "plays game {}, against"  # between a name and its target; {} is the game
    _odds: dict[tuple[int, int], Odds | None] = field(default_factory=dict, init=False)

    @cached_property
    def shots(self) -> list[DuelShot]:
        if not all(layouts := [game.layout for game in self.games]):
            return []
        referee = Referee(self.games[0].log.rules, *layouts, firing=self.firing)
        return list(retell(referee, [[shot.cell for shot in g.log.shots] for g in self.games]))

    @property
    def winner(self) -> ReplayedGame | None:
        """A fault loses, whenever it comes."""
        sound = [game for game in self.games if not game.fault]
        if len(sound) < len(self.games):
            return sound[0] if sound else None
        return self.games[self.shots[-1].seat] if self.shots else None

    @property
    def columns(self) -> tuple[str, ...]:
        return (*SHOT_COLUMNS, *self.place)

    def odds(self, seat: int, fired: int) -> Odds | None:
        if (seat, fired) not in self._odds:
            try:
                self._odds[seat, fired] = interruptible(
                    quick_odds, self.games[seat].log.first(fired)
                )
            except InputError:
                self._odds[seat, fired] = None
        return self._odds[seat, fired]

    def salvos(self) -> Iterator[list[Step]]:
        """The shots that were named together."""
        fired, together = [0] * len(self.games), is_salvo(self.firing)
        for _, group in itertools.groupby(self.shots, lambda it: it[:2] if together else it):
            seats, turns, salvo = zip(*group, strict=True)
            seat, odds = seats[0], self.odds(seats[0], fired[seats[0]])
            yield [Step(seat, turns[0], tuple(fired), salvo, shot, odds) for shot in salvo]
            fired[seat] += len(salvo)

    def steps(self) -> Iterator[Step]:
        return itertools.chain.from_iterable(self.salvos())

    def row(self, step: Step) -> Row:
        choice, game = step.choice, self.games[step.seat]
        fields = game.name, game.number, step.turn, step.number, str(step.shot.cell)
        exact = bool(step.odds and step.odds.exact)
        chances = choice and choice.chance, choice and choice.highest, exact
        found = *fields, step.shot.answer, *chances, *self.place.values()
        return dict(zip(self.columns, found, strict=True))

    def costliest(self, seat: int) -> list[Choice]:
        return costliest(filter(None, (step.choice for step in self.steps() if step.seat == seat)))

    def cost_rows(self) -> Iterator[Row]:
        """Those of each seat's costliest shots, the costliest first."""
        for seat in range(len(self.games)):
            steps = [step for step in self.steps() if step.seat == seat]
            for choice in self.costliest(seat):
                more = zip(_COST_COLUMNS, (str(choice.likeliest), choice.cost), strict=True)
                yield self.row(steps[choice.number - 1]) | dict(more)

    def table(self, costliest_only: bool) -> tuple[tuple[str, ...], list[Row]]:
        """Its columns and rows."""
        if costliest_only:
            return (*self.columns, *_COST_COLUMNS), list(self.cost_rows())
        return self.columns, list(map(self.row, self.steps()))

    def warn_of_differences(self) -> None:
        for game in self.games:
            which = f"this {'duel' if self.place else 'game'} of {game.name}"
            if game.rerun:
                _log.warning(
                    "the folder does not hold the moves of %s, so the bot was run again; if it "
                    "keeps state or draws random numbers of its own, it may play otherwise now",
                    which,
                )
            if not game.stored:
                _log.warning("%s is not stored, so the replay could not be checked", which)
            elif not game.as_stored:
                _log.warning(
                    "the replay differs from the stored result: %s %s then, and %s now%s",
                    *(game.name, game.stored, game.score),
                    "" if game.rerun else "; the strategy or the file has changed since",
                )
