import zlib
from pathlib import Path

import pandas as pd
import pytest

from simcli.players.catalogue import BUILT_INS
from simcli.settings.config import resolve
from simcli.settings.configfile import read_config
from tests.support import ROOT, battlesim_process

# By strategy and its version: a checksum of its games in results/baseline.
GAMES = {
    ("champion", 8): 2480131053,
    ("easy", 1): 1298704264,
    ("exact", 1): 294561753,
    ("expert", 1): 1433998126,
    ("hard", 1): 233095359,
    ("hunt", 1): 1221011725,
    ("montecarlo", 4): 1777402351,
    ("normal", 1): 3063179623,
    ("random", 1): 4180130499,
    ("sloppy", 1): 2789792570,
    ("wary", 5): 1087211075,
}


def test_a_strategys_version_rises_when_the_baseline_has_it_play_differently():
    """If this fails, raise that strategy's version, and add its checksum."""
    table = pd.read_csv(ROOT / "results/baseline/games.csv")
    for spec in resolve(read_config("regression")).strategy:
        shots = table.shots[table.strategy == spec.name].tolist()
        assert zlib.crc32(bytes(shots)) == GAMES[spec.name, BUILT_INS[spec.kind].versions[5]]


# What the baseline leaves out: a checksum of games.csv under each of these flags. Renew one only
# with a rise in the version of each strategy whose games changed.
FIELD = "-s easy -s normal -s hard -s montecarlo=montecarlo:settle=0 -s exact -s expert"
PLACERS = "uniform,sequential,edge,cluster,spread"
HOUSE_RULES = {
    f"{FIELD} --sunk silent --board 7x7 --placer {PLACERS}": 3504513407,
    f"{FIELD} --sunk length --board 17x8 --fleet 4,2,1": 2425532928,
    "german --games 1": 2100230160,
    "german --games 4 -s hard --board 9x9": 853125101,
    "russian --games 4 -s hard --board 7x7": 195183371,
}


@pytest.mark.slow
@pytest.mark.parametrize("cpu", ["", "portable"])
@pytest.mark.parametrize("flags", HOUSE_RULES)
def test_house_rules_play_as_they_did(flags, cpu):
    run = ("run", "--games", 3, "--workers", 1, "--out", "run", *flags.split())
    assert battlesim_process(*run, env={"BATTLESIM_CPU": cpu}).code == 0
    assert zlib.crc32(Path("run/games.csv").read_bytes()) == HOUSE_RULES[flags]


def test_a_version_may_rise_for_large_fleets_alone():
    assert [BUILT_INS["exact"].versions[ships] for ships in (5, 6)] == [1, 4]


# A checksum of the moves of a salvo contest. Renew one as those above.
SALVOS = {"salvo": 568708044, "salvo:4 --board 13x11 --touching apart --sunk named": 2206035477}


@pytest.mark.slow
@pytest.mark.parametrize("cpu", ["", "portable"])
@pytest.mark.parametrize("flags", SALVOS)
def test_salvos_are_fired_as_they_were(flags, cpu):
    field = (f"--strategy={name}" for name in BUILT_INS)
    terms = f"--gauntlet champion --series 1 --duels 4 --record --out cup --firing {flags}"
    assert (
        battlesim_process("contest", *field, *terms.split(), env={"BATTLESIM_CPU": cpu}).code == 0
    )
    assert zlib.crc32(Path("cup/moves.csv").read_bytes()) == SALVOS[flags]
