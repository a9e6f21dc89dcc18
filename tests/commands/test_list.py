import json
import re

from simcli.players.catalogue import BUILT_INS
from tests.support import battlesim


def test_list_shows_options_with_their_ranges_and_defaults():
    code, out, _ = battlesim("list")
    assert code == 0
    assert re.search(r"samples +montecarlo +1 to 1000000 +10000 ", out)
    assert re.search(r"mistakes +all +0 to 1 +0 ", out)
    assert re.search(r"placer +all .* contest", out)
    assert all(word in out for word in [*BUILT_INS, "uniform", "quick", "classic", "regression"])


def test_list_has_machine_formats():
    listing = json.loads(battlesim("list", "--format", "json").out)
    assert [strategy["name"] for strategy in listing["strategies"]] == list(BUILT_INS)
    assert (
        "\noption,samples,montecarlo,1,1000000,10000," in battlesim("list", "--format", "csv").out
    )
