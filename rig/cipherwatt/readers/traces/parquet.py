"""Parquet files, whose columns are chosen by the same rules as those of a text table."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from cipherwatt.base.errors import InputError
from cipherwatt.readers.traces import arrow
from cipherwatt.readers.traces.assemble import table_trace
from cipherwatt.readers.traces.layout import HEAD_LINES
from cipherwatt.readers.traces.lines import cell_parser, start_clock
from cipherwatt.readers.traces.model import Block, Floats, Options, Trace
from cipherwatt.readers.traces.roles import Columns
from cipherwatt.readers.traces.source import Source
from cipherwatt.readers.traces.table import MAX_COLUMNS, Table


def open_trace(source: Source, options: Options) -> Trace:
    with _file(source) as file:
        names = file.schema_arrow.names
        if len(names) > MAX_COLUMNS:
            raise InputError(f"{source.name}: over {MAX_COLUMNS:,} columns. Keep those you need.")
        head = next(file.iter_batches(HEAD_LINES), None)
        if head is None:
            raise InputError(f"{source.name}: it has no samples. Export it again.")
        rows = [list(row) for row in zip(*map(_texts, head.columns), strict=True)]
        units = ["s" if pa.types.is_duration(column.type) else "" for column in head.columns]
        fields = (file.schema_arrow.metadata or {}).items()
        preamble = [(b"# %s: %s" % field).decode(errors="replace") for field in fields]
        if "provenance" in names:
            preamble.append(f"# provenance: {rows[0][names.index('provenance')]}")
    table = Table(source.name, names, units, rows, preamble)
    return table_trace(table, options, partial(_read, source, table), "parquet", "row")


@contextmanager
def _file(source: Source) -> Iterator[Any]:
    from pyarrow.parquet import ParquetFile

    try:
        with source.open() as file:
            yield ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{source.name}: unreadable Parquet ({error}). Export it again.") from None


def _read(source: Source, table: Table, columns: Columns, notes: list[str]) -> Iterator[Block]:
    clock = start_clock(table, columns)

    def values(batch: pa.RecordBatch, role: str) -> Floats:
        column = batch.column(table.names[columns[role].index])
        kind = column.type
        if pa.types.is_timestamp(kind) and clock:
            return arrow.floats([column.cast(pa.timestamp("ns", kind.tz))], clock.origin_ns)
        if pa.types.is_duration(kind):
            return arrow.floats([column.cast(pa.duration("ns"))])
        if pa.types.is_floating(kind) or pa.types.is_integer(kind) or pa.types.is_boolean(kind):
            return arrow.floats([column.cast(pa.float64(), safe=False)])
        cells = _texts(column)
        if role == "time" and "date" in columns:
            dates = _texts(batch.column(columns["date"].name))
            cells = [f"{date} {time}" for date, time in zip(dates, cells, strict=True)]
        parse = cell_parser(table, role, columns[role], clock)
        try:
            return np.array([parse(cell) for cell in cells])
        except ValueError as error:
            raise InputError(f"{source.name}: a value of {columns[role].name!r} {error}.") from None

    with _file(source) as file:
        names, count = list({table.names[column.index] for column in columns.values()}), 0
        for batch in file.iter_batches(source.block_bytes // 16, columns=names):
            rows = np.arange(count, count := count + len(batch)) + 1
            yield rows, {role: values(batch, role) for role in columns if role != "date"}
            source.on_progress(count / file.metadata.num_rows)


def _texts(column: pa.Array) -> list[str]:
    try:
        return [cell or "" for cell in column.cast(pa.string()).to_pylist()]
    except pa.ArrowException:
        return [""] * len(column)
