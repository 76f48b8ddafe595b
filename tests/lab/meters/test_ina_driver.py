"""The real driver, smbus2 and polling loop against the simulated chips, in virtual time."""

import io

import numpy as np
import pytest

from cipherwatt.base.errors import InputError, TrialError
from cipherwatt.lab.meters import ina_driver, sampling
from cipherwatt.lab.meters.check import judge
from cipherwatt.lab.meters.ina_driver import Settings, Shunt, open_sensors
from support.ina_chip import Bus, Ina219, Ina226, VirtualTime, bursts, sine, steady
from support.meter_samples import parse

both_chips = pytest.mark.parametrize("model", [Ina219, Ina226])


def virtual_bus(*chips, hz=400_000):
    return Bus(dict(enumerate(chips, 0x40)), VirtualTime(), hz)


def record_files(bus, seconds=0.1, max_current_a=0.8):
    shunts = {
        f"at{address:x}": Shunt(
            type(chip).__name__.lower(), chip.shunt_ohms, max_current_a, address
        )
        for address, chip in bus.chips.items()
    }
    with bus.plugged_in(), open_sensors(Settings(1, shunts)) as sensors:
        channels = [sampling.Channel(*named, io.BytesIO(), 0.0) for named in sensors.items()]
        sampling.sample(channels, bus.clock, lambda: bus.time_s() > seconds)
    for channel in channels:
        channel.write_head()
    return [channel.file.getvalue() for channel in channels]


def record(bus, *arguments, **options):
    return [parse(file) for file in record_files(bus, *arguments, **options)]


@pytest.mark.parametrize(
    ("model", "max_current_a", "config", "calibration"),
    [
        (Ina219, 3.2, 0x399F, 4096),
        (Ina219, 1.6, 0x319F, 8192),
        (Ina219, 0.41, 0x299F, 16384),
        (Ina219, 0.4, 0x219F, 32768),
        (Ina219, 0.001, 0x219F, 32768),
        (Ina226, 0.8, 0x424F, 2048),
    ],
)
def test_range_and_calibration_follow_from_shunt_and_current(
    model, max_current_a, config, calibration
):
    chip = model(steady(0.0123))
    [samples] = record(virtual_bus(chip), 0.01, max_current_a)
    assert (chip.config, chip.calibration) == (config, calibration)
    assert set(samples["current_a"]) == {0.0123}


def test_the_simulated_ina219_gives_the_datasheets_example():
    chip = Ina219(steady(10), voltage_v=11.98, shunt_ohms=0.002)
    chip.write(5, 0x5000, 0)
    assert [chip.read(r, 0.01) for r in (3, 1, 2, 4)] == [0x1766, 0x07D0, 0x5D98, 0x2710]


@both_chips
@pytest.mark.parametrize("current_a", [0.3217, -0.3217, 0.0])
def test_current_keeps_its_sign_and_voltage_its_scale(model, current_a):
    [samples] = record(virtual_bus(model(steady(current_a), voltage_v=5.12)))
    assert set(samples["current_a"]) == {current_a}
    assert set(samples["voltage_v"]) == {5.12}
    assert samples.fields["resets"] == samples.fields["overflows"] == "0"


@both_chips
@pytest.mark.parametrize("hz", [100_000, 170_000, 400_000, 3_400_000])
def test_no_conversion_is_taken_twice(model, hz):
    [ramp] = record(virtual_bus(model(lambda t: t * t), hz=hz), 0.3)
    assert len(ramp["current_a"]) > 100
    assert np.diff(ramp["current_a"]).min() > 0


def test_an_ina219_whose_ready_bit_clears_as_it_is_read_loses_no_conversion():
    chip = Ina219(lambda t: t * t)
    chip.clearing_register = 2
    [ramp] = record(virtual_bus(chip), 0.3)
    assert ramp.rate_hz > 900
    assert np.diff(ramp["current_a"]).min() > 0


@both_chips
def test_a_conversion_from_before_the_calibration_is_not_the_first_sample(model):
    bus = virtual_bus(model(steady(0.3)))
    shunt = Shunt(model.__name__.lower(), 0.1, 0.8)
    with bus.plugged_in(), open_sensors(Settings(1, {"board": shunt})) as sensors:
        bus.clock.sleep(0.01)
        readings = [sensors["board"].read(0) for _ in range(20)]
    assert next(filter(None, readings))[0] == pytest.approx(0.3)


@both_chips
def test_a_chip_that_another_program_has_set_up_is_recognised(model):
    chip = model(steady(0.3))
    chip.write(0, chip.POWER_ON_CONFIG ^ 0x0008, 0)
    [samples] = record(virtual_bus(chip))
    assert set(samples["current_a"]) == {0.3}


@both_chips
def test_two_sensors_on_a_400_khz_bus_each_give_over_500_samples_a_second(model):
    first, second = record(virtual_bus(model(steady(0.1)), model(steady(0.2))), 0.5)
    assert (set(first["current_a"]), set(second["current_a"])) == ({0.1}, {0.2})
    assert min(first.rate_hz, second.rate_hz) > 500


@both_chips
@pytest.mark.parametrize("charge", [sine(0.3, 0.2, 37), bursts(0.05, 0.6, 0.013, 0.041)])
def test_the_integral_is_within_half_a_percent(model, charge):
    for samples in record(virtual_bus(model(charge), model(charge)), 2):
        begin_s, end_s = samples.span
        assert samples.charge_c == pytest.approx(charge(end_s) - charge(begin_s), rel=0.005)


@both_chips
@pytest.mark.parametrize("sign", [1, -1])
def test_a_current_beyond_the_range_is_flagged(model, sign):
    [samples] = record(virtual_bus(model(bursts(0.1, sign * 2.0, 0.02, 0.05))))
    clipped = abs(samples["current_a"]) > 0.79
    assert 0 < clipped.sum() < len(clipped)
    assert list(samples["overflow"]) == list(clipped)
    assert int(samples.fields["overflows"]) == clipped.sum()


@both_chips
@pytest.mark.parametrize("at_transfer", range(60, 68))
def test_a_reset_is_repaired_without_a_false_sample(model, at_transfer):
    chip = model(steady(0.3))
    bus = virtual_bus(chip)
    bus.fails = lambda transfer: transfer == at_transfer and bool(chip.reset(bus.time_s()))
    [samples] = record(bus)
    assert samples.fields["resets"] == "1"
    assert (set(samples["current_a"]), set(samples["voltage_v"])) == ({0.3}, {5.0})
    assert np.diff(samples["time_s"]).max() < 0.01 < 0.09 < samples["time_s"][-1]


@both_chips
def test_bus_errors_are_retried_and_counted(model):
    bus = virtual_bus(model(steady(0.3)))
    bus.fails = lambda transfer: transfer % 11 == 1
    [samples] = record(bus)
    assert int(samples.fields["bus_errors"]) == (bus.transfers + 10) // 11
    assert set(samples["current_a"]) == {0.3}
    assert samples.rate_hz > 500


def test_a_sensor_that_falls_silent_fails_the_window():
    bus = virtual_bus(Ina219(steady(0.3)))
    bus.fails = lambda transfer: transfer > 50
    with pytest.raises(TrialError, match=r"at40 gave no new reading for 0.5 s, bus_errors: \d+"):
        record(bus, 1)


def test_a_window_that_nobody_stops_ends_by_itself(monkeypatch):
    monkeypatch.setattr(sampling, "LONGEST_WINDOW_S", 0.05)
    with pytest.raises(TrialError, match="not stopped"):
        record(virtual_bus(Ina219(steady(0.3))))


@pytest.mark.parametrize(
    ("number", "shunt", "fix"),
    [
        (7, Shunt("ina219", 0.1, 1), "/dev/i2c-7: No such file.*enable I²C"),
        (1, Shunt("ina219", 0.1, 1, 0x44), r"0x44 \(board\): no answer.*i2cdetect -y 1"),
        (1, Shunt("ina226", 0.1, 0.5), "not an ina226.*set `chip: ina219`"),
    ],
)
def test_a_sensor_that_is_not_there_is_explained(bus, number, shunt, fix):
    with pytest.raises(InputError, match=fix), open_sensors(Settings(number, {"board": shunt})):
        pass


def test_the_check_describes_a_sound_sensor():
    [file] = record_files(virtual_bus(Ina219(steady(0.3))))
    line = judge("board", file)
    assert line.startswith("board: ina219, 9")
    assert line.endswith("samples/s, 0.3 A at 5 V")


@pytest.mark.parametrize(
    ("chip", "hz", "fix"),
    [
        (Ina219(steady(-0.3)), 400_000, "swap VIN"),
        (Ina219(steady(0.0001)), 400_000, "USB cable bypasses"),
        (Ina226(steady(0.3), voltage_v=0), 400_000, "connect VBUS"),
        (Ina219(steady(1.5)), 400_000, "range of 0.8 A; raise `max_current_a`"),
        (Ina219(steady(0.3)), 50_000, "samples/s is below 500; set the bus to 400 kHz"),
    ],
)
def test_the_check_names_the_fix(chip, hz, fix):
    [file] = record_files(virtual_bus(chip, hz=hz))
    with pytest.raises(InputError, match=fix):
        judge("board", file)


def test_the_check_reads_the_bus_speed_from_the_device_tree(tmp_path, monkeypatch):
    (tmp_path / "i2c-1" / "of_node").mkdir(parents=True)
    (tmp_path / "i2c-1" / "of_node" / "clock-frequency").write_bytes(b"\x00\x01\x86\xa0")
    monkeypatch.setattr(ina_driver, "ADAPTERS", tmp_path)
    [file] = record_files(virtual_bus(Ina219(steady(0.3))))
    with pytest.raises(InputError, match="I²C runs at 100 kHz"):
        judge("board", file)
