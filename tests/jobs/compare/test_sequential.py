import itertools
import json
from pathlib import Path

import numpy as np
import pytest

import simcli
from simcli.jobs.compare.sequential import follow
from simcli.jobs.compare.verdict import Gate
from simcli.players.notes import LUCK_UNIT, Luck
from simcli.players.spec import parse_specs
from simcli.settings.config import Config
from simcli.workers.records import Batch
from tests.jobs.compare.support import DIFFERENCES, NORMAL, RARE_GAIN, RARE_LOSS, REACH, shifted
from tests.support import assert_refused, battlesim

PLAY = ("compare", "--touching", "allowed", "--workers", 1)


def batches_of(differences, cuts=()):
    shots = np.array([np.full(len(differences), REACH), REACH + differences], np.uint16)
    for start, stop in itertools.pairwise([0, *cuts, len(differences)]):
        yield Batch(range(start, stop), shots[:, start:stop], np.zeros(2))


def followed(batches, games, adjust_luck=False, **gate):
    specs = parse_specs(["a=hard", "b=hard"])
    config = Config(specs, touching=("allowed",), games=games, adjust_luck=adjust_luck)
    return follow(config, Gate(**gate), batches)


def trials(chances, games, count, **gate):
    rng = np.random.default_rng(0)
    for _ in range(count):
        batches = batches_of(rng.choice(DIFFERENCES, games, p=chances))
        yield followed(batches, games, **gate).judgements[0].as_row()


@pytest.mark.parametrize("chances", [NORMAL, RARE_GAIN, RARE_LOSS], ids=["normal", "gain", "loss"])
@pytest.mark.slow
def test_stopping_early_keeps_false_alarms_under_alpha(chances):
    verdicts = [row["verdict"] for row in trials(chances, 5000, 60, alpha=0.2)]
    assert verdicts.count("cannot_tell") >= 0.8 * len(verdicts)


@pytest.mark.slow
def test_half_a_shot_is_caught_in_20_000_games_and_the_last_interval_covers_it():
    rows = list(trials(shifted(NORMAL, 0.5), 20_000, 40))
    assert np.mean([row["verdict"] == "worse" for row in rows]) >= 0.95
    assert np.mean([row["ci_low"] <= 0.5 <= row["ci_high"] for row in rows]) >= 0.95
    assert np.median([row["n_new"] for row in rows]) < 10_000


def test_adjusted_shots_decide_about_as_soon_as_their_range_allows():
    rng, games, decided = np.random.default_rng(0), 1000, []
    for _ in range(5):
        luck = np.rint(LUCK_UNIT * rng.normal([0, 1], 1.8, (games, 2))).astype(int)
        notes = tuple((side, Luck(game, own)) for (game, side), own in np.ndenumerate(luck))
        batch = Batch(range(games), np.full((2, games), 44, np.uint16), np.zeros(2), notes)
        decided.append(followed([batch], games, adjust_luck=True).judgements[0].as_row()["n_new"])
    fewest = 97 * np.log(2 / 0.05)
    assert fewest < np.mean(decided) < 1.2 * fewest


def test_how_the_games_were_cut_up_does_not_show():
    differences = np.random.default_rng(0).choice(DIFFERENCES, 9001, p=shifted(NORMAL, 1))
    rows = [
        followed(batches_of(differences, cuts), 9001).judgements[0].as_row()
        for cuts in ((), (2, 20, 22, 1000), range(2, 9001, 14))
    ]
    assert rows[0] == rows[1] == rows[2]


def test_an_interrupt_gives_the_answer_so_far():
    def batches():
        yield from batches_of(np.zeros(100, int))
        raise KeyboardInterrupt

    comparison = followed(batches(), 1000)
    assert comparison.interrupted
    assert 80 < comparison.judgements[0].as_row()["n_new"] <= 100


def test_a_weaker_strategy_fails_after_few_games_and_they_can_be_kept():
    flags = ("-s", "hard", "-s", "hunt", "--out", "kept", "--format", "json")
    code, out, _ = battlesim(*PLAY, *flags)
    [row] = json.loads(out)["rows"]
    assert (code, row["verdict"], row["test"]) == (3, "worse", "sequential")
    run = simcli.load("kept")
    assert run.complete
    assert run.config["games"] == row["n_new"] < 200
    assert run.summary.mean_shots.unique().tolist() == [row["base_mean"], row["new_mean"]]


def test_a_strategy_against_itself_plays_every_game_unless_a_tolerance_is_met():
    same = {"strategy": ["hard", "hard"], "touching": "apart", "games": 3001, "workers": 1}
    [row] = simcli.compare(**same).to_dict("records")
    assert (row["verdict"], row["n_new"], row["diff"]) == ("cannot_tell", 3001, 0)
    proved = simcli.compare(**same, tolerance=1, require="not-worse")
    assert proved.failure.isna().all()
    assert proved.n_new[0] < 1000


def test_identical_stops_at_a_changed_game():
    code, out, _ = battlesim(*PLAY, "-s", "hard", "-s", "hard:mistakes=0.001", "--identical")
    assert code == 3
    assert " changed from " in out


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("", ["two runs", "-s BASE -s NEW"]),
        ("a b c", ["two runs"]),
        ("a -s hard -s easy", ["two runs"]),
        ("-s hard", ["two strategies"]),
        ("-s hard -s easy --pair a=b", ["--pair does not apply"]),
        ("-s hard -s hard --out x", ["two names"]),
        ("-s hard -s easy --alpha 5", ["--alpha"]),
        ("a b --games 5", ["--games does not apply"]),
        ("a --identical", ["--identical does not apply"]),
        ("a b --tolerance -1", ["--tolerance"]),
    ],
)
def test_flags_that_make_no_form_are_refused(arguments, words):
    assert_refused(battlesim("compare", *arguments.split()), *words)


TWO_WAYS = """
import simcli

class Aimed(simcli.Strategy):
    def __init__(self, aims={aims}):
        self._aims = aims

    def shoot(self, position):
        return position.best(position.density) if self._aims else position.unshot[0]

class Blind(Aimed):
    def __init__(self):
        super().__init__(False)
"""


@pytest.mark.parametrize(
    "pair",
    [
        ("py:old/bot.py:Aimed", "py:new/bot.py:Aimed"),
        ("py:old/bot.py:Aimed", "py:old/bot.py:Aimed:aims=no"),
        ("py:old/bot.py:Aimed", "py:old/bot.py:Blind"),
        ("bot=hard", "bot=py:old/bot.py:Blind"),
        ("bot=hard", "bot=random"),
        (lambda position: position.best(position.density), lambda position: position.unshot[0]),
    ],
)
@pytest.mark.slow
def test_two_strategies_of_one_name_are_told_apart(pair):
    for folder, aims in ("old", True), ("new", False):
        Path(folder).mkdir()
        Path(folder, "bot.py").write_text(TWO_WAYS.format(aims=aims))
    small = {"board": "7x7", "fleet": "4,3", "touching": "allowed", "seed": 1, "games": 50}
    assert list(simcli.compare(strategy=list(pair), out="kept", **small).verdict) == ["worse"]
    assert simcli.load("kept").summary.strategy.nunique() == 2
