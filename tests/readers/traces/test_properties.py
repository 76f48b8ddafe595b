import gzip
from datetime import datetime, timedelta

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.traces import csv, energy

START = datetime(2024, 12, 31, 23, 59, 59)
CLOCKS = {
    "Time (s)": lambda ms: f"{ms / 1000:.4f}",
    "t_us": lambda ms: str(ms * 1000),
    "micros": lambda ms: str((2**32 - 50_000 + ms * 1000) % 2**32),
    "Timestamp": lambda ms: f"{START + timedelta(milliseconds=ms):%Y-%m-%dT%H:%M:%S.%f}",
    "Date": lambda ms: f"{START + timedelta(milliseconds=ms):%d.%m.%Y %H:%M:%S.%f}",
    "Clock": lambda ms: f"{START + timedelta(milliseconds=ms):%H:%M:%S.%f}",
}
CURRENTS = {"Current (µA)": 1, "current_mA": 1e3, "I [A]": 1e6}
block_sizes = st.integers(32, 2000)


@settings(max_examples=100)
@given(
    signal=st.lists(
        st.tuples(st.integers(1, 90), st.integers(-9999, 99999)), min_size=2, max_size=40
    ),
    clock=st.sampled_from(list(CLOCKS)),
    current=st.sampled_from(list(CURRENTS)),
    marks=st.sampled_from([",.", ";.", ";,", "\t.", "\t,", " .", " ,"]),
    order=st.permutations(range(3)),
    case=st.sampled_from([str, str.lower]),
    line_end=st.sampled_from(["\n", "\r\n", "\r", "\n\n"]),
    title=st.sampled_from([[], ["Bench 2, run 7"], ["# 3.3 V", ""]]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    pack=st.sampled_from([bytes, gzip.compress]),
    block_bytes=block_sizes,
)
def test_every_spelling_of_a_signal_has_its_energy(
    signal, clock, current, marks, order, case, line_end, title, encoding, pack, block_bytes
):
    steps, microamps = np.array(signal).T
    separator, decimal = marks
    rows = [[case(name) for name in (clock, current, "Voltage (V)")]]
    for ms, value in zip(steps.cumsum().tolist(), microamps, strict=True):
        cells = [CLOCKS[clock](ms), f"{value / CURRENTS[current]:.6f}", "3.25"]
        rows.append([cell if ":" in cell else cell.replace(".", decimal) for cell in cells])
    lines = [*title, *(separator.join(row[i] for i in order) for row in rows), ""]

    result = energy(pack(line_end.join(lines).encode(encoding)), block_bytes=block_bytes)

    expected = np.trapezoid(microamps * 3.25e-6, steps.cumsum() / 1000)
    assert result.samples == len(signal)
    assert result.energy_j == pytest.approx(expected, rel=1e-7, abs=1e-11)


@settings(max_examples=50)
@given(
    seed=st.integers(0, 2**32),
    repeats=st.sampled_from([0.02, 0.8]),
    marker=st.sampled_from([None, "d0"]),
    skip_gaps=st.booleans(),
    start=st.floats(0, 20),
    block_bytes=block_sizes,
)
def test_a_faulty_trace_has_one_result_at_every_chunk_size(
    seed, repeats, marker, skip_gaps, start, block_bytes
):
    random, count = np.random.default_rng(seed), 300
    steps = random.choice([1, 50, -3], count, p=[0.97, 0.02, 0.01]) * (
        random.random(count) > repeats
    )
    current = random.random(count).round(3)
    current[random.integers(count, size=5)] = np.nan
    current[100:130] = 0
    columns = [
        steps.cumsum(),
        current,
        np.arange(count) // 7 % 2,
        1 * (random.random(count) < 0.02),
    ]
    text = csv("time_s,current_a,d0,overflow", zip(*columns, strict=True))
    options = {"window": (start, start + 150), "marker": marker, "skip_gaps": skip_gaps}

    whole, pieces = (energy(text, block_bytes=size, **options) for size in (1 << 20, block_bytes))

    assert (pieces.samples, pieces.pulses) == (whole.samples, whole.pulses)
    assert (pieces.duration_s, pieces.charge_c) == pytest.approx((whole.duration_s, whole.charge_c))
    assert pieces.warnings == whole.warnings


@given(powers=st.lists(st.integers(-9, 99), min_size=3, max_size=30), share=st.floats(0.01, 0.99))
def test_two_windows_add_up_to_the_whole(powers, share):
    text, end = csv("time_s,power_w", enumerate(powers)), len(powers) - 1
    parts = [energy(text, window).energy_j for window in ((0, share * end), (share * end, end))]
    assert sum(parts) == pytest.approx(np.trapezoid(powers), abs=1e-9)
