import math
import pkgutil

import numpy as np
import pandas as pd
import pytest

from cipherwatt import studies
from cipherwatt.analysis import spread
from cipherwatt.analysis.claims import Comparison, above, judge
from cipherwatt.analysis.quantities import STUDIES, observations
from cipherwatt.analysis.stats import Estimate, ratio
from cipherwatt.bench import load_bench
from cipherwatt.labels import Basis


def timed(durations, cells=1):
    trials = pd.DataFrame({"trial": range(len(durations)), "duration_s": durations, "requests": 2})
    tables = {"cells": trials, "connections": pd.DataFrame()}
    return observations("gateway", tables.get, {n: str(n % cells) for n in trials["trial"]})


def test_every_study_of_the_reference_bench_is_registered():
    modules = {module.name for module in pkgutil.iter_modules(studies.__path__)}
    assert set(load_bench("reference").studies) <= set(STUDIES) <= modules


def test_a_trials_calls_make_one_repeat_without_the_first():
    rows = {"packet_bytes": [1, 1, 1, 5], "encrypt_ns": [900, 10, 30, 70], "trial": 0}
    rows["first_call"] = [True, False, False, False]
    tables = {"cells": pd.DataFrame({"trial": [0]}), "rows": pd.DataFrame(rows)}
    found = observations("aead", tables.get, {0: "aes"}).set_index("quantity")["value"]
    expected = {"encrypt_s packet_bytes=1": 20e-9, "encrypt_s packet_bytes=5": 70e-9}
    assert found.to_dict() == pytest.approx(expected)


def test_variation_and_outliers_of_a_known_sample():
    (result,) = spread.variation(spread.deviations(timed([9, 10, 11, 10, 20]))).itertuples()
    assert (result.n, result.outliers) == (5, 1)
    assert result.cv == pytest.approx(math.sqrt(20.5) / 12)


@pytest.mark.parametrize("planted", [1, 1.2])
def test_drift_is_recovered_whatever_each_cell_costs(planted):
    noise = np.random.default_rng(0).lognormal(0, 0.01, 60)
    durations = np.tile([1, 10, 100], 20) * planted ** np.linspace(0, 1, 60) * noise
    (found,) = spread.drift(spread.run_order(spread.deviations(timed(durations, 3)))).itertuples()
    assert planted / 1.03 < found.low < planted < found.high < planted * 1.03


def test_the_repeats_needed_settle_a_ratio_four_times_in_five():
    rng = np.random.default_rng(0)
    pilot = np.exp(0.1 * np.array([-1, 0, 1]))
    needed = int(spread.repeats_for_ratio(Comparison("", ratio(1.12 * pilot, pilot), above()), 3))
    draws = rng.lognormal(0, 0.1, (500, 2, needed))
    assert 0.75 < np.mean([ratio(1.12 * a, b).low > 1 for a, b in draws]) < 0.88


def test_a_claim_holds_with_its_hardest_ratio_and_falls_with_its_plainest_miss():
    def deciding(*values):
        ratios = [Comparison(str(v), Estimate(v, v / 1.1, v * 1.1), above()) for v in values]
        claim = judge("X1", ratios, "measured", Basis.STAND_IN)
        return spread.repeats_needed([claim], 5)["ratio"].item()

    assert deciding(2, 1.05) == "1.05"
    assert deciding(2, 0.99, 0.5) == "0.5"
