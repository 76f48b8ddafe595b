import copy
import math

import pandas as pd
import pytest

from cipherwatt.analysis.model_error import Allowance, against_outside, model_error, ratio_errors
from cipherwatt.analysis.stats import Estimate
from cipherwatt.base.project import PUBLISHED
from support.assembly import M4

NIST = pd.read_csv(PUBLISHED / "silicon" / "nist-lwc-mbedtls.csv")
OUTSIDE = pd.read_csv(PUBLISHED / "silicon" / "cortex-m-outside-code.csv")


def rows_off_by(factor, build="as-nist", flash="chip"):
    chip = NIST[NIST["mcu"] == "nRF52840"].rename(columns={"mcu": "chip", "algorithm": "operation"})
    return chip.assign(core=M4, build=build, flash=flash, cycles=chip["cycles"] * factor)


def allowance(*rows, outside=None):
    found = model_error(pd.concat(rows), NIST, outside)
    assert list(found) == [M4]
    return found[M4]


@pytest.mark.parametrize(("factor", "ends"), [(1.25, (80, 100)), (0.8, (100, 125))])
def test_a_count_gets_room_only_on_the_side_where_silicon_lies(factor, ends):
    count = allowance(rows_off_by(factor)).on_count(Estimate.exact(100))
    assert (count.value, count.low, count.high) == pytest.approx((100, *ends))


def test_a_bias_that_one_build_shares_cancels_in_a_ratio():
    by_level = NIST["optimisation"].map({"-O1": 1, "-O2": 0.8, "-O3": 0.7, "-Os": 0.9})
    found = allowance(rows_off_by(by_level), rows_off_by(0.6, flash="bench"))
    assert found.ratio == pytest.approx(0)


def test_a_bias_of_one_algorithm_stays_in_a_ratio():
    found = allowance(rows_off_by(NIST["algorithm"].map({"aes-128-gcm": 0.8, "sha-256": 1})))
    whole, surplus = (found.on_ratio(Estimate.exact(2), surplus=s) for s in (False, True))
    assert (whole.low, whole.high) == pytest.approx((1.6, 2.5))
    assert (surplus.low, surplus.high) == pytest.approx((1.8, 2.25))


def test_it_covers_the_studies_flash_but_not_another_library():
    rows = [rows_off_by(1), rows_off_by(0.5, flash="ideal"), rows_off_by(0.1, build="current")]
    assert allowance(*rows).high == pytest.approx(2)
    assert allowance(*rows, rows_off_by(0.8, flash="bench")).high == pytest.approx(1.25)


def test_outside_code_counts_too():
    found = allowance(rows_off_by(1), outside=OUTSIDE)
    assert found.high > 1.1
    assert found.ratio > 0.1


def test_pairs_need_one_named_chip_and_one_flash():
    counts = [("A", 0, 0), ("A", 0, 0.1), ("A", 3, 0.5), ("B", 0, 1), (None, 0, 2), (None, 0, 3)]
    compared = pd.DataFrame(counts, columns=["chip", "flash_wait_states", "error"])
    assert ratio_errors(compared) == pytest.approx([0.1])


def test_a_count_made_again_replaces_the_one_made_once():
    cell = {"core": M4, "chip": "STM32F411", "build": "p256-m", "flash_wait_states": 3}
    rows = pd.DataFrame([cell | {"operation": "ecdh", "cycles": 7_200_000}])
    compared = against_outside(rows, OUTSIDE)
    assert len(compared) == len(OUTSIDE)
    assert list(compared.loc[compared["recounted"], "error"]) == [-0.5]


def test_the_median_error_on_outside_code_that_the_docs_quote():
    errors = against_outside(pd.DataFrame(), OUTSIDE).groupby("core")["error"]
    assert errors.get_group(M4).abs().median() == pytest.approx(0.032, abs=5e-4)
    assert errors.get_group("cortex-m0plus").abs().max() < 0.001


def test_without_a_recording_no_error_is_claimed():
    assert model_error(pd.DataFrame(), NIST, OUTSIDE) == {}
    assert math.isnan(Allowance.of(math.nan).on_ratio(Estimate.exact(2)).low)


def test_an_allowance_and_a_plain_error_stand_in_for_each_other():
    assert vars(Allowance.of(0.25)) == {"low": 0.8, "high": 1.25, "ratio": 0.25}
    own = Allowance.of(copy.deepcopy(Allowance(0.9, 1.5, 0.1)))
    assert (own, own.ratio) == (0.5, 0.1)
