"""Finds one game or duel of a stored run or contest, and replays it through the referee."""

import contextlib
import itertools
import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from simcli.base import values
from simcli.base.background import interruptible
from simcli.base.errors import InputError, blaming
from simcli.base.textio import Row
from simcli.game.log import Log
from simcli.game.notation import Layout, Shot
from simcli.game.odds import Choice, Odds, costliest, quick_odds
from simcli.game.placer import find_placer
from simcli.game.referee import DuelShot, Referee, replay_duel
from simcli.game.rules import Firing, Rules, is_salvo
from simcli.game.sea import is_secret
from simcli.jobs.games import (
    GameRecord,
    parse_moves,
    parse_unit,
    play_again,
    rules_of,
    stored_games,
)
from simcli.players.faults import BotFault
from simcli.players.spec import spec_named
from simcli.settings.config import Config, Contest, Labels, opener
from simcli.settings.parsing import PARSERS, Parsers, Setting, just_one, parse_settings
from simcli.stats.tally import BLOCK
from simcli.store.changes import listed, version_changes
from simcli.store.formats import FAULTS, MOVES
from simcli.store.store import Store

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
    change: str  # in battlesim, if the game was played again; its score may still match

    @property
    def as_stored(self) -> bool | None:
        return False if self.change else self.stored and self.stored == self.score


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
    _odds: dict[tuple[int, int], Odds | None] = field(default_factory=dict, init=False)

    @property
    def rules(self) -> Rules:
        return self.games[0].log.rules

    @cached_property
    def _referee(self) -> Referee:
        return Referee(self.rules, *(g.layout for g in self.games), firing=self.firing)

    @cached_property
    def shots(self) -> list[DuelShot]:
        cells = [[shot.cell for shot in game.log.shots] for game in self.games]
        return list(replay_duel(self._referee, cells)) if all(g.layout for g in self.games) else []

    @property
    def drawn(self) -> bool:
        is_sound = not any(game.fault for game in self.games)
        return bool(self.shots) and self._referee.state.drawn and is_sound

    @property
    def winner(self) -> ReplayedGame | None:
        """A fault loses, whenever it comes."""
        sound = [game for game in self.games if not game.fault]
        if len(sound) < len(self.games):
            return sound[0] if sound else None
        return self.games[self._referee.state.seat] if self.shots and not self.drawn else None

    @property
    def columns(self) -> tuple[str, ...]:
        return (*SHOT_COLUMNS, *self.place)

    def odds(self, seat: int, fired: int) -> Odds | None:
        if (seat, fired) not in self._odds:
            log = self.games[seat].log.first(fired)
            try:
                self._odds[seat, fired] = interruptible(quick_odds, log)
            except InputError:
                self._odds[seat, fired] = None
        return self._odds[seat, fired]

    def fired_together(self) -> Iterator[tuple[int, int, tuple[Shot, ...]]]:
        """Yields the seat, the turn and the shots of each group that was fired together."""
        together = is_salvo(self.firing)
        for _, group in itertools.groupby(self.shots, lambda it: it[:2] if together else it):
            seats, turns, salvo = zip(*group, strict=True)
            yield seats[0], turns[0], salvo

    def salvos(self) -> Iterator[list[Step]]:
        """Yields the same groups as steps, which takes the time to find their odds."""
        fired = [0] * len(self.games)
        for seat, turn, salvo in self.fired_together():
            odds = self.odds(seat, fired[seat])
            yield [Step(seat, turn, tuple(fired), salvo, shot, odds) for shot in salvo]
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
        """Yields the rows of each seat's costliest shots, the costliest first."""
        for seat in range(len(self.games)):
            steps = [step for step in self.steps() if step.seat == seat]
            for choice in self.costliest(seat):
                more = zip(_COST_COLUMNS, (str(choice.likeliest), choice.cost), strict=True)
                yield self.row(steps[choice.number - 1]) | dict(more)

    def table(self, costliest_only: bool) -> tuple[tuple[str, ...], list[Row]]:
        """Returns the columns and the rows of all shots, or of only the costliest."""
        if costliest_only:
            return (*self.columns, *_COST_COLUMNS), list(self.cost_rows())
        return self.columns, list(map(self.row, self.steps()))

    def warn_of_differences(self) -> None:
        for game in self.games:
            which = f"this {'duel' if self.place else 'game'} of {game.name}"
            if game.change:
                _log.warning("%s is not the one that was stored: %s", which, game.change)
            elif not game.stored:
                _log.warning("%s is not stored, so the replay could not be checked", which)
            elif not game.as_stored:
                _log.warning(
                    "the replay differs from the stored result: %s %s then, and %s now; "
                    "the strategy or the file has changed since",
                    *(game.name, game.stored, game.score),
                )


_Sources = Mapping[str, str]  # the name of each setting that was given, for messages
# The settings that pick a game in each kind of folder.
_KEYS = {"run": ("game", "lost_to", "placer", "touching", "firing"), "contest": ("series", "duel")}
_EXTREMES = ("worst", "best")
_FEATURED_GAMES = 200  # a report's duel is among so many, so that its time does not grow with them
_FEATURED_PAIRS = 3  # that it tries


def _game(value: object) -> int | str:
    if isinstance(value, str) and value.strip().isalpha():
        return values.choice(value, _EXTREMES, "game")
    return parse_unit(value)


REPLAY_PARSERS: Parsers = {
    "placer": lambda value: just_one(PARSERS["placer"])(value).name,
    "touching": just_one(PARSERS["touching"]),
    "firing": just_one(PARSERS["firing"]),
    "strategy": values.text,
    "vs": values.text,
    "game": _game,
    "lost_to": values.text,
    "series": parse_unit,
    "duel": parse_unit,
}


def shown_seed(seed: int) -> str:
    return "kept secret" if is_secret(seed) else str(seed)


def _replayed(store: Store, records: Sequence[GameRecord]) -> list[ReplayedGame]:
    """Returns each game with its shots. One that lacks its moves is played again."""
    config, is_live = store.config, store.kind == "contest"
    faults = (it.fault or it.opponent_fault for it in records)
    forfeit = is_live and any(it and it.kind == "forfeit" for it in faults)
    lacking = [it for it in records if not (it.moves or forfeit)]
    again, games, stopped = {it[:3]: it for it in play_again(store, lacking)}, [], []
    for stored in records:
        now, rules = again.get(stored[:3], stored), rules_of(config, stored.labels)
        with blaming(where := f"{store.folder / MOVES}, {stored.describe(config)}"):
            layout, log = parse_moves(rules, now.moves)
        fault = now.fault and BotFault(now.fault.kind, now.fault.detail)
        shots = rules.board.cells if fault and not is_live else len(log.shots)
        score = GameResult(shots, fault.kind if fault else "ok")
        kind = stored.fault.kind if stored.fault else "ok"
        kept = None if stored.shots is None else GameResult(stored.shots, kind)
        number = stored.unit * config.unit_size + stored.duel
        change = ""
        if stored[:3] in again:
            lane = config.only(config.seats[stored.labels].lane)
            change = listed(version_changes(store.manifest, lane).values())
        games.append(
            ReplayedGame(stored.labels[0], number, layout, log, fault, score, kept, change)
        )
        stopped += [] if fault or log.finished else [where]
    if len(stopped) > is_live:  # one side of a live duel stops when the other's game ends
        raise InputError(f"{stopped[0]}: the shots stop short, and {FAULTS} has no fault for them")
    return games


def _highest(store: Store, weights: Mapping[Labels, int], what: str) -> tuple[int, int, list[int]]:
    """Finds a run's first game with the highest weighted sum of these seats' shots.

    Returns that sum, the game's number and each seat's shots.
    """
    reader, found = store.reader, []
    lanes = [reader.seats[labels].lane for labels in weights if labels in reader.seats]
    for batch in reader.batches(kinds=()) if len(lanes) == len(weights) else ():
        shots = batch.table[lanes].astype(np.int64)
        if len(held := np.flatnonzero(shots.all(axis=0))):
            sums = list(weights.values()) @ shots[:, held]
            best = held[sums.argmax()]
            found.append((int(sums.max()), batch.units[best], shots[:, best].tolist()))
    if not found:
        raise InputError(f"{what} cannot be found without games.csv; give --game a number")
    return max(found, key=lambda it: it[0])


def _in_run(store: Store, names: Labels, asked: dict[str, Any], sources: _Sources) -> Replay:
    config = store.config
    assert isinstance(config, Config)
    placers = [placer.name for placer in config.placer]
    if "placer" in asked:
        asked["placer"] = find_placer(asked["placer"], placers)
    offered = {"placer": placers, "touching": config.touching, "firing": config.firing}
    for key, played in offered.items():
        if asked.setdefault(key, played[0]) not in played:
            raise InputError(f"{sources[key]}: the run played only {', '.join(played)}")
    seats: list[Labels] = [(name, asked["placer"], asked["touching"]) for name in names]
    own, game, rival = seats[0], asked.get("game", 0), None
    if "lost_to" in asked:
        with blaming(sources["lost_to"]):
            if "game" in asked:
                raise InputError(f"it picks the game, so leave out {sources['game']}")
            other = spec_named(asked["lost_to"], config.strategy).name
            loss, game, shots = _highest(store, {own: 1, (other, *own[1:]): -1}, "that game")
            if loss <= 0:
                raise InputError(f"{names[0]} never took more shots than {other}")
            rival = other, shots[1]
    with blaming(sources.get("game", "--game")):
        if game in _EXTREMES:
            _, game, _ = _highest(store, {own: 1 if game == "worst" else -1}, f"the {game} game")
        if game >= config.games:
            raise InputError(f"the run has games 0 to {config.games - 1:,}, not {game:,}")
        # The second player of a duel fires at the other layout of the block.
        numbers = [game, game + 1 if game % BLOCK == 0 else game - 1][: len(seats)]
        if numbers[-1] == config.games:
            raise InputError(f"game {game:,} is the run's odd last game, which is in no duel")
    wanted = zip(seats, numbers, strict=True)
    records = [next(stored_games(store, [seat], [number])) for seat, number in wanted]
    dealt = f"{asked['placer']} layouts, seed {shown_seed(config.seed)}"
    return Replay(_replayed(store, records), asked["firing"], dealt, rival=rival)


def _in_contest(store: Store, names: Labels, asked: dict[str, Any], sources: _Sources) -> Replay:
    contest = store.config
    assert isinstance(contest, Contest)
    place = {key: asked.get(key, 0) for key in _KEYS["contest"]}
    for key, count in (("series", contest.series), ("duel", contest.duels)):
        if place[key] >= count:
            raise InputError(f"{sources[key]}: expected 0 to {count - 1:,}, got {place[key]:,}")
    if names not in contest.seats:
        raise InputError("{} and {} did not meet in this contest".format(*names))
    series, duel = place.values()
    subject = (opener(names, series) + duel) % 2
    seats = [names[::-1], names] if subject else [names, names[::-1]]
    records = [it for it in stored_games(store, seats, [series]) if it.duel == duel]
    dealt = f"seed {shown_seed(contest.seed)}, series {series}, duel {duel}"
    return Replay(_replayed(store, records), contest.firing, dealt, subject, place)


_FINDERS = {"run": _in_run, "contest": _in_contest}


def _players(store: Store, asked: Mapping[str, str], sources: _Sources) -> Labels:
    """Returns the players that were asked for. A name may be left out if there is no choice."""
    field, live = store.config.strategy, store.kind == "contest"
    keys = ("strategy", "vs") if live or "vs" in asked else ("strategy",)
    found = dict[str, str]()
    for key in sorted(keys, key=lambda key: key not in asked):
        left = [spec.name for spec in field if not (live and spec.name in found.values())]
        with blaming(sources.get(key, f"--{key}")):
            if key not in asked and len(left) > 1 + (live and not found):
                raise InputError(f"name one of these: {', '.join(left)}")
            found[key] = spec_named(asked[key], field).name if key in asked else left[0]
    return tuple(found[key] for key in keys)


def find_replay(store: Store, settings: Sequence[Setting]) -> Replay:
    """Returns the replay that these flags or Python arguments ask for."""
    asked, sources = parse_settings(settings, REPLAY_PARSERS), {s.key: s.source for s in settings}
    for key in asked.keys() - {"strategy", "vs", *_KEYS[store.kind]}:
        own = ", ".join(f"--{key.replace('_', '-')}" for key in _KEYS[store.kind])
        raise InputError(f"{sources[key]}: {store.folder} holds a {store.kind}, which takes {own}")
    replay = _FINDERS[store.kind](store, _players(store, asked, sources), asked, sources)
    store.log_warnings()
    return replay


def _first_clean_duel(store: Store, names: Labels) -> dict[str, Any] | None:
    """Returns the settings that pick a pair's first duel without a fault, if they met."""
    if store.kind == "contest":
        sound = (game.duel for game in stored_games(store, [names], [0]) if game.is_fault_free)
        return {"duel": next(sound, 0)} if names in store.config.seats else None
    seats = [next(seat for seat in store.config.seats if seat[0] == name) for name in names]
    blocks = range(min(store.units, _FEATURED_GAMES) // BLOCK)
    games = stored_games(store, seats, range(len(blocks) * BLOCK))
    faulted = {game.unit // BLOCK for game in games if game.fault}
    return {"game": BLOCK * min(set(blocks) - faulted, default=0)} if blocks else None


def featured_duel(store: Store, ranked: Sequence[str]) -> Replay | None:
    """Returns a duel for a report: the first without a fault of the best two that can be shown.

    It returns None rather than fail. A strategy that is alone meets itself.
    """
    with contextlib.suppress(InputError, OSError):
        has_moves = (store.folder / MOVES).exists() or store.is_lost(MOVES)
        known = {spec.name for spec in store.config.strategy if has_moves or not spec.source}
        field = [name for name in ranked if name in known]
        pairs = (
            (better, name)
            for at, name in enumerate(field)
            for better in field[: at + (len(field) == 1)]
        )
        duels = ((pair, asked) for pair in pairs if (asked := _first_clean_duel(store, pair)))
        for pair, asked in itertools.islice(duels, _FEATURED_PAIRS):
            with contextlib.suppress(InputError):
                replay = _FINDERS[store.kind](store, pair, asked, {})
                if False not in (game.as_stored for game in replay.games):
                    return replay
    return None
