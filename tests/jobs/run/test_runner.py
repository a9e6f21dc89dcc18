import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import simcli
from tests.support import csv_bytes

FIELD = ["easy", "normal", "hard", "montecarlo:samples=200,mistakes=0.1"]


@pytest.mark.slow
def test_any_number_of_workers_writes_the_same_bytes():
    runs = [simcli.run(strategy=FIELD, games=301, workers=count) for count in (1, 2, 5)]
    assert csv_bytes(runs[0].path) == csv_bytes(runs[1].path) == csv_bytes(runs[2].path)
    assert len({run.path for run in runs}) == 3


def test_more_games_and_more_strategies_change_no_existing_game():
    small = simcli.run(strategy="hard", touching="apart", games=20).games
    large = simcli.run(strategy=["easy", "hard"], games=50).games
    same = large.query("strategy == 'hard' and touching == 'apart' and game < 20")
    assert same.shots.tolist() == small.shots.tolist()


def test_the_seed_changes_the_games():
    one, other = (simcli.run(strategy="hard", games=20, seed=s).games for s in (0, 2**64 - 1))
    assert one.shots.tolist() != other.shots.tolist()


def test_the_stored_config_repeats_the_run():
    run = simcli.run("quick", strategy=FIELD, board="7x6", fleet=[2, 4], sunk="length", games=10)
    assert csv_bytes(simcli.run(**run.config).path) == csv_bytes(run.path)


def test_the_folder_has_the_documented_files_and_columns():
    run = simcli.run(strategy=FIELD, games=3, out="folder")
    headers = {name: data.split(b"\n")[0].decode() for name, data in csv_bytes("folder").items()}
    assert headers == {
        "games.csv": "strategy,placer,touching,firing,game,shots,turns,fault",
        "summary.csv": "strategy,placer,touching,firing,games,faults,mean_shots,sd_shots,ci_low,"
        "ci_high,min,p10,median,p90,p99,max,mean_turns,board,fleet,sunk,seed",
        "histogram.csv": "strategy,placer,touching,firing,shots,games",
        "matches.csv": "first,second,first_placer,second_placer,touching,firing,duels,first_wins,"
        "win_rate,ci_low,ci_high,mean_turns,both_faulted",
    }
    assert {path.name for path in run.path.iterdir()} == {
        *headers,
        "run.json",
        "checkpoint.npz",
        "journal.bin",
    }
    assert run.games.game.tolist() == [0] * 16 + [1] * 16 + [2] * 16
    assert run.games.strategy.tolist()[:16] == run.summary.strategy.tolist()
    assert set(run.summary.strategy) == set(FIELD)
    assert set(run.summary.fleet) == {"5+4+3+3+2"}
    manifest = json.loads(Path("folder/run.json").read_text())
    assert list(manifest)[:7] == [
        *("format", "version", "stream_version", "complete", "config", "seconds", "machine")
    ]
    assert manifest["complete"] is True
    assert list(manifest["seconds"]) == FIELD


@pytest.mark.slow
def test_a_script_needs_no_main_guard():
    Path("script.py").write_text(
        "import simcli\nprint(len(simcli.run(strategy='hard', games=9, workers=2).summary))\n"
    )
    done = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("4\n", "")


def test_a_stored_run_loads_as_data_frames():
    played = simcli.run(strategy=["hunt", "hard"], games=10)
    loaded = simcli.load(played.path)
    pd.testing.assert_frame_equal(loaded.matches, played.matches)
    assert loaded.standings.strategy.tolist() == ["hard", "hunt"] * 4
    with pytest.raises(simcli.InputError, match=r"run\.json: cannot be read"):
        simcli.load("nowhere")


def test_a_mistyped_argument_is_refused():
    with pytest.raises(simcli.InputError, match="did you mean 'strategy'"):
        simcli.run(strategies=["hard"])
