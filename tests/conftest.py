import os
import shutil
import sys
from pathlib import Path

import pytest
from hypothesis import settings

import simcli
from simcli.system.child import why_not_confine
from simcli.workers.local import LocalWorkers

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")

# The tests start hundreds of processes, and each would compile the package again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

# It comes last, so that an installed wheel is what is tested.
sys.path.append(str(Path(__file__).parent.parent))
pytest.register_assert_rewrite("tests.support")

from tests.support import InlineWorkers  # noqa: E402 (once it is registered)


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True, scope="session")
def _inline_workers():
    """A run starts worker processes only if it names a number of workers above one."""

    def workers(count, directory, for_bots):
        if count == 1:
            return InlineWorkers(count, directory)
        return LocalWorkers(count, directory, for_bots)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("simcli.jobs.run.session.LocalWorkers", workers)
        patch.setattr("simcli.jobs.run.session.usable_cores", lambda: 1)
        yield


@pytest.fixture(autouse=True, scope="session")
def _no_drawn_seed():
    """Fails a test that would play under a new secret seed each time."""

    def draw(_):
        pytest.fail("a test with two or more bots must give a seed")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("simcli.jobs.run.session.randbelow", draw)
        yield


@pytest.fixture(autouse=True, scope="session")
def _bots_play_anywhere():
    """Where bots cannot be confined, a test's own play as if they were trusted."""
    with pytest.MonkeyPatch.context() as patch:
        if why_not_confine():
            patch.setattr("simcli.players.bots.copies.Copies._confined", lambda _: set())
        yield


@pytest.fixture(autouse=True, scope="session")
def _usual_encoding():
    """On Windows the tests need PYTHONUTF8=1 for their own files. What they start must not."""
    os.environ.pop("PYTHONUTF8", None)


@pytest.fixture
def loopback_only(tmp_path, monkeypatch):
    """Python processes started from now on may reach only loopback. Gives their record."""
    record = tmp_path / "sockets.txt"
    monkeypatch.setenv("SOCKET_RECORD", str(record))
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent / "guard"), prepend=os.pathsep)
    record.touch()
    yield record
    assert set(record.read_text().split()[1::2]) <= {"127.0.0.1", "::1"}


@pytest.fixture
def small_pieces(monkeypatch):
    """A stored run is then read as a large one is: in pieces, and through temporary files."""
    for name, value in {
        "csvfile.PIECE_BYTES": 20_001,  # odd, to cut characters in two
        "csvfile._HEAD": 200,
        "spill.ROWS_IN_MEMORY": 256,
        "spill._BLOCK": 16,
        "spill._BYTES_IN_MEMORY": 1000,
    }.items():
        monkeypatch.setattr(f"simcli.store.{name}", value)


@pytest.fixture(scope="session")
def _played(tmp_path_factory):
    field = ["hunt", "hard", "twin=hard"]
    return simcli.run(strategy=field, games=201, workers=1, out=tmp_path_factory.mktemp("run")).path


@pytest.fixture
def stored(_played):
    """Copies a finished run into the scratch folder, under any name."""
    return lambda name: Path(shutil.copytree(_played, name))
