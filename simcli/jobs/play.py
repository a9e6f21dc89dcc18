"""A session of `battlesim play`: the opponent, the saved logs and the reviews of its matches."""

import contextlib
import itertools
import os
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, wait
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from simcli.base.background import Background
from simcli.base.errors import InputError, blaming, reason
from simcli.game.log import Log
from simcli.game.notation import Cell, Layout, Shot, layout_text
from simcli.game.odds import Choice, Odds, costliest
from simcli.game.placer import ADAPTIVE
from simcli.game.referee import Referee
from simcli.game.rules import fixed_shots, is_salvo
from simcli.game.sea import Hider, sea_for
from simcli.jobs.match import GAME_OF, Match, PlayRequest, Side, odds_in
from simcli.players.builtin import BuiltInPlayer
from simcli.players.factory import open_player
from simcli.players.faults import BotFault
from simcli.players.player import Ending, Findings, Player, Seat
from simcli.players.spec import parse_spec
from simcli.players.starting import check_command, why_not_start

SERIES = 100  # the matches that a bot is told to expect; after them it starts afresh

_ENDINGS: dict[Side | None, Ending] = {"opponent": "won", "you": "lost", None: "drawn"}
_EXIT_SECONDS = 1.5  # a bot has one to quit in


def check_starts(request: PlayRequest) -> None:
    """Raises if the bot cannot start, before the person places a fleet for it."""
    spec = request.strategy
    if reason := why_not_start(spec, request.rules, request.limits, request.firing):
        check = check_command(request.firing)
        raise InputError(f"{spec.name} cannot start: {reason}; {check} says more")


class Opponent:
    """A strategy that plays a series on its own thread. Its futures may raise BotFault."""

    def __init__(self) -> None:
        self._thread, self._matches_left = Background(), 0
        self._opened: Player | None = None
        self._awaited: Future[Any] | None = None
        self._stopping = self._is_bot = False
        self._hider: Hider | None = None  # only an adaptive one: any other deals with the match
        self.fleet: Future[Layout | None] | None = None  # if it may hide its own

    @property
    def _player(self) -> Player:
        assert self._opened
        return self._opened

    def prepare(self, request: PlayRequest) -> None:
        """Starts the next match, so that a slow bot loads while the person places a fleet."""
        self._is_bot = bool(request.strategy.source)
        self._awaited = hidden = self._thread.submit(lambda: self._start(request))
        self.fleet = hidden if self._is_bot or request.strategy.hides_by == ADAPTIVE else None

    def choose(self, match: Match) -> Future[Sequence[Cell]]:
        due, salvo = match.due, is_salvo(match.request.firing)
        self._awaited = choice = self._thread.submit(
            lambda: self._player.choose_salvo(due) if salvo else [self._player.choose()]
        )
        return choice

    def record(self, shot: Shot) -> None:
        self._thread.submit(lambda: self._player.record(shot))

    def incoming(self, shot: Shot) -> None:
        self._thread.submit(lambda: self._player.incoming(shot))

    def belief(self, log: Log) -> Odds | None:
        """Returns the odds as a strategy that learns sees them. It waits for the strategy."""
        chances = self._thread.submit(lambda: self._opened and self._opened.belief()).result()
        return Odds(log, chances) if chances else odds_in(log)

    def conclude(self, match: Match) -> Future[Findings | None]:
        return self._thread.submit(lambda: self._conclude(match))

    def close(self) -> None:
        """Ends the bot's processes: an idle bot is asked to quit, and any other is killed."""
        if self._stopping:
            return
        self._stopping = True
        if self._awaited and not self._awaited.done() and (busy := self._opened):
            busy.kill()
        closed = self._thread.submit(lambda: self._close_player(politely=True))
        self._thread.close()
        # A built-in leaves nothing behind, and may be deep in the engine.
        if self._is_bot and wait([closed], _EXIT_SECONDS).not_done and (slow := self._opened):
            slow.kill()

    def _start(self, request: PlayRequest) -> Layout | None:
        if not self._opened:
            self._opened = open_player(request.strategy, request.rules, request.limits)
            if self._stopping:  # `close` came too early to see it
                self._player.kill()
            self._player.await_ready()
            self._player.begin_series(SERIES)
            self._matches_left = SERIES
            if request.strategy.hides_by == ADAPTIVE:
                self._hider = Hider(request.rules, ADAPTIVE, request.firing)
        seat = Seat(request.firing, request.first == "opponent")
        self._player.start(request.seed, GAME_OF["opponent"], seat)
        layout = self._player.hide()
        return self._hider.deal(request.seed, GAME_OF["you"]) if self._hider else layout

    def _conclude(self, match: Match) -> Findings | None:
        if self._hider:
            sea = sea_for(match.request.rules)
            self._hider.watch([sea.index_of(shot.cell) for shot in match.log("you").shots])
        with contextlib.suppress(BotFault):
            if not match.fault:
                self._player.end_duel(_ENDINGS[match.winner], match.targets["opponent"])
                self._player.finish()
                findings = self._player.findings()
                self._matches_left -= 1
                if not self._matches_left:
                    self._close_player(politely=True)
                return findings
        self._close_player(politely=False)
        return None

    def _close_player(self, politely: bool) -> None:
        if self._opened:
            self._opened.close(politely)
        self._opened = None


def check_writable(path: Path, overwrite: bool) -> None:
    """Raises unless a log could be saved there. It changes nothing."""
    try:
        if not path.exists() and not path.is_symlink():
            tempfile.TemporaryFile(dir=path.parent).close()
        elif not path.is_file():
            raise InputError(f"{path} is not a plain file; name one, such as game.txt")
        elif not overwrite:
            raise InputError(f"{path} already exists; add --overwrite, or name another file")
        else:
            path.open("ab").close()
    except OSError as error:
        raise InputError(f"cannot write to {path}: {reason(error)}") from None


def saved_log(match: Match) -> str:
    """Returns the match as a log for `solve`, with all but the person's shots as comments."""
    request, name = match.request, match.request.strategy.name
    lines = [
        f"rules {request.rules}",
        f"# Against {name}, with --seed {request.seed} --firing {request.firing} "
        f"--first {request.first}",
        f"# Your fleet: {layout_text(match.targets['opponent'])}",
    ]
    if request.is_solo:
        lines[1:] = [f"# Alone, with --seed {request.seed} --firing {request.firing}"]
    lines += (str(shot) if side == "you" else f"# {name}: {shot}" for side, shot, _ in match.moves)
    if match.over:
        lines += [f"# {match.outcome}", f"# The enemy fleet: {layout_text(match.targets['you'])}"]
    return "".join(f"{line}\n" for line in lines)


def _free_name(path: Path) -> Path:
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
    return next(itertools.filterfalse(os.path.lexists, itertools.chain([path], numbered)))


class LogFile:
    """A match's saved log. Without `overwrite`, it takes a free name such as game-2.txt."""

    def __init__(self, match: Match, path: Path, overwrite: bool) -> None:
        self._match, self.path = match, path if overwrite else _free_name(path)
        self.problem: str | None = None  # why the file is not up to date

    def update(self) -> None:
        """Writes the log. A failure is kept in `problem`, so a full disk does not end the game."""
        data = saved_log(self._match).encode()
        try:
            # Written over what is there and never truncated first, so a failure keeps the old.
            self.path.touch()
            with self.path.open("r+b") as file:
                file.write(data)
                file.truncate()
            self.problem = None
        except OSError as error:
            self.problem = f"cannot write to {self.path}: {reason(error)}"


BENCHMARK = parse_spec("expert")


@dataclass(frozen=True)
class Review:
    yours: Log
    experts: Log
    choices: list[Choice]  # leaves out the positions that were too crowded to solve
    findings: Findings | None = None  # of an opponent that learns

    @property
    def costliest(self) -> list[Choice]:
        return costliest(self.choices)


def _experts_shots(match: Match) -> Iterator[Shot]:
    """Yields the shots of `expert` at the same fleet, in salvos of the person's sizes."""
    request, sizes = match.request, [len(salvo) for salvo in match.salvos("you")]
    if match.log("you").finished:
        sizes.pop()
    expert = BuiltInPlayer(BENCHMARK, request.rules, memo_size=0)
    expert.start(request.seed, GAME_OF["you"], Seat(request.firing, first=True))
    referee, unshot = Referee(request.rules, match.targets["you"]), request.rules.board.cells
    later = fixed_shots(request.firing) or (sizes or [len(request.rules.fleet)])[-1]
    for size in itertools.chain(sizes, itertools.repeat(later)):
        for cell in expert.choose_salvo(min(size, unshot)):
            expert.record(shot := referee.answer(cell))
            yield shot
            if referee.state.won:
                return
        unshot -= size


def _choices(match: Match) -> Iterator[Choice]:
    log, fired = match.log("you"), 0
    for salvo in match.salvos("you"):
        if odds := odds_in(log.first(fired)):
            yield from (Choice.of(shot, odds, [it.cell for it in salvo]) for shot in salvo)
        fired += len(salvo)


def review(match: Match, findings: Findings | None = None) -> Review:
    experts = Log(match.request.rules, tuple(_experts_shots(match)))
    return Review(match.log("you"), experts, list(_choices(match)), findings)


class PlaySession:
    def __init__(self, request: PlayRequest) -> None:
        """Starts no bot, and raises if the log could not be kept."""
        if request.save:
            with blaming("--save"):
                check_writable(request.save, request.overwrite)
        self.request = request  # of the latest match
        self.matches: list[tuple[Match, LogFile | None]] = []
        self._opponent = Opponent()

    def prepare(self) -> None:
        """Prepares the next match, while its fleet is placed."""
        if self.matches:
            self.request = self.request.rematch()
        self._opponent.prepare(self.request)

    def begin(self, layout: Layout) -> tuple[Match, Opponent, LogFile | None]:
        request = self.request
        match = Match(request, layout)
        overwrite = request.overwrite and not self.matches
        file = LogFile(match, request.save, overwrite) if request.save else None
        self.matches.append((match, file))
        return match, self._opponent, file

    def close(self) -> None:
        self._opponent.close()

    @property
    def problem(self) -> str | None:
        """Why a log could not be saved, if one could not."""
        return next((file.problem for _, file in self.matches if file and file.problem), None)

    @property
    def faulted(self) -> bool:
        return any(match.fault for match, _ in self.matches)

    def summary(self) -> Iterator[str]:
        """Yields the lines to print at exit, with any log that could not be saved."""
        for match, file in self.matches:
            yield f"Seed {match.request.seed}: {match.outcome}"
            if file:
                yield saved_log(match) if file.problem else f"The log is in {file.path}"
        if self.request.save and not self.matches:
            yield "No game was begun, so there is no log."
