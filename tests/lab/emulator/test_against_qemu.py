"""The same image on QEMU, whose clock advances by a fixed step for each instruction."""

import subprocess

import pytest

from cipherwatt.base.labels import Provenance
from cipherwatt.lab.emulator import Machine
from cipherwatt.lab.firmware import build
from cipherwatt.lab.targets.device import Device
from cipherwatt.lab.targets.emulator import Emulator
from cipherwatt.lab.targets.native import ProcessLink
from support.assembly import M0, M4

TICKS_PER_INSTRUCTION = 2**10 / 40
"""`-icount shift=10` is 1024 ns an instruction, and the board's counter ticks every 40 ns."""
WORK = [("sha-256", bytes(range(200))), ("aes-128-gcm", bytes(16), bytes(12), bytes(range(100)))]


class QemuLink(ProcessLink):
    def reset(self):
        self.close()
        # Without the monitor's buffer, QEMU may pass the UART only one byte a second.
        board = "-M mps2-an386 -display none -serial mon:stdio -nic none"
        clock = "-icount shift=10,sleep=off,align=off"
        self.process = subprocess.Popen(
            ["qemu-system-arm", *board.split(), *clock.split(), "-kernel", self.program],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )


def costs(device):
    with device:
        for work in WORK:
            device.prepare(*work)
            yield device.run().ticks, device.result()


@pytest.mark.parametrize("core", [M0, M4])
def test_instruction_counts_and_answers_equal_qemus(core, monkeypatch):
    image = build("silicon", core)
    theirs = list(costs(Device(QemuLink(image.elf), image, Provenance.EMULATED, timeout_s=60)))
    monkeypatch.setattr(Machine, "cycles", property(lambda self: self.counter.instructions))
    ours = list(costs(Emulator(core).boot("silicon")))
    assert [(round(ticks / TICKS_PER_INSTRUCTION), answer) for ticks, answer in theirs] == ours
