"""The cycle model, on blocks whose price can be worked out from timings.h by hand."""

import ctypes

import pytest

from cipherwatt.lab.orangepi import image

BLOCKS = {
    "a simple instruction shares a cycle": (["add r0, r1, r2", "mov r3, #1"], 1),
    "but only two at a time": (["add r0, r1, r2", "mov r3, #1", "mov r4, #1"], 2),
    "and not one that reads two registers": (["add r0, r1, r2", "add r3, r4, r5"], 2),
    "nor one that needs the first": (["add r0, r1, r2", "add r3, r0, #1"], 2),
    "a load's result comes a cycle late": (["ldr r0, [r1]", "add r2, r0, r3"], 3),
    "an address is needed a cycle early": (["ldr r0, [r1]", "ldr r2, [r0]"], 4),
    "so is a shifted operand": (["add r0, r1, r2", "eor r3, r4, r0, ror #8"], 3),
    "a product reaches an adder late": (["mul r0, r1, r2", "add r3, r0, r4"], 3),
    "but the next accumulation at once": (["umlal r0, r1, r2, r3", "umlal r0, r1, r4, r5"], 2),
    "a list moves two words a cycle": (["push {r4, r5, r6, r7, lr}"], 3),
    "NEON is 64 bits wide": (["veor q0, q1, q2"], 2),
    "a NEON multiply takes two cycles": (["vmlal.u32 q0, d4, d5[0]"], 2),
}


@pytest.fixture(scope="module")
def issue():
    # Lazily, since QEMU's own functions are not there.
    libc = ctypes.CDLL(None)
    libc.dlopen.restype = ctypes.c_void_p
    handle = libc.dlopen(bytes(image.build_plugin()), 1)
    return ctypes.CDLL("plugin", handle=handle).issue


@pytest.mark.parametrize(("block", "cycles"), BLOCKS.values(), ids=BLOCKS)
def test_the_price_of_a_block(issue, block, cycles):
    pipeline = (ctypes.c_int * 128)()
    for instruction in block:
        issue(pipeline, instruction.encode())
    assert pipeline[0] == cycles
