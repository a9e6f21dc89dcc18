"""Talks to a Python bot. pybot/host.py is the other end, and lists how its protocol differs."""

import contextlib
import functools
import logging
import os
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from simcli.game.notation import Layout, layout_text
from simcli.game.placer import Placer
from simcli.game.referee import IllegalShot, illegal_shot
from simcli.game.rules import Firing, firing_fields
from simcli.game.sea import Sea
from simcli.players import faults
from simcli.players.bots import hints
from simcli.players.bots.program import Program, is_ready
from simcli.players.bots.source import WRITTEN
from simcli.players.faults import BotFault, FaultKind
from simcli.players.notes import Fault, Moves
from simcli.players.player import Played, bot_seed

if TYPE_CHECKING:
    from simcli.engine import binding

_MOST_NOTED, _LONGEST_PATH = 20_000, 1024  # of the files that a Python bot says it has opened
_HOSTS_FAULTS: dict[str, FaultKind] = {"crash": "crash", "illegal": "illegal", "memory": "memory"}
# The first batch is small, so that a bot which fails in it is soon found out.
_FIRST_BATCH, _BATCH = 16, 256


def _stray_line() -> BotFault:
    return BotFault("protocol", "wrote to a file descriptor that is not its own")


@contextlib.contextmanager
def _parsing() -> Iterator[None]:
    """A line that does not parse is not the host's."""
    try:
        yield
    except ValueError:
        raise _stray_line() from None


@functools.lru_cache(maxsize=16)
def _referee_maker(sea: Sea) -> "Callable[[Layout], binding.Referee[int, str]]":
    """Its referees are for `answer_each`, and give each answer's text."""
    text_from = functools.cache(lambda fields: sea.shot_from(fields).text)
    ends_of = functools.cache(sea.ends_of)

    def refuse(cell: int) -> Exception:
        return illegal_shot(sea, sea.cells[cell]) if cell < len(sea.cells) else _stray_line()

    return lambda layout: sea.build.Referee(
        sea.tables, [list(map(ends_of, layout))], firing_fields("single"), {}, [], text_from, refuse
    )


class PythonProgram(Program):
    is_python = True

    def await_ready(self) -> None:
        self._clock.excused, self._own_work = self._saw_own_work, 0
        if (line := self._read(self._clock.now() + self._limits.start)) is None:
            raise BotFault("timeout", f"took over {self._limits.start:g} s to load")
        if not is_ready(line):
            raise _stray_line()
        self._take_abilities(line)
        self.batch_size = _FIRST_BATCH * (b"batch" in line)

    def play(self, seed: int, games: range, placer: Placer, record: bool = False) -> Played:
        shots, notes = list[int](), list[Fault | Moves]()
        while games:
            batch = games[: self.batch_size or len(games)]
            part = (self._play_batch if self.batch_size else super().play)(seed, batch, placer)
            shots += part.shots
            notes += part.notes
            games = games[len(games) if part.faulted else len(batch) :]
        return Played.of(shots, notes)

    def _play_batch(self, seed: int, games: range, placer: Placer) -> Played:
        """A fault may be any game's, or none's, so then a new process plays them one at a time."""
        layouts = [self._sea.deal(seed, game, placer) for game in games]
        try:
            fired, self.batch_size = self._fire_together(seed, games, layouts), _BATCH
        except (BotFault, IllegalShot) as error:
            self.batch_fault = fault = faults.as_fault(error)
        else:
            texts = map(layout_text, layouts), map(self._sea.cells_text, fired)
            return Played.of(map(len, fired), map(Moves, games, *texts))
        self._process.close()
        self._log.add(f"[A batch failed, so its games are played singly: {fault}]\n".encode())
        self._launch()
        self.await_ready()
        alone, self.batch_size = super().play(seed, games, placer), 0
        if not alone.faulted:
            note = "%s goes on game by game, as a batch of %d failed: %s"
            logging.getLogger(__name__).warning(note, self._source, len(games), fault)
        return alone

    def _fire_together(self, seed: int, games: range, layouts: Sequence[Layout]) -> list[bytearray]:
        """Returns each game's cells. A batch has the time of one move, and of one game."""
        sea, fired = self._sea, [bytearray() for _ in games]
        referees, playing = list(map(_referee_maker(sea), layouts)), fired.copy()
        request = f"games {' '.join(str(bot_seed(seed, game)) for game in games)}\n"
        self._start_clock()
        while True:
            line = self._move(f"{request}batch\n", "batch")
            if not playing:
                break
            with _parsing():
                cells = bytes.fromhex(line.removeprefix(b"cells").decode())
            if len(cells) != len(playing):
                raise _stray_line()
            hits, won = sea.build.Referee.answer_each(referees, cells, playing)
            request = f"hits{''.join([f',{place},{hit}' for place, hit in hits.items()])}\n"
            for place in reversed(won):
                del playing[place], referees[place]
                request += f"won {place}\n"
        self._count_time(sum(map(len, fired)))
        return fired

    def check_firing(self, firing: Firing) -> None:
        """Does nothing: a bot without `shoot_salvo` is asked for one shot after another."""

    def finish(self) -> None:
        if self._move("over\n", "end to its game") != b"ready":
            raise _stray_line()

    def exchange(self) -> list[str]:
        return []

    def _saw_own_work(self) -> bool:
        """Whether battlesim has set something up in the bot's process since the last call."""
        seen, self._own_work = self._own_work, self._wire.own_work
        return bool(seen % 2 or seen != self._own_work)

    def _move_timeout(self, awaited: str, moves: int = 1) -> BotFault:
        hook = faults.HOOKS[self._wire.hook % len(faults.HOOKS)]
        self._process.abort()  # its log then shows where it was
        what = f"{hook} did not return" if hook else f"no {awaited}"
        return faults.move_timeout(self._limits, what, moves=moves)

    def _located(self, fault: BotFault) -> BotFault:
        fault.at_shot = not self._wire.hook
        return fault

    def _layout_text(self, line: bytes) -> str:
        with _parsing():
            return bytes.fromhex(line.removeprefix(b"layout").decode()).decode()

    def _read(self, deadline: float) -> bytes | None:
        opened = self._log.opened
        while (line := self._process.read_line(deadline)) and line.startswith(b"@"):
            with _parsing():
                state, text = line[1:].decode().split()
                path = os.fsdecode(bytes.fromhex(text))
            fits = len(opened) < _MOST_NOTED and len(line) < 2 * _LONGEST_PATH
            if fits and "\0" not in path and (state == WRITTEN or path not in opened):
                opened[path] = state
            if self._clock.is_past(deadline):
                return None
        if line and line.startswith(b"!"):
            text = self._log.without_root(line[1:]).decode(errors="replace")
            kind, detail, hint, *_ = f"{text}\t\t".split("\t")
            hint = hints.for_last_words(self._source, detail) * (kind == "crash") or hint
            raise BotFault(_HOSTS_FAULTS.get(kind, "protocol"), detail, hint)
        return line
