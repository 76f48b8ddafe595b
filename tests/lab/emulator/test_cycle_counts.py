"""Sequences whose cycles are worked out from ARM's manuals. The final `bx lr` is left out."""

import pytest

from cipherwatt.lab.emulator import Flash
from cipherwatt.lab.emulator import machine as machine_module
from support.assembly import M0, M4, assembled, called

RETURN_CYCLES = {M0: 2, M4: 3}
LOOP = "movs r0, #10; 1: subs r0, #1; bne 1b"
IN_RAM = "mov r1, sp; sub r1, #64; mov r3, r1; movs r2, #0; str r1, [r1]; nop; "
"""Six cycles, after which r1 and r3 point to a word that points to itself."""

KNOWN = {
    M0: {
        "movs r0, #1; adds r0, r0; eors r0, r1; lsls r0, #3; rev r0, r0; nop": 6,
        "muls r0, r1": 1,
        "ldr r0, [sp, #0]; ldr r1, [sp, #4]; str r1, [sp, #4]": 2 + 2 + 2,
        "ldr r0, =0x12345678": 2,
        "push {r4-r7}; pop {r4-r7}": 5 + 5,
        "mov r0, sp; ldm r0!, {r1-r3}; subs r0, #12; stm r0!, {r1-r3}": 1 + 4 + 1 + 4,
        LOOP: 1 + 10 + 9 * 2 + 1,
        "b 1f; nop; 1:": 2,
        "b 1f; 1:": 2,
        "mov r3, lr; bl 1f; mov lr, r3; b 2f; 1: bx lr; 2:": 1 + 3 + 2 + 1 + 2,
        "mov r3, lr; bl 1f; mov lr, r3; b 2f; 1: push {r4, lr}; pop {r4, pc}; 2:": 7 + 3 + 5,
        "adr r0, 1f; mov pc, r0; .balign 8; nop; nop; 1:": 1 + 2,
        "dmb; mrs r0, primask; cpsid i; yield": 3 + 3 + 1 + 1,
    },
    M4: {
        "add r0, r1, r2, lsl #3; ubfx r0, r0, #1, #4; movw r0, #999; clz r0, r0": 4,
        "mul r0, r1, r2; mla r0, r1, r2, r3; umull r0, r1, r2, r3; umaal r0, r1, r2, r3": 4,
        "udiv r0, r1, r2": 7,
        # The four examples of the manual's section 3.3.2.
        IN_RAM + "ldr r0, [r1]; ldr r1, [r3]": 6 + 3,
        IN_RAM + "ldr r0, [r1, r2]; str r0, [r3, #20]": 6 + 3,
        IN_RAM + "ldr r0, [r1, r2]; str r1, [r3, r2]": 6 + 3,
        IN_RAM + "ldr r0, [r1, r2]; ldr r1, [r3]; ldr r2, [r3, #4]": 6 + 4,
        IN_RAM + "ldr r0, [r1]; ldr r0, [r0]": 6 + 4,
        IN_RAM + "adds r1, #4; ldr r0, [r1]": 6 + 1 + 1 + 2,
        IN_RAM + "cmp r1, #4; ldr r0, [r1]": 6 + 1 + 2,
        IN_RAM + "str r0, [r1]; str r0, [r1, r2]": 6 + 1 + 2,
        IN_RAM + "ldr r0, [r3]; ldrd r0, r2, [r1]; strd r0, r2, [r1]": 6 + 2 + 3 + 3,
        "push {r4-r11}; pop {r4-r11}": 9 + 9,
        LOOP: 1 + 10 + 9 * 2 + 1,
        "b 1f; nop; 1: nop.w": 2 + 1,
        "b 1f; nop; nop; 1: nop.w": 3 + 1,
        "movs r0, #1; cbz r0, 1f; cbnz r0, 1f; nop; nop; 1:": 1 + 1 + 2,
        "cmp r0, r0; it eq; moveq r0, #1": 1 + 0 + 1,
        "cmp.w r0, r0; it eq; moveq r0, #1": 1 + 1 + 1,
        "cmp r0, r0; it ne; bxne lr": 1 + 0 + 1,
        "movs r0, #0; nop; tbb [pc, r0]; .byte 1, 1": 2 + 6,
        "mov r3, lr; bl 1f; mov lr, r3; b 2f; 1: push {r4, lr}; pop {r4, pc}; 2:": 6 + 3 + 6,
        "vadd.f32 s0, s1, s2; vmul.f32 s3, s1, s2; vfma.f32 s4, s1, s2; vdiv.f32 s5, s1, s2": 19,
        "vadd.f32 s0, s1, s2; vmul.f32 s3, s0, s2": 1 + 1 + 1,
        "vpush {d8-d9}; vpop {d8-d9}; vmov r0, r1, d0": 5 + 5 + 2,
        # Longer than Unicorn's pages and blocks.
        ".rept 3000; ldr r0, [sp]; .endr": 3001,
    },
}


def image(core):
    return assembled(core, *(f"{body}; bx lr" for body in KNOWN[core]))


def cycles(core, body, **settings):
    function = f"f{list(KNOWN[core]).index(body)}"
    return called(image(core), core, function, **settings).cycles


@pytest.mark.parametrize(("core", "body"), [(core, b) for core in KNOWN for b in KNOWN[core]])
def test_a_sequence_takes_the_manuals_cycles(core, body):
    assert cycles(core, body) - RETURN_CYCLES[core] == KNOWN[core][body]


@pytest.mark.parametrize("core", [M0, M4])
def test_prefetched_flash_delays_each_taken_branch(core):
    taken = 9 + 1
    assert cycles(core, LOOP, flash=Flash(2)) == cycles(core, LOOP) + 2 * taken


def test_a_literal_load_waits_for_flash():
    body = "ldr r0, =0x12345678"
    assert cycles(M0, body, flash=Flash(3)) == cycles(M0, body) + 3 + 3


@pytest.mark.parametrize(("lines", "misses"), [(8, 8), (9, 10 * 2 + 7), (16, 10 * 16)])
def test_a_loop_misses_the_cache_again_only_where_it_does_not_fit(lines, misses):
    loop = f"1: .rept {4 * lines - 2}; nop; .endr; subs r0, #1; bne 1b"
    elf = assembled(M0, f"movs r0, #10; .balign 8; {loop}; bx lr")
    around_the_loop = 2
    stalls = called(elf, M0, flash=Flash(3, cache_lines=8)).cycles - called(elf, M0).cycles
    assert stalls == 3 * (misses + around_the_loop)


@pytest.mark.parametrize("slice_cycles", [1, 7, 100])
def test_pausing_changes_neither_count_nor_result(slice_cycles, monkeypatch):
    odd_and_even = "1: lsls r2, r0, #31; ite eq; addeq r1, #3; subne r1, #1; subs r0, #1; bne 1b"
    elf = assembled(M4, f"movs r0, #200; movs r1, #0; {odd_and_even}; str r1, [sp, #-4]; bx lr")
    whole = called(elf, M4)
    monkeypatch.setattr(machine_module, "_SLICE_CYCLES", slice_cycles)
    sliced = called(elf, M4)
    assert sliced.cycles == whole.cycles
    assert sliced.counter.instructions == 2 + 200 * 6 + 2
    assert sliced.read(sliced.sp - 4, 4) == (200).to_bytes(4, "little")
