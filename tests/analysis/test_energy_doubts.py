"""Values that cannot be true are kept and reported, and a radio's bursts are not."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.traces import csv, energy, warning


def amps(usual, changes=(), count=101):
    changes = dict(changes)
    return csv("t_s,i_a,u_v", [(t, changes.get(t, usual), 2) for t in range(count)])


def test_one_wild_sample_is_kept_and_named():
    result = energy(amps(0.001, {40: 0.901}))
    assert result.energy_j == pytest.approx(2)
    assert "line 42 (40 s): kept as logged, with 90.1% of the energy" in warning(result)


def test_a_wild_voltage_is_named_too():
    text = amps(0.01).replace("\n7,0.01,2\n", "\n7,0.01,202\n")
    assert "line 9 (7 s): kept as logged, with 50.5%" in warning(energy(text))


def test_a_stale_first_row_is_named():
    said = warning(energy(amps(0.1, {0: 180.1})))
    assert "1 sample of up to 180.1 A" in said
    assert "line 2 (0 s): kept as logged, with 90.1%" in said


@pytest.mark.parametrize(("rows", "full_scale", "share"), [(10, 6.55, 94.8), (70, 19.99, 99.9)])
def test_negative_current_logged_as_full_scale_is_named(rows, full_scale, share):
    said = warning(energy(amps(0.04, dict.fromkeys(range(20, 20 + rows), full_scale))))
    assert f"{rows} samples of up to {full_scale} A" in said
    assert f"line 22 (20 s): kept as logged, with {share}%" in said


def test_kiloamps_are_no_reading_even_throughout():
    assert "101 samples of up to 910 kA, which is no reading" in warning(energy(amps(9.1e5)))


def test_power_alone_is_checked_in_watts():
    rows = [(t, 300 if t in (5, 6) else 1) for t in range(50)]
    assert "2 samples of up to 300 W" in warning(energy(csv("t_s,p_w", rows)))


def test_a_wild_sample_counts_only_where_it_is_used():
    text = amps(0.1, {10: 65})
    assert energy(text, (50, 100)).warnings == []
    assert "in the idle window, 1 sample" in warning(energy(text, (50, 100), idle=(0, 20)))


CLEAN = {
    "one burst": amps(2e-6, dict.fromkeys(range(30, 33), 0.12)),
    "beacons of one sample": amps(2e-6, {10: 0.008, 60: 0.003}),
    "gsm": amps(0.001, dict.fromkeys(range(0, 101, 8), 2)),
    "a computer that boots": amps(3, dict.fromkeys(range(20), 0.001)),
    "a ramp to many amps": amps(0.1, {50: 0.9, 51: 6, 52: 6, 53: 0.9}),
    "noise about zero": amps(1e-6, dict.fromkeys(range(0, 101, 3), -1e-6)),
}


@pytest.mark.parametrize("name", CLEAN)
def test_a_real_load_gets_no_warning(name):
    assert energy(CLEAN[name]).warnings == []


def test_negative_energy_suggests_swapped_leads():
    assert "the energy is negative, -20 J" in warning(energy(amps(-0.1)))
    assert "the charge is negative, -1 C" in warning(energy("t_s,i_a\n0,-1\n1,-1\n"))


def test_a_negative_voltage_is_named_even_if_the_signs_cancel():
    result = energy("t_s,i_a,u_v\n0,-1,-5\n1,-1,-5\n")
    assert "the voltage is negative in 2 rows, first at line 2" in warning(result)


@pytest.mark.parametrize("count", [2, 50])
@pytest.mark.parametrize(("current", "voltage", "name"), [(0, 5, "reading"), (1, 0, "voltage")])
def test_a_trace_of_zeros_is_named(count, current, voltage, name):
    text = csv("t_s,i_a,u_v", [(t, current, voltage) for t in range(count)])
    assert f"the {name} is zero in every sample" in warning(energy(text))


def test_missing_sample_numbers_are_counted():
    rows = [(n, 1) for n in range(101) if n not in (10, 50, 51)]
    result = energy(csv("sample,p_w", rows), rate_hz=10)
    assert result.energy_j == pytest.approx(10)
    assert "3 sample numbers missing, first before line 12 (1.1 s)" in warning(result)
    assert "with 5% of the energy" in warning(result)


def test_an_export_of_every_tenth_sample_misses_none():
    assert energy(csv("sample,p_w", [(n, 1) for n in range(0, 99, 10)]), rate_hz=1).warnings == []


@given(
    seed=st.integers(0, 2**32),
    wild=st.lists(st.sampled_from([0.9, -7, 20, 65, 5000]), min_size=1, max_size=3),
    start=st.integers(0, 20) | st.floats(0, 20),
    block_bytes=st.integers(32, 400),
)
def test_doubts_are_the_same_at_every_chunk_size(seed, wild, start, block_bytes):
    random = np.random.default_rng(seed)
    numbers = random.choice([1, 2], 100, p=[0.9, 0.1]).cumsum()
    current = random.uniform(0.001, 0.01, 100).round(4)
    current[random.integers(20, 70, len(wild))] = wild
    text = csv("sample,i_a", zip(numbers, current, strict=True))
    whole, pieces = (
        energy(text, (start, 90), rate_hz=1, block_bytes=size) for size in (1 << 20, block_bytes)
    )
    assert pieces.warnings == whole.warnings
