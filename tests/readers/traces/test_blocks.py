"""Long files, which are read a block at a time."""

import pytest

from cipherwatt.base.errors import InputError
from cipherwatt.readers.traces import delimited
from support.traces import energy, watts


@pytest.mark.parametrize("filler", ["\n", ",\n", "# idle\n", "waiting\n"])
def test_lines_without_samples_are_read_only_up_to_a_limit(filler, monkeypatch):
    monkeypatch.setattr(delimited, "MAX_OTHER_LINES", 2000)
    samples = watts(*((t, 2) for t in range(50)))
    assert energy(samples + filler * 6000, block_bytes=500).energy_j == 98
    with pytest.raises(InputError, match=r"its first 7,\d+ lines hold only 50 samples"):
        energy(samples + filler * 100_000, block_bytes=500)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("remark", ["# old,100,9", "Total,100,9"])
def test_a_remark_in_a_later_block_is_no_sample(line_end, remark):
    lines = ["note,time_s,power_w", *(f"ok,{t},2" for t in range(100)), remark, "ok,100,2", ""]
    assert energy(line_end.join(lines), block_bytes=300).energy_j == 200
