"""RAPL and hwmon against folders laid out as the kernel's."""

import itertools
import time

import numpy as np
import pytest

from cipherwatt.base.errors import InputError, TrialError
from cipherwatt.lab.meters import hwmon, rapl, sysfs
from cipherwatt.lab.meters.check import check
from support.meter_samples import parse

WRAP = 262_143_328_850


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.setattr(rapl, "POWERCAP", tmp_path / "sys")
    monkeypatch.setattr(rapl, "CPUINFO", tmp_path / "sys" / "cpuinfo")
    monkeypatch.setattr(hwmon, "HWMON", tmp_path / "sys")

    def write_files(folder, **files):
        (tmp_path / "sys" / folder).mkdir(parents=True, exist_ok=True)
        for name, value in files.items():
            (tmp_path / "sys" / folder / name).write_text(f"{value}\n")
        return tmp_path / "sys" / folder

    made_by(write_files, "GenuineIntel")
    return write_files


def made_by(write, vendor):
    write(".", cpuinfo=f"processor\t: 0\nvendor_id\t: {vendor}\ncpu family\t: 25")


def zone(write, folder, name, energy_uj=0):
    write(folder, name=name, energy_uj=energy_uj, max_energy_range_uj=WRAP)


def power_after(write, settings, *steps):
    """The reading half a second after each step of {zone: counter}."""
    with rapl.open_sensors(settings) as sensors:
        readings = [sensors["pc"].read(0)]
        for number, step in enumerate(steps, 1):
            for folder, energy_uj in step.items():
                write(folder, energy_uj=energy_uj)
            readings.append(sensors["pc"].read(number / 2))
    return readings[1:]


def test_rapl_counts_on_through_a_wrap(write):
    zone(write, "intel-rapl:0", "package-0")
    steps = ({"intel-rapl:0": energy_uj} for energy_uj in (WRAP - 1_000_000, 2_000_000))
    assert power_after(write, rapl.Settings(("pc",)), *steps) == [[0], [pytest.approx(6)]]


def test_rapl_sums_packages_but_not_their_parts_or_their_mirror(write):
    zones = {
        "intel-rapl:0": "package-0",
        "intel-rapl:1": "package-1",
        "intel-rapl:0:0": "core",
        "intel-rapl:2": "psys",
        "intel-rapl-mmio:0": "package-0",
    }
    for folder, name in zones.items():
        zone(write, folder, name)
    steps = dict.fromkeys(zones, 1), dict.fromkeys(zones, 1_000_001)
    assert power_after(write, rapl.Settings(("pc",)), *steps)[1] == [pytest.approx(4)]


@pytest.mark.parametrize(
    ("vendor", "wanted", "power_w"),
    [
        ("GenuineIntel", "package", 8),
        ("AuthenticAMD", "package", 4),
        ("AuthenticAMD", "package-1-die-0", 2),
    ],
)
def test_intels_dies_are_summed_and_amds_show_one_counter(write, vendor, wanted, power_w):
    made_by(write, vendor)
    zones = {f"intel-rapl:{n}": f"package-{n // 2}-die-{n % 2}" for n in range(4)}
    for folder, name in zones.items():
        zone(write, folder, name)
    steps = dict.fromkeys(zones, 1), dict.fromkeys(zones, 1_000_001)
    assert power_after(write, rapl.Settings(("pc",), wanted), *steps)[1] == [pytest.approx(power_w)]


@pytest.mark.parametrize("vendor", ["AuthenticAMD", "HygonGenuine"])
def test_the_core_zone_is_refused_where_it_counts_one_core(write, vendor):
    zone(write, "intel-rapl:0", "package-0")
    zone(write, "intel-rapl:0:0", "core")
    cores = rapl.Settings(("pc",), "core")
    assert power_after(write, cores, {"intel-rapl:0:0": 1}) == [[0]]
    made_by(write, vendor)
    with pytest.raises(InputError, match=r"one core only.*set `zone` to package"):
        power_after(write, cores)
    with pytest.raises(InputError, match=r"one of package-0$"):
        power_after(write, rapl.Settings(("pc",), "dram"))


def test_a_slow_counter_is_averaged_between_its_changes(write):
    zone(write, "intel-rapl:0", "psys")
    steps = {"intel-rapl:0": 1}, {}, {"intel-rapl:0": 3_000_001}
    readings = power_after(write, rapl.Settings(("pc",), "psys"), *steps)
    assert readings == [[0], None, [pytest.approx(3)]]


def test_a_counter_that_was_reset_is_not_taken_for_a_wrap(write):
    zone(write, "intel-rapl:0", "package-0", 9_000_000)
    with pytest.raises(TrialError, match="reset"):
        power_after(write, rapl.Settings(("pc",)), {"intel-rapl:0": 5})


def test_a_rapl_windows_integral_is_the_counters_growth(write, rig_with, monkeypatch):
    zone(write, "intel-rapl:0", "package-0")
    counter = itertools.count(WRAP - 200_000, 70_000)
    monkeypatch.setattr(sysfs, "read_integer", lambda file: next(counter) % WRAP)
    with rig_with({"kind": "rapl", "watches": ["server"]}) as rig, rig.metered() as files:
        time.sleep(0.05)
    samples = parse(files["samples.m.server.csv"])
    assert samples.fields["sampling"] == "interval-mean"
    intervals_s = np.diff(samples["time_s"])
    assert intervals_s @ samples["power_w"][1:] == pytest.approx(0.07 * len(intervals_s))


@pytest.mark.parametrize(
    ("keys", "columns"),
    [
        ({}, {"power_w": 1.5}),
        ({"reading": "curr1_input", "voltage": "in1_input"}, {"current_a": 0.3, "voltage_v": 5.1}),
    ],
)
def test_hwmon_units_become_si(write, rig_with, keys, columns):
    write("hwmon3", name="ina226", power1_input=1_500_000, curr1_input=300, in1_input=5100)
    meter = {"kind": "hwmon", "watches": ["server"], "chip": "ina226", **keys}
    with rig_with(meter) as rig, rig.metered() as files:
        pass
    samples = parse(files["samples.m.server.csv"])
    assert {name: samples[name][-1] for name in columns} == columns


def test_twin_hwmon_chips_are_told_apart_by_their_device(write):
    for number, device in enumerate(["1-0040", "1-0041"]):
        chip = write(f"hwmon{number}", name="ina219", energy1_input=0)
        (chip / "device").symlink_to(write(device, name="ina219"))
    with pytest.raises(InputError, match="one of 1-0040, 1-0041"):
        hwmon.open_sensors(hwmon.Settings(("pc",), "ina219")).__enter__()
    with hwmon.open_sensors(hwmon.Settings(("pc",), "1-0041", "energy1_input")) as sensors:
        for second in range(3):
            write("hwmon1", energy1_input=2_000_000 * second)
            reading = sensors["pc"].read(second)
    assert reading == [pytest.approx(2)]


@pytest.mark.parametrize("chip", ["power_meter", "ACPI000D:00"])
def test_a_driver_that_keeps_its_files_with_the_device_is_found(write, chip):
    device = write("ACPI000D:00", name="power_meter", power1_average=182_000_000)
    (write("hwmon0") / "device").symlink_to(device)
    write("hwmon1")
    with hwmon.open_sensors(hwmon.Settings(("pc",), chip, "power1_average")) as sensors:
        assert sensors["pc"].read(0) == [pytest.approx(182)]


@pytest.mark.parametrize(
    "shunts", [{"shunt_resistor": 10_000}, {"shunt1_resistor": 5000, "shunt2_resistor": 10_000}]
)
def test_the_check_says_which_shunt_the_kernel_assumes(write, rig_with, shunts):
    write("hwmon0", name="ina", curr2_input=3000, in2_input=5000, **shunts)
    keys = {"chip": "ina", "reading": "curr2_input", "voltage": "in2_input"}
    with rig_with({"kind": "hwmon", "watches": ["server"], **keys}) as rig:
        [line] = check(rig.meters()["m"], 0.01)
    assert line.endswith("15 W if the shunt is 0.01 Ω, as its driver assumes")


@pytest.mark.parametrize(
    ("keys", "fix"),
    [
        ({"kind": "rapl", "zone": "dram"}, "set `zone` to one of package-0"),
        ({"kind": "rapl"}, "gave no new reading"),
        ({"kind": "hwmon", "chip": "ina226"}, r"no chip 'ina226'.*\(amdgpu\)"),
        ({"kind": "hwmon", "chip": "amdgpu"}, r"no power1_input.*\(power1_average\)"),
        ({"kind": "hwmon", "chip": "amdgpu", "reading": "power1_average"}, "reads 0 W"),
    ],
)
def test_the_check_names_the_fix(write, rig_with, monkeypatch, keys, fix):
    monkeypatch.setattr(sysfs.EnergyCounters, "patience_s", 0.01)
    zone(write, "intel-rapl:0", "package-0")
    write("hwmon0", name="amdgpu", power1_average=0)
    with rig_with({"watches": ["server"], **keys}) as rig, pytest.raises(InputError, match=fix):
        check(rig.meters()["m"], 0.01)


def test_a_machine_without_rapl_is_told_so(write, rig_with):
    rig = rig_with({"kind": "rapl", "watches": ["server"]})
    with rig, pytest.raises(InputError, match="modprobe intel_rapl_msr"):
        check(rig.meters()["m"])
