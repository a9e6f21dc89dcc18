"""A bot's process. No call here can be made to wait past its deadline, or to fill memory."""

import contextlib
import os
import select
import signal
import subprocess
from collections.abc import Mapping, Sequence

from simcli.base.errors import reason
from simcli.base.words import describe_exit
from simcli.players.bots import clock
from simcli.players.faults import MAX_LOG, BotFault, BotLog

MAX_LINE = 1 << 16

_READ_SIZE = 1 << 16
_GRACE_SECONDS = 1.0

# Leads the bot's process group, and ends the whole group when its input closes. The system closes
# that however this process ends, so nothing that a bot starts outlives the run.
_WATCHER = ("/bin/sh", "-c", "trap '' INT TERM HUP; read line; kill -s KILL 0")


def _hint(program: str, error: OSError) -> str:
    if not os.path.isfile(program):  # noqa: PTH113 (Path's may raise)
        return ""
    if "/" not in program:
        return f"; for the file here, write ./{program}"
    if isinstance(error, PermissionError):
        return "; compile it, make it executable, or put its interpreter first"
    return ""


class BotProcess:
    def __init__(
        self,
        words: Sequence[str],
        log: BotLog,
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
            hint = _hint(words[0], error)
            raise BotFault("crash", f"cannot run {words[0]}: {reason(error)}{hint}") from None
        streams = self._process.stdin, self._process.stdout, self._process.stderr
        self._input, self._output, self._errors = (stream.fileno() for stream in streams)
        self._poll = select.poll()
        for descriptor in (self._input, self._output, self._errors):
            os.set_blocking(descriptor, False)
        for descriptor in (self._output, self._errors):
            self._poll.register(descriptor, select.POLLIN)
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
        """None at the deadline, which is by clock.now. Raises BotFault if no line can come."""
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
            wait = deadline - clock.now()
            late = wait <= 0
            self._exchange(max(wait, 0))

    def _exchange(self, seconds: float) -> None:
        events = self._poll.poll(1000 * min(seconds, clock.LOOK_SECONDS))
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
        deadline = clock.now() + _GRACE_SECONDS
        while self._process.poll() is None and clock.now() < deadline:
            self._exchange(0.001)
        return self._process.returncode  # type: ignore[no-any-return]

    def _exit_fault(self) -> BotFault:
        code = self._await_exit()
        return BotFault("crash", "closed its output" if code is None else describe_exit(code))

    def abort(self) -> None:
        """Ends the bot with SIGABRT, and waits a moment for its last words."""
        self._process.send_signal(signal.SIGABRT)
        self._await_exit()

    def kill(self) -> None:
        """Ends the bot and all that it started. Any thread may call this, to end another's wait."""
        if self._watcher.returncode is None:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._watcher.pid, signal.SIGKILL)
        self._process.kill()  # in case it left the group

    def close(self, farewell: bytes = b"") -> None:
        """With a farewell, the bot has a moment to exit by itself."""
        try:
            if farewell:
                self.send(farewell)
                self.end_input()
                self._await_exit()
        finally:
            self.kill()
            self._watcher.communicate()
            with self._process, contextlib.suppress(BlockingIOError):
                self._log.add(os.read(self._errors, MAX_LOG))
