"""Standard streams that are closed, or that can no longer be written to."""

import os
import sys
from typing import TextIO


def stand_in_for_closed_streams() -> None:
    """Or the next file to be opened would take the stream's number, and all that is printed."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            stream = open(os.devnull, mode, errors="replace")  # noqa: PTH123, SIM115 (for good)
            os.set_inheritable(stream.fileno(), True)
            setattr(sys, name, stream)


def flush_or_drop(stream: TextIO) -> None:
    """Python would try again at exit, complain, and change the exit code."""
    try:
        stream.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
