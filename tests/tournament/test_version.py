import zlib

import pandas as pd

from simcli.tournament.version import PLAY_VERSION
from tests.support import ROOT

# For each PLAY_VERSION, a checksum of each strategy's games in results/baseline.
GAMES = {
    1: {
        "easy": 1298704264,
        "exact": 294561753,
        "expert": 1753610245,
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
