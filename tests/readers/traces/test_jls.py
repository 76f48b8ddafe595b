"""Files written by Joulescope's own library."""

import numpy as np
import pyjls
import pytest

from cipherwatt.base.errors import InputError
from cipherwatt.readers.traces import Options, Source, open_trace
from support.traces import energy, warning


def signal(name, units, data, **more):
    return {"name": name, "units": units, "data": data, "sample_rate": 100, "source_id": 1} | more


def steady(name, units, value, count=800, **more):
    return signal(name, units, np.full(count, value, np.float32), **more)


def pin(high):
    return signal("gpi[0]", "", np.packbits(high, bitorder="little"), data_type=pyjls.DataType.U1)


@pytest.fixture
def jls(tmp_path):
    def write(*signals, first_id=5000):
        with pyjls.Writer(str(tmp_path / "a.jls")) as writer:
            for source in (1, 2):
                writer.source_def(source, name=f"meter {source}")
            for number, fields in enumerate(signals, 1):
                writer.signal_def(number, **{k: v for k, v in fields.items() if k != "data"})
                writer.fsr(number, first_id, fields["data"])
        return tmp_path / "a.jls"

    return write


@pytest.mark.parametrize("block_bytes", [160, 1 << 20])
def test_current_voltage_and_a_marker(jls, block_bytes):
    high = (np.arange(800) >= 101) & (np.arange(800) < 151)
    path = jls(steady("current", "A", 2), steady("voltage", "V", 3), pin(high))
    assert energy(path, block_bytes=block_bytes).energy_j == pytest.approx(6 * 7.99)
    assert energy(path, marker="gpi[0]", block_bytes=block_bytes).energy_j == pytest.approx(3)


def test_a_marker_keeps_its_place_whatever_the_first_sample_id(jls):
    high = np.random.default_rng(1).random(140_000) < 0.5
    path = jls(steady("current", "A", 1, len(high)), pin(high), first_id=5003)
    trace = open_trace(Source(path, block_bytes=16 * 10_001), Options(marker="gpi[0]"))
    assert (trace.load().marker == high).all()


def test_four_bit_samples_are_unpacked(jls):
    ranges = np.repeat(np.uint8([0x00, 0x30, 0x03, 0x00]), [100, 1, 1, 298])
    packed = signal("current_range", "", ranges, data_type=pyjls.DataType.U4)
    result = energy(jls(steady("current", "A", 2), packed), marker="current_range")
    assert (result.pulses, result.charge_c) == (1, pytest.approx(0.04))


def test_fixed_point_samples_are_scaled(jls):
    eighths = signal(
        "current", "A", np.full(101, 4, np.int16), data_type=pyjls.DataType.I16 | 3 << 16
    )
    assert energy(jls(eighths)).charge_c == pytest.approx(0.5)


def test_a_recording_that_was_not_closed_is_read_and_left_as_it_is(jls):
    path = jls(steady("current", "A", 2))
    path.write_bytes(unclosed := path.read_bytes()[:-29])
    result = energy(path)
    assert result.charge_c == pytest.approx(2 * 7.99)
    assert "not closed" in warning(result)
    assert path.read_bytes() == unclosed


def test_a_voltage_that_ends_early_is_reported(jls):
    result = energy(jls(steady("current", "A", 2), steady("voltage", "V", 3, 200)))
    assert "600 of the 800 samples of 'current' are left out" in warning(result)


def test_the_voltage_is_that_of_the_chosen_instrument(jls):
    first = steady("current", "A", 2), steady("voltage", "V", 3)
    second = steady("current", "A", 1, source_id=2), steady("voltage", "V", 5, source_id=2)
    path = jls(*first, *second)
    assert energy(path, columns={"current": "3"}).mean_power_w == pytest.approx(5)
    with pytest.raises(InputError, match="one instrument"):
        energy(path, columns={"current": "3", "voltage": "2"})


def test_a_voltage_at_another_rate_is_refused_with_a_way_out(jls):
    path = jls(steady("current", "A", 2), steady("voltage", "V", 3, sample_rate=10))
    with pytest.raises(InputError, match=r"'voltage' at 10 Hz.*--voltage V"):
        energy(path)
    assert energy(path, voltage_v=3).mean_power_w == pytest.approx(6)
