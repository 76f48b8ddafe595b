"""Tables that are not one row a sample of one device."""

import io

import pyarrow.csv
import pyarrow.parquet
import pytest

from cipherwatt.base.errors import InputError
from support.traces import csv, energy, warning

chunk_sizes = pytest.mark.parametrize("block_bytes", [32, 1 << 20])
BY_NUMBER = {"columns": {"time": "1", "current": "2"}, "units": {"time": "s"}}


def as_parquet(text):
    file = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.csv.read_csv(io.BytesIO(text.encode())), file)
    return file.getvalue()


@pytest.mark.parametrize("save", [str, as_parquet])
@pytest.mark.parametrize("header", ["t_s,value,unit", "t_s,current,in", "t_s,i_mA,Units"])
def test_a_column_of_units_scales_each_row(header, save):
    result = energy(save(csv(header, [(0, 500, "uA"), (1, 2, "mA"), (2, 0.001, "A")])))
    assert (result.charge_c, result.warnings) == (pytest.approx(0.00275), [])


def test_a_multimeters_unit_is_found_past_its_mode_and_outranks_the_option():
    options = BY_NUMBER | {"units": {"time": "s", "current": "mA"}}
    text = "0 500 DC µA\n1 2 DC mA\n2 1000 DC µA\n"
    assert energy(text, **options).charge_c == pytest.approx(0.00275)


def test_a_unit_that_changes_late_counts_and_another_quantity_is_left_out():
    rows = [(t, 1, "mA") for t in range(1000)] + [(1000, 3.3, "V"), (1001, 1000, "uA")]
    result = energy(csv("t_s,value,unit", rows))
    assert result.charge_c == pytest.approx(1.001)
    assert "first at line 1002" in warning(result)


@pytest.mark.parametrize(
    ("name", "cells"), [("port", "AAA"), ("range", ["uA"] * 3), ("unit", ["mA", "", ""])]
)
def test_a_label_a_range_or_a_unit_given_once_scales_nothing(name, cells):
    result = energy(csv(f"t_s,i_mA,{name}", zip(range(3), [1, 1, 1], cells, strict=True)))
    assert (result.charge_c, result.warnings) == (0.002, [])


def test_a_device_called_a_is_not_amps():
    rows = [(t, "mA", 2, device) for t in range(3) for device in "ab"]
    assert energy(csv("t_s,unit,value,device", rows), select={"device": "a"}).charge_c == 0.004


def test_a_garbled_first_row_is_not_taken_for_a_row_of_units():
    text = csv("t_s,value,unit", [("about 0", 2, "A"), (1, 2, "mA"), (2, 2, "mA")])
    assert "first line 2" in warning(energy(text))


def two_devices(name, labels):
    rows = [(t + n / 500, labels[n], (1, 0.1)[n]) for t in range(11) for n in (0, 1)]
    return csv(f"t_s,{name},p_w", rows)


@pytest.mark.parametrize("save", [str, as_parquet])
@pytest.mark.parametrize(
    ("name", "labels"), [("Device", ("x", "y")), ("channel", "12"), ("what", ("cpu", "radio"))]
)
def test_interleaved_devices_are_refused_and_then_read_apart(name, labels, save):
    data = save(two_devices(name, labels))
    with pytest.raises(InputError, match=f"'{labels[0]}', '{labels[1]}'.*--select {name}=LABEL"):
        energy(data)
    apart = [energy(data, select={name: label}, block_bytes=64) for label in labels]
    assert [(each.energy_j, each.warnings) for each in apart] == [(10, []), (pytest.approx(1), [])]
    assert energy(data, select={name: "all"}).samples == 22


def test_select_is_an_option_and_names_the_labels_that_there_are(cli, tmp_path):
    (path := tmp_path / "a.csv").write_text(two_devices("addr", ("0x40", "0x41")))
    assert cli("energy", path, "--select", "addr=0x40", "--json").json["energy_j"] == 10
    assert "rows have '0x40', '0x41'" in cli("energy", path, "--select", "addr=0x44").err
    assert "COLUMN=LABEL" in cli("energy", path, "--select", "0x40").err


def test_one_quantity_a_row_is_read_by_its_label_and_unit():
    rows = [(t, *row) for t in range(3) for row in [("U", 3.3, "V"), ("I", 20, "mA")]]
    text = csv("t_s,signal,value,unit", rows)
    assert energy(text, select={"signal": "I"}).charge_c == 0.04


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("note", lambda t: f"run {t % 3}"),
        ("state", lambda t: "idle" if t % 5 else "tx"),
        ("channel", lambda t: 37 + t // 4 % 3),
    ],
)
def test_a_column_of_states_is_no_second_device(name, label):
    assert energy(csv(f"t_s,p_w,{name}", [(t, 1, label(t)) for t in range(31)])).energy_j == 30


@chunk_sizes
@pytest.mark.parametrize("start", [0, 1_780_000_000])
@pytest.mark.parametrize(
    "header", ["time1_s,u_v,time2_s,i_a", "Time V1 [V DC],V1 [V DC],Time P1 [A DC],P1 [A DC]"]
)
def test_each_signal_keeps_its_own_clock(header, start, block_bytes):
    """The voltage is 2 + t, from a second earlier and twice as often as the current."""
    currents = [(start + t, 1) for t in range(11)] + [("", "")] * 12
    rows = [(start - 1 + n / 2, 1 + n / 2, *currents[n]) for n in range(23)]
    result = energy(csv(header, rows), units={"time": "s"}, block_bytes=block_bytes)
    assert (result.samples, result.charge_c, result.energy_j, result.warnings) == (11, 10, 70, [])


@chunk_sizes
def test_a_voltage_that_ends_early_is_held_and_reported(block_bytes):
    text = csv("time1_ms,u_v,time2_s,i_a", [(1000 * t, 2, 4 * t, 1) for t in range(11)])
    result = energy(text, block_bytes=block_bytes)
    assert result.energy_j == 80
    assert "75% of the trace lies before the first voltage or after" in warning(result)


def test_two_clocks_side_by_side_that_disagree_are_reported():
    text = csv("time1_s,time2_s,u_v,i_a", [(2 * t, t, 2, 1) for t in range(20)])
    assert "'time1_s' runs 2 times as fast; --column time=NAME" in warning(energy(text))
    assert energy(text, columns={"time": "time1_s"}).warnings == []


@chunk_sizes
@pytest.mark.parametrize("save", [str, as_parquet])
def test_every_current_counts_when_the_voltage_is_logged_less_often(save, block_bytes):
    rows = [(t, "" if t % 10 else 2 + t / 10, 3 if t == 5 else 1) for t in range(21)]
    result = energy(save(csv("t_s,u_v,i_a", rows)), block_bytes=block_bytes)
    assert (result.charge_c, result.energy_j, result.warnings) == (22, pytest.approx(65), [])


def test_a_slow_voltage_is_interpolated_in_time_and_not_by_line():
    assert energy("t_s,u_v,i_a\n0,2,1\n\n\n1,,1\n3,,1\n4,6,1\n").energy_j == 16


def test_signals_that_never_share_a_row_are_merged():
    rows = [(t, 2, "") if t % 2 else (t, "", 1) for t in range(21)]
    result = energy(csv("t_s,u_v,i_a", rows))
    assert (result.samples, result.energy_j, result.warnings) == (11, 40, [])


def test_a_stretch_of_lost_voltage_is_still_reported():
    rows = [(t, "" if 20 < t < 60 else 2, 1) for t in range(81)]
    assert "39 rows with a NaN or missing value" in energy(csv("t_s,u_v,i_a", rows)).warnings[-1]


@pytest.mark.parametrize(
    "comment", ["#probe opened", "# device.id: 42", "# run 3 of 2", "# power in mW here", "#a=0"]
)
def test_a_comment_is_not_a_header(comment):
    options = BY_NUMBER | {"units": {"time": "s", "current": "A"}}
    options["columns"] = options["columns"] | {"voltage": "3"}
    result = energy(f"{comment}\n0 1 2.0 0\n1 3 2.0 4\n#done=0\n", **options)
    assert (result.energy_j, result.warnings) == (4, [])


def test_monsoons_library_writes_seconds_as_milliseconds():
    def log(step):
        return csv("Time(ms),Main(mA),Main Voltage(V),", [(n * step, 10, 4, "") for n in range(51)])

    assert energy(log(0.0002)).energy_j == pytest.approx(0.0004)
    assert "'Time(ms)' is read in s" in warning(energy(log(0.0002)))
    for result in energy(log(0.2)), energy(log(0.0002), units={"time": "s"}):
        assert (result.energy_j, result.warnings) == (pytest.approx(0.0004), [])


def test_a_time_unit_that_contradicts_the_stated_rate_is_reported():
    text = "Sample rate: 100 Hz\n" + csv("time_ms,p_w", [(n / 100, 1) for n in range(9)])
    assert "1e+05 samples a second, but the file states 100" in warning(energy(text))


def shunted(current_ma):
    return csv("t_s,bus_V,shunt_mV,current_mA", [(t, 5, 4, current_ma(t)) for t in range(11)])


def test_a_miscalibrated_current_yields_to_the_shunt():
    result = energy(shunted(lambda t: 80), shunt_ohms=0.1)
    assert result.energy_j == pytest.approx(2)
    assert "from the shunt; the current column gives 0.8 C, not 0.4 C" in warning(result)
    chosen = energy(shunted(lambda t: 80), shunt_ohms=0.1, columns={"current": "current_mA"})
    assert chosen.energy_j == pytest.approx(4)
    assert "from the current column" in warning(chosen)


def test_a_current_that_leaves_its_shunt_is_reported_from_there():
    assert energy(shunted(lambda t: 40.1), shunt_ohms=0.1).warnings == []
    result = energy(shunted(lambda t: 40 if t < 8 else 4), shunt_ohms=0.1)
    assert "shunt voltage / R in 3 rows, first at line 10 (8 s)" in warning(result)
