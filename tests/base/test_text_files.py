import gzip
import random
from pathlib import Path

import pytest

from cipherwatt.base.errors import InputError
from cipherwatt.base.text_files import read_text
from support.traces import energy

TABLE = "Time (s);Current (µA)\n" + "".join(f"{t};1\u2019{t:03}\n" for t in range(900))


@pytest.fixture
def saved(tmp_path):
    def save(data):
        (tmp_path / "saved").write_bytes(data)
        return tmp_path / "saved"

    return save


@pytest.mark.parametrize("lines", [2, 900])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_every_encoding_gives_the_same_text(saved, encoding, pack, lines):
    text = "".join(TABLE.splitlines(keepends=True)[:lines])
    assert read_text(saved(pack(text.replace("\n", "\r\n").encode(encoding)))) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("shift", range(8))
def test_a_character_may_lie_across_the_end_of_the_sample(saved, encoding, shift):
    text = "#" * shift + "\n" + "电流测量记录🔋\n" * 900
    assert read_text(saved(text.encode(encoding))) == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("end", ["", "\n"])
def test_a_meter_may_first_turn_to_microamps_late(encoding, end):
    rows = [f"{t},2 mA" for t in range(3000)] + ["3000,2000 µA"]
    data = ("\n".join(["time_s,current", *rows]) + end).encode(encoding)
    result = energy(data, block_bytes=4096)
    assert (result.charge_c, result.warnings) == (pytest.approx(6), [])


@pytest.mark.parametrize("cell", ["\0{}-06", "\x1b[32m{}\x1b[0m"], ids=["nul", "colour"])
@pytest.mark.parametrize("rows", [4, 5, 2000])
def test_what_a_terminal_logs_is_text(saved, cell, rows):
    text = "".join(f"{cell.format(5000 + row)}\n" for row in range(rows))
    assert read_text(saved(text.encode())) == text


def test_noise_on_a_serial_line_costs_only_its_own_line():
    rows = b"".join(b"%d,2\n" % t for t in range(101))
    assert energy(b"\x8d\xff\x81r\x90l\ntime_s,power_w\n" + rows).energy_j == 200


@pytest.mark.parametrize(
    ("data", "cause"),
    [(random.Random(1).randbytes(9000), "binary data"), (bytes(512), "empty"), (b" \n", "empty")],
    ids=["random", "zeros", "blank"],
)
def test_what_is_no_text_is_refused(saved, data, cause):
    with pytest.raises(InputError, match=cause):
        read_text(saved(data))


@pytest.mark.parametrize("device", ["/dev/zero", "/dev/urandom"])
def test_an_endless_file_is_refused(device):
    with pytest.raises(InputError, match=device):
        read_text(Path(device))
