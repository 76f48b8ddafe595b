"""What one call of a user's `bench` costs, in all and by function."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from cipherwatt.lab.emulator import thumb
from cipherwatt.lab.emulator.machine import RAM, FaultError, Machine
from cipherwatt.lab.emulator.pricing import Flash
from cipherwatt.lab.emulator.statuses import returns_integer
from cipherwatt.lab.emulator.user_code import ENTRY, SETUP

_NOT_IN_FLASH = (".startup", ".stack", ".bss")
"""The start-up code is in flash, but it is ours and not the user's."""


@dataclass(frozen=True)
class FunctionCost:
    """Without the functions that it calls."""

    name: str
    cycles: int
    instructions: int


@dataclass(frozen=True)
class Profile:
    cycles: int
    instructions: int
    flash_bytes: int
    stack_bytes: int
    heap_bytes: int
    static_ram_bytes: int
    functions: list[FunctionCost]
    output: str
    returned: dict[str, int]
    """By function, of those that return an integer."""


def profile(elf: Path, core: str, flash: Flash, max_cycles: int) -> Profile:
    """Counts from the first instruction of `bench` to its return, both included."""
    machine = Machine(elf, core, flash)
    try:
        stack_bytes, results = _run(machine, max_cycles)
    except FaultError as fault:
        if machine.program.function_at(fault.address)[0] != "_exit":
            raise
        said = _output(machine).strip()[-500:]
        message = f"abort(), exit() or a failed assert() ended the program. {said}"
        raise FaultError(message.strip(), 0) from None
    sections, symbols = machine.program.section_bytes, machine.program.symbols
    return Profile(
        cycles=machine.cycles,
        instructions=machine.counter.instructions,
        flash_bytes=sum(size for name, size in sections.items() if name not in _NOT_IN_FLASH),
        stack_bytes=stack_bytes,
        heap_bytes=_heap_bytes(machine),
        static_ram_bytes=sections.get(".data", 0) + sections.get(".bss", 0),
        functions=_functions(machine),
        output=_output(machine),
        returned={n: r0 for n, r0 in results.items() if returns_integer(elf, n, symbols[n])},
    )


def _run(machine: Machine, max_cycles: int) -> tuple[int, dict[str, int]]:
    """Returns the depth of the stack, and r0 after each function."""
    results = {}
    machine.run(max(max_cycles, 10 * len(RAM)))  # Clearing .bss must not count as a hang.
    if SETUP in machine.program.symbols:
        results[SETUP] = machine.call(SETUP, max_cycles)
    top = machine.sp
    machine.counter.restart(thumb.stack_restores(machine.read(0, machine.program.end)))
    results[ENTRY] = machine.call(ENTRY, max_cycles)
    return top - min(top, machine.counter.lowest_sp), results


def _heap_bytes(machine: Machine) -> int:
    symbols = machine.program.symbols
    if "port_heap_end" not in symbols:
        return 0
    end = int.from_bytes(machine.read(symbols["port_heap_end"], 4), "little")
    return end - symbols["port_heap_start"]


def _functions(machine: Machine) -> list[FunctionCost]:
    cycles: Counter[tuple[str, int]] = Counter()
    instructions: Counter[tuple[str, int]] = Counter()
    for address, block_cycles, block_instructions in machine.counter.blocks():
        function = machine.program.function_at(address)
        cycles[function] += block_cycles
        instructions[function] += block_instructions
    return [FunctionCost(f[0], spent, instructions[f]) for f, spent in cycles.most_common()]


def _output(machine: Machine) -> str:
    return machine.uart.outgoing.decode(errors="replace")
