import random

import numpy as np
import pytest
from hypothesis import given

from simcli.game.rules import SUNK, TOUCHING, Board, Rules
from simcli.game.sea import sea_for
from tests.reference import ReferenceSampler
from tests.support import CASES, all_layouts, covering, game_log, small_positions


def sampler_for(rules, shots, samples, seed=0):
    sea = sea_for(rules)
    return sea.build.Sampler(sea.position(shots), samples, seed)


def draw_pools(sampler, pools):
    """The total layouts drawn, and the cell counts of each pool."""
    total, counts = 0, []
    for _ in range(pools):
        sampler.reset()
        total += sampler.update()
        counts.append(sampler.covering())
    return total, np.array(counts)


def assert_frequencies(counts, draws, chances):
    """Within five standard errors; a cell that is certain must be exact."""
    chances = np.array(chances)
    error = np.abs(np.array(counts) / draws - chances)
    assert (
        error <= 5 * np.sqrt(chances * (1 - chances) / draws) + 1e-12 + (chances > 0) / draws
    ).all()


@pytest.mark.parametrize("case", CASES, ids=str)
def test_drawn_layouts_agree_with_the_known_counts(case):
    # A pool smaller than the number of layouts must be drawn, not listed.
    samples = max(1, min(20_000, case.layouts // 2))
    total, counts = draw_pools(
        sampler_for(case.rules, case.shots, samples), min(600, 100_000 // samples)
    )
    assert_frequencies(counts.sum(axis=0), total, np.array(case.covering) / case.layouts)


@pytest.mark.parametrize("case", [case for case in CASES if case.layouts < 3000], ids=str)
def test_few_layouts_are_all_listed(case):
    sampler = sampler_for(case.rules, case.shots, 1_000_000)
    assert sampler.update() == case.layouts
    assert sampler.is_complete()
    assert sampler.covering() == case.covering


@given(small_positions())
def test_listing_agrees_with_brute_force(position):
    layouts = all_layouts(*position)
    sampler = sampler_for(*position, 1_000_000)
    assert sampler.update() == len(layouts)
    assert sampler.covering() == covering(position[0], layouts)


@pytest.mark.parametrize("case", [c for c in CASES if c.rules.sunk == "reveal"][::2], ids=str)
def test_the_python_reference_agrees_with_the_known_counts(case):
    sampler, rng = ReferenceSampler(case.rules, case.shots), random.Random(0)
    layouts = [sampler.draw(rng) for _ in range(1500)]
    assert_frequencies(covering(case.rules, layouts), 1500, np.array(case.covering) / case.layouts)


@pytest.mark.parametrize("sunk", ["reveal", "named"])
@pytest.mark.parametrize("touching", ["allowed", "apart"])
def test_the_engine_agrees_with_the_python_reference_in_mid_game(touching, sunk):
    rules = Rules(touching=touching, sunk=sunk)
    shots = game_log("easy", rules, game=3)[:20]
    total, counts = draw_pools(sampler_for(rules, shots, 100_000), 10)
    sampler, rng = ReferenceSampler(rules, shots), random.Random(0)
    layouts = [sampler.draw(rng) for _ in range(4000)]
    assert_frequencies(covering(rules, layouts), 4000, counts.sum(axis=0) / total)


@pytest.mark.parametrize("case", [c for c in CASES if c.layouts > 100_000], ids=str)
def test_a_pool_kept_from_shot_to_shot_stays_unbiased(case):
    sea = sea_for(case.rules)
    position = sea.position()
    sampler = sea.build.Sampler(position, 20_000, 0)
    for shot in case.shots:
        sampler.update()
        position.record(sea.fields_of(shot))
    assert sampler.update() == 20_000
    assert_frequencies(sampler.covering(), 20_000, np.array(case.covering) / case.layouts)


@pytest.mark.parametrize("touching", TOUCHING)
@pytest.mark.parametrize("game", range(3))
def test_a_pool_kept_past_named_hits_stays_unbiased(touching, game):
    rules = Rules(touching=touching, sunk="named")
    sea = sea_for(rules)
    position = sea.position()
    sampler = sea.build.Sampler(position, 20_000, 0)
    for shot in game_log("easy", rules, game):
        sampler.update()
        position.record(sea.fields_of(shot))
        if shot.answer != "miss":
            total, chances = sampler.update(), position.odds(10**7, 1, 0)[1]
            assert_frequencies(sampler.covering(), total, np.array(chances))


def test_a_pool_of_one_is_not_biased_as_redrawing_one_ship_would_be():
    total, counts = draw_pools(sampler_for(Rules(Board(6, 1), (3, 2)), [], 1), 20_000)
    assert_frequencies(counts.sum(axis=0), total, np.array([4, 6, 5, 5, 6, 4]) / 6)


@pytest.mark.parametrize("touching", ["allowed", "apart"])
def test_a_pool_is_no_noisier_than_independent_draws(touching):
    total, counts = draw_pools(sampler_for(Rules(touching=touching), [], 2000), 500)
    chances = counts.sum(axis=0) / total
    assert counts.var(axis=0).sum() < 1.03 * (2000 * chances * (1 - chances)).sum()


def test_weights_past_64_bits_do_not_wrap():
    rules = Rules(Board(16, 16), (2,) * 7 + (1,) * 8)
    shots = game_log("random", rules, game=1)
    shots = [next(shot for shot in shots if shot.answer == "hit")]
    total, counts = draw_pools(sampler_for(rules, shots, 50_000), 4)
    sampler, rng = ReferenceSampler(rules, shots), random.Random(0)
    layouts = [sampler.draw(rng) for _ in range(3000)]
    assert_frequencies(covering(rules, layouts), 3000, counts.sum(axis=0) / total)


@pytest.mark.parametrize("sunk", SUNK)
@pytest.mark.parametrize("kept", [False, True])
@pytest.mark.slow
def test_where_the_chain_takes_over_it_agrees_with_exact_counts(sunk, kept):
    rules = Rules(Board(7, 7), (4, 3, 3, 2, 2, 2, 1), "apart", sunk)
    sea, log, correlated = sea_for(rules), game_log("easy", rules, game=0), 0
    position = sea.position()
    sampler = sea.build.Sampler(position, 20_000, 0)
    for shot in log[:8]:
        position.record(sea.fields_of(shot))
        if not kept:
            sampler.reset()
        total, chances = sampler.update(), position.odds(10**8, 1, 0)[1]
        correlated += sampler.is_correlated()
        # Correlated samples are worth fewer independent ones.
        counts = np.array(sampler.covering()) / 10
        assert_frequencies(counts, total / 10, np.array(chances))
    assert correlated >= 3
