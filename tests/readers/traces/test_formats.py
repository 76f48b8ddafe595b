import csv
import io
import json
import re
import struct
import zipfile
from datetime import UTC, datetime, timedelta

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from cipherwatt.base.errors import InputError
from support.traces import energy

START = datetime(2024, 5, 1, 12)


def ppk2(samples, metadata=None):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        fields = {"samplesPerSecond": 2} if metadata is None else metadata
        archive.writestr("metadata.json", json.dumps({"metadata": fields}))
        archive.writestr("session.raw", samples)
    return file.getvalue()


def record(microamps, d0_high=False):
    return struct.pack("<f", microamps) + struct.pack(">H", 0x5556 if d0_high else 0x5555)


@pytest.mark.parametrize("block_bytes", [32, 1 << 20])
def test_ppk2_gives_current_and_digital_channels(block_bytes):
    data = ppk2(b"".join(record(2e6, high) for high in (0, 1, 1, 0, 0)))
    assert energy(data, voltage_v=3, block_bytes=block_bytes).energy_j == 12
    assert energy(data, marker="D0", block_bytes=block_bytes).charge_c == 2


def test_ppk2_without_a_rate_asks_for_it():
    with pytest.raises(InputError, match="--rate"):
        energy(ppk2(record(1) * 2, {}))


def test_a_cut_ppk2_is_refused():
    with pytest.raises(InputError, match="damaged zip"):
        energy(ppk2(record(1) * 2)[:-30])


@pytest.mark.parametrize(
    "time",
    [
        {"time_ms": [0, 1000, 2000, 3000]},
        {"time": [timedelta(seconds=s) for s in range(4)]},
        {"time": [START + timedelta(seconds=s) for s in range(4)]},
        {"time": [START.replace(second=s, tzinfo=UTC) for s in range(4)]},
        {"time": [f"12:00:0{s}" for s in range(4)]},
    ],
)
def test_parquet_reads_every_kind_of_time(time):
    file = io.BytesIO()
    pq.write_table(pa.table({**time, "Power (mW)": [1000, None, 1000, 3000]}), file)
    result = energy(file.getvalue(), block_bytes=32)
    assert (result.samples, result.energy_j) == (3, 4)
    assert "row 2" in result.warnings[0]


def test_otii_names_its_channel_in_the_file_name(cli, tmp_path):
    for name in ("Main current - Arc.csv", "VBUS - Arc.csv"):
        (tmp_path / name).write_text('"Timestamp","Value"\n0.0,0.5\n2.0,0.5\n')
    assert cli("energy", tmp_path / "Main current - Arc.csv", "--json").json["charge_c"] == 1
    assert cli("energy", tmp_path / "VBUS - Arc.csv").status == 2


def test_joulescope_statistics_are_interval_means():
    text = "#time,current,voltage,power,charge,energy\n0,9,2,18,0,0\n1,1,2,2,1,2\n2,3,2,6,4,8\n"
    assert energy(text).energy_j == 8


def test_files_from_bug_reports_give_the_right_result_or_say_why_not(cli, samples):
    with (samples / "reports.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["command"] == "energy"]
    assert rows
    for row in rows:
        answer = cli("energy", samples / "reports" / row["file"], *row["options"].split(), "--json")
        key, _, value = row["right_result"].partition("=")
        if "interleaved" in row["file"]:
            assert "--select device=" in answer.err
        elif re.search("stale|full-scale|range.csv|skipped", row["file"]):
            assert "% of the energy" in answer.json["warnings"][0], row
        elif key:
            assert answer.json[key] == pytest.approx(float(value), rel=0.01), row


def test_real_meter_files_give_their_known_answers(cli, samples):
    with (samples / "traces.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert rows
    for row in rows:
        answer = cli("energy", samples / "traces" / row["file"], *row["options"].split(), "--json")
        if row["outcome"] == "refuse":
            assert answer.status == 2, row
            continue
        result, tolerance = answer.json, float(row["tolerance_percent"]) / 100
        assert result["samples"] == int(row["samples"]), row
        assert result["duration_s"] == pytest.approx(float(row["duration_s"])), row
        assert result["energy_j"] == pytest.approx(float(row["energy_j"]), rel=tolerance), row
        assert bool(result["warnings"]) == (row["outcome"] == "warn"), row
