"""The firmware's end of the protocol, run as a process."""

import hashlib
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cipherwatt.base.errors import TrialError
from cipherwatt.lab.firmware import build
from cipherwatt.lab.targets.device import frame
from cipherwatt.lab.targets.native import Native


@pytest.fixture(scope="module")
def program():
    return build("budget", "host").elf


@pytest.fixture
def device():
    with Native().boot("budget") as device:
        yield device


def replies(program, sent):
    done = subprocess.run([program], input=sent, capture_output=True, check=True, timeout=60)
    return done.stdout.splitlines(keepends=True)[1:]


def test_a_frame_carries_the_standard_crc():
    assert frame("123456789") == b"@cw 123456789*31c3\n"


def test_every_flipped_bit_of_a_command_is_refused(program):
    good = frame("ping", 7)[:-1]
    flipped = [
        good[:at] + bytes([good[at] ^ 1 << bit]) + good[at + 1 :] + b"\n"
        for at in range(len(good))
        for bit in range(8)
    ]
    answers = replies(program, b"".join(flipped))
    assert len(answers) >= len(flipped)
    assert set(answers) == {frame("error", "reason=garbled")}


@given(noise=st.binary(max_size=3000))
def test_a_command_is_understood_after_any_noise(program, noise):
    assert replies(program, noise + frame("ping", 7))[-1] == frame("ok", "pong=7")


def test_a_terminal_may_end_lines_with_a_carriage_return(program):
    assert replies(program, frame("ping", 7)[:-1] + b"\r\n\r\n") == [frame("ok", "pong=7")]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["dance"], "unknown-command"),
        (["ping"], "bad-argument"),
        (["ping", "1x"], "bad-argument"),
        (["ping", 2**64], "bad-argument"),
        (["seed", 2**32], "bad-argument"),
        (["run", 0], "bad-argument"),
        (["result"], "bad-argument"),
        (["prepare"], "bad-argument"),
        (["prepare", "md5", b"a"], "bad-argument"),
        (["prepare", "sha256", "abc"], "bad-argument"),
        (["prepare", "sha256", "zz"], "bad-argument"),
        (["prepare", "sha256", bytes(257)], "bad-argument"),
        (["prepare", "sha256", bytes(600)], "too-long"),
        (["prepare", "aes-gcm", bytes(16), bytes(12), b"", 17, b""], "bad-argument"),
        (["prepare", "aes-ecb", bytes(16), b"", b"", 0, bytes(15)], "bad-argument"),
        (["prepare", "aes-ecb", bytes(5), b"", b"", 0, bytes(16)], "Mbed TLS error -0x0020"),
    ],
)
def test_a_bad_command_is_refused_and_the_next_one_works(device, words, cause):
    with pytest.raises(TrialError, match=cause):
        device.call(*words)
    assert device.call("ping", 1) == {"pong": "1"}


def test_a_workload_that_fails_gives_no_time(device):
    device.prepare("point-multiply", b"\x01", b"\x04" + bytes(range(64)))
    with pytest.raises(TrialError, match="'run': Mbed TLS error -0x4C80"):
        device.run()


@pytest.mark.parametrize("size", [0, 256])
def test_empty_and_full_buffers_cross_the_line(device, size):
    message = bytes(range(size))
    device.prepare("sha256", message)
    device.run()
    assert device.result() == hashlib.sha256(message).digest()


def test_a_process_that_dies_is_noticed(device):
    device.link.process.kill()
    with pytest.raises(TrialError, match="killed by signal 9"):
        device.call("ping", 1)
