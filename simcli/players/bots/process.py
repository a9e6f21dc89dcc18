"""A bot's process. No call here can be made to wait past its deadline, or to fill memory."""

import dataclasses
import logging
import os
import pickle
import tempfile

from simcli import engine
from simcli.base.errors import InputError, reason
from simcli.base.values import describe_exit
from simcli.game.rules import Rules
from simcli.players.bots import hints
from simcli.players.bots.source import OBJECT, ProgramSource, Source
from simcli.players.bots.tree import sandbox_of
from simcli.players.faults import MEMORY, TRUST, BotFault, BotLog, Limits
from simcli.system.child import Child
from simcli.system.clock import Clock
from simcli.system.launch import MOST_TASKS, OWN_FILES, Ending, Launch, SandboxError

MAX_LINE = 1 << 16

_HOST = "simcli.pybot.host"
_GRACE_SECONDS = 1.0

_log = logging.getLogger(__name__)


class BotProcess:
    def __init__(self, source: Source, rules: Rules, limits: Limits, log: BotLog) -> None:
        """Starts a bot that has its copy. Raises InputError if it cannot be confined."""
        copy = source.copy
        assert copy is not None
        sandbox, self._source = sandbox_of(source, copy), source
        if sandbox:
            copy = copy._replace(root=OWN_FILES, entrants=())
        is_trusted = not sandbox and (limits.trust or source.target == OBJECT)
        log.root, self._memory = copy.root, limits.memory or (None if is_trusted else MEMORY)
        launch = Launch(copy.paths, copy.inside(copy.directory), sandbox, self._memory)
        (given, self._input), (output, said), (errors, logged) = (os.pipe() for _ in range(3))
        ours, theirs = (self._input, output, errors), (given, said, logged)
        self._open = set(ours)
        try:
            if isinstance(source, ProgramSource):
                self.wire, self._child = engine.common.Wire(*ours), Child(launch, theirs)
            else:
                payload = pickle.dumps((dataclasses.replace(source, copy=copy), rules))
                launch = launch._replace(command=(), payload=payload)
                with tempfile.TemporaryFile() as shared:
                    shared.truncate(engine.common.SHARED_BYTES)
                    mailboxes = -1 if source.speaks_protocol else shared.fileno()
                    self.wire = engine.common.Wire(*ours, mailboxes)
                    self._child = Child(launch, (*theirs, shared.fileno()), _HOST)
        except (OSError, SandboxError) as error:
            self._close_pipes(*ours)
            if isinstance(error, OSError):
                raise BotFault("crash", f"cannot start a process: {reason(error)}") from None
            raise InputError(hints.cannot_confine(str(error))) from None
        finally:
            for descriptor in theirs:
                os.close(descriptor)
        self.clock = Clock(self._child.processes, limits.finest)
        self._log, self._has_exited = log, False

    def _close_pipes(self, *descriptors: int) -> None:
        for descriptor in self._open.intersection(descriptors):
            self._open.remove(descriptor)
            os.close(descriptor)

    def send(self, data: bytes = b"") -> None:
        """Sends what the pipe takes now. The rest goes while the bot's next line is awaited."""
        self.wire.unsent += data
        self.wire.flush()

    def end_input(self) -> None:
        """Closes the bot's input. Nothing may be sent afterwards."""
        self.wire.unsent = b""
        self._close_pipes(self._input)

    def read_line(self, deadline: float) -> bytes | None:
        """Returns a line, or None at `clock`'s deadline. Raises BotFault if none can come."""
        late = False
        while True:
            line, found, rest = self.wire.unread.partition(b"\n")
            if len(line) > MAX_LINE:
                raise BotFault("protocol", f"wrote a line of over {MAX_LINE >> 10} KiB")
            if self.wire.ended and not found:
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
        said, logged = self.wire.exchange(min(seconds, self.clock.period))
        if logged:
            self._log.add(logged)
        if len(self.wire.unread) <= 2 * MAX_LINE:
            self.wire.unread += said
        # A child of the bot may hold its output open after it has died.
        if self._has_exited and not said:
            self.wire.ended = True
        self._has_exited = not (said or logged) and self._child.poll() is not None

    def _await_exit(self) -> Ending | None:
        deadline = self.clock.now() + _GRACE_SECONDS
        while self._child.poll() is None and not self.clock.is_past(deadline):
            self._exchange(0.001)
        return self._child.poll()

    def _exit_fault(self) -> BotFault:
        ending, source = self._await_exit(), self._source
        self._exchange(0)
        if ending == "memory":
            limit = f"{(self._memory or 0) >> 20:,} MiB"
            return BotFault("memory", f"used over {limit} of memory (--memory-limit)")
        if ending == "tasks":
            return BotFault("crash", f"had over {MOST_TASKS} processes and threads", TRUST)
        if isinstance(ending, OSError):
            program = source.words[0] if isinstance(source, ProgramSource) else source.target
            hint = hints.for_program(source, ending)
            return BotFault("crash", f"cannot run {program}: {reason(ending)}", hint)
        last_words = self._log.tail.decode(errors="replace")
        hint = hints.for_program(source) or hints.for_last_words(source, last_words)
        detail = describe_exit(ending) if isinstance(ending, int) else "closed its output"
        return BotFault("crash", detail, hint)

    def abort(self) -> None:
        """Ends the bot with SIGABRT, and waits a moment for its last words."""
        self._child.abort()
        self._await_exit()

    def kill(self) -> None:
        """Ends the bot and all that it started. Any thread may call this, to end another's wait."""
        self._child.kill()

    def close(self, farewell: bytes = b"") -> None:
        """Ends the bot. With a farewell, it has a moment to exit by itself."""
        try:
            if farewell and self._input in self._open:
                self.send(farewell)
                self.end_input()
                self._await_exit()
        finally:
            is_gone = self._child.close()
            self._exchange(0)
            self._close_pipes(*self._open)
            if not is_gone:
                _log.warning(
                    "%s could not be killed, and may run as another user: end what is below "
                    "process %d",
                    *(self._source.stem, self._child.supervisor_pid),
                )
