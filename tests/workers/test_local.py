"""Worker processes start from any caller, and leave it as it was."""

import subprocess
import sys
from pathlib import Path

import pytest

import simcli
from simcli.base.errors import RunError
from simcli.jobs.bench import on_cores
from simcli.workers.local import LocalWorkers, usable_cores

IN_A_POOL = """
import multiprocessing, simcli

def mean(seed):
    return simcli.run(strategy="hard", games=5, seed=seed, workers=2).summary.mean_shots[0]

if __name__ == "__main__":
    here = mean(1)
    multiprocessing.set_start_method("fork")
    with multiprocessing.Pool(1) as pool:
        assert pool.map(mean, [1]) == [here]
"""


@pytest.mark.slow
def test_a_run_works_inside_a_pool_and_fixes_no_start_method():
    Path("script.py").write_text(IN_A_POOL)
    subprocess.run([sys.executable, "script.py"], check=True, timeout=120)


def test_a_worker_imports_nothing_from_the_current_folder(monkeypatch):
    monkeypatch.syspath_prepend(Path.cwd())
    for name in ("select", "queue", "random", "simcli"):
        Path(f"{name}.py").write_text("raise SystemExit(9)")
    with LocalWorkers(1) as workers:
        assert workers.submit(abs, -3).result() == 3


def test_a_worker_that_cannot_start_is_named_as_the_cause():
    with (
        LocalWorkers(1, Path("gone")) as workers,
        pytest.raises(RunError, match="cannot start a worker: "),
    ):
        workers.submit(abs, -3).result()


@pytest.mark.skipif(sys.platform != "linux", reason="sets the affinity")
def test_the_default_workers_are_the_cores_that_may_be_used():
    with on_cores(1):
        assert usable_cores() == 1


TELLS_ITS_CORES = """
import os, sys

print(len(os.sched_getaffinity(0)), len(os.sched_getaffinity(os.getppid())), file=sys.stderr)

def shoot(position):
    return position.unshot[0]
"""


@pytest.mark.skipif(sys.platform != "linux" or usable_cores() < 2, reason="needs two cores")
def test_a_bot_may_use_every_core_although_its_worker_keeps_to_one():
    Path("bot.py").write_text(TELLS_ITS_CORES)
    with on_cores(2):
        simcli.run(strategy="py:bot.py", games=60, out="out", workers=2)
    seen = set(Path("out/logs/bot.log").read_text().splitlines())
    assert "2 1" in seen
    assert seen <= {"2 1", "2 2"}
