import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cipherwatt.lab.meters.clock import Clock, RoundTrip, estimate_offset

delays = st.floats(0, 0.5)


@given(st.floats(-2e9, 2e9), st.lists(st.tuples(delays, delays), min_size=1))
def test_the_true_offset_lies_within_the_uncertainty(ahead_s, trips):
    offset = estimate_offset(
        RoundTrip(sent_s, sent_s + there_s + ahead_s, sent_s + there_s + back_s)
        for sent_s, (there_s, back_s) in enumerate(trips)
    )
    assert abs(offset.ahead_s - ahead_s) <= offset.uncertainty_s + 1e-6
    assert offset.uncertainty_s == pytest.approx(min(map(sum, trips)) / 2, abs=1e-9)


def test_the_clock_does_not_follow_a_step_of_the_systems(monkeypatch):
    clock = Clock()
    before_s = clock.now()
    monkeypatch.setattr(time, "time", lambda: 0.0)
    assert clock.now() >= before_s > 1e9
