"""A bot's process. No call here can be made to wait past its deadline, or to fill memory."""

import contextlib
import logging
import os
import select
import shlex
import signal
import subprocess
import time
from collections.abc import Mapping, Sequence

from simcli.base import values
from simcli.base.errors import reason
from simcli.base.words import describe_exit
from simcli.players.bots import hints
from simcli.players.bots.clock import Clock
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
        words: Sequence[str],
        log: BotLog,
        finest_limit: float,
        environment: Mapping[str, str] | None = None,
        shared: Sequence[int] = (),
    ) -> None:
        pipe, nothing = subprocess.PIPE, subprocess.DEVNULL
        self._watcher = subprocess.Popen(
            _WATCHER, stdin=pipe, stdout=nothing, stderr=nothing, process_group=0
        )
        try:
            self._process = subprocess.Popen(
                words,
                **dict.fromkeys(("stdin", "stdout", "stderr"), pipe),  # type: ignore[call-overload]
                env={**os.environ, **(environment or {})},
                pass_fds=shared,
                process_group=self._watcher.pid,
            )
        except OSError as error:
            self._watcher.communicate()
            hint = hints.for_program(words) or hints.for_refusal(words[0], error)
            raise BotFault("crash", f"cannot run {words[0]}: {reason(error)}", hint) from None
        streams = self._process.stdin, self._process.stdout, self._process.stderr
        self._input, self._output, self._errors = (stream.fileno() for stream in streams)
        self._poll = select.poll()
        for descriptor in (self._input, self._output, self._errors):
            os.set_blocking(descriptor, False)
        for descriptor in (self._output, self._errors):
            self._poll.register(descriptor, select.POLLIN)
        self.clock, self._words = Clock(self._watcher.pid, finest_limit), words
        self._log, self._unsent, self._unread, self._ended = log, b"", b"", False

    @property
    def unfinished_line(self) -> bytes:
        return self._unread

    def send(self, data: bytes) -> None:
        """What the bot is not yet ready to read goes while its next line is awaited."""
        was_waiting = bool(self._unsent)
        try:
            self._unsent += data
            self._unsent = self._unsent[os.write(self._input, self._unsent) :]
        except BlockingIOError:
            pass
        except BrokenPipeError:
            self._unsent = b""
        if self._unsent and not was_waiting:
            self._poll.register(self._input, select.POLLOUT)
        elif was_waiting and not self._unsent:
            self._poll.unregister(self._input)

    def end_input(self) -> None:
        if self._unsent:
            self._poll.unregister(self._input)
        self._unsent = b""
        self._process.stdin.close()

    def read_line(self, deadline: float) -> bytes | None:
        """None at the deadline, which is by `clock`. Raises BotFault if no line can come."""
        late = False
        while True:
            line, found, rest = self._unread.partition(b"\n")
            if len(line) > MAX_LINE:
                raise BotFault("protocol", f"wrote a line of over {MAX_LINE >> 10} KiB")
            if self._ended and not found:
                raise self._exit_fault()
            if found and not self._unsent:
                self._unread = rest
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
                self.send(b"")
            elif not (data := os.read(descriptor, _READ_SIZE)):
                self._poll.unregister(descriptor)
                self._ended |= descriptor == self._output
            elif descriptor == self._errors:
                self._log.add(data)
            elif len(self._unread) <= 2 * MAX_LINE:
                self._unread += data
        # A child of the bot may hold its output open after it has died.
        if not events and self._process.poll() is not None:
            self._ended = True

    def _await_exit(self) -> int | None:
        deadline = self.clock.now() + _GRACE_SECONDS
        while self._process.poll() is None and not self.clock.is_past(deadline):
            self._exchange(0.001)
        return self._process.returncode  # type: ignore[no-any-return]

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
            if farewell:
                self.send(farewell)
                self.end_input()
                self._await_exit()
        finally:
            if self.kill():
                self._process.wait()
            self._watcher.communicate()
            with contextlib.suppress(BlockingIOError):
                self._log.add(os.read(self._errors, MAX_LOG))
            for stream in (self._process.stdin, self._process.stdout, self._process.stderr):
                stream.close()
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
