"""The options of `energy`, as cells of a sheet."""

import math
import re
from typing import Any

from cipherwatt.analysis.method import LARGEST, POSITIVE
from cipherwatt.base.errors import InputError

_NUMBERS = {
    "voltage": ("V", POSITIVE),
    "shunt": ("ohms", POSITIVE),
    "rate": ("Hz", POSITIVE),
    "from": ("s", -LARGEST),
    "to": ("s", -LARGEST),
    "offset": ("s", -LARGEST),
    "offset_error": ("s", 0),
    "idle_power": ("W", 0),
    "shunt_tolerance": ("%", 0),
    "operations": ("", 1),
}
"""Each one's unit and least value."""
_PAIRS = ("column", "unit", "select")
_WORDS = ("marker", "align", "sensor", "address")
OPTIONS = (*_NUMBERS, *_PAIRS, *_WORDS, "idle", "skip_gaps", "decimal")
UNITS = {name: unit for name, (unit, _) in _NUMBERS.items() if unit} | {"idle": "s"}
_YES_OR_NO = {
    **dict.fromkeys(("yes", "y", "true", "1", "x"), True),
    **dict.fromkeys(("no", "n", "false", "0"), False),
}
_NUMBER = r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?"


def read_option(name: str, cell: str, decimal: str) -> dict[str, Any]:
    """Under its name in `Method.of`. `decimal` is the mark that the sheet's separator suggests."""
    if name in _NUMBERS:
        value = _number(cell, decimal, *_NUMBERS[name])
        if name == "operations" and value != round(value):
            raise InputError(f"{cell!r} is not a whole number")
        key = {"from": "start", "to": "end"}.get(name, name)
        return {key: round(value) if name == "operations" else value}
    if name == "idle":
        if not (ends := re.fullmatch(rf"({_NUMBER})(?:\s*(?:to|-|;)\s*|\s+)({_NUMBER})", cell)):
            raise InputError(f"{cell!r} is not two times in seconds. Write it like `0 to 1.5`")
        return {name: tuple(_number(end, decimal, "s", -LARGEST) for end in ends.groups())}
    if name in _PAIRS:
        if "=" not in cell:
            raise InputError(f"write NAME=VALUE, not {cell!r}. If it is a factor, rename it")
        # A column's name may have spaces in it, but a role has none.
        between = r"\s*;\s*" if name == "select" else r"[;,\s]+(?=\w+=)"
        return {name: re.split(between, cell)}
    if name == "skip_gaps":
        if cell.lower() not in _YES_OR_NO:
            raise InputError(f"write yes or no, not {cell!r}")
        return {name: _YES_OR_NO[cell.lower()]}
    if name == "decimal" and cell not in (".", ","):
        raise InputError(f"write . or , and not {cell!r}")
    return {name: cell}


def _number(cell: str, decimal: str, unit: str, least: float) -> float:
    text = cell.lower().removesuffix(unit.lower()).strip()
    if not re.fullmatch(_NUMBER, text):
        raise InputError(f"{cell!r} is not a plain number{f' of {unit}' if unit else ''}")
    if (found := re.fullmatch(r"[-+]?[1-9]\d{0,2}([.,])\d{3}", text)) and (
        found[1] != decimal or not unit
    ):
        raise InputError(f"{cell!r} may have a thousands separator. Write it without one")
    value = float(text.replace(",", "."))
    if not (math.isfinite(value) and least <= value <= LARGEST):
        raise InputError(f"{cell!r} must be from {least:g} to {LARGEST:g}")
    return value
