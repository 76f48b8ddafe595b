"""A Cortex-M microcontroller in Unicorn: memory, peripherals, a cycle count, and its faults."""

import ctypes
from collections.abc import Iterable
from functools import partial
from pathlib import Path

import unicorn
from unicorn.arm_const import (
    UC_ARM_REG_CPSR,
    UC_ARM_REG_LR,
    UC_ARM_REG_PC,
    UC_ARM_REG_R0,
    UC_ARM_REG_SP,
)
from unicorn.unicorn_py3.unicorn import Uc, UcError

from cipherwatt.base.errors import TrialError
from cipherwatt.lab.emulator import thumb
from cipherwatt.lab.emulator.counter import Counter
from cipherwatt.lab.emulator.peripherals import PAGE, CycleCounter, Peripheral, SystemControl, Uart
from cipherwatt.lab.emulator.pricing import IDEAL_FLASH, Flash, MissingInstructionError, price
from cipherwatt.lab.emulator.program import Program
from cipherwatt.lab.emulator.timings import timing_of

FLASH = range(0x400000)
RAM = range(0x20000000, 0x20400000)
"""The stack comes first, so that it overflows into nothing."""
_STACK_GUARD = range(RAM.start - 0x8000000, RAM.start)
_CHIPS_PERIPHERALS, _CORES_PERIPHERALS = range(0x40000000, 0x60000000), 0xE0000000
RETURN = FLASH.stop - 4
"""Where `call` tells a function to return to."""
_SLICE_CYCLES = 20_000_000
"""Python sees Ctrl-C only between slices."""
_ERASED = b"\xff"
_THUMB_STATE = 1 << 5
_PREFETCH_ABORT, _DATA_ABORT = 3, 4


class FaultError(TrialError):
    """The firmware crashed or hung. The message says how, and in which function."""

    def __init__(self, message: str, address: int) -> None:
        super().__init__(message)
        self.address = address


class CycleLimitError(FaultError):
    """It may have finished, given longer."""


class Machine:
    """Starts in reset. It runs in the caller's thread, and shares nothing with other machines."""

    def __init__(
        self,
        elf: Path,
        core: str,
        flash: Flash = IDEAL_FLASH,
        peripherals: Iterable[Peripheral] = (),
    ) -> None:
        self.core = core
        self.program = Program(elf)
        self.uart = Uart()
        self._engine = bare_engine(self.program, core)
        self._code = self.read(FLASH.start, len(FLASH))
        pricer = partial(price, timing_of(core), flash, self._code)
        self.counter = Counter(self._engine, len(FLASH), flash, pricer)
        self._pc = int.from_bytes(self._code[4:8], "little")
        self._bad_access: tuple[int, int] | None = None
        self._engine.hook_add(unicorn.UC_HOOK_MEM_INVALID, self._note_bad_access)
        self._engine.hook_add(unicorn.UC_HOOK_INTR, self._raise_exception)
        built_in: list[Peripheral] = [self.uart, CycleCounter(), SystemControl()]
        for peripheral in [*built_in, *peripherals]:
            self._attach(peripheral)

    @property
    def cycles(self) -> int:
        return self.counter.cycles

    @property
    def sp(self) -> int:
        return self._register(UC_ARM_REG_SP)

    def read(self, address: int, size: int) -> bytes:
        return bytes(self._engine.mem_read(address, size))

    def write(self, address: int, data: bytes) -> None:
        self._engine.mem_write(address, bytes(data))

    def run(self, max_cycles: int) -> None:
        """Run until the firmware sleeps in WFI or WFE. The next call wakes it."""
        deadline = self.cycles + max_cycles
        while not self._run_slice(min(_SLICE_CYCLES, deadline - self.cycles)):
            pc = self._pc & ~1
            instruction = thumb.decode_at(self._code, pc)
            if instruction.name == "b" and instruction.offset == 0:
                raise FaultError(f"Endless loop at {self.program.place(pc)}", pc)
            if self.cycles >= deadline:
                message = f"Still running after {max_cycles:,} cycles, at {self.program.place(pc)}"
                raise CycleLimitError(message, pc)

    def call(self, function: str, max_cycles: int) -> int:
        """Run a global function that takes no argument, and return r0 as a signed number."""
        self._engine.reg_write(UC_ARM_REG_LR, RETURN | 1)
        self._pc = self.program.symbols[function] | 1
        if self._pc not in FLASH:
            raise FaultError(f"{function} is a variable. Make it a function", 0)
        if self._pc == FLASH.start | 1:
            raise FaultError(f"{function} is in a section that is not loaded. Put it in .text", 0)
        self.run(max_cycles)
        if self._pc != RETURN | 1:
            raise self._fault("Asleep with nothing to wake it", self._pc - 3)
        return ctypes.c_int32(self._register(UC_ARM_REG_R0)).value

    def _run_slice(self, cycles: int) -> bool:
        """True if the firmware slept or returned."""
        try:
            paused_before = self.counter.run(self._pc, RETURN, cycles)
        except MissingInstructionError as error:
            raise self._illegal(error.address) from None
        except UcError as error:
            pc = self._register(UC_ARM_REG_PC)
            if self._bad_access or not self._register(UC_ARM_REG_CPSR) & _THUMB_STATE:
                raise self._memory_fault(pc) from None
            if error.errno != unicorn.UC_ERR_INSN_INVALID:
                raise self._fault(str(error), pc) from None
            if pc != self.counter.block_end:
                raise self._illegal(pc) from None
            # Unicorn runs WFE and YIELD, and then calls the next instruction invalid.
            self._pc = pc | 1
            return "wfe" in (thumb.decode_at(self._code, pc - back).name for back in (2, 4))
        self._pc = paused_before or self._register(UC_ARM_REG_PC) | 1
        return paused_before is None

    def _attach(self, peripheral: Peripheral) -> None:
        def load(_engine: Uc, offset: int, _size: int, _data: None) -> int:
            try:
                return peripheral.load(self, offset)
            except BaseException as error:  # Unicorn would hand C a None, and ctypes complain.
                self.counter.abort(error)
                return 0

        def store(_engine: Uc, offset: int, _size: int, value: int, _data: None) -> None:
            peripheral.store(self, offset, value)

        self._engine.mmio_map(peripheral.base, PAGE, load, None, store, None)

    def _register(self, name: int) -> int:
        return int(self._engine.reg_read(name))

    def _note_bad_access(self, _engine: Uc, access: int, address: int, *_: object) -> bool:
        self._bad_access = self._bad_access or (access, address)
        return False

    def _raise_exception(self, _engine: Uc, number: int, _data: None) -> None:
        pc = self._register(UC_ARM_REG_PC)
        if number == _DATA_ABORT:
            raise self._fault(f"HardFault: unaligned access on {self.core}", pc)
        if pc not in FLASH or number == _PREFETCH_ABORT:
            raise self._bad_jump(pc)
        # After SVC the program counter has moved on; at BKPT it has not.
        address = self.counter.block_end - 2 if pc == self.counter.block_end else pc
        raise self._fault("An exception that nothing handles", address)

    def _memory_fault(self, pc: int) -> FaultError:
        access, address = self._bad_access or (unicorn.UC_MEM_FETCH_PROT, pc)
        if access in (unicorn.UC_MEM_FETCH_PROT, unicorn.UC_MEM_FETCH_UNMAPPED):
            return self._bad_jump(address)
        if address in _STACK_GUARD and self.sp < RAM.start + PAGE:
            size = int.from_bytes(self._code[:4], "little") - RAM.start
            return self._fault(f"Stack overflow: all {size:,} bytes are used", pc)
        if access == unicorn.UC_MEM_WRITE_PROT:
            what = "a null pointer" if address < 0x100 else "flash"
            return self._fault(f"HardFault: write to {address:#010x}, which is {what}", pc)
        verb = "read from" if access == unicorn.UC_MEM_READ_UNMAPPED else "write to"
        what = "where there is no memory"
        if address in _CHIPS_PERIPHERALS or address >= _CORES_PERIPHERALS:
            what = "a peripheral that is not emulated"
        return self._fault(f"HardFault: {verb} {address:#010x}, {what}", pc)

    def _bad_jump(self, address: int) -> FaultError:
        message = f"HardFault: jump to {address:#010x}, which is not Thumb code in flash"
        origin = (self.counter.previous_end if address in FLASH else self.counter.block_end) - 2
        return FaultError(f"{message}, from {self.program.function_at(origin)[0]}", origin)

    def _illegal(self, address: int) -> FaultError:
        if address == self.program.end:
            last, _ = self.program.function_at(address - 2)
            return FaultError(f"Ran off the end of {last}, which has no return", address - 2)
        if address > self.program.end:
            return self._bad_jump(address)
        return self._fault(f"Illegal instruction for {self.core}", address)

    def _fault(self, what: str, address: int) -> FaultError:
        text = thumb.decode_at(self._code, address).text
        return FaultError(f"{what}, at {self.program.place(address)}: {text}", address)


def bare_engine(program: Program, core: str) -> Uc:
    """Unicorn with the program in memory, and no hook or peripheral."""
    # UC_MODE_MCLASS would force a Cortex-M33, whatever the model.
    engine = Uc(unicorn.UC_ARCH_ARM, unicorn.UC_MODE_THUMB)
    engine.ctl_set_cpu_model(timing_of(core).model)
    engine.mem_map(FLASH.start, len(FLASH), unicorn.UC_PROT_READ | unicorn.UC_PROT_EXEC)
    engine.mem_map(RAM.start, len(RAM), unicorn.UC_PROT_READ | unicorn.UC_PROT_WRITE)
    engine.mem_write(FLASH.start, _ERASED * len(FLASH))
    for address, data in program.segments:
        engine.mem_write(address, data)
    engine.reg_write(UC_ARM_REG_SP, int.from_bytes(engine.mem_read(FLASH.start, 4), "little"))
    return engine
