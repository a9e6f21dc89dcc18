"""A bot's process. No call here can be made to wait past its deadline, or to fill memory."""

import contextlib
import logging
import os
import select
import shlex
import signal
import subprocess
import time

from simcli import engine
from simcli.base import values
from simcli.base.errors import reason
from simcli.base.values import describe_exit
from simcli.players.bots import hints
from simcli.players.bots.clock import Clock
from simcli.players.bots.nursery import Fork
from simcli.players.bots.source import ProgramSource
from simcli.players.faults import MAX_LOG, BotFault, BotLog

MAX_LINE = 1 << 16

_READ_SIZE = 1 << 16
_GRACE_SECONDS = 1.0
_PARTING_SECONDS = 0.2  # for a bot that cannot be killed to notice that its pipes have closed

# Leads the bot's process group, and ends the whole group when its input closes. The system closes
# that however this process ends, so nothing that a bot starts outlives the run.
_WATCHER = ("/bin/sh", "-c", "trap '' INT TERM HUP; read line; kill -s KILL 0")


_log = logging.getLogger(__name__)


class BotProcess:
    def __init__(
        self,
        source: ProgramSource,
        log: BotLog,
        finest_limit: float,
        shared: int | None = None,
    ) -> None:
        """With a descriptor to share, it is a Python bot's host."""
        words, copy, nothing = source.words, source.copy, subprocess.DEVNULL
        command, cwd = (copy.paths, f"{copy.root}{copy.directory}") if copy else (words, None)
        self._watcher = subprocess.Popen(
            _WATCHER, stdin=subprocess.PIPE, stdout=nothing, stderr=nothing, process_group=0
        )
        (given, self._input), (self._output, said), (self._errors, logged) = (
            os.pipe() for _ in range(3)
        )
        self._open, group = {self._input, self._output, self._errors}, self._watcher.pid
        try:
            self._process: subprocess.Popen[bytes] | Fork = (
                subprocess.Popen(
                    command, cwd=cwd, stdin=given, stdout=said, stderr=logged, process_group=group
                )
                if shared is None
                else Fork((given, said, logged, shared), group)
            )
        except OSError as error:
            self._close_pipes(*self._open)
            self._watcher.communicate()
            hint = hints.for_program(words) or hints.for_refusal(words[0], error, cwd)
            raise BotFault("crash", f"cannot run {words[0]}: {reason(error)}", hint) from None
        finally:
            for descriptor in (given, said, logged):
                os.close(descriptor)
        self._poll = select.poll()
        for descriptor in self._open:
            os.set_blocking(descriptor, False)
        for descriptor in (self._output, self._errors):
            self._poll.register(descriptor, select.POLLIN)
        self.clock, self._words = Clock(self._watcher.pid, finest_limit), words
        self.wire = engine.common.Wire(self._input, self._output, self._errors)
        self._log, self._blocked, self._ended = log, False, False

    def _close_pipes(self, *descriptors: int) -> None:
        for descriptor in self._open.intersection(descriptors):
            self._open.remove(descriptor)
            os.close(descriptor)

    def send(self, data: bytes = b"") -> None:
        """What the bot is not yet ready to read goes while its next line is awaited."""
        wire = self.wire
        wire.unsent += data
        try:
            wire.unsent = wire.unsent and wire.unsent[os.write(self._input, wire.unsent) :]
        except BlockingIOError:
            pass
        except BrokenPipeError:
            wire.unsent = b""
        if wire.unsent and not self._blocked:
            self._poll.register(self._input, select.POLLOUT)
        elif self._blocked and not wire.unsent:
            self._poll.unregister(self._input)
        self._blocked = bool(wire.unsent)

    def end_input(self) -> None:
        """Nothing may be sent afterwards."""
        self.wire.unsent = b""
        self.send()
        self._close_pipes(self._input)

    def read_line(self, deadline: float) -> bytes | None:
        """None at the deadline, which is by `clock`. Raises BotFault if no line can come."""
        late = False
        while True:
            line, found, rest = self.wire.unread.partition(b"\n")
            if len(line) > MAX_LINE:
                raise BotFault("protocol", f"wrote a line of over {MAX_LINE >> 10} KiB")
            if self._ended and not found:
                raise self._exit_fault()
            if found and not self.wire.unsent:
                self.wire.unread = rest
                return line
            if late:
                return None
            # Even when late, it looks once: the delay may have been this process's own.
            wait = deadline - self.clock.now()
            late = wait <= 0 and self.clock.is_past(deadline)
            self._exchange(0 if late else max(wait, 0.001))

    def _exchange(self, seconds: float) -> None:
        events = self._poll.poll(1000 * min(seconds, self.clock.period))
        for descriptor, _ in events:
            if descriptor == self._input:
                self.send()
            elif not (data := os.read(descriptor, _READ_SIZE)):
                self._poll.unregister(descriptor)
                self._ended |= descriptor == self._output
            elif descriptor == self._errors:
                self._log.add(data)
            elif len(self.wire.unread) <= 2 * MAX_LINE:
                self.wire.unread += data
        # A child of the bot may hold its output open after it has died.
        if not events and self._process.poll() is not None:
            self._ended = True

    def _await_exit(self) -> int | None:
        deadline = self.clock.now() + _GRACE_SECONDS
        while self._process.poll() is None and not self.clock.is_past(deadline):
            self._exchange(0.001)
        return self._process.returncode

    def _exit_fault(self) -> BotFault:
        code = self._await_exit()
        self._exchange(0)
        last_words = self._log.tail.decode(errors="replace")
        hint = hints.for_program(self._words) or hints.for_file_beside(last_words, self._words)
        return BotFault("crash", "closed its output" if code is None else describe_exit(code), hint)

    def abort(self) -> None:
        """Ends the bot with SIGABRT, and waits a moment for its last words."""
        with contextlib.suppress(PermissionError):
            self._process.send_signal(signal.SIGABRT)
            self._await_exit()

    def kill(self) -> bool:
        """Ends the bot and all that it started. Any thread may call this, to end another's wait.

        False if the bot is another user's, and so out of reach.
        """
        if self._watcher.returncode is None:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._watcher.pid, signal.SIGKILL)
        try:
            self._process.kill()  # in case it left the group
        except PermissionError:
            return False
        return True

    def close(self, farewell: bytes = b"") -> None:
        """With a farewell, the bot has a moment to exit by itself."""
        try:
            if farewell and self._input in self._open:
                self.send(farewell)
                self.end_input()
                self._await_exit()
        finally:
            if self.kill():
                self._process.wait()
            self._watcher.communicate()
            with contextlib.suppress(BlockingIOError):
                self._log.add(os.read(self._errors, MAX_LOG))
            self._close_pipes(*self._open)
            if self._remains():
                time.sleep(_PARTING_SECONDS)
            if self._remains():
                _log.warning(
                    "%s runs as another user and could not be killed, so it remains: end process "
                    "%d and the process group %d as that user",
                    *(values.shown(shlex.join(self._words)), self._process.pid, self._watcher.pid),
                )

    def _remains(self) -> bool:
        if self._process.poll() is None:
            return True
        try:
            os.killpg(self._watcher.pid, 0)
        except OSError as error:
            return isinstance(error, PermissionError)
        return False
