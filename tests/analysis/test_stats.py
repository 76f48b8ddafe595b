import math

import numpy as np
import pandas as pd
import pytest
from scipy import stats as scipy_stats

from cipherwatt.analysis.stats import Estimate, describe, estimate, ratio, select, summarise
from cipherwatt.analysis.tables import contrast


def test_a_small_sample_gets_welchs_interval_on_logarithms():
    a, b = [2.0, 2.2, 2.5], [1.0, 1.3, 0.9, 1.1]
    expected = scipy_stats.ttest_ind(np.log(a), np.log(b), equal_var=False).confidence_interval()
    found = ratio(a, b)
    assert (found.low, found.high) == pytest.approx(np.exp(expected))


@pytest.mark.parametrize("repeats", [3, 10, 40])
def test_the_interval_covers_the_true_ratio_19_times_in_20(repeats):
    rng = np.random.default_rng(1)
    draws = [ratio(*rng.lognormal([[math.log(2)], [0]], 0.2, (2, repeats))) for _ in range(300)]
    assert 0.91 <= np.mean([found.low <= 2 <= found.high for found in draws]) <= 0.985


def test_a_count_that_repeats_exactly_has_no_spread():
    found = ratio([30, 30], [10, 10])
    assert found.low == found.high == pytest.approx(3)


def test_one_repeat_has_no_interval_and_none_has_no_value():
    assert math.isnan(estimate([4]).low)
    assert estimate([math.nan]) is None
    assert Estimate(4, math.nan, math.nan).too_wide


def test_an_outlier_is_counted_and_kept():
    summary = describe([10, 11, 12, 11, 10, 60])
    assert (summary["outliers"], summary["n"], summary["max"], summary["mean"]) == (1, 6, 60, 19)


def test_missing_data_gives_empty_tables():
    assert summarise(pd.DataFrame(), ["size"], "time_s").empty
    assert select(pd.DataFrame({"a": [1]}), b=1).empty


def test_two_runs_are_never_compared():
    trials = pd.DataFrame({"suite": ["a", "b"], "j": [2.0, 1.0], "run": ["ours", "imported"]})
    assert contrast(trials, "j", "suite", "a", "b") is None
    assert contrast(trials.assign(run="ours"), "j", "suite", "a", "b").value == pytest.approx(2)
