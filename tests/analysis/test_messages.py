"""The energy of connections, handshakes and steps, against the made device's own."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cipherwatt.analysis.energy import integrate
from cipherwatt.analysis.energy.running import RunningTotal
from cipherwatt.analysis.messages.joining import join
from cipherwatt.analysis.method import Method
from cipherwatt.base.errors import InputError
from cipherwatt.readers.traces import Chunk, Source, Trace, open_trace
from support.made_recordings import IDLE_W, Device, capture, connections, measured
from support.traces import csv

DEVICE = Device(connections(1))


def costed(device=DEVICE, frames=None, **asked):
    return measured(device.trace(), frames or capture(device.times), **{"offset": 0.7} | asked)


@given(st.lists(st.floats(0, 9), min_size=2, max_size=8), st.integers(40, 400), st.booleans())
def test_a_running_total_is_the_integral_of_any_window(times, block_bytes, means):
    head = "# cipherwatt-samples: 1\n# provenance: measured\n# sampling: "
    text = head + ("interval-mean\n" if means else "instant\n")
    text += csv("time_s,power_w", [(t / 4, 1 + t % 7) for t in range(37)])
    trace, ends = open_trace(Source(text.encode(), block_bytes=block_bytes)), np.array([0, *times])
    running = RunningTotal(ends)
    integrate(trace, watch=running.add)
    whole = [integrate(trace, (0, end)).energy_j if end else 0 for end in ends]
    assert running.between(0 * ends, ends) == pytest.approx(whole)


@settings(max_examples=8)
@given(st.integers(0, 10_000), st.floats(0.1, 2), st.sampled_from([1 << 12, 1 << 20]))
def test_each_part_has_the_devices_joules_within_its_uncertainty(seed, offset_s, block_bytes):
    device = Device(connections(seed, 2), offset_s)
    found = measured(device.trace(), capture(device.times), block_bytes, align="auto").figures
    assert found["idle_power_w"] == pytest.approx(IDLE_W, rel=1e-3)
    for connection, own in zip(found["connections"], device.times, strict=True):
        times = device.on_trace(own)
        error_j = abs(connection["handshake_energy_j"] - device.joules(times[0], times[6]))
        assert error_j <= connection["handshake_energy_uncertainty_j"] + 1e-6
        steps = connection["steps"]
        assert sum(step["energy_j"] for step in steps) == pytest.approx(connection["energy_j"])
        for step, start_s, end_s in zip(steps[1:], times[:-1], times[1:], strict=True):
            joules = device.joules(start_s, end_s)
            assert abs(step["energy_j"] - joules) <= step["energy_uncertainty_j"] + 1e-4
            above_idle_j = step["energy_j"] - IDLE_W * (end_s - start_s)
            assert step["net_energy_j"] == pytest.approx(above_idle_j, abs=1e-6)


def test_a_wider_uncertainty_of_the_offset_widens_that_of_a_step():
    exact, loose = (
        costed(offset_error=s).figures["connections"][0]["steps"][1] for s in (0, 0.005)
    )
    assert exact["energy_j"] == loose["energy_j"]
    assert exact["energy_uncertainty_j"] == 0
    assert loose["energy_uncertainty_j"] == pytest.approx(0.4 * 0.003, rel=0.02)  # The SYN's burst.


def test_a_stated_baseline_goes_before_that_between_the_connections():
    found = costed(idle_power=0.002).figures
    first = found["connections"][0]
    assert found["idle_from"] == "the stated baseline"
    assert first["net_energy_j"] == pytest.approx(first["energy_j"] - 0.002 * first["duration_s"])


def test_a_connection_outside_the_window_has_no_energy():
    found = costed(end=0.7 + DEVICE.times[0][-1] + 0.1)
    assert [c["energy_j"] is None for c in found.figures["connections"]] == [False, True, True]
    assert "barely overlap" in found.warnings[0]
    with pytest.raises(InputError, match="the files do not overlap"):
        costed(offset=100)


@pytest.mark.parametrize(
    ("device", "asked", "words"),
    [
        (replace(DEVICE, rate_hz=100), {}, "steps are shorter than 5 samples of 10 ms"),
        (DEVICE, {"idle": (0, 1)}, "the idle window overlaps a connection"),
        (Device([DEVICE.times[0], DEVICE.times[0] + 0.005]), {}, "must not be added up"),
        (Device([DEVICE.times[0] + np.repeat([0, 2], [6, 4])]), {}, "client waits before"),
    ],
)
def test_what_weakens_the_figures_is_said(device, asked, words):
    assert any(words in warning for warning in costed(device, **asked).warnings)


def test_an_address_picks_one_devices_connections():
    ours, theirs = capture(DEVICE.times), capture([DEVICE.times[0] + 0.65], "10.0.0.7")
    other = replace(theirs.connections[0], server_address="10.0.0.8")
    both = replace(ours, connections=[*ours.connections, other])
    both = replace(both, frame_times=ours.frame_times + theirs.frame_times)
    assert any("Pass --address" in warning for warning in costed(frames=both).warnings)
    assert costed(frames=both, address="10.0.0.2").figures == costed().figures
    with pytest.raises(InputError, match=r"unknown address '10\.0\.0\.9'"):
        costed(frames=both, address="10.0.0.9")


def test_memory_stays_flat_in_the_length_of_the_trace(monkeypatch):
    monkeypatch.setattr("cipherwatt.analysis.alignment.profile.MOST_BINS", 1 << 12)

    def peak_bytes(chunks):
        def read(_):
            for rows in (np.arange(20_000) + 20_000 * chunk for chunk in range(chunks)):
                yield Chunk(rows + 1, rows / 1e4, power_w=np.ones(len(rows)))

        trace = Trace("long", "made", read)
        tracemalloc.start()
        join(trace, integrate(trace), Method(offset_s=0), capture(DEVICE.times), None, None)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak

    assert peak_bytes(100) < 1.2 * peak_bytes(5)
