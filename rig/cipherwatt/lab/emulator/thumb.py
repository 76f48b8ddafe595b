"""Decodes Thumb code into the few facts about an instruction that decide its cost."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache

import capstone


class Kind(Enum):
    DATA = auto()
    """Anything that works on registers alone."""
    LOAD = auto()
    STORE = auto()
    MULTIPLE = auto()
    """A load or store of a register list or pair."""
    BRANCH = auto()
    """To an address in the instruction."""
    JUMP = auto()
    """To an address in a register."""
    TABLE = auto()
    IT = auto()
    FLOAT = auto()


_KINDS = {
    Kind.MULTIPLE: r"v?(push|pop|ldm\w*|stm\w*)|ldrd|strd",
    Kind.LOAD: r"v?ldr\w*",
    Kind.STORE: r"v?str\w*",
    Kind.BRANCH: r"b(l|eq|ne|hs|lo|mi|pl|vs|vc|hi|ls|ge|lt|gt|le)?|cbn?z",
    Kind.JUMP: r"bl?x",
    Kind.TABLE: r"tb[bh]",
    Kind.IT: r"it[te]*",
    Kind.FLOAT: r"v\w+",
}
_REGISTER = re.compile(r"\b(?:[rsd]\d+|sb|sl|fp|ip|sp|lr|pc)\b")
_WRITES_NOTHING = re.compile(r"cm[pn]|tst|teq|vcmpe?|pl[di]|msr")
_WRITES_TWO = re.compile(r"[su]m(ull|lal\w*|lsld\w*)|umaal")


@dataclass(frozen=True)
class Instruction:
    text: str
    name: str
    """The mnemonic without a width or a data type."""
    size: int
    kind: Kind
    operands: tuple[str, ...]
    """The registers outside brackets, or those of a register list."""
    address: tuple[str, ...]
    """The registers that form a memory address."""
    results: tuple[str, ...]
    offset: int | None
    """Of a direct branch's target from the branch, or of a literal from the aligned PC."""
    stack: int
    """The bytes by which it lowers the stack pointer, if that is a constant."""

    @property
    def words(self) -> int:
        return _words(self.operands)

    @property
    def branches(self) -> bool:
        return self.kind in (Kind.BRANCH, Kind.JUMP, Kind.TABLE) or "pc" in self.results


def size_at(code: bytes, position: int) -> int:
    return 4 if code[position + 1] >= 0xE8 else 2


def stack_restores(code: bytes) -> list[int]:
    """Where `mov sp, <register>` may be. Data that looks the same is never run."""
    return [
        position
        for position in range(0, len(code) - 1, 2)
        if code[position + 1] == 0x46 and code[position] & 0x87 == 0x85
    ]


def decode_all(code: bytes) -> Iterator[Instruction]:
    position = 0
    while position < len(code):
        instruction = decode_at(code, position)
        position += instruction.size
        yield instruction


def decode_at(code: bytes, position: int) -> Instruction:
    return _decode(code[position : position + size_at(code, position)])


@cache
def _decode(code: bytes) -> Instruction:
    # A new decoder each time: it remembers IT blocks, and machines run in several threads.
    decoder = capstone.Cs(capstone.CS_ARCH_ARM, capstone.CS_MODE_THUMB | capstone.CS_MODE_MCLASS)
    _, _, mnemonic, rest = next(
        decoder.disasm_lite(code, 0), (0, 0, "undefined", f"({code.hex()})")
    )
    name = mnemonic.partition(".")[0]
    kind = next((k for k, names in _KINDS.items() if re.fullmatch(names, name)), Kind.DATA)
    if "{" in rest:
        address, _, operands = rest.partition("{")
        address = address or "sp!"
    else:
        operands, _, address = rest.partition("[")
    registers = tuple(_REGISTER.findall(operands))
    return Instruction(
        text=f"{mnemonic} {rest}".strip(),
        name=name,
        size=len(code),
        kind=kind,
        operands=registers,
        address=tuple(_REGISTER.findall(address)),
        results=_results(name, kind, registers),
        offset=_immediate(rest) if kind is Kind.BRANCH or address.startswith("pc") else None,
        stack=_stack(name, registers, rest, address),
    )


def _results(name: str, kind: Kind, registers: tuple[str, ...]) -> tuple[str, ...]:
    if kind in (Kind.LOAD, Kind.MULTIPLE):
        return registers if "ld" in name or "pop" in name else ()
    if kind not in (Kind.DATA, Kind.FLOAT) or _WRITES_NOTHING.fullmatch(name):
        return ()
    return registers[: 2 if _WRITES_TWO.fullmatch(name) else 1]


def _stack(name: str, registers: tuple[str, ...], rest: str, address: str) -> int:
    if set(registers) == {"sp"} and name in ("sub", "subw", "add", "addw"):
        return _immediate(rest) * (1 if name.startswith("sub") else -1)
    if address.startswith("sp!"):
        return 4 * _words(registers) * (1 if name.endswith(("push", "db")) else -1)
    if re.fullmatch(r"sp, #\S+\]!|sp\], #\S+", address):
        return -_immediate(rest)
    return 0


def _words(registers: tuple[str, ...]) -> int:
    return sum(2 if register.startswith("d") else 1 for register in registers)


def _immediate(operands: str) -> int:
    found = re.search(r"#(-?\w+)", operands)
    return (int(found[1], 0) + 2**31) % 2**32 - 2**31 if found else 0
