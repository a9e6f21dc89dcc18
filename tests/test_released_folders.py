"""What users stored with each release still opens whole, and goes on to the same games."""

import shutil
from pathlib import Path

import pytest

import simcli
from tests.support import ROOT, battlesim, csv_bytes

RELEASED = ("games.csv", "faults.csv", "summary.csv", "histogram.csv")


@pytest.fixture(autouse=True)
def _stored(tmp_path):
    shutil.copytree(ROOT / "tests/cases/format-1", tmp_path, dirs_exist_ok=True)


def config_of(folder):
    """The first release's montecarlo held a full pool."""
    config, full = simcli.load(folder).config, {"montecarlo": "montecarlo=montecarlo:settle=0"}
    return {**config, "strategy": [full.get(spec, spec) for spec in config["strategy"]]}


def released_files(folder):
    """Later versions may add files, and columns at the end of matches.csv."""
    matches = simcli.load(folder).matches.loc[:, :"mean_turns"].to_csv()
    return {name: data for name, data in csv_bytes(folder).items() if name in RELEASED}, matches


@pytest.mark.parametrize(
    ("folder", "rows", "faults", "complete"),
    [("finished", 96, 0, True), ("bots", 144, 4, True), ("interrupted", 6, 1, False)],
)
def test_a_folder_loads(folder, rows, faults, complete):
    run = simcli.load(folder)
    assert (len(run.games), len(run.faults), run.complete) == (rows, faults, complete)
    assert run.summary.games.sum() == run.histogram.games.sum() == rows
    assert len(run.standings) == len(run.summary)


def test_a_killed_run_loads_up_to_its_checkpoint():
    assert simcli.load("killed").games.equals(simcli.load("interrupted").games)


@pytest.mark.parametrize("folder", ["finished", "no-games-csv", "bots"])
@pytest.mark.slow
def test_its_settings_play_the_same_games_today(folder):
    today = simcli.run(**config_of(folder))
    assert released_files(today) == released_files(folder)
    identical = [] if folder == "no-games-csv" else ["--identical"]
    assert battlesim("compare", folder, today.path, *identical).code == 0
    assert battlesim("compare", folder).code == 0


@pytest.mark.slow
@pytest.mark.parametrize("folder", ["finished", "no-games-csv", "bots", "interrupted"])
def test_it_is_reported(folder):
    assert "Mean shots" in simcli.report(folder, "page.html").read_text()


@pytest.mark.parametrize(
    ("folder", "name"),
    [("finished", "expert"), ("finished", "montecarlo"), ("bots", "steady"), ("killed", "hard")],
)
def test_it_is_replayed(folder, name):
    assert "This is the stored result" in battlesim("replay", folder, "-s", name).out


@pytest.mark.parametrize("folder", ["interrupted", "killed"])
def test_a_stopped_run_resumes(folder):
    assert battlesim("run", "--out", folder, "--resume").code == 4
    assert released_files(folder) == released_files("bots")


@pytest.mark.parametrize(("folder", "games"), [("finished", 9), ("no-games-csv", 8), ("bots", 30)])
@pytest.mark.slow
def test_a_finished_run_is_extended(folder, games):
    before = csv_bytes(folder).get("games.csv", b"")
    unbroken = simcli.run(**{**config_of(folder), "games": games})
    for total in (games - 1, games):
        simcli.run(out=folder, resume=True, games=total)
    assert released_files(folder) == released_files(unbroken)
    assert csv_bytes(folder).get("games.csv", b"").startswith(before)


def test_no_stored_file_names_the_machine_that_wrote_it():
    for path in Path().glob("*/run.json"):
        assert '"/' not in path.read_text()
