"""A worker process on this machine. It reads pickled calls, and answers with their outcomes."""

import contextlib
import logging
import os
import pickle
import queue
import threading
import traceback
from typing import Any, NamedTuple

from simcli.system.portable import Connection, ignore_interrupts

_pipes: list[Connection] = []  # in a worker, the one to its parent


class EarlyResult(NamedTuple):
    """An early result of a call that goes on."""

    value: object


def send_report(value: object) -> None:
    _pipes[0].send(EarlyResult(value))


def _listen(pipe: Connection, calls: queue.SimpleQueue[bytes]) -> None:
    """The pipe closes however the parent ends, and then so does this process, even mid-call."""
    with contextlib.suppress(EOFError, OSError):
        while True:
            calls.put(pipe.recv_bytes())
    os._exit(1)


def work(descriptor: int) -> None:
    ignore_interrupts()
    logging.basicConfig(format="Note: %(message)s")
    pipe, calls = Connection(descriptor), queue.SimpleQueue[bytes]()
    _pipes.append(pipe)
    threading.Thread(target=_listen, args=(pipe, calls), daemon=True).start()
    with contextlib.suppress(OSError):
        while True:
            call = calls.get()
            try:
                outcome: tuple[Any, Exception | None] = pickle.loads(call)(), None
            except Exception as error:
                error.add_note(traceback.format_exc())
                outcome = None, error
            pipe.send(outcome)
