"""The start of a table, from which its columns are chosen."""

import math
from dataclasses import dataclass, field

import numpy as np

from cipherwatt.base.errors import InputError
from cipherwatt.readers.traces.cells import Spelling, is_value, unit_of
from cipherwatt.readers.traces.model import Floats
from cipherwatt.readers.traces.units import Unit, folded, parse_unit, quantity_of, read_heading

MAX_COLUMNS = 2_000


@dataclass(frozen=True)
class Table:
    name: str
    names: list[str]
    units: list[str]
    rows: list[list[str]]
    """The first rows of data."""
    preamble: list[str]
    spelling: Spelling = field(default_factory=Spelling)

    def values(self, column: int) -> list[str]:
        return [row[column] for row in self.rows if column < len(row) and is_value(row[column])]

    def first(self, column: int) -> str:
        cells = (row[column] for row in self.rows if column < len(row))
        return next(filter(is_value, cells), "")

    def numbers(self, column: int) -> Floats:
        def number(row: list[str]) -> float:
            try:
                return self.spelling.number(row[column])
            except (ValueError, IndexError):
                return math.nan

        return np.array([number(row) for row in self.rows])

    def heading(self, column: int) -> tuple[str | None, Unit | None]:
        """Role and unit, from the name, the row of units and the cells."""
        role, named = read_heading(self.names[column])
        below = parse_unit(self.units[column]) if column < len(self.units) else None
        stated = below or unit_of(self.first(column))
        if stated is None or role in ("", "overflow"):
            return role, named
        if role is None:
            return stated.quantity, stated
        if stated.quantity != quantity_of(role):
            return role, named
        return role, None if named and below and named != below else named or stated

    def find(self, name: str) -> int | None:
        """A column by its name in any letter case, or by its number from 1."""
        names = [folded(each) for each in self.names]
        if folded(name) in names:
            return names.index(folded(name))
        return int(name) - 1 if name.isdecimal() and 0 < int(name) <= len(names) else None

    def refusal(self, problem: str) -> InputError:
        names = ", ".join(repr(name[:40]) for name in self.names[:20])
        more = ", ..." if len(self.names) > 20 else ""
        return InputError(f"{self.name}: {problem}. Its columns: {names}{more}")
