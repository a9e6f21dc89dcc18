"""Measures the memory of processes."""

import contextlib
import sys
from collections.abc import Sequence

import psutil


def holds_more(processes: Sequence[psutil.Process], memory: int) -> bool:
    """Whether these processes together hold more than so many bytes."""
    sizes = dict[psutil.Process, int]()
    for process in processes:
        with contextlib.suppress(psutil.Error):
            sizes[process] = process.memory_info().rss
    if sys.platform == "linux" and len(sizes) > 1 and sum(sizes.values()) > memory:
        for process in sizes:  # this is slower, but counts the pages that forks share only once
            with contextlib.suppress(psutil.Error):
                sizes[process] = process.memory_full_info().pss
    return sum(sizes.values()) > memory
