from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cipherwatt.base.errors import InputError
from cipherwatt.base.units import joules, seconds, share, size_bytes

at_3_v = partial(joules, voltage_v=3)


@pytest.mark.parametrize(
    ("parse", "text", "expected"),
    [
        *((seconds, text, 1800) for text in ("30min", " 30 Minutes ", "0,5h", ".5h", "1.8e3s")),
        (seconds, "1.5h", 5400),
        (seconds, "0,125d", 10_800),
        (size_bytes, "33kB", 33_000),
        (size_bytes, "33\N{NO-BREAK SPACE}KiB", 33_792),
        (size_bytes, "1.1KiB", 1126),
        (size_bytes, "224", 224),
        *((at_3_v, text, 27_000) for text in ("2500mAh", "2500 mah", "2,5Ah", "7.5Wh", "27kJ")),
        (share, "0%", 0),
        (share, "2,5 %", 0.025),
    ],
)
def test_a_quantity_is_read_as_people_type_it(parse, text, expected):
    assert parse("--flag", text) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("parse", "text", "cause"),
    [
        (seconds, "30m", "minutes or months"),
        (seconds, "30", "needs a unit"),
        (seconds, "30kB", "does not fit"),
        (seconds, "0s", "too small"),
        (seconds, "1e99s", "too large"),
        *((seconds, text, "positive number") for text in ("-1s", "nan s", "", "1h30min")),
        (size_bytes, "33kb", "bits or bytes"),
        (size_bytes, "33KB", "1024"),
        (size_bytes, "1.5B", "whole number"),
        *((size_bytes, text, "thousands") for text in ("1.024B", "1,024", "1.000")),
        *((at_3_v, text, "thousands") for text in ("2,400mAh", "2.400mAh")),
        (at_3_v, "2400mA", "does not fit"),
        (share, "2", "needs a unit"),
        (share, "101%", "too large"),
    ],
)
def test_what_is_ambiguous_or_wrong_is_refused_with_the_cause(parse, text, cause):
    with pytest.raises(InputError, match=f"^--flag: .*{cause}"):
        parse("--flag", text)


@given(st.text("0123456789.,e- kBs", max_size=8))
def test_any_text_is_a_positive_size_or_a_refusal(text):
    try:
        size = size_bytes("--flag", text)
    except InputError:
        return
    assert size >= 1
