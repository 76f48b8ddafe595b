"""Reads rows one at a time, where a block has more in it than plain values."""

import math
import re
from collections.abc import Callable
from functools import partial

import numpy as np

from cipherwatt.base.errors import InputError
from cipherwatt.readers.traces.cells import MISSING, is_value
from cipherwatt.readers.traces.clock import MomentParser
from cipherwatt.readers.traces.devices import label_code
from cipherwatt.readers.traces.layout import COMMENT, Layout, records
from cipherwatt.readers.traces.model import Block
from cipherwatt.readers.traces.roles import Column, Columns
from cipherwatt.readers.traces.table import Table
from cipherwatt.readers.traces.units import parse_unit

SUMMARY = re.compile(r'[ \t",;]*(totals?|sum|average|mean)\b', re.IGNORECASE)
_UNSURE_BITS = str.maketrans("X-", "10")
"""A PPK2 writes X for a channel that was both high and low, and - for no reading."""


def start_clock(table: Table, columns: Columns) -> MomentParser | None:
    """None unless time is written as a date or a time of day."""
    if "time" not in columns or columns["time"].unit:
        return None
    first = " ".join(table.first(columns[r].index) for r in ("date", "time") if r in columns)
    try:
        return MomentParser(first)
    except ValueError as error:
        raise InputError(f"{table.name}: the first time, {first!r}, {error}.") from None


def cell_parser(
    table: Table, role: str, column: Column, clock: MomentParser | None
) -> Callable[[str], float]:
    if role == "time" and clock:
        return clock.seconds
    if column.label is not None:
        return label_code
    if column.units_of:
        return partial(_per_si, column.units_of)
    if column.digit is not None:
        return lambda cell: table.spelling.number(cell.translate(_UNSURE_BITS))
    if role in ("overflow", "marker"):
        return table.spelling.flag
    return partial(table.spelling.number, unit=column.unit)


class LineReader:
    def __init__(self, layout: Layout, columns: Columns) -> None:
        self._table, self._dialect = layout.table, layout.dialect
        self.clock = start_clock(self._table, columns)
        self._date = columns.get("date")
        self._columns = {role: column for role, column in columns.items() if role != "date"}
        self._parsers = [
            (c, cell_parser(self._table, role, c, self.clock)) for role, c in self._columns.items()
        ]
        self._key = (columns.get("time") or columns.get("index") or self._parsers[0][0]).index
        self._last_used = max(c.index for r, c in columns.items() if r != "overflow")
        self._width = max(len(self._table.names), layout.raw_width)
        self._header = set(self._table.preamble)
        self._strays = 0
        self._first_stray = self._cut = ""

    def read(self, lines: list[str], first: int) -> Block:
        """The last of `lines` is what follows the last line feed."""
        numbers, rows = [], []
        for number, line in records(lines, first):
            cells = self._dialect.cells(line)
            if not cells or COMMENT.match(line) or SUMMARY.match(line) or line in self._header:
                continue
            if not self._is_sample(cells):
                self._strays += 1
                self._first_stray = self._first_stray or f"line {number} ({line[:40]!r})"
            elif number == first + len(lines) - 1 and self._is_cut(cells):
                self._cut = f"line {number} ({line[:60]!r})"
            else:
                numbers.append(number)
                rows.append(self._row(number, cells))
        values = np.array(rows, np.float64).reshape(-1, len(self._columns)).T.copy()
        return np.array(numbers, np.int64), dict(zip(self._columns, values, strict=True))

    def notes(self) -> list[str]:
        notes = []
        if self._strays:
            notes.append(
                f"lines that are not samples are passed over: {self._strays:,}, "
                f"first {self._first_stray}"
            )
        if self._cut:
            notes.append(
                f"the last line is cut short, {self._cut}: left out, so the trace ends one "
                "sample earlier"
            )
        return notes

    def _is_sample(self, cells: list[str]) -> bool:
        if self._key >= len(cells):
            return any(map(is_value, cells))
        key = cells[self._key]
        return key[:1].isdigit() or is_value(key) or bool(MISSING.fullmatch(key))

    def _is_cut(self, cells: list[str]) -> bool:
        """Many whole files lack the last line feed, so this takes a missing cell or digit."""
        earlier = self._table.rows[:-1]
        last = len(cells) - 1
        if last < self._last_used or len(cells) < min(map(len, earlier), default=0):
            return True
        if last > self._last_used:
            return False
        if not is_value(cells[last]):
            return not MISSING.fullmatch(cells[last]) or cells[last] == "-"
        usual = {_decimals(row[last]) for row in earlier if last < len(row)}
        decimals = _decimals(cells[last])
        return (
            len(earlier) > 1
            and decimals < min(usual, default=0)
            and (len(usual) == 1 or not decimals)
        )

    def _row(self, number: int, cells: list[str]) -> list[float]:
        if len(cells) > self._width and any(map(is_value, cells[self._width :])):
            raise InputError(
                f"{self._table.name}, line {number}: {len(cells)} fields where other rows have "
                f"{self._width}. Correct or remove the line."
            )
        if len(cells) <= self._last_used:
            cells = cells + [""] * self._width
        if self._date and cells[self._key]:
            cells[self._key] = f"{cells[self._date.index]} {cells[self._key]}"
        row = []
        for column, parse in self._parsers:
            cell = cells[column.index] if column.index < len(cells) else ""
            try:
                row.append(parse(cell) if cell else math.nan)
            except ValueError as error:
                place = f"{self._table.name}, line {number}, column {column.name!r}"
                raise InputError(f"{place}: {cell[:60]!r} {error}.") from None
        return row


def _per_si(quantity: str, cell: str) -> float:
    """NaN while a multimeter is turned to another quantity."""
    unit = parse_unit(cell)
    return unit.per_si if unit and unit.quantity == quantity else math.nan


def _decimals(cell: str) -> int:
    _, mark, fraction = cell.replace(",", ".").rpartition(".")
    return len(fraction) if mark else 0
