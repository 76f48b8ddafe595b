import math

import pytest

from cipherwatt.analysis import claims
from cipherwatt.analysis.claims import Band, Comparison, about, above, below, same
from cipherwatt.analysis.stats import Estimate
from cipherwatt.labels import Basis


def between(low, high):
    return Estimate(math.sqrt(low * high), low, high)


def judged(*comparisons, basis=Basis.STAND_IN):
    return claims.judge("X1", comparisons, "modelled", basis)


def test_about_allows_a_quarter_and_never_crosses_one():
    assert about(2, 2.5) == Band(1.6, 3.125)
    assert about(0.8, 0.85) == Band(0.64, 1)
    assert about(1.05, factor=1.1).low == 1


@pytest.mark.parametrize(
    ("band", "ours", "verdict"),
    [
        (about(2), between(1.7, 2.3), "holds"),
        (about(2), between(1.5, 2.3), "direction"),
        (about(2), between(5, 6), "direction"),
        (about(2), between(0.9, 1.2), "differs"),
        (about(2), between(0.9, 1.7), "inconclusive"),
        (above(), between(1.01, 9), "holds"),
        (above(), between(1, 1), "differs"),
        (above(2), between(1.2, 1.3), "direction"),
        (below(), between(0.9, 1.1), "inconclusive"),
        (same(), between(0.95, 1.05), "holds"),
        (same(), between(1.05, 1.2), "inconclusive"),
        (same(), between(1.2, 1.3), "differs"),
        (same(), Estimate(1, math.nan, math.nan), "inconclusive"),
        (same(), None, "not-measured"),
    ],
)
def test_the_verdict_follows_the_interval(band, ours, verdict):
    assert band.verdict(ours) == verdict


def test_a_claim_takes_its_least_favourable_ratio():
    good, bad = (
        Comparison("a", between(2, 2), about(2)),
        Comparison("b", between(0.5, 0.6), about(2)),
    )
    assert (judged(good, bad).verdict, judged(good, bad).deciding) == ("differs", bad)
    assert judged(bad, Comparison("c", None, about(2))).verdict == "not-measured"


def test_a_verdict_that_depends_on_the_idle_power_is_inconclusive_and_says_where_it_holds():
    def at(idle_w):
        return [Comparison("rsa/ecdsa", Estimate.exact((2 + idle_w) / (1 + idle_w)), about(2))]

    swept = claims.across_idle_power(judged(*at(1)), at)
    assert swept.verdict == "inconclusive"
    assert "holds at 0 to 0.5 W, direction at 0.75 to 2 W" in swept.reason


@pytest.mark.parametrize(
    ("basis", "verdict"), [(Basis.STAND_IN, "needs-hardware"), (Basis.ORIGINAL_HARDWARE, "holds")]
)
def test_only_the_real_device_settles_a_hardware_claim(basis, verdict):
    judgement = judged(Comparison("a", between(2, 2), about(2)), basis=basis)
    assert claims.needs_hardware(judgement, "no board").verdict == verdict
