import queue
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from cipherwatt.base.errors import TrialError
from cipherwatt.lab.targets.emulator import Emulator
from support.assembly import M0, M4, assembled, called

SEND = "ldr r0, =0x50000000; ldr r1, =0x64636261; push {r1}; mov r1, sp; str r1, [r0]; pop {r1}"
RECEIVE = "ldr r0, =0x50000000; ldr r1, [r0]"


class Mailbox:
    """A store sends the word at the stored address. A load waits for one, and puts it in RAM."""

    base = 0x50000000

    def __init__(self, inbox, outbox, delay_s=0):
        self.inbox, self.outbox, self.delay_s = inbox, outbox, delay_s

    def load(self, bus, offset):
        self.cycles = bus.cycles
        bus.write(0x20100000, self.inbox.get(timeout=30))
        return 0

    def store(self, bus, offset, value):
        time.sleep(self.delay_s)
        self.outbox.put(bus.read(value, 4))


def test_two_machines_talk_from_two_threads_and_waiting_costs_no_cycles():
    elf = assembled(M0, f"{SEND}; {RECEIVE}; bx lr")
    near, far = queue.Queue(), queue.Queue()
    ends = [Mailbox(near, far), Mailbox(far, near, delay_s=0.2)]
    with ThreadPoolExecutor() as pool:
        waiting, slow = pool.map(lambda end: called(elf, M0, peripherals=[end]), ends)
    assert waiting.read(0x20100000, 4) == slow.read(0x20100000, 4) == b"abcd"
    assert waiting.cycles == slow.cycles == ends[0].cycles == 17


def test_what_a_peripheral_raises_ends_the_run():
    class Broken(Mailbox):
        def load(self, bus, offset):
            raise TrialError("the peer hung up")

    with pytest.raises(TrialError, match="the peer hung up"):
        called(assembled(M0, f"{RECEIVE}; b ."), M0, peripherals=[Broken(None, None)])


def sha256_cycles(device):
    device.prepare("sha-256", b"abc")
    return device.run().ticks


def test_counts_repeat_across_runs_boots_and_threads():
    def twice(_):
        with Emulator(M4).boot("silicon") as device:
            return sha256_cycles(device), sha256_cycles(device)

    with ThreadPoolExecutor() as pool:
        (count,) = {count for pair in pool.map(twice, range(3)) for count in pair}
    assert count > 64 * 20


def test_the_firmwares_clock_passes_32_bits():
    with Emulator(M0).boot("silicon") as device:
        expected = sha256_cycles(device)
        counter = device.link.machine.counter
        before = counter.cycles
        device.run()
        # A run paints the stack, works, then reads the paint; try the wrap all through it.
        span = counter.cycles - before
        for lead in range(0, span, int(expected) - 1):
            counter._state.cycles = 2**32 - lead
            assert device.run().ticks == expected
