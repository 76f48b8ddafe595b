"""Text tables. Clean blocks are parsed whole, and any other is read line by line."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from cipherwatt.base import text_files as text
from cipherwatt.readers.traces.assemble import Block, table_trace
from cipherwatt.readers.traces.columns import Columns
from cipherwatt.readers.traces.layout import Layout, find_layout
from cipherwatt.readers.traces.lines import LineReader
from cipherwatt.readers.traces.model import Options, Trace
from cipherwatt.readers.traces.quick import QuickParser, data_blocks, parse_ahead
from cipherwatt.readers.traces.source import Source


def open_trace(source: Source, options: Options) -> Trace:
    layout = find_layout(source.head, source.name, options.decimal)
    return table_trace(layout.table, options, partial(_read, source, layout), "text", "line")


def _read(source: Source, layout: Layout, columns: Columns, notes: list[str]) -> Iterator[Block]:
    careful = LineReader(layout, columns)
    quick = QuickParser(layout, columns, careful.clock)
    line = layout.first_line
    for block, values in parse_ahead(data_blocks(source, line - 1, notes), quick, source):
        if values is None:
            lines = text.decode(block).split("\n")
            yield careful.read(lines, line)
            line += len(lines) - 1
        else:
            count = len(next(iter(values.values())))
            yield np.arange(line, line + count), values
            line += count
    notes += careful.notes()
