"""What each instruction costs with zero wait states. docs/emulator.md has the same as a table.

Cortex-M0+: ARM DDI 0484C, table 3-1. Cortex-M4: ARM DDI 0439D, table 3-1, section 3.3.2 and
table 7-1.
"""

from typing import Protocol

from unicorn import arm_const

from cipherwatt.base.cores import CORES, known_core
from cipherwatt.lab.emulator.thumb import Instruction, Kind


class Timing(Protocol):
    model: int
    """Unicorn's CPU with the same instruction set."""

    def cycles(self, instruction: Instruction) -> int:
        """On its own; for a branch, without the refill."""

    def refill(self, branch: Instruction, target_straddles_words: bool) -> int:
        """What a branch adds when it is taken."""

    def pairing(self, first: Instruction, second: Instruction) -> int:
        """What `second` gains or loses by following `first`."""

    def lacks(self, instruction: Instruction) -> bool:
        """True for what Unicorn would run, but the real core would not."""


class CortexM0Plus:
    """With the single-cycle multiplier, as in the STM32L0 and the SAM D21."""

    model = arm_const.UC_CPU_ARM_CORTEX_M0

    def cycles(self, instruction: Instruction) -> int:
        match instruction.kind, instruction.name:
            case Kind.MULTIPLE, _:
                return 1 + instruction.words
            case (Kind.LOAD | Kind.STORE, _) | (_, "bl" | "wfi" | "wfe"):
                return 2
            case _, "mrs" | "msr" | "dmb" | "dsb" | "isb":
                return 3
        return 1

    def refill(self, branch: Instruction, target_straddles_words: bool) -> int:
        return 2 if branch.name == "pop" else 1

    def pairing(self, first: Instruction, second: Instruction) -> int:
        return 0

    def lacks(self, instruction: Instruction) -> bool:
        return instruction.kind is Kind.IT or instruction.name in ("cbz", "cbnz")


class CortexM4:
    """With the single-precision floating-point unit."""

    model = arm_const.UC_CPU_ARM_CORTEX_M4
    _FUSED = ("vmla", "vmls", "vnmla", "vnmls", "vfma", "vfms", "vfnma", "vfnms")
    _ARITHMETIC = ("vadd", "vsub", "vmul", "vnmul", "vdiv", "vsqrt", "vcvt", *_FUSED)

    def cycles(self, instruction: Instruction) -> int:
        match instruction.kind, instruction.name:
            case (Kind.MULTIPLE, _) | (_, "vldr" | "vstr"):
                return 1 + instruction.words
            case Kind.STORE, _ if _is_buffered_store(instruction):
                return 1
            case Kind.LOAD | Kind.STORE | Kind.TABLE, _:
                return 2
            case _, "sdiv" | "udiv":
                return 7  # The manual gives 2 to 12, and no rule.
            case _, "vdiv" | "vsqrt":
                return 14
            case _, "vmov" if len(instruction.operands) > 2:
                return 2
            case _, "isb":
                return 2
        return 3 if instruction.name in self._FUSED else 1

    def refill(self, branch: Instruction, target_straddles_words: bool) -> int:
        """The manual's P, from 1 to 3: the later the target is known, the longer."""
        match branch.kind:
            case Kind.BRANCH:
                return 1 + target_straddles_words
            case Kind.JUMP | Kind.DATA:
                return 2
            case Kind.TABLE:
                return 4  # One more to add the offset.
        return 3

    def pairing(self, first: Instruction, second: Instruction) -> int:
        if second.kind is Kind.IT:
            return -1 if first.size == 2 else 0
        if first.name in self._ARITHMETIC:
            sources = second.operands[len(second.results) :]
            return int(any(result in sources for result in first.results))
        needs_result = any(result in second.address for result in first.results)
        if first.kind is Kind.DATA:
            return int(needs_result)
        overlaps = first.kind is Kind.LOAD and second.kind in (Kind.LOAD, Kind.STORE)
        blocked = needs_result or second.branches or _is_buffered_store(second)
        return -1 if overlaps and not blocked else 0

    def lacks(self, instruction: Instruction) -> bool:
        return False


def _is_buffered_store(instruction: Instruction) -> bool:
    """With an immediate offset, a store ends while the next instruction runs."""
    return instruction.name in ("str", "strb", "strh") and len(instruction.address) == 1


def timing_of(core: str) -> Timing:
    timing: Timing = globals()[CORES[known_core(core)].timing]()
    return timing
