"""The columns that a table is read from, each under its role."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from cipherwatt.readers.traces.model import Block
from cipherwatt.readers.traces.units import Unit


@dataclass(frozen=True)
class Column:
    index: int
    name: str
    unit: Unit | None = None
    digit: int | None = None
    """Its place from the right, if this is one channel of a string of bits."""
    label: str | None = None
    """Only rows that have it in this column are read."""
    units_of: str | None = None
    """The quantity, if this column holds the units of another."""

    def __str__(self) -> str:
        return f"{self.name}, in {self.unit.symbol}" if self.unit else self.name


Columns = dict[str, Column]
"""By role: time, current, voltage, power, shunt, date, index, overflow and marker.

Also `ROLE unit` for a column of units, `ROLE check` for a second source of the current, and
`voltage time` for the voltage's own clock.
"""
ReadBlocks = Callable[[Columns, list[str]], Iterable[Block]]
"""Streams those columns of a file, and appends to the list what the user should know."""


def lead_role(columns: Columns) -> str:
    """The reading whose every sample counts."""
    return next(role for role in ("current", "shunt", "power") if role in columns)
