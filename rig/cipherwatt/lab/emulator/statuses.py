"""Which functions return an integer, by an image's debugging information."""

from pathlib import Path

from elftools.dwarf.die import DIE
from elftools.elf.elffile import ELFFile

_ALIASES = ("DW_TAG_typedef", "DW_TAG_const_type", "DW_TAG_volatile_type")
_FLOAT = 4
"""DW_ATE_float."""


def returns_integer(elf: Path, name: str, address: int) -> bool:
    """After any other function, r0 holds whatever was left in it."""
    with elf.open("rb") as file:
        dwarf = ELFFile(file).get_dwarf_info()
        ranges = dwarf.get_aranges()
        if not ranges or (offset := ranges.cu_offset_at_addr(address)) is None:
            return False
        return any(
            entry.tag == "DW_TAG_subprogram" and _name(entry) == name and _gives_integer(entry)
            for entry in dwarf.get_CU_at(offset).get_top_DIE().iter_children()
        )


def _name(entry: DIE) -> str | None:
    return found.value.decode() if (found := entry.attributes.get("DW_AT_name")) else None


def _gives_integer(entry: DIE) -> bool:
    if "DW_AT_type" not in entry.attributes:
        return False
    given = entry.get_DIE_from_attribute("DW_AT_type")
    if given.tag in _ALIASES:
        return _gives_integer(given)
    if given.tag == "DW_TAG_base_type":
        return bool(given.attributes["DW_AT_encoding"].value != _FLOAT)
    return bool(given.tag == "DW_TAG_enumeration_type")
