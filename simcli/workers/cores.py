"""How many cores this process can keep busy."""

import contextlib
import math
import os
from collections.abc import Iterator
from pathlib import Path


def _quotas(groups: str, mount: Path) -> Iterator[float]:
    """In cores: of its own control groups, of either version, and of all that hold them."""
    for line in groups.splitlines():
        _, controllers, path = line.split(":", 2)
        if controllers and "cpu" not in controllers.split(","):
            continue
        names = ("cpu.cfs_quota_us", "cpu.cfs_period_us") if controllers else ("cpu.max",)
        own = Path(path.lstrip("/"))
        for folder in (own, *own.parents):
            with contextlib.suppress(OSError, ValueError):
                files = (mount / controllers / folder / name for name in names)
                quota, period = map(int, " ".join(file.read_text() for file in files).split())
                if quota > 0:
                    yield quota / period


def usable_cores(root: Path = Path("/")) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    try:
        groups = (root / "proc/self/cgroup").read_text()
    except OSError:
        groups = ""
    return math.ceil(min([cores or 1, *_quotas(groups, root / "sys/fs/cgroup")]))
