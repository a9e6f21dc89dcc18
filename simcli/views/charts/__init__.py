"""Results as pictures. Importing anything here loads matplotlib."""

import contextlib
import os
import sys


def _load_matplotlib() -> None:
    """It will not load if MPLBACKEND names what is not installed, as under a notebook's kernel.

    Charts need no backend, but the user's own plots still get the one named.
    """
    if "matplotlib" in sys.modules or not (backend := os.environ.get("MPLBACKEND")):
        return
    del os.environ["MPLBACKEND"]
    try:
        import matplotlib
    finally:
        os.environ["MPLBACKEND"] = backend
    with contextlib.suppress(ValueError):
        matplotlib.rcParams["backend"] = backend


_load_matplotlib()
