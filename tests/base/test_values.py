import functools
from pathlib import Path

import pytest

import simcli
from simcli.base import values
from simcli.jobs.compare.request import COMPARE_PARSERS
from simcli.jobs.replay import REPLAY_PARSERS
from simcli.jobs.solve import SOLVE_PARSERS
from simcli.settings.parsing import PARSERS
from tests.support import assert_refused, battlesim

HEX = "0x" + "f" * 5000
HUGE = int(HEX, 16)
DEEP = functools.reduce(lambda inner, _: [inner], range(100_000), [])


@pytest.mark.parametrize("key", PARSERS)
def test_a_number_of_thousands_of_digits_is_refused_in_a_config_file(key):
    for value in (HEX, f"[{HEX}, {HEX}]", f"{{a = {HEX}}}"):
        Path("t.toml").write_text(f"{key} = {value}")
        assert_refused(battlesim("run", "t.toml"), "t.toml", key)


@pytest.mark.parametrize("flag", ["--games", "--seed", "--board", "--fleet", "--move-timeout"])
def test_a_number_of_thousands_of_digits_is_refused_as_a_flag(flag):
    for value in (HEX, "9" * 5000):
        assert_refused(battlesim("run", flag, value), flag)


@pytest.mark.parametrize(
    ("call", "keys"),
    [
        (simcli.run, PARSERS),
        (simcli.solve, SOLVE_PARSERS),
        (simcli.compare, COMPARE_PARSERS),
        (functools.partial(simcli.replay, "run"), REPLAY_PARSERS),
    ],
    ids=["run", "solve", "compare", "replay"],
)
def test_what_python_cannot_print_is_refused_as_an_argument(stored, call, keys):
    stored("run")
    for key in keys:
        for value in (HUGE, -HUGE, [HUGE, HUGE], {"a": HUGE}, {HUGE: "hard"}, DEEP):
            with pytest.raises(simcli.InputError, match=key):
                call(**{key: value})


@pytest.mark.parametrize("typed", ["1000000", "1,000,000", "1.000.000", "1'000'000", "1e6", 1e6])
def test_a_whole_number_may_have_its_thousands_marked(typed):
    assert values.whole(typed, 1, 10**7) == 10**6


@pytest.mark.parametrize("typed", ["10.000", "2.500"])
def test_one_point_before_three_digits_is_refused_in_a_whole_number(typed):
    assert_refused(battlesim("run", "--games", typed), "thousands", typed.replace(".", ""))
