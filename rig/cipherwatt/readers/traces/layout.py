"""Finds the table in a text file: its separator, its header, and how it spells numbers."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from cipherwatt.base.errors import InputError
from cipherwatt.readers.traces.cells import (
    MISSING,
    Spelling,
    decimal_marks,
    is_garbled,
    is_value,
    shows_grouping,
)
from cipherwatt.readers.traces.clock import moment_parts
from cipherwatt.readers.traces.table import MAX_COLUMNS, Table
from cipherwatt.readers.traces.units import parse_unit, read_heading

HEAD_LINES = 500
COMMENT = re.compile(r"\s*(#(?![A-Z/0]+[!?]|N/A)|//|%|```)")
"""A spreadsheet's #DIV/0! is a missing value, not a comment."""
_SEPARATORS = "\t;|, "
_VOTERS = 30
_INTEGER = re.compile(r"[-+]?\d+")
_PROSE = re.compile(r"the|of|in|at|by|is|are|was|for|with|on|and|to|from|.*:")
_OWN_FORMAT = "# cipherwatt-samples:"
_LABELLED = re.compile(
    r"([^\W\d][\w ()\[\]]{0,40}?) ?[:=]\s*([-+]?\d[\d.:eE+-]*(?: ?[^\W\d]{1,2}\b(?! ?[:=]))?|nan)"
)


@dataclass(frozen=True)
class Dialect:
    separator: str
    """A space stands for any run of white space, and "=" for cells like `I=12.5mA`."""
    paired: bool = False
    """The decimal comma is the separator too, so each number takes two fields."""

    def fields(self, line: str) -> list[str]:
        if self.separator == "=":
            return [value for _, value in _LABELLED.findall(line)]
        if self.separator == " ":
            return _words(line)
        cells = line.split(self.separator)
        if '"' in line and len(line) < csv.field_size_limit():
            cells = next(csv.reader([line], delimiter=self.separator, skipinitialspace=True))
        cells = [cell.strip() for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        return cells

    def cells(self, line: str) -> list[str]:
        fields = self.fields(line)
        if self.paired and fields and is_value(fields[0]):
            return [f"{a}.{b}" for a, b in zip(fields[::2], fields[1::2], strict=False)]
        return fields


@dataclass(frozen=True)
class Layout:
    dialect: Dialect
    table: Table
    first_line: int
    """Of the data, from 1."""
    raw_width: int
    """Cells in a row, with any empty ones at its end."""


def records(lines: Iterable[str], first: int = 1) -> Iterator[tuple[int, str]]:
    """Numbered lines, with a quoted cell that spans two of them joined."""
    held: tuple[int, str] | None = None
    for number, line in enumerate(lines, first):
        unbalanced = line.count('"') % 2
        if held and unbalanced:
            yield held[0], f"{held[1]} {line}"
            held = None
            continue
        if held:
            yield held
        held = (number, line) if unbalanced else None
        if not held:
            yield number, line
    if held:
        yield held


def find_layout(head: str, name: str, decimal: str | None) -> Layout:
    # Our own files need no evidence, and a study has thousands of them.
    limit = head.count("#") + 4 if head.startswith(_OWN_FORMAT) else HEAD_LINES
    lines = [(n, s) for n, s in records(head.split("\n", limit)[:limit]) if s.strip(' \t,;|"')]
    voters = [s for _, s in lines if not COMMENT.match(s) and re.search(r"\d", s)][-_VOTERS:]
    if any(len(re.findall(r"[\t;|,]| +", line)) > 2 * MAX_COLUMNS for line in voters):
        raise InputError(f"{name}: over {MAX_COLUMNS:,} columns. Export one sample a row.")
    dialect = _dialect(voters, [s for _, s in lines[:-1] if not s.lstrip()[0].isdigit()][:_VOTERS])
    shapes = Counter(_value_columns(dialect.fields(line)) for line in reversed(voters))
    shape = next((shape for shape, _ in shapes.most_common() if shape), ())
    start = next((i for i, (_, s) in enumerate(lines) if _is_data(dialect, s, shape)), None)
    if start is None:
        raise InputError(
            f"{name}: no samples: no row of numbers starts in its first {HEAD_LINES} lines. "
            "Pass a meter's log or export."
        )
    data = [line for _, line in lines[start:] if _is_data(dialect, line, shape)]
    rows = [dialect.fields(line) for line in data]
    width = Counter(map(len, rows)).most_common(1)[0][0]
    while start and _is_damaged_row(dialect, lines[start - 1][1], shape, width):
        start -= 1
    above = [line for _, line in lines[:start]]
    names, units = _header(dialect, above, shape[-1] + 1, width)
    if dialect.separator == "=":
        names = [label.strip() for label, _ in _LABELLED.findall(data[0])]
    if len(names) * 2 == width and any(all(map(_INTEGER.fullmatch, row)) for row in rows):
        dialect = replace(dialect, paired=True)
        rows = [dialect.cells(line) for line in data]
    elif names and len(names) <= shape[-1]:
        raise InputError(
            f"{name}, line {lines[start][0]}: {width} fields under {len(names)} column names. "
            "Name every column; if the commas are decimal, export with semicolons between cells."
        )
    names = names or [str(number + 1) for number in range(width)]
    spelling = Spelling() if dialect.paired else _spelling(rows, dialect, decimal)
    raw_width = len(next(csv.reader([data[0][:100_000]], delimiter=dialect.separator)))
    table = Table(name, names, units, rows, above, spelling)
    return Layout(dialect, table, lines[start][0], raw_width // (1 + dialect.paired))


def _dialect(lines: list[str], headers: list[str]) -> Dialect:
    """The separator that puts values under a header, or else leaves the most digits in values."""

    def fits_a_header(separator: str) -> bool:
        if sum(separator in line for line in lines) * 2 < len(lines):
            return False
        rows = [Dialect(separator).fields(line) for line in lines]
        for names in (Dialect(separator).fields(line) for line in headers if separator in line):
            named = [i for i, name in enumerate(names[:MAX_COLUMNS]) if read_heading(name)[0]]
            under = [row for row in rows if 1 < len(row) <= len(names)]
            values = sum(i < len(row) and _is_plain(row[i]) for row in under for i in named)
            if not any(map(is_value, names)) and 2 * values > len(named) * len(rows):
                return True
        return False

    def score(separator: str) -> int:
        if separator != " " and sum(separator in line for line in lines) * 2 < len(lines):
            return -1
        rows = [Dialect(separator).fields(line) for line in lines]
        return sum(sum(map(str.isdigit, cell)) for row in rows for cell in row if _is_plain(cell))

    # A column of notes may hold anything, so the header has the first word.
    if fitting := list(filter(fits_a_header, _SEPARATORS.strip(" "))):
        return Dialect(max(fitting, key=score))
    if sum(len(_LABELLED.findall(line[:1000])) > 1 for line in lines) * 2 > len(lines):
        return Dialect("=")
    return Dialect(max(_SEPARATORS, key=score))


def _is_plain(cell: str) -> bool:
    """One value, and not several that a separator has yet to part, as in `0.5,12,run`."""
    return is_value(cell) and not is_garbled(cell)


def _words(line: str) -> list[str]:
    """Split at white space, but keep a unit with its name or number, and a time with its date."""
    words: list[str] = []
    for quoted, bare in re.findall(r'"([^"]*)"|([^ \t]+)', line):
        if words and words[-1] and bare and _belongs(words[-1], bare):
            words[-1] += f" {bare}"
        else:
            words.append(quoted or bare)
    return words


def _belongs(before: str, word: str) -> bool:
    if word[0].isdigit():
        return ":" in word and moment_parts(before) == (True, False)
    if word[0] in "([":
        return before[-1] not in ")]"
    return (
        before[-1].isdigit()
        and is_value(before)
        and is_value(f"{before} {word}")
        and (parse_unit(word) is not None or word.lower() in ("am", "pm"))
    )


def _value_columns(cells: list[str]) -> tuple[int, ...]:
    return tuple(i for i, cell in enumerate(cells) if is_value(cell))


def _is_data(dialect: Dialect, line: str, shape: tuple[int, ...]) -> bool:
    if not shape or COMMENT.match(line):
        return False
    cells = dialect.fields(line)
    present = [cells[i] for i in shape if i < len(cells) and not MISSING.fullmatch(cells[i])]
    values = sum(map(is_value, present))
    return bool(present) and is_value(present[0]) and values * 2 > len(present)


def _is_damaged_row(dialect: Dialect, line: str, shape: tuple[int, ...], width: int) -> bool:
    """A bad first row must be reported as a row, not passed over as a title."""
    cells = dialect.fields(line)
    if COMMENT.match(line) or len(cells) != width or not set(shape) & set(_value_columns(cells)):
        return False
    readings = [cells[i] for i in shape if i < width]
    is_heading = any(read_heading(cell)[0] for cell in readings if not is_value(cell))
    return not is_heading and all(re.search(r"\d", c) or MISSING.fullmatch(c) for c in readings)


def _header(
    dialect: Dialect, above: list[str], needed: int, width: int
) -> tuple[list[str], list[str]]:
    """The line that looks most like column names, and the row of units under it."""
    rows = [_names(dialect, line.lstrip("#/% "), width) for line in above]
    plain = [not COMMENT.match(line) for line in above]

    def rank(index: int) -> tuple[bool, ...]:
        names = rows[index]
        fits = len(names) >= needed or (len(names) * 2 == width and dialect.separator == ",")
        named = not _is_units(names) and any(read_heading(name)[0] for name in names)
        worded = any(not is_value(name) for name in names)
        if not plain[index] and _is_remark(names):
            return False, False, False, False
        is_near = (sum(plain[index + 1 :]) if plain[index] else len(rows) - 1 - index) < 3
        return fits and worded, named and is_near, not _is_units(names), plain[index]

    if not rows:
        return [], []
    best = max(reversed(range(len(rows))), key=rank)
    if not rank(best)[0] and (len(rows[best]) < 2 or not rank(best)[1] or not plain[best]):
        return [], []
    below = (
        row
        for row, p in zip(rows[best + 1 :], plain[best + 1 :], strict=True)
        if p or _is_units(row)
    )
    units = next((row for row in below if any(map(parse_unit, row))), [])
    return [name.lstrip("# ")[:200] for name in rows[best]], units


def _is_remark(words: list[str]) -> bool:
    """Column names may stand in a comment, but so may a sentence of as many words."""
    return any(is_value(word) or _PROSE.fullmatch(word) for word in words)


def _is_units(cells: list[str]) -> bool:
    """Such a row may also have a dash, or a unit of something else, such as °C."""
    units = [parse_unit(cell) is not None for cell in cells if not MISSING.fullmatch(cell)]
    return 2 * sum(units) >= len(units) or (any(units) and any(map(is_value, cells)))


def _names(dialect: Dialect, line: str, width: int) -> list[str]:
    names = dialect.fields(line)
    if dialect.separator != " " or len(names) == width:
        return names
    # Names with spaces in them, or a header that was typed with commas.
    for between in (r"\s{2,}|\t", r"(?<=[)\]])\s+", r"\s*[,;]\s*", r"$^"):
        if len(parts := re.split(between, line.strip())) == width:
            return parts
    if len(names) > width and [name.lower() for name in names[:2]] == ["date", "time"]:
        return names[1:]
    return names if len(names) < width else []


def _spelling(rows: list[list[str]], dialect: Dialect, decimal: str | None) -> Spelling:
    if decimal:
        return Spelling(decimal, grouped=True)
    cells = [cell for row in rows for cell in row]
    sure, unsure = decimal_marks(cells)
    if len(sure) == 1:
        return Spelling(sure.pop(), any(map(shows_grouping, cells)))
    if not sure and unsure == {","} and dialect.separator == ";":
        return Spelling(",")
    return Spelling()
