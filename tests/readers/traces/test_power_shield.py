import pytest

from cipherwatt.base.errors import InputError
from support.traces import energy, warning

SAMPLES = "TimeStamp: 000s 000ms, buff 00%\r\n\0001000-06\r\n\0003000-06\r\n\0002000-06\r\n"


def log(*commands, samples=SAMPLES):
    return "".join(f"PowerShield > ack {c}\r\n\r\n" for c in (*commands, "start")) + samples


@pytest.mark.parametrize("block_bytes", [32, 1 << 20])
@pytest.mark.parametrize(("volt", "freq"), [("2000m", "1k"), ("2000-3", "1000")])
def test_the_boards_replies_give_the_rate_and_the_voltage(volt, freq, block_bytes):
    summary = "\0end\r\nsummary beg\r\n1000-06\r\n3000-06\r\nsummary end\r\n"
    text = log(f"volt {volt}", f"freq {freq}", "output current") + summary
    result = energy(text, block_bytes=block_bytes)
    assert (result.samples, result.energy_j, result.warnings) == (3, pytest.approx(9e-6), [])


def test_joules_a_sample_are_added_up():
    result = energy(log("freq 10", "output energy"))
    assert (result.duration_s, result.energy_j) == pytest.approx((0.3, 0.006))


def test_without_the_replies_the_rate_is_asked_for():
    with pytest.raises(InputError, match=r"Power Shield.*--rate HZ"):
        energy(SAMPLES)
    result = energy(SAMPLES, rate_hz=1)
    assert result.charge_c == pytest.approx(0.0045)
    assert "read as amps" in warning(result)


def test_an_error_of_the_board_is_reported():
    text = log("freq 1", "output current", samples=f"{SAMPLES}error: voltage drop\r\n{SAMPLES}")
    assert "line 11 ('error: voltage drop')" in warning(energy(text))


def test_two_acquisitions_are_not_joined():
    with pytest.raises(InputError, match="line 11: a second acquisition"):
        energy(log("freq 1") + log("freq 2"))
