"""The start of a table, from which its columns are chosen."""

import math
import re
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from cipherwatt.base.errors import InputError
from cipherwatt.readers.traces.cells import Spelling, is_value, unit_of
from cipherwatt.readers.traces.clock import MomentParser, is_moment
from cipherwatt.readers.traces.model import Floats
from cipherwatt.readers.traces.units import Unit, folded, parse_unit, quantity_of, read_heading

MAX_COLUMNS = 2_000
_UNIT_NAME = re.compile(r"(.*[ _])?(units?|uom|einheit|unité|unidad)")


@dataclass(frozen=True)
class Table:
    name: str
    names: list[str]
    units: list[str]
    rows: list[list[str]]
    """The first rows of data."""
    preamble: list[str]
    spelling: Spelling = field(default_factory=Spelling)

    def cells(self, column: int) -> list[str]:
        return [row[column] if column < len(row) else "" for row in self.rows]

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

    def clock(self, column: int) -> Floats:
        """Like `numbers`, but dates and times of day become seconds."""
        if not is_moment(self.first(column)):
            return self.numbers(column)
        try:
            moments = MomentParser(self.first(column))
            origin_s = moments.origin_ns / 1e9
            return np.array([origin_s + moments.seconds(cell) for cell in self.cells(column)])
        except ValueError:
            return np.full(len(self.rows), np.nan)

    def own_clocks(self, clocks: list[int]) -> dict[int, int]:
        """The clock of each column, if every clock heads columns of its own. Else nothing."""
        if len(clocks) < 2 or any(clock + 1 in clocks for clock in clocks):
            return {}
        # A clock that stands still for most rows is a coarse copy of another.
        if any(2 * len(set(ticks := self.values(clock))) <= len(ticks) for clock in clocks):
            return {}
        columns = range(min(clocks), len(self.names))
        return {column: max(clock for clock in clocks if clock <= column) for column in columns}

    def unit_column(self, column: int) -> tuple[int, Unit] | None:
        """The column that gives this one's unit row by row, and the first unit in it."""
        if not self._unit_columns or not self.first(column) or unit_of(self.first(column)):
            return None
        following = (i for i in range(column + 1, len(self.names)) if self.first(i))
        beside = range(column + 1, next(following, len(self.names)))
        name = folded(self.names[column])
        (role, own_unit), is_the_value = read_heading(name), name in ("value", "reading")
        named = self._called_unit
        candidates = named.union(i for i in beside if i in self._unit_columns)
        for index in sorted(candidates, key=lambda i: (i not in named, i not in beside, i)):
            unit = self._unit_columns[index]
            fits = quantity_of(role or "") == unit.quantity
            if index in named:
                belongs = fits or is_the_value or (index in beside and role is None)
            else:
                # Without that name, it may be a meter's range, and `A` the label of a channel.
                belongs = index in beside and set(map(folded, self.cells(index))) - {""} != {"a"}
                belongs &= not own_unit and read_heading(self.names[index])[0] != ""
                belongs &= fits or is_the_value or name.isdecimal()
            if belongs:
                return index, unit
        return None

    @cached_property
    def _called_unit(self) -> set[int]:
        return {i for i in self._unit_columns if _UNIT_NAME.fullmatch(folded(self.names[i]))}

    @cached_property
    def _unit_columns(self) -> dict[int, Unit]:
        found = {}
        for index in range(len(self.names)):
            if not self.first(index):
                units = [parse_unit(cell) for cell in self.cells(index) if cell]
                known = [unit for unit in units if unit]
                is_by_row = 2 * len(units) > len(self.rows) or len(set(known)) > 1
                if is_by_row and len(known) > 0.9 * len(units):
                    found[index] = known[0]
        return found

    def heading(self, column: int) -> tuple[str | None, Unit | None]:
        """Role and unit, from the name, the row of units, the cells and a column of units."""
        role, named = read_heading(self.names[column])
        below = parse_unit(self.units[column]) if column < len(self.units) else None
        beside = self.unit_column(column)
        stated = below or unit_of(self.first(column)) or (beside[1] if beside else None)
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

    def index(self, name: str) -> int:
        if (index := self.find(name)) is None:
            raise self.refusal(f"no column is called {name!r}. Give a name or a number from 1")
        return index

    def refusal(self, problem: str) -> InputError:
        names = ", ".join(repr(name[:40]) for name in self.names[:20])
        more = ", ..." if len(self.names) > 20 else ""
        return InputError(f"{self.name}: {problem}. Its columns: {names}{more}")
