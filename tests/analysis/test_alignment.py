"""The four ways to align, on made signals of known offset, noise and drift."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cipherwatt.base.errors import InputError
from support.made_recordings import BURST_S, EPOCH_S, Device, capture, connections, measured

SEEDS = st.integers(0, 10_000)
OFFSETS, NOISES = st.floats(0.1, 3), st.sampled_from([0, 0.002, 0.03])
few = settings(max_examples=4)


def aligned(device, times=None, **asked):
    return measured(device.trace(), capture(times or device.times), **asked)


def worst_error_s(device, found):
    starts = [connection["start_s"] for connection in found.figures["connections"]]
    return np.abs(starts - device.on_trace([own[0] for own in device.times])).max()


def said(found, words):
    return [warning for warning in found.warnings if words in warning]


@given(SEEDS, st.integers(1, 4), OFFSETS, NOISES)
def test_auto_finds_the_offset_within_the_uncertainty_that_it_states(
    seed, count, offset_s, noise_w
):
    found = aligned(Device(connections(seed, count), offset_s, noise_w), align="auto")
    alignment = found.figures["alignment"]
    assert abs(alignment["offset_s"] - offset_s) <= alignment["uncertainty_s"] <= 3 * BURST_S
    assert (alignment["method"], found.warnings) == ("auto", [])


@few
@given(SEEDS, OFFSETS)
def test_auto_goes_by_the_computing_where_no_radio_shows(seed, offset_s):
    device = Device(connections(seed, 5), offset_s, noise_w=0.002, radio_w=0)
    found = aligned(device, align="auto")
    assert worst_error_s(device, found) <= found.figures["alignment"]["uncertainty_s"] < 0.005


@few
@given(SEEDS, st.sampled_from([-2e-3, -1e-3, 1e-3]), st.sampled_from(["auto", "D0"]))
def test_a_drift_is_followed_and_given_in_ppm(seed, drift, way):
    device = Device(connections(seed, 12), noise_w=0.01, drift=drift)
    found = aligned(device, align=way)
    assert found.figures["alignment"]["drift_ppm"] == pytest.approx(drift * 1e6, rel=0.2)
    assert worst_error_s(device, found) <= found.figures["alignment"]["uncertainty_s"] < 0.01
    assert said(found, "the clocks drift apart")


@pytest.mark.parametrize("way", ["auto", "D0"])
@pytest.mark.parametrize("after", [2, 3, 5])
def test_lost_samples_are_placed_and_bridged(way, after):
    times = connections(1, 8)
    loss_s = 0.75 + times[after][-1]
    device = Device(times, noise_w=0.01, lost=(loss_s, loss_s + 0.1))
    found = aligned(device, align=way)
    assert worst_error_s(device, found) < 0.005
    (warning,) = said(found, "as if samples were lost there")
    assert "loses 100 ms" in warning
    assert f"and {times[after + 1][0]:.4g} s of the capture" in warning


def test_hundreds_of_frames_give_the_same_offset_as_a_few():
    device = Device(connections(1, 60), rate_hz=1000)
    assert worst_error_s(device, aligned(device, align="auto")) < 2 * BURST_S


def test_a_stated_offset_is_kept_and_the_current_speaks_against_it():
    device = Device(connections(1))
    assert aligned(device, offset=0.7).warnings == []
    found = aligned(device, offset=0.6, offset_error=0.02)
    assert found.figures["alignment"] == {
        "method": "offset",
        "offset_s": 0.6,
        "uncertainty_s": 0.02,
        "drift_ppm": None,
    }
    assert said(found, "the current itself puts the first frame at 0.70")
    drifting = aligned(Device(connections(1, 12), drift=1e-3), offset=0.7)
    assert said(drifting, "One offset cannot follow that")


@given(SEEDS, st.integers(3, 10))
@few
def test_a_periodic_signal_is_refused(seed, count):
    device = Device(connections(seed, 10, period_s=1), noise_w=0.01)
    with pytest.raises(InputError, match=r"no clear peak.*periodic"):
        aligned(device, device.times[:count], align="auto")


@given(SEEDS, st.integers(1, 4), NOISES)
@few
def test_a_flat_trace_and_the_wrong_capture_are_refused(seed, count, noise_w):
    flat = Device(connections(seed, count), noise_w=noise_w, radio_w=0, cpu_w=0)
    for device in (flat, Device(connections(seed + 1, 4), noise_w=noise_w)):
        with pytest.raises(InputError, match="no clear peak"):
            aligned(device, flat.times, align="auto")


@given(SEEDS, OFFSETS, st.sampled_from([1, 3]))
@few
def test_a_marker_gives_the_offset_to_a_sample(seed, offset_s, pulses):
    device = Device(connections(seed), offset_s)
    found = measured(device.trace(marked=pulses), capture(device.times), align="D0")
    alignment = found.figures["alignment"]
    assert abs(alignment["offset_s"] - offset_s) <= alignment["uncertainty_s"] < 2 / device.rate_hz
    assert (alignment["method"], found.warnings) == ("marker", [])
    assert found.figures["energy_j"] == pytest.approx(device.joules(*found.energy.extent), 1e-4)


def test_a_marker_that_does_not_fit_the_connections_is_named():
    device = Device(connections(1))
    found = measured(device.trace(marked=2), capture(device.times), align="D0")
    assert said(found, "the marker has 2 pulses, and the capture 3 connections")
    with pytest.raises(InputError, match="D0 never rises"):
        measured(device.trace(marked=0), capture(device.times), align="D0")


def test_both_clocks_align_by_default():
    device = Device(connections(1))

    def by_clocks(*fields):
        return measured(device.trace(*fields), capture(device.times)).figures["alignment"]

    found = by_clocks(f"epoch_s: {EPOCH_S - 0.7}")
    assert (found["method"], found["offset_s"]) == ("clocks", pytest.approx(0.7, abs=1e-6))
    with pytest.raises(InputError, match=r"local time, pass --offset 0\.700000"):
        by_clocks(f"epoch_s: {EPOCH_S - 0.7 + 3600}")
    with pytest.raises(InputError, match=r"no absolute time.*--align auto"):
        by_clocks()
