import zlib
from pathlib import Path

import pandas as pd
import pytest

from simcli.players.versions import PLAY_VERSION
from tests.support import ROOT, battlesim_process

# For each PLAY_VERSION, a checksum of each strategy's games in results/baseline.
GAMES = {
    3: {
        "easy": 1298704264,
        "exact": 294561753,
        "expert": 1433998126,
        "hard": 233095359,
        "hunt": 1221011725,
        "montecarlo": 3485381924,
        "normal": 3063179623,
        "random": 4180130499,
        "sloppy": 2789792570,
    }
}


def test_the_play_version_rises_when_the_baseline_plays_differently():
    """If this fails, raise PLAY_VERSION and add its checksums. A new strategy needs no rise."""
    table = pd.read_csv(ROOT / "results/baseline/games.csv")
    found = {
        name: zlib.crc32(bytes(shots.tolist())) for name, shots in table.groupby("strategy").shots
    }
    assert found == GAMES[PLAY_VERSION]


# The same for what the baseline leaves out: a checksum of games.csv under each of these flags.
HOUSE_RULES = {
    3: {
        "--sunk silent --board 7x7 --placer uniform,sequential,edge,cluster,spread": 3504513407,
        "--sunk length --board 17x8 --fleet 4,2,1": 2425532928,
        "german --games 1": 3964955484,
        "german --games 4 -s hard --board 9x9": 853125101,
        "russian --games 4 -s hard --board 7x7": 195183371,
    }
}


@pytest.mark.parametrize("cpu", ["", "portable"])
@pytest.mark.parametrize("flags", HOUSE_RULES[PLAY_VERSION])
def test_the_play_version_rises_when_house_rules_play_differently(flags, cpu):
    run = ("run", "--games", 3, "--workers", 1, "--out", "run", *flags.split())
    assert battlesim_process(*run, env={"BATTLESIM_CPU": cpu}).code == 0
    assert zlib.crc32(Path("run/games.csv").read_bytes()) == HOUSE_RULES[PLAY_VERSION][flags]
