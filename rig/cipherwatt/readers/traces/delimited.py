"""Text tables. Clean blocks are parsed whole, and any other is read line by line."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from cipherwatt.base import text_files as text
from cipherwatt.base.errors import InputError
from cipherwatt.readers.traces.assemble import table_trace
from cipherwatt.readers.traces.layout import Layout, find_layout
from cipherwatt.readers.traces.lines import LineReader
from cipherwatt.readers.traces.model import Block, Options, Trace
from cipherwatt.readers.traces.quick import QuickParser, data_blocks, parse_ahead
from cipherwatt.readers.traces.roles import Columns
from cipherwatt.readers.traces.source import Source

MAX_OTHER_LINES = 2_000_000
"""Lines without a sample, which are slow to read. A spreadsheet's empty rows are half as many."""
LINES_A_SAMPLE = 100
"""Each sample allows for this many more."""


def open_trace(source: Source, options: Options) -> Trace:
    layout = find_layout(source.head, source.name, options.decimal)
    return table_trace(layout.table, options, partial(_read, source, layout), "text", "line")


def _read(source: Source, layout: Layout, columns: Columns, notes: list[str]) -> Iterator[Block]:
    careful = LineReader(layout, columns)
    quick = QuickParser(layout, columns, careful.clock)
    line, samples = layout.first_line, 0
    for block, values in parse_ahead(data_blocks(source, line - 1, notes), quick, source):
        if values is None:
            lines = text.decode(block).split("\n")
            rows, values = careful.read(lines, line)
            line += len(lines) - 1
        else:
            count = len(next(iter(values.values())))
            rows = np.arange(line, line := line + count)
        samples += len(rows)
        if line > MAX_OTHER_LINES + LINES_A_SAMPLE * samples:
            raise InputError(
                f"{source.name}: its first {line - 1:,} lines hold only {samples:,} samples. "
                "Remove the lines that are empty or hold something else."
            )
        yield rows, values
    notes += careful.notes()
