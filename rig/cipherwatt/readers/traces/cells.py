"""One cell of text to a number, in the spellings that locales and spreadsheets produce."""

import math
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from cipherwatt.readers.traces.clock import is_moment
from cipherwatt.readers.traces.units import Unit, parse_unit

_NUMBER = re.compile(
    r"([-+]?(?:\d+(?:[ '\u2019]\d{3}(?!\d))*[\d.,]*|[.,]\d+)(?:[eE][-+]?\d+)?) ?([^\W\d_]{0,12})"
)
_GROUPED = {mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}(\{mark}\d{{3}})+") for mark in ".,"}
_ACCOUNTING = re.compile(r"^(?:\(([\d.,]+)\)|([\d.,]+)-)$")
_LONGEST = 80
_OTHER = {".": ",", ",": "."}
MISSING = re.compile(r"|[-+]?(nan|inf|infinity)|n/?a|null|none|ovf|-+|#.*[!?]|#n/a", re.IGNORECASE)
_HIGH = ("true", "yes", "y", "high", "h", "on")


def is_value(cell: str) -> bool:
    """A number, perhaps with its unit, or a date or time."""
    return bool(_match(cell)) or is_moment(cell)


def is_garbled(cell: str) -> bool:
    """Digits and marks that are no number in any spelling."""
    if not (match := _match(cell)) or is_moment(cell):
        return False
    try:
        Spelling(grouped=True).number(match[1])
    except ValueError:
        return True
    return match[1].endswith(",")


def unit_of(cell: str) -> Unit | None:
    match = _match(cell)
    return parse_unit(match[2]) if match else None


def decimal_marks(cells: Iterable[str]) -> tuple[set[str], set[str]]:
    """The marks that are surely decimal, and those that could also group thousands."""
    sure, unsure = set[str](), set[str]()
    for digits in (match[1] for match in map(_match, cells) if match):
        if mark := _sure_mark(digits):
            sure.add(mark)
        else:
            unsure.update(mark for mark in ".," if mark in digits)
    return sure, unsure


@dataclass(frozen=True)
class Spelling:
    decimal: str = "."
    grouped: bool = False
    """The other mark is known to group thousands."""

    def number(self, cell: str, unit: Unit | None = None) -> float:
        """In `unit`, if the cell names its own. NaN for a word; ValueError for a garbled number."""
        if self.decimal == "." and "_" not in cell:
            try:
                return float(cell)
            except ValueError:
                pass
        match = _match(cell)
        if not match:
            if MISSING.fullmatch(cell) or not re.search(r"\d", cell):
                return math.nan
            raise ValueError("is not a number. Correct or remove it")
        value = self._digits(match[1])
        if not match[2] or unit is None:
            return value
        stated = parse_unit(match[2])
        if stated is None or stated.quantity != unit.quantity:
            raise ValueError(f"is not a {unit.quantity}. Correct or remove it")
        return value * (unit.per_si / stated.per_si)

    def flag(self, cell: str) -> float:
        return 1 if cell.casefold() in _HIGH else self.number(cell)

    def _digits(self, digits: str) -> float:
        mark = _sure_mark(digits)
        if not mark and _OTHER[self.decimal] in digits and not self.grouped:
            raise ValueError("may have decimals or thousands. Pass --decimal . or --decimal ,")
        mark = mark or self.decimal
        whole, _, fraction = digits.partition(mark)
        try:
            if _OTHER[mark] in whole and not _GROUPED[_OTHER[mark]].fullmatch(whole):
                raise ValueError
            whole = re.sub(r"[ '\u2019.,]", "", whole)
            return float(f"{whole}.{fraction}" if fraction else whole)
        except ValueError:
            raise ValueError("is not a number. Correct or remove it") from None


def shows_grouping(cell: str) -> bool:
    match = _match(cell)
    return bool(match and match[1].count(".") + match[1].count(",") > 1)


def _match(cell: str) -> re.Match[str] | None:
    if len(cell) > _LONGEST:
        return None
    if not cell.isascii():
        cell = unicodedata.normalize("NFKC", cell).replace("−", "-")
    if cell.endswith((")", "-")):
        cell = _ACCOUNTING.sub(r"-\1\2", cell)
    return _NUMBER.fullmatch(cell)


def _sure_mark(digits: str) -> str | None:
    last = max(digits.rfind("."), digits.rfind(","))
    if last < 0:
        return None
    mark = digits[last]
    if _GROUPED[mark].fullmatch(digits):
        return _OTHER[mark] if digits.count(mark) > 1 else None
    return mark
