"""Exit codes. Scripts depend on them."""

COULD_NOT_FINISH = 1
BAD_INPUT = 2
REGRESSION = 3
BOT_FAULTED = 4
INTERRUPTED = 130
