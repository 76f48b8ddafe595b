"""A linked image: what goes where in memory, and which function an address belongs to."""

from bisect import bisect_right
from pathlib import Path

from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile
from elftools.elf.sections import SymbolTableSection


class Program:
    def __init__(self, elf: Path) -> None:
        self.symbols: dict[str, int] = {}
        """Addresses by name, without the Thumb bit."""
        self._sized: dict[int, tuple[str, int]] = {}
        self._labels: dict[int, str] = {}
        with elf.open("rb") as file:
            parsed = ELFFile(file)
            loaded = [s for s in parsed.iter_segments("PT_LOAD") if s["p_filesz"]]
            self.segments: list[tuple[int, bytes]] = [(s["p_paddr"], s.data()) for s in loaded]
            self.section_bytes: dict[str, int] = {
                section.name: section["sh_size"]
                for section in parsed.iter_sections()
                if section["sh_flags"] & SH_FLAGS.SHF_ALLOC
            }
            if isinstance(table := parsed.get_section_by_name(".symtab"), SymbolTableSection):
                self._read_symbols(table)
        self.end = max(address + len(data) for address, data in self.segments)
        self._starts = sorted(self._sized)
        self._label_starts = sorted(self._labels)

    def function_at(self, address: int) -> tuple[str, int]:
        """Its name and start. Assembly without `.size` goes by the nearest global label."""
        if position := bisect_right(self._starts, address):
            name, size = self._sized[start := self._starts[position - 1]]
            if address < start + size:
                return name, start
        if position := bisect_right(self._label_starts, address):
            return self._labels[start := self._label_starts[position - 1]], start
        return "flash", 0

    def place(self, address: int) -> str:
        name, start = self.function_at(address)
        return f"{name}+{address - start:#x} ({address:#010x})"

    def _read_symbols(self, table: SymbolTableSection) -> None:
        for symbol in table.iter_symbols():
            if not symbol.name or symbol["st_shndx"] == "SHN_UNDEF":
                continue
            is_function = symbol["st_info"]["type"] == "STT_FUNC"
            is_global = symbol["st_info"]["bind"] != "STB_LOCAL"
            address = symbol["st_value"] & ~is_function
            if is_global:
                self.symbols[symbol.name] = address
            if is_function and symbol["st_size"]:
                self._sized[address] = symbol.name, symbol["st_size"]
            if is_function or (is_global and symbol["st_shndx"] != "SHN_ABS"):
                self._labels.setdefault(address, symbol.name)
