import math

import numpy as np
import pandas as pd
import pytest

from cipherwatt.analysis import spread
from cipherwatt.analysis.claims import Comparison, above, judge, nearest, on
from cipherwatt.analysis.quantities import observations
from cipherwatt.analysis.stats import Estimate, ratio
from cipherwatt.base.labels import Basis
from cipherwatt.studies.across.registry import find_study
from cipherwatt.studies.across.spread import findings, plots
from cipherwatt.studies.across.spread.analysis import with_profiles


def timed(durations, cells=1):
    trials = pd.DataFrame({"trial": range(len(durations)), "duration_s": durations, "requests": 2})
    tables = {"cells": trials, "connections": pd.DataFrame()}
    return observations(
        "gateway",
        find_study("gateway").quantities,
        tables.get,
        {n: str(n % cells) for n in trials["trial"]},
    )


def test_a_trials_calls_make_one_repeat_without_the_first():
    rows = {"packet_bytes": [1, 1, 1, 5], "encrypt_ns": [900, 10, 30, 70], "trial": 0}
    rows["first_call"] = [True, False, False, False]
    tables = {"cells": pd.DataFrame({"trial": [0]}), "rows": pd.DataFrame(rows)}
    found = observations("aead", find_study("aead").quantities, tables.get, {0: "aes"}).set_index(
        "quantity"
    )["value"]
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
    needed = int(spread.repeats_for_ratio(Comparison("", ratio(1.12 * pilot, pilot), above())))
    draws = rng.lognormal(0, 0.1, (500, 2, needed))
    assert 0.75 < np.mean([ratio(1.12 * a, b).low > 1 for a, b in draws]) < 0.88


def test_a_claim_holds_with_its_hardest_ratio_and_falls_with_its_plainest_miss():
    def deciding(*values):
        ratios = [Comparison(str(v), Estimate(v, v / 1.1, v * 1.1), above()) for v in values]
        claim = judge("X1", ratios, "measured", Basis.STAND_IN)
        return spread.repeats_needed([claim], 5)["ratio"].item()

    assert deciding(2, 1.05) == "1.05"
    assert deciding(2, 0.99, 0.5) == "0.5"


def claim_of(*estimates):
    ratios = [Comparison(f"{ours.value:.2f}", ours, above()) for ours in estimates]
    return judge("X1", ratios, "measured", Basis.STAND_IN)


def test_each_ratio_is_scaled_from_its_own_repeats():
    """The same scatter needs the same repeats, however many showed it."""
    pilots = [np.linspace(-1, 1, n) for n in (3, 10, 15)]
    groups = [np.exp(0.05 * logs / logs.std(ddof=1)) for logs in pilots]
    table = spread.repeats_needed([claim_of(ratio(1.03 * g, g)) for g in groups], recorded=3)
    assert table[["recorded", "needed"]].to_numpy().tolist() == [[3, 46], [10, 46], [15, 46]]


def test_exact_ratios_keep_their_repeats_and_the_nearest_to_the_edge_is_the_hardest():
    claim = claim_of(*(ratio([value] * 3, [1] * 3) for value in (2, 1.1, 1.5)))
    (row,) = spread.repeats_needed([claim]).itertuples()
    assert (row.ratio, row.recorded, row.needed) == ("1.10", 3, 1)


def test_no_number_of_repeats_is_enough_for_a_claim_that_lacks_a_ratio():
    miss = claim_of(ratio([1, 1.01], [2, 2.01]))
    partial = judge(
        "X1", [*miss.comparisons, Comparison("b", None, above())], "measured", miss.basis
    )
    assert len(spread.repeats_needed([miss])) == 1
    assert spread.repeats_needed([partial, nearest(partial, only_beside=[miss])]).empty


def test_no_repeats_are_asked_for_where_the_allowance_leaves_a_claim_open():
    ours = ratio([1.1, 1.11, 1.12], [1, 1.01, 1.02])
    claim = nearest(on("emulated", claim_of(ours.widened(0.2))), on("host", claim_of(ours)))
    table = spread.repeats_needed([claim])
    shown = plots.needed_layout(table)
    assert shown[["Platform", "Needed"]].to_numpy().tolist() == [["emulated", "–"], ["host", "2"]]
    assert "0 of 1 claims; the model's allowance leaves X1 open" in findings.needed_finding(table)


@pytest.mark.parametrize(("durations", "shown"), [([9, 10, 99], "–"), ([9, 10, 10, 99], "1 of 4")])
def test_three_repeats_cannot_show_an_outlier(durations, shown):
    summary = spread.summary(spread.variation(spread.deviations(timed(durations))))
    assert plots.summary_layout(summary)["Outliers"].item() == shown


def test_the_hosts_ticks_are_time_and_not_cycles():
    cells = pd.DataFrame({"trial": [0, 1], "core": ["cortex-m4", "host"], "clock_hz": [25e6, 1e9]})
    rows = pd.DataFrame({"trial": [0, 1], "operation": "hash", "size": 16, "cycles": 500})
    tables = {"cells": cells, "rows": rows}
    found = observations("accel", find_study("accel").quantities, tables.get, {0: "m4", 1: "host"})
    assert found[["kind", "unit", "value"]].to_numpy().tolist() == [
        ["cycles", "cycles", 500],
        ["time", "s", 500e-9],
    ]


def test_the_scatter_of_timed_trials_is_kept_apart_from_that_of_emulated_claims():
    results = spread.variation(spread.deviations(timed([9, 10, 11])))
    counted = results.assign(cell="m4", kind="cycles", provenance="emulated", cv=0.0007)
    both = pd.concat([results, counted], ignore_index=True)
    assert "0.07% in gateway" in findings.unjudged_finding(both, ["gateway"])
    assert findings.unjudged_finding(both, []) is None


@pytest.mark.parametrize("idle", ["", ", 1.5 W idle"])
def test_a_profile_with_a_comma_stays_whole(idle):
    repeats = pd.DataFrame({"study": ["a"], "provenance": "modelled", "profile": f"Pi 4, B{idle}"})
    assert list(with_profiles(repeats, repeats).profile) == ["Pi 4, B"]
