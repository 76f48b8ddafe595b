"""Several devices or channels in one table, told apart by a column of labels."""

import itertools
import re
import zlib
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from cipherwatt.base.errors import InputError
from cipherwatt.readers.traces.cells import is_value
from cipherwatt.readers.traces.model import Flags, Floats
from cipherwatt.readers.traces.roles import Column, Columns
from cipherwatt.readers.traces.table import Table
from cipherwatt.readers.traces.units import folded

EVERY_ROW = "all"
_DEVICE = re.compile(
    r"(.*[ _])?(dev|device|dut|board|node|sensor|meter|probe|rail|addr|address|signal|quantity)"
    r"[ _]?(id|name|no|number|#)?"
)
_MAYBE_DEVICE = re.compile(r"(ch|chan|channel|port|source|unit|serial)[ _]?(id|name|no|#)?|id|name")
"""A channel may also be the radio's, which stays for many samples."""
_MOST_LABELS = 64


def label_columns(table: Table, select: Mapping[str, str]) -> Columns:
    """Each with the label of the rows to keep."""
    return {
        f"{name}={label} rows": Column(index := table.index(name), table.names[index], label=label)
        for name, label in select.items()
    }


def label_code(label: str) -> float:
    """A label as a number, so that it is read along with the other cells."""
    try:
        return float(label)
    except ValueError:
        return zlib.crc32(folded(label).encode(errors="replace")) + 0.5


def selected(table: Table, labels: Columns) -> Table:
    rows = table.rows
    for column in labels.values():
        if column.label and column.label != EVERY_ROW:
            codes = map(label_code, replace(table, rows=rows).cells(column.index))
            rows = list(itertools.compress(rows, (c == label_code(column.label) for c in codes)))
    return replace(table, rows=rows or table.rows)


def have_labels(values: dict[str, Floats], labels: Columns) -> Flags:
    matches = [values[role] == label_code(column.label or "") for role, column in labels.items()]
    kept: Flags = np.all(matches, axis=0)
    return kept


def no_such_rows(table: Table, labels: Columns) -> InputError:
    asked = " and ".join(f"{column.name}={column.label}" for column in labels.values())
    seen = "; ".join(_listed(table.cells(column.index)) for column in labels.values())
    return InputError(f"{table.name}: no row has {asked}. Its first rows have {seen}.")


def refuse_interleaved(table: Table, columns: Columns) -> None:
    """One line through the samples of two devices would give the energy of neither."""
    time = columns.get("time")
    for index in sorted(set(range(len(table.names))) - {c.index for c in columns.values()}):
        name, cells = table.names[index], table.cells(index)
        runs = [(label, len(list(run))) for label, run in itertools.groupby(filter(None, cells))]
        count = len({label for label, _ in runs})
        if not 1 < count <= _MOST_LABELS or len(runs) == count:
            continue
        if (
            _DEVICE.fullmatch(folded(name))
            or (_MAYBE_DEVICE.fullmatch(folded(name)) and _one_takes_single_rows(runs))
            or (time and _are_polled(cells, count, table.clock(time.index)))
        ):
            raise InputError(
                f"{table.name}: column {name!r} has rows of {_listed(cells)} in turn, as if "
                f"several devices or channels shared the file. Read each with --select "
                f"{name}=LABEL, or pass --select {name}={EVERY_ROW} if they are one signal."
            )


def _one_takes_single_rows(runs: list[tuple[str, int]]) -> bool:
    return sum(length == 1 for _, length in runs) * 3 >= len(runs)


def _are_polled(cells: list[str], count: int, time: Floats) -> bool:
    """Words that come round in one order, each round at nearly one time."""
    if any(map(is_value, cells)) or len(cells) < 3 * count or cells[count:] != cells[:-count]:
        return False
    steps = np.diff(time)
    usual = sorted(np.median(steps[place::count]) for place in range(count))
    return bool(4 * sum(usual[:-1]) < usual[-1])


def _listed(cells: list[str]) -> str:
    labels = list(dict.fromkeys(filter(None, cells)))
    return ", ".join(repr(label[:40]) for label in labels[:8]) + ", ..." * (len(labels) > 8)
