"""Cycles, stack and heap, on the emulator, where they repeat exactly."""

from random import Random

import pytest
from elftools.elf.elffile import ELFFile

from cipherwatt.lab.examples import VARIED
from cipherwatt.lab.firmware import build
from cipherwatt.lab.targets.emulator import Emulator


@pytest.fixture
def device():
    with Emulator("cortex-m0plus").boot("budget") as device:
        yield device


def cost(device, name):
    device.prepare(name, *VARIED[name](Random(1)).arguments)
    return device.run()


def symbol(image, name):
    with image.elf.open("rb") as file:
        table = ELFFile(file).get_section_by_name(".symtab")
        return table.get_symbol_by_name(name)[0]["st_value"]


def test_the_timers_overhead_is_subtracted(device):
    device.prepare("aes-ecb", bytes(16), b"", b"", 0, b"")
    assert 0 < device.run().ticks < device.overhead_ticks


def test_a_loop_lasts_long_enough_and_divides_back_to_one_call(device):
    once = cost(device, "aes-cbc")
    answer = device.result()
    loop = device.run(at_least_s=0.1)
    assert 0.1 <= loop.calls * loop.ticks / device.clock_hz < 0.12
    assert loop.ticks == pytest.approx(once.ticks, rel=0.002)
    assert device.result() == answer


def test_the_seed_alone_decides_the_blinding(device):
    def ticks(seed):
        device.reset()
        device.call("seed", seed)
        return cost(device, "point-double").ticks

    assert ticks(1) == ticks(1) != ticks(2)


def test_addition_and_doubling_hold_no_inversion(device):
    """A multiplication is some 256 doublings, 70 additions and three inversions."""
    add, double, multiply = (
        cost(device, f"point-{n}").ticks for n in ("add", "double", "multiply")
    )
    assert double < add < 2 * double
    assert 256 * double < multiply < 512 * double


def test_the_stack_peak_covers_the_hashs_own_state_and_starts_afresh(device):
    deep = cost(device, "sha256").stack_bytes
    context_bytes, schedule_bytes = 104, 64 * 4
    assert context_bytes + schedule_bytes < deep < 1024
    assert 0 < cost(device, "aes-ecb").stack_bytes < context_bytes + schedule_bytes


def test_only_the_curve_uses_the_heap_and_its_peak_starts_afresh(device):
    assert cost(device, "aes-gcm").heap_bytes == 0
    with_table = cost(device, "point-multiply").heap_bytes
    assert 0 < cost(device, "point-double").heap_bytes < with_table - 8 * 64


def test_the_hungriest_operation_fits_the_nucleos_stack_and_heap(device):
    nucleo = build("budget", "nucleo-l073rz")
    stack = symbol(nucleo, "port_stack_top") - symbol(nucleo, "port_stack_limit")
    heap = symbol(nucleo, "port_heap_limit") - symbol(nucleo, "port_heap_start")
    needed = cost(device, "point-multiply")
    assert 1.5 * needed.stack_bytes < stack
    assert 2 * needed.heap_bytes < heap  # Each of its small blocks has two headers.


def test_preparing_again_holds_no_more_heap_where_mbed_tls_has_its_cipher_layer(checkout):
    """ESP-IDF's always has. There GCM and CCM keep their key on the heap."""
    with (checkout / "firmware/apps/budget/app.mk").open("a") as fragment:
        fragment.write("MODULES += cipher cipher_wrap\n")
    with Emulator("cortex-m4").boot("budget", defines={"MBEDTLS_CIPHER_C": 1}) as device:
        names = ("aes-gcm", "aes-gcm", "aes-ccm", "aes-ccm", "aes-ecb")
        *sealing, plain = (cost(device, name).heap_bytes for name in names)
    assert sealing == [sealing[0]] * 4
    assert plain == 0 < sealing[0]
