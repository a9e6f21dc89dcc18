import pytest

from simcli.base.errors import InputError
from simcli.players.spec import parse_spec, parse_specs


@pytest.mark.parametrize(
    ("typed", "name", "options"),
    [
        ("hard", "hard", {"mistakes": 0}),
        ("hard:mistakes=0.1", "hard:mistakes=0.1", {"mistakes": 0.1}),
        (
            "fast=montecarlo:samples=500,mistakes=.1",
            "fast",
            {"samples": 500, "settle": 1, "mistakes": 0.1},
        ),
        (
            " My.bot = MonteCarlo : Samples = 20,000 ",
            "My.bot",
            {"samples": 20000, "settle": 1, "mistakes": 0},
        ),
    ],
)
def test_a_spec_gives_a_name_and_every_option(typed, name, options):
    spec = parse_spec(typed)
    assert (spec.name, dict(spec.options)) == (name, options)
    assert parse_spec(spec.text) == spec


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("hrad", "did you mean 'hard'"),
        ("", "choose from random"),
        ("easy,hard", "not one strategy"),
        ("montecarlo:sample=5", "did you mean 'samples'"),
        ("montecarlo:samples", "needs a value"),
        ("montecarlo:samples=1.5", "whole number"),
        ("montecarlo:samples=0", "from 1 to 1,000,000"),
        ("hard:mistakes=nan", "from 0 to 1"),
        ("hard:mistakes=0,1", "from 0 to 1, got '0,1'"),
        ("hard:mistakes=0,mistakes=1", "twice"),
        ("=hard", "must start with a letter"),
        ("+cmd=hard", "must start with a letter"),
        ("NA=hard", "as a value"),
        ("True=hard", "as a value"),
        ("x" * 101 + "=hard", "over 100 characters"),
    ],
)
def test_a_bad_spec_is_refused_with_its_cause(typed, cause):
    with pytest.raises(InputError, match=cause):
        parse_spec(typed)


def test_names_are_unique_ignoring_case():
    with pytest.raises(InputError, match="duplicate name 'HARD'"):
        parse_specs(["hard", "HARD=easy"])
