import numpy as np
import pytest
import scipy.stats
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import stdtrit

from simcli.stats.inference import (
    LOW_VARIANCE_BETS,
    Betting,
    Moments,
    count_differences,
    holm,
    mean_interval,
    share_differences,
    sized_bets,
    welch,
    win_rate_interval,
)
from tests.jobs.compare.support import NORMAL, RARE_GAIN, RARE_LOSS, REACH, draw_counts, shifted

NULLS = {"normal": NORMAL, "rare gain": RARE_GAIN, "rare loss": RARE_LOSS}


def trials(chances, games, count):
    rng = np.random.default_rng(0)
    return [draw_counts(rng, chances, games) for _ in range(count)]


def t_test_alarms(counts):
    differences = np.repeat(np.arange(-REACH, REACH + 1), counts)
    error = differences.std(ddof=1) / np.sqrt(len(differences))
    return abs(differences.mean()) > 1.961 * error


def test_rare_large_differences_do_fool_a_t_test():
    assert np.mean([t_test_alarms(counts) for counts in trials(RARE_GAIN, 2000, 1000)]) > 0.1


@pytest.mark.parametrize("name", NULLS)
@pytest.mark.parametrize("games", [30, 2000, 50_000])
def test_false_alarms_stay_under_alpha(name, games):
    p = np.array(
        [Betting(counts, sized_bets([games])).p for counts in trials(NULLS[name], games, 1000)]
    )
    for alpha in (0.01, 0.05, 0.2):
        assert np.mean(p < alpha) <= alpha


@pytest.mark.parametrize("name", NULLS)
def test_intervals_cover_the_true_difference(name):
    chances = shifted(NULLS[name], 0.3)
    intervals = [
        Betting(counts, sized_bets([2000])).interval(0.05) for counts in trials(chances, 2000, 300)
    ]
    assert np.mean([low <= 0.3 <= high for low, high in intervals]) >= 0.95


@pytest.mark.parametrize("name", NULLS)
def test_half_a_shot_is_caught_in_20_000_games(name):
    tests = [
        Betting(c, sized_bets([20_000])) for c in trials(shifted(NULLS[name], 0.5), 20_000, 300)
    ]
    assert np.mean([test.interval(0.05)[0] > 0 for test in tests]) >= 0.98


def test_the_guarantee_costs_about_half_again_the_width_of_a_t_interval():
    [counts] = trials(NORMAL, 20_000, 1)
    low, high = Betting(counts, sized_bets([20_000])).interval(0.05)
    assert 1.3 < (high - low) / (2 * 1.96 * 12 / np.sqrt(20_000)) < 1.6


differences = st.lists(st.tuples(st.integers(-9, 9), st.integers(1, 200)), min_size=1, max_size=4)


@given(st.lists(differences, min_size=1, max_size=5), st.sampled_from([0.01, 0.05, 0.3]))
def test_an_interval_holds_the_mean_and_leaves_out_zero_just_when_p_says_so(rows, alpha):
    samples = [np.repeat(*zip(*row, strict=True)) for row in rows]
    tests = [Betting(count_differences(sample, 9), sized_bets([len(sample)])) for sample in samples]
    for sample, (p, low, high) in zip(samples, holm(tests, alpha), strict=True):
        assert low - 1e-9 <= sample.mean() <= high + 1e-9
        assert (p < alpha) == (low > 0 or high < 0)


def welch_with(p):
    """Its difference has a standard error of 1."""
    sd = np.sqrt(10**8 / 2)
    return welch(Moments(10**8, 0, sd), Moments(10**8, scipy.stats.norm.isf(p / 2), sd))


def test_holm_steps_down_and_the_intervals_follow_it():
    findings = holm([welch_with(p) for p in (0.04, 0.001, 0.03, 0.015)], 0.05)
    assert [finding.p for finding in findings] == pytest.approx([0.06, 0.004, 0.06, 0.045])
    assert [finding.low > 0 for finding in findings] == [False, True, False, True]
    assert holm([welch_with(0.01)], 0.05, family=10)[0].p == pytest.approx(0.1)


def test_welch_agrees_with_scipy():
    rng = np.random.default_rng(0)
    base, new = rng.normal(44, 9, 30), rng.normal(47, 4, 12)
    test = welch(*(Moments(len(s), s.mean(), s.std(ddof=1)) for s in (base, new)))
    expected = scipy.stats.ttest_ind(new, base, equal_var=False)
    assert test.p == pytest.approx(expected.pvalue)
    assert test.interval(0.1) == pytest.approx(tuple(expected.confidence_interval(0.9)))


def test_no_variance_proves_a_difference_only_with_enough_games():
    assert welch(Moments(2, 5, 0), Moments(2, 6, 0)).p > 0.05
    assert welch(Moments(100, 5, 0), Moments(100, 6, 0)).p < 0.001
    assert welch(Moments(100, 5, 0), Moments(100, 5, 0)).p == 1


ADJUSTED_REACH, UNIT = 97, 10_000
# Each has mean zero. The rare ones are as large as adjusted shots allow, and fall between wholes.
ADJUSTED_NULLS = {
    "normal": lambda rng, games: rng.normal(0, 3.5, games),
    "rare gain": lambda rng, games: np.where(rng.random(games) < 0.001, -96.75, 0) + 0.09675,
    "rare loss": lambda rng, games: np.where(rng.random(games) < 0.001, 96.75, 0) - 0.09675,
}


def with_faults(rng, games):
    """The worst that the range allows, just often enough to cancel a gain of half a shot."""
    return np.where(rng.random(games) < 0.5 / 97.5, 97, rng.normal(-0.5, 2.5, games))


def adjusted_test(differences, bets):
    counts = share_differences(np.rint(UNIT * differences).astype(np.int64), ADJUSTED_REACH, UNIT)
    return Betting(counts / UNIT, bets)


def test_sharing_keeps_the_number_and_the_sum_of_differences():
    counts = share_differences(np.array([-30, -14, 0, 7, 30]), 3, 10)
    assert counts.tolist() == [10, 4, 6, 13, 7, 0, 10]


@pytest.mark.parametrize("name", ADJUSTED_NULLS)
@pytest.mark.parametrize("games", [30, 1000, 4000])
def test_false_alarms_stay_under_alpha_with_adjusted_shots(name, games):
    rng = np.random.default_rng(0)
    bets = sized_bets([games], low_variance=True)
    p = np.array([adjusted_test(ADJUSTED_NULLS[name](rng, games), bets).p for _ in range(500)])
    for alpha in (0.01, 0.05, 0.2):
        assert np.mean(p < alpha) <= alpha


@pytest.mark.slow
@pytest.mark.parametrize("draw", [*ADJUSTED_NULLS.values(), with_faults])
def test_bold_bets_keep_false_alarms_under_alpha_however_often_one_looks(draw):
    rng, looks = np.random.default_rng(0), np.geomspace(100, 4000, 20).astype(int)
    samples = (draw(rng, 4000) for _ in range(1000))
    p = np.array([min(adjusted_test(it[:n], LOW_VARIANCE_BETS).p for n in looks) for it in samples])
    for alpha in (0.01, 0.05, 0.2):
        assert np.mean(p < alpha) <= alpha


@pytest.mark.slow
@pytest.mark.parametrize("name", ADJUSTED_NULLS)
def test_half_an_adjusted_shot_is_covered_and_caught_in_4000_games(name):
    rng = np.random.default_rng(0)
    samples = (np.minimum(ADJUSTED_NULLS[name](rng, 4000) + 0.5, 97) for _ in range(400))
    bets = sized_bets([4000], low_variance=True)
    lows, highs = np.array([adjusted_test(it, bets).interval(0.05) for it in samples]).T
    assert np.mean((lows <= 0.5) & (highs >= 0.5)) >= 0.95
    assert np.mean(lows > 0) >= (0.95 if name != "rare gain" else 0.5)


@pytest.mark.parametrize("blocks", [20, 1000])
@pytest.mark.parametrize("chances", [(0.2, 0.5, 0.3), (0, 0.97, 0.03), (0.99, 0.01, 0)])
def test_win_rate_intervals_cover_the_truth_at_their_stated_rate(chances, blocks):
    truth = chances[1] / 2 + chances[2]
    samples = np.random.default_rng(0).multinomial(blocks, chances, 4000)
    intervals = [win_rate_interval(*sample) for sample in samples]
    coverage = np.mean([low <= truth <= high for low, high in intervals])
    assert coverage > 0.94
    assert blocks < 1000 or coverage < 0.975


def test_a_clean_sweep_still_has_an_interval_with_width():
    low, high = win_rate_interval(0, 0, 50)
    assert 0.9 < low < high == 1


@pytest.mark.parametrize("freedom", [1, 2, 30, 1999, 10**7, 10**10])
def test_the_interval_of_a_mean_has_scipys_quantile(freedom):
    _, high = mean_interval(0, (freedom + 1) ** 0.5, freedom + 1)
    assert high == pytest.approx(stdtrit(freedom, 0.975), abs=1e-8)
