"""A sheet of recordings, as a spreadsheet saves it: a row for each, with its files and factors."""

import csv
import difflib
import io
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

from cipherwatt.base.errors import InputError
from cipherwatt.base.text_files import read_text
from cipherwatt.studies.across.importing.sheet_cells import OPTIONS, UNITS, read_option

MOST_ROWS = 2_000
_TITLE_LINES = 20
_FILES = re.compile(r"(\w+_)?trace|capture")
_NOTES = ("note", "notes", "comment", "comments", "remark", "remarks")
_COUNTERS = ("repeat", "run", "trial", "row", "id", "#")
"""They tell repeats apart, so as factors they would make each row a cell of its own."""
_WITH_UNIT = re.compile(r"(.+?)\s*[(\[](.+)[)\]]")


@dataclass
class Request:
    """One recording to import, as it was asked for."""

    place: str
    factors: dict[str, str] = field(default_factory=dict)
    traces: dict[str, Path] = field(default_factory=dict)
    """By role. That of a plain `trace` is empty."""
    capture: Path | None = None
    options: dict[str, Any] = field(default_factory=dict)
    """As `Method.of` takes them."""
    note: str = ""
    faults: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Sheet:
    requests: list[Request]
    warnings: list[str] = field(default_factory=list)


def read_sheet(path: Path, defaults: Mapping[str, Any]) -> Sheet:
    """`defaults` are the options for a row that leaves one empty."""
    lines = read_text(path).split("\n")
    first, separator = _find_header(path, lines)
    try:
        reader = csv.reader(io.StringIO("\n".join(lines[first:])), delimiter=separator, strict=True)
        rows = (([cell.strip() for cell in row], n) for n, row in enumerate(reader, first + 1))
        (headings, _), *body = islice((r for r in rows if any(r[0])), MOST_ROWS + 2)
    except csv.Error as error:
        place = f"{path}, line {first + reader.line_num}"
        raise InputError(f"{place}: {error}. Check its quotation marks") from None
    if not body or len(body) > MOST_ROWS:
        raise InputError(f"{path}: give from 1 to {MOST_ROWS:,} rows below the header")
    names = [_column(path, heading) for heading in headings]
    for name in filter(None, names):
        if names.count(name) > 1:
            raise InputError(f"{path}: two columns are called {name!r}. Rename one")
    decimal = "," if separator == ";" else "."
    requests = [
        _request(Request(f"{path}, row {number}"), path.parent, names, cells, defaults, decimal)
        for cells, number in body
    ]
    return Sheet(requests, list(_doubts(path, requests[0].factors)))


def _find_header(path: Path, lines: list[str]) -> tuple[int, str]:
    for number, line in enumerate(lines[:_TITLE_LINES]):
        for separator in ";\t,":
            cells = (cell.strip(' "').lower().replace(" ", "_") for cell in line.split(separator))
            if any(map(_FILES.fullmatch, cells)):
                return number, separator
    raise InputError(
        f"{path}: no column is called `trace`. A sheet has a header such as `trace,capture,library`"
    )


def _column(path: Path, heading: str) -> str:
    """An option's name, however it is spelt, or else the heading in lower case."""
    heading = " ".join(heading.lower().split())
    bare, unit = found.groups() if (found := _WITH_UNIT.fullmatch(heading)) else (heading, None)
    name = re.sub(r"[ -]", "_", bare.removeprefix("--"))
    if name in OPTIONS and unit not in (None, UNITS.get(name, "").lower()):
        wanted = f"in {UNITS[name]}" if name in UNITS else "without a unit"
        raise InputError(f"{path}: give the column {heading!r} {wanted}, or rename it as a factor")
    return name if name in OPTIONS or _FILES.fullmatch(name) else heading


def _request(
    request: Request,
    folder: Path,
    names: list[str],
    cells: list[str],
    defaults: Mapping[str, Any],
    decimal: str,
) -> Request:
    width, notes = max(len(names), len(cells)), []
    for name, cell in zip(names + [""] * width, (cells + [""] * width)[:width], strict=False):
        if not name:
            request.faults += [f"{cell!r} is under no heading"] * bool(cell)
        elif name in (*_NOTES, *_COUNTERS):
            notes += [cell if name in _NOTES else f"{name} {cell}"] * bool(cell)
        elif name not in OPTIONS and not _FILES.fullmatch(name):
            request.factors[name] = " ".join(cell.split())  # Also a no-break space.
        elif cell and name == "capture":
            request.capture = _file(folder, cell)
        elif cell and name not in OPTIONS:
            request.traces[name.removesuffix("trace").rstrip("_")] = _file(folder, cell)
        elif cell:
            try:
                request.options |= read_option(name, cell, decimal)
            except InputError as error:
                request.faults.append(f"{name}: {error}")
    request.options = _with_defaults(request.options, defaults, bool(request.capture))
    request.note = "; ".join(notes)
    return request


def _with_defaults(
    own: dict[str, Any], defaults: Mapping[str, Any], capture: bool
) -> dict[str, Any]:
    """A row's way to align, or to give the baseline, replaces the command's other way."""
    aligning = {"offset", "align", "offset_error"}
    replaced = {
        name for ways in (aligning, {"idle", "idle_power"}) if ways & set(own) for name in ways
    }
    unused = replaced if capture else replaced | aligning | {"address"}
    return {name: value for name, value in defaults.items() if name not in unused} | own


def _file(folder: Path, cell: str) -> Path:
    as_typed = folder / Path(cell.replace("\0", "")).expanduser()
    return as_typed if "\\" not in cell else Path(str(as_typed).replace("\\", "/"))


def _doubts(path: Path, factors: Collection[str]) -> Iterator[str]:
    for name in factors:
        for close in difflib.get_close_matches(name, [*OPTIONS, "capture"], n=1, cutoff=0.8):
            yield f"{path}: the column {name!r} is taken for a factor, not for `{close}`"
