"""Worker processes start from any caller, and leave it as it was."""

import subprocess
import sys
from pathlib import Path

import pytest

from simcli.workers.cores import usable_cores
from simcli.workers.local import LocalWorkers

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


@pytest.mark.parametrize(
    ("groups", "files", "cores"),
    [
        ("0::/", {"cpu.max": "150000 100000"}, 2),
        ("0::/a/b", {"a/b/cpu.max": "max 100000", "a/cpu.max": "300000 100000"}, 3),
        ("0::/", {"cpu.max": "max 100000"}, 64),
        ("1:cpu,cpuacct:/x", {"cpu,cpuacct/cpu.cfs_quota_us": "50000"}, 1),
        ("1:cpu:/\n2:cpuset:/", {"cpu/cpu.cfs_quota_us": "-1"}, 64),
    ],
)
def test_the_default_workers_honour_a_quota(groups, files, cores, monkeypatch):
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(64), raising=False)
    Path("proc/self").mkdir(parents=True)
    Path("proc/self/cgroup").write_text(groups)
    for name, text in files.items():
        (path := Path("sys/fs/cgroup", name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        path.with_name("cpu.cfs_period_us").write_text("100000")
    assert usable_cores(Path()) == cores
