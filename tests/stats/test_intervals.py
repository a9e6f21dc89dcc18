import numpy as np
import pytest
from scipy.special import stdtrit

from simcli.stats.intervals import t_quantile, win_rate_interval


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
def test_the_t_quantile_is_scipys(freedom):
    assert t_quantile(freedom) == pytest.approx(stdtrit(freedom, 0.975), abs=1e-10)
