import gzip

import pytest

from cipherwatt.analysis.energy import integrate
from cipherwatt.analysis.energy.envelope import BUCKETS, Envelope
from cipherwatt.base.errors import InputError
from cipherwatt.lab.meters.base import header
from cipherwatt.readers.traces import Source, open_trace
from support.traces import csv, energy, warning, watts

STEADY = [(t, 2) for t in range(11)]
OWN = {"provenance": "modelled", "sampling": "interval-mean", "epoch_s": 12.5}


def test_window_edges_are_interpolated():
    result = energy(watts((0, 0), (1, 2), (2, 4)), (0.5, 1.5))
    assert (result.samples, result.duration_s, result.energy_j) == (1, 1, 2)


def test_a_window_past_the_end_is_cut_and_one_outside_is_refused():
    assert "runs from 0 s to 10 s" in warning(energy(watts(*STEADY), (5, 50)))
    with pytest.raises(InputError, match="runs from 0 s to 10 s"):
        energy(watts(*STEADY), (20, 30))


def test_negative_current_keeps_its_sign():
    result = energy("t_s,i_a,u_v\n0,-1,2\n1,-1,2\n")
    assert (result.charge_c, result.energy_j) == (-1, -2)


def test_current_alone_gives_charge_and_power_alone_gives_energy():
    assert energy("t_s,i_a\n0,1\n1,1\n").energy_j is None
    assert energy(watts(*STEADY)).charge_c is None
    assert energy(watts(*STEADY), voltage_v=4).charge_c == 5


def test_a_gap_is_bridged_unless_skipped():
    text = watts(*STEADY, (40, 2))
    bridged, skipped = energy(text), energy(text, skip_gaps=True)
    assert (bridged.energy_j, skipped.energy_j, skipped.duration_s) == (80, 20, 10)
    assert "gap of 30 s after line 12 (10 s): bridged, with 75% of" in warning(bridged)
    assert "75% of the energy is missing" in warning(skipped)


def test_a_gap_outside_the_window_is_not_reported():
    assert energy(watts(*STEADY, (40, 2)), (0, 10)).warnings == []


def test_rows_of_one_tick_all_count():
    result = energy(watts(*[(t, p) for t in range(3) for p in (1, 9, 9, 1)]))
    assert (result.samples, result.duration_s, result.energy_j) == (12, 2, 10)
    assert "9 repeated timestamps, first at line 3" in warning(result)


def test_a_clock_that_steps_back_is_not_sorted():
    result = energy(watts((0, 1), (1, 1), (2, 1), (0, 3), (1, 3), (2, 3)))
    assert (result.duration_s, result.energy_j) == (4, 8)
    assert "steps back 1 time, first at line 5" in warning(result)
    assert "75% of the energy" in warning(result)


def test_a_restart_is_not_taken_for_a_wrapped_counter():
    rows = [(3_000_000_000, 1), (3_001_000_000, 1), (0, 1), (1_000_000, 1)]
    result = energy(csv("micros,power_w", rows))
    assert result.duration_s == pytest.approx(2)
    assert "steps back" in warning(result)


def test_newest_first_is_refused():
    with pytest.raises(InputError, match="oldest first"):
        energy(watts(*reversed(STEADY)))


def test_overflow_flags_are_reported():
    result = energy(csv("t_s,p_w,overflow", [(t, p, t == 4) for t, p in STEADY]))
    assert "1 overflow flag, first at line 6 (4 s): kept as logged, with 10%" in warning(result)


@pytest.mark.parametrize("hole", ["nan", "", "n/a", "#DIV/0!", "inf", "9.9e37"])
def test_a_missing_value_is_bridged(hole):
    result = energy(watts(*STEADY[:4], (4, hole), *STEADY[5:]))
    assert (result.samples, result.energy_j) == (10, 20)
    assert "first at line 6: left out and bridged, with 20%" in warning(result)


@pytest.mark.parametrize("last", ["3", "3,", "3,12.5", "3,1"])
def test_a_last_line_cut_short_is_left_out(last):
    result = energy(watts((0, 12.525), (1, 12.525), (2, 12.525)) + last)
    assert (result.samples, result.energy_j) == (3, 25.05)
    assert "cut short, line 5" in warning(result)


def test_cut_gzip_keeps_its_whole_lines():
    packed = gzip.compress(watts(*[(t, 2) for t in range(5000)]).encode())
    result = energy(packed[: len(packed) // 2])
    assert 2000 < result.samples < 5000
    assert result.energy_j == 2 * (result.samples - 1)
    assert "cut short" in warning(result)


def test_a_boot_message_between_rows_is_reported():
    result = energy(watts(*STEADY[:5], ["rst:0x1 (POWERON_RESET)"], *STEADY[5:]))
    assert result.energy_j == 20
    assert "first line 7" in warning(result)


def test_zeros_after_a_reset_are_reported():
    result = energy(watts(*[(t, 2 * (t <= 30)) for t in range(41)]))
    assert "10 samples in runs of exact zeros" in warning(result)
    assert "line 33 (31 s)" in warning(result)
    assert "25% of the energy" in warning(result)


def test_power_that_disagrees_yields_to_volts_times_amps():
    result = energy("t_s,i_a,u_v,p_w\n0,1,2,20\n1,1,2,20\n")
    assert result.energy_j == 2
    assert "the power column gives 20 J" in warning(result)


def test_only_whole_marker_pulses_count():
    bits = [f"0{high}000000" for high in "1100110011101"]
    rows = [(t, t, bit) for t, bit in enumerate(bits)]
    result = energy(csv("time_s,current_a,D0-D7", rows), marker="D1")
    assert (result.pulses, result.duration_s, result.charge_c) == (2, 5, 10 + 28.5)
    assert "part-pulse" in warning(result)


def test_a_marker_that_never_pulses_is_refused():
    with pytest.raises(InputError, match="never rises"):
        energy("t_s,p_w,d0\n0,1,1\n1,1,1\n", marker="d0")


def test_our_own_samples_are_interval_means_and_keep_their_label():
    rows = "".join(f"{t},1,2\n" for t in range(1, 11))
    trace = open_trace(f"{header(OWN)}0,,\n{rows}60,3,2\n".encode())
    result = integrate(trace)
    assert (result.energy_j, result.provenance, result.warnings) == (320, "modelled", [])
    assert integrate(trace, (9.5, 11)).energy_j == 7
    assert trace.metadata["epoch_s"] == "12.5"
    assert trace.load().time_s.tolist() == [*range(11), 60]


def test_the_label_survives_a_spreadsheet():
    lines = (header(OWN) + "0,1,2\n1,1,2\n").replace(",", ";").splitlines()
    saved = "".join(f'"{line}";;\n' if line[0] == "#" else f"{line}\n" for line in lines)
    assert energy(saved).provenance == "modelled"


def test_our_own_samples_without_a_label_are_refused():
    with pytest.raises(InputError, match="provenance"):
        energy(header({"sampling": "instant"}) + "0,1,2\n1,1,2\n")


def test_the_envelope_keeps_a_peak_of_one_sample():
    rows = [(t, {12_345: 99, 20_001: -7}.get(t, 1)) for t in range(30_000)]
    envelope, fractions = Envelope(), []
    source = Source(watts(*rows).encode(), block_bytes=50_000, on_progress=fractions.append)
    integrate(open_trace(source), watch=envelope.add)
    assert len(envelope.values) <= 4 * BUCKETS
    assert envelope.time_s[[envelope.values.argmax(), envelope.values.argmin()]].tolist() == [
        12_345,
        20_001,
    ]
    assert fractions[-1] == 1
