"""How the process ends: its exit codes, Ctrl-C and SIGTERM, and closed standard streams.

Scripts depend on the exit codes. This is loaded before click, so that a signal is handled at once.
"""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from types import FrameType
from typing import TextIO

COULD_NOT_FINISH = 1
BAD_INPUT = 2
REGRESSION = 3
BOT_FAULTED = 4
INTERRUPTED = 130


# `timeout` signals a command and then its group, and people press Ctrl-C twice. The second must not
# cut short the writing of results, though a later one may.
_BURST_SECONDS = 2
_RETRY_SECONDS = 0.01


def _handle(handler: Callable[..., None]) -> None:
    signal.signal(signal.SIGTERM, handler)
    signal.signal(getattr(signal, "SIGBREAK", signal.SIGTERM), handler)  # Windows' Ctrl-Break
    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:  # as it is in a script's background job
        signal.signal(signal.SIGINT, handler)


def exit_on_interrupt() -> None:
    """Makes a signal end the process at once, for when there is nothing to clean up."""
    _handle(lambda *_: os._exit(INTERRUPTED))


def _loading(frame: FrameType | None) -> str | None:
    """Returns the name of the outermost module that is being imported, if any."""
    outermost = None
    while frame:
        name = frame.f_globals.get("__name__")
        if frame.f_code.co_name == "<module>" and name != "__main__":
            outermost = name
        frame = frame.f_back
    return outermost


class Interrupts:
    """Within its `with` block, Ctrl-C and SIGTERM raise KeyboardInterrupt, once for a burst.

    It is raised again if it was lost. Python drops what a finaliser raises, and some libraries
    catch everything as they load, or raise an error of their own instead.
    """

    def __enter__(self) -> None:
        # It is loaded now, since an import that is interrupted holds the lock on all others.
        from simcli.system.portable import interrupt_main_thread

        self._interrupt = interrupt_main_thread
        self._raised: float | None = None
        self._was_lost: Callable[[], bool] | None = None
        self._retry: threading.Timer | None = None
        self._report, sys.unraisablehook = sys.unraisablehook, self._dropped
        _handle(self._signalled)

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        sys.unraisablehook = self._report
        if self._retry:
            self._retry.cancel()
        if self._raised is not None and isinstance(error, Exception):
            raise KeyboardInterrupt

    def _signalled(self, _: int, frame: FrameType | None) -> None:
        was_lost, self._was_lost = self._was_lost, None
        is_new = self._raised is None or time.monotonic() > self._raised + _BURST_SECONDS
        if is_new or (was_lost and was_lost()):
            self._raise(frame)

    def _raise(self, frame: FrameType | None) -> None:
        self._raised = time.monotonic()
        if module := _loading(frame):
            self._again_if(lambda: module in sys.modules)  # a failed import leaves no entry
        raise KeyboardInterrupt

    def _dropped(self, error: "sys.UnraisableHookArgs") -> None:
        if error.exc_type is KeyboardInterrupt:
            self._again_if(lambda: True)
        else:
            self._report(error)

    def _again_if(self, was_lost: Callable[[], bool]) -> None:
        def retry() -> None:
            self._was_lost = was_lost
            self._interrupt()

        self._retry = threading.Timer(_RETRY_SECONDS, retry)
        self._retry.start()


def reopen_closed_streams() -> None:
    """Opens the null device in place of each closed standard stream.

    Otherwise the next file to be opened would take the stream's number, and all that is printed.
    """
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            stream = open(os.devnull, mode, errors="replace")  # noqa: PTH123, SIM115 (stays open)
            os.set_inheritable(stream.fileno(), True)
            setattr(sys, name, stream)


def flush_or_drop(stream: TextIO) -> None:
    """Flushes a stream, or discards its output if it can no longer be written to.

    Otherwise Python would try again at exit, print an error and change the exit code.
    """
    try:
        stream.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
