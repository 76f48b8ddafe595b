"""The compiled kernel gives what Arrow gives, or declines."""

import json
import random
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cipherwatt.base.errors import InputError
from cipherwatt.readers.traces import Options, Source, kernel, open_trace, quick
from cipherwatt.readers.traces.arrow import ArrowParser
from cipherwatt.readers.traces.row_shape import RowShape
from support.traces import energy, watts

LONG = watts(*((t, 2) for t in range(20_001)))
MARKS = st.sampled_from([",.", ";.", ";,", "\t.", "\t,", "|."])
ODD_CELLS = ["", " ", "-", "+", ".", "e5", "1e", "1e+", "--1", "1.2.3", "1 2", "1 ", "0x1F", "1_0"]
ODD_CELLS += ["nan", "inf", '"1"', '"', "1\r", "\0", "1\x001", "1,5", "1;5", "1.5", "5µ", "#", "٣"]


def parse(text, shape):
    return kernel.KernelParser(kernel.library(), shape)(text.encode())


def bits(columns):
    return {name: column.tobytes() for name, column in columns.items() if column is not None}


def digits(dice, most):
    return "".join(dice.choices("00123456789", k=dice.randint(1, most)))


def number(dice, most_digits=7, exponents=15):
    whole, fraction = digits(dice, most_digits), digits(dice, most_digits)
    size = dice.choice([whole, f"{whole}.", f".{fraction}", f"{whole}.{fraction}"])
    power = dice.randint(-exponents, exponents)
    exponent = dice.choice(["", "", f"e{power}", f"E{power:+04}"])
    return dice.choice(["", "", "-", "+", " ", " -"]) + size + exponent


@pytest.fixture
def fresh_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CIPHERWATT_CACHE", str(tmp_path / "cache"))
    kernel.library.cache_clear()
    yield tmp_path / "cache"
    kernel.library.cache_clear()


def test_a_long_trace_builds_the_kernel_and_needs_no_other_parser(fresh_cache, monkeypatch):
    monkeypatch.delattr(ArrowParser, "__call__")
    assert energy(LONG, block_bytes=1 << 17).energy_j == 40_000
    assert len(list(fresh_cache.glob("*/*"))) == 1


def test_a_short_trace_builds_nothing(fresh_cache):
    assert energy(watts((0, 2), (1, 2))).energy_j == 2
    assert not fresh_cache.exists()


@pytest.mark.parametrize("lack", ["no gcc", "a gcc that fails", "no cache"])
def test_a_trace_is_read_without_the_kernel(lack, fresh_cache, tmp_path, monkeypatch):
    if lack == "a gcc that fails":
        (tmp_path / "gcc").symlink_to(shutil.which("false"))
    if lack == "no cache":
        fresh_cache.touch()
    else:
        monkeypatch.setenv("PATH", str(tmp_path))
    result = energy(LONG)
    assert (kernel.library(), result.energy_j, result.warnings) == (None, 40_000, [])


def test_plain_numbers_are_rounded_as_python_rounds_them():
    dice = random.Random(1)
    cells = [number(dice) for _ in range(20_000)]
    cells += ["-0", "-0.0e5", "9007199254740992", "1e22", "1e-22", "0.000000000000000001"]
    columns = parse("".join(f"{cell}\n" for cell in cells), RowShape(",", ".", 1, {0}))
    assert bits(columns) == bits({0: np.array([float(cell) for cell in cells])})


@pytest.mark.parametrize(
    "text",
    ["9007199254740993\n", "1e23\n", "0.1e-22\n", f"{2**64 + 1}\n", f"1e{2**64}\n", "1\n2", ""],
)
def test_what_would_be_inexact_or_is_unfinished_is_declined(text):
    assert parse(text, RowShape(",", ".", 1, {0})) is None


@settings(max_examples=20)
@given(seed=st.integers(0, 2**32), marks=MARKS, wanted=st.sets(st.integers(0, 2), min_size=1))
def test_whatever_the_kernel_takes_arrow_reads_bit_for_bit(seed, marks, wanted):
    dice, (separator, decimal) = random.Random(seed), marks
    shape, taken = RowShape(separator, decimal, 3, wanted), 0

    def cell():
        plain = number(dice, *dice.choice([(7, 15)] * 4 + [(12, 30)])).replace(".", decimal)
        return dice.choice(ODD_CELLS) if dice.random() < 0.1 else plain

    def row():
        cells = [cell() for _ in range(dice.choice([3] * 20 + [0, 2, 4]))]
        return separator.join(cells) + dice.choice(["\n"] * 5 + ["\r\n"] * 5 + ["\r"])

    for text in (row() + row() for _ in range(200)):
        if columns := parse(text, shape):
            assert bits(columns) == bits(ArrowParser(shape)(text.encode())), text
            taken += 1
    assert 10 < taken < 190


@settings(max_examples=30)
@given(
    seed=st.integers(0, 2**32),
    marks=MARKS | st.just(" ."),
    line_end=st.sampled_from(["\n", "\r\n"]),
    block_bytes=st.integers(64, 2000),
)
def test_a_faulty_trace_has_the_same_samples_and_warnings_without_the_kernel(
    seed, marks, line_end, block_bytes
):
    dice, (separator, decimal) = random.Random(seed), marks
    rows, time_ms = [["time_ms", "note", "current_ma"]], 0
    for _ in range(300):
        time_ms += dice.choices([1, 0, 50, -3], [96, 2, 1, 1])[0]
        current = dice.choices([number(dice, 2, 1), "nan", "0", "9e9"], [96, 1, 2, 0.2])[0]
        rows.append([f"{time_ms:.2f}", "ok", current])
    for stray in dice.choices(
        [[], ["# 1", "a", "2"], ["reset"], ["1", "a", "1.2.3"]], [9, 9, 9, 1]
    ):
        rows.insert(dice.randrange(50, 300), stray)
    text = "".join(separator.join(row).replace(".", decimal) + line_end for row in rows)

    def read(kernel_bytes):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(quick, "_KERNEL_BYTES", kernel_bytes)
            try:
                source = Source(text.encode(), block_bytes=block_bytes)
                samples = open_trace(source, Options()).load()
                return bits(vars(samples)), energy(text, block_bytes=block_bytes, voltage_v=3)
            except InputError as refusal:
                return str(refusal)

    assert kernel.library()
    assert read(kernel_bytes=0) == read(kernel_bytes=len(text) + 1)


def test_a_long_plain_trace_is_read_without_importing_arrow_or_rich(tmp_path):
    (tmp_path / "long.csv").write_text(LONG)
    command = [sys.executable, "-X", "importtime", "-m", "cipherwatt", "energy", "--json"]
    done = subprocess.run([*command, tmp_path / "long.csv"], capture_output=True, text=True)
    assert json.loads(done.stdout)["energy_j"] == 40_000
    assert not re.search(r"\| +(pyarrow|rich)\b", done.stderr)
