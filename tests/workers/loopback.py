"""A Dask cluster that listens on 127.0.0.1 alone, and contacts nothing else."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from simcli.base.errors import RunError

# Without a host, Dask finds its own address by opening a socket towards a public one. Even with
# no dashboard it serves HTTP, on every interface unless it is given one.
_LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
_START_SECONDS = 60


class LoopbackCluster:
    """A scheduler, and worker processes of one thread unless told otherwise."""

    def __init__(self, folder: Path, stack: contextlib.ExitStack) -> None:
        self._folder, self._stack, self._started = folder, stack, 0
        file = folder / "scheduler.json"
        arguments = ("--port", "0", "--scheduler-file", str(file))
        self.scheduler, log = self._start("dask_scheduler", arguments, {})
        self._await(self.scheduler, log, lambda _: file.exists() and file.read_text().endswith("}"))
        self.address: str = json.loads(file.read_text())["address"]

    def add_workers(
        self, count: int, *flags: str, environment: Mapping[str, str] | None = None
    ) -> list["subprocess.Popen[bytes]"]:
        """Returns once they have joined."""
        arguments = (self.address, "--nthreads", "1", "--no-nanny", *flags)
        started = [self._start("dask_worker", arguments, environment or {}) for _ in range(count)]
        for process, log in started:
            self._await(process, log, lambda printed: "Registered to" in printed)
        return [process for process, _ in started]

    def _start(
        self, program: str, arguments: tuple[str, ...], environment: Mapping[str, str]
    ) -> tuple["subprocess.Popen[bytes]", Path]:
        self._started += 1
        log = self._folder / f"{self._started}.log"
        # Dask's settings are kept from the user's own, which could name other hosts.
        own = {"DASK_CONFIG": str(self._folder), "DASK_TEMPORARY_DIRECTORY": str(self._folder)}
        with log.open("wb") as output:
            process = subprocess.Popen(
                [sys.executable, "-m", f"distributed.cli.{program}", *_LOOPBACK, *arguments],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                cwd=self._folder,
                env={**os.environ, **own, **environment},
            )
        self._stack.enter_context(process)
        self._stack.callback(process.send_signal, signal.SIGKILL)
        return process, log

    @staticmethod
    def _await(process: "subprocess.Popen[bytes]", log: Path, ready: Callable[[str], bool]) -> None:
        deadline = time.monotonic() + _START_SECONDS
        while not ready(printed := log.read_text(errors="replace")):
            if process.poll() is not None or time.monotonic() > deadline:
                raise RunError(f"Dask did not start: {printed[-500:]}")
            time.sleep(0.02)


@contextlib.contextmanager
def loopback_cluster() -> Iterator[LoopbackCluster]:
    """It has no workers at first. Leaving the block ends its processes."""
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        yield LoopbackCluster(Path(folder), stack)
