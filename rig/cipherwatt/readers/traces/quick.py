"""Blocks of plain rows, parsed whole on worker threads."""

import os
import re
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np
import pyarrow as pa
from pyarrow import csv

from cipherwatt.base import text_files as text
from cipherwatt.readers.traces import arrow, clock
from cipherwatt.readers.traces.columns import Columns
from cipherwatt.readers.traces.layout import Layout
from cipherwatt.readers.traces.lines import SUMMARY
from cipherwatt.readers.traces.model import Floats
from cipherwatt.readers.traces.source import Source

_WORKERS = min(4, os.cpu_count() or 1)
_SUMMARY = re.compile(rf"^{SUMMARY.pattern}".encode(), re.IGNORECASE | re.MULTILINE)
_Parsed = dict[str, Floats] | None


def data_blocks(source: Source, skip: int, notes: list[str]) -> Iterator[bytes]:
    try:
        for block in source.blocks():
            if skip:
                *skipped, rest = text.decode(block).split("\n", skip)
                skip -= len(skipped)
                block = rest.encode()
            if block:
                yield block
    except EOFError:
        notes.append("the gzip data is cut short: the lines before the cut are kept")


def parse_ahead(
    blocks: Iterator[bytes], parse: "QuickParser", source: Source
) -> Iterator[tuple[bytes, _Parsed]]:
    if 0 < source.size < source.block_bytes // 8:
        yield from ((block, parse(block)) for block in blocks)
        return
    with ThreadPoolExecutor(_WORKERS) as pool:
        ahead: deque[tuple[bytes, Future[_Parsed]]] = deque()
        for block in blocks:
            ahead.append((block, pool.submit(parse, block)))
            if len(ahead) > 2 * _WORKERS:
                oldest, parsed = ahead.popleft()
                yield oldest, parsed.result()
        yield from ((block, parsed.result()) for block, parsed in ahead)


class QuickParser:
    """Gives None unless every line of a block is a whole row of plain values."""

    def __init__(
        self, layout: Layout, columns: Columns, moments: clock.MomentParser | None
    ) -> None:
        self._dialect, self._aligned = layout.dialect, layout.dialect.separator == " "
        first_row = layout.table.rows[0]
        self._width = len(first_row) if self._aligned else layout.raw_width
        self._names = {role: str(column.index) for role, column in columns.items()}
        types = dict.fromkeys(self._names.values(), pa.float64())
        self._origin_ns = moments.origin_ns if moments else 0
        self._usable = layout.dialect.separator not in ("=", layout.table.spelling.decimal)
        self._usable &= all(column.index < self._width for column in columns.values())
        # Arrow would split a date from its time, or a number from its unit, and shift the columns.
        self._usable &= not (self._aligned and any(" " in cell for cell in first_row))
        if moments:
            iso = clock.ISO.fullmatch(layout.table.first(columns["time"].index))
            self._usable &= iso is not None
            types[self._names["time"]] = pa.timestamp("ns", "UTC" if iso and iso["zone"] else None)
        self._options = {
            "read_options": csv.ReadOptions(
                column_names=[str(index) for index in range(self._width)],
                use_threads=False,
                block_size=1 << 26,
            ),
            "parse_options": csv.ParseOptions(
                delimiter=layout.dialect.separator, ignore_empty_lines=False
            ),
            "convert_options": csv.ConvertOptions(
                column_types=types,
                include_columns=list(types),
                null_values=[],
                decimal_point=layout.table.spelling.decimal,
            ),
        }

    def __call__(self, block: bytes) -> _Parsed:
        if not self._usable or not block.endswith((b"\n", b"\r")):
            return None
        if self._aligned:
            block = _without_padding(block)
        if _has_remarks(block):
            return None
        try:
            data = self._with_decimal_points(block) if self._dialect.paired else block
            table = csv.read_csv(pa.BufferReader(data), **self._options)
        except ValueError:
            return None
        # A stray quote swallows the lines after it.
        if b'"' in block and table.num_rows != block.count(b"\n"):
            return None
        return {
            r: arrow.floats(table[name].chunks, self._origin_ns) for r, name in self._names.items()
        }

    def _with_decimal_points(self, block: bytes) -> bytes:
        characters = np.frombuffer(block, np.uint8).copy()
        separators = np.flatnonzero(characters == ord(self._dialect.separator))
        characters[separators.reshape(-1, 2 * self._width - 1)[:, ::2]] = ord(".")
        return characters.tobytes()


def _without_padding(block: bytes) -> bytes:
    """One space between cells, and none at either end of a line."""
    characters = np.frombuffer(block.replace(b"\t", b" "), np.uint8)
    follows_cell = np.append(False, characters[:-1] > ord(" "))
    single = characters.compress(follows_cell | (characters != ord(" ")))
    precedes_cell = np.append(single[1:] > ord(" "), False)
    kept = precedes_cell | (single != ord(" "))
    return (single if kept.all() else single.compress(kept)).tobytes()


def _has_remarks(block: bytes) -> bool:
    """Comments and totals pass for rows if their first column is not one that is parsed."""
    commented = b"#" in block and (block.startswith(b"#") or b"\n#" in block)
    return commented or bool(_SUMMARY.search(block[-2000:]))
