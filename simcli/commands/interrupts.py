"""Ctrl-C and SIGTERM both raise KeyboardInterrupt, and a burst of them raises it once."""

import math
import signal
import time

# `timeout` signals a command and then its group, and people press Ctrl-C twice. The second must not
# cut short the summing up, though a later one may.
_BURST_SECONDS = 2


def handle_interrupts() -> None:
    raised = -math.inf

    def interrupt(*_: object) -> None:
        nonlocal raised
        if time.monotonic() > raised + _BURST_SECONDS:
            raised = time.monotonic()
            raise KeyboardInterrupt

    signal.signal(signal.SIGTERM, interrupt)
    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:  # as it is in a script's background job
        signal.signal(signal.SIGINT, interrupt)
