"""Blocks of plain rows, parsed whole on worker threads."""

import os
import re
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property

import numpy as np

from cipherwatt.base import text_files as text
from cipherwatt.readers.traces import clock, kernel
from cipherwatt.readers.traces.columns import Columns
from cipherwatt.readers.traces.layout import Layout
from cipherwatt.readers.traces.lines import SUMMARY
from cipherwatt.readers.traces.model import Floats
from cipherwatt.readers.traces.row_shape import RowShape, Stamps
from cipherwatt.readers.traces.source import Source

_WORKERS = min(4, os.cpu_count() or 1)
_SUMMARY = re.compile(rf"(?:^|\r){SUMMARY.pattern}".encode(), re.IGNORECASE | re.MULTILINE)
_KERNEL_BYTES = 1 << 16
"""A file under this size is not worth a call to the compiler."""
_Parsed = dict[str, Floats] | None
_BlockParser = Callable[[bytes], dict[int, Floats] | None]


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
        separator, decimal = layout.dialect.separator, layout.table.spelling.decimal
        self._paired, self._aligned = layout.dialect.paired, separator == " "
        first_row = layout.table.rows[0]
        width = len(first_row) if self._aligned else layout.raw_width
        self._indices = {role: column.index for role, column in columns.items()}
        self._usable = separator not in ("=", decimal) and max(self._indices.values()) < width
        # A date would be split from its time, or a number from its unit, and shift the columns.
        self._usable &= not (self._aligned and any(" " in cell for cell in first_row))
        stamps = None
        if moments:
            iso = clock.ISO.fullmatch(layout.table.first(columns["time"].index))
            self._usable &= iso is not None
            stamps = Stamps(columns["time"].index, moments.origin_ns, bool(iso and iso["zone"]))
        self._shape = RowShape(separator, decimal, width, set(self._indices.values()), stamps)
        self._large = False

    def __call__(self, block: bytes) -> _Parsed:
        if not self._usable or not block.endswith((b"\n", b"\r")):
            return None
        self._large |= len(block) >= _KERNEL_BYTES
        if self._aligned:
            block = _without_padding(block)
        if _has_remarks(block):
            return None
        try:
            data = self._with_decimal_points(block) if self._paired else block
        except ValueError:
            return None
        values = (self._large and self._kernel and self._kernel(data)) or self._arrow(data)
        return {role: values[index] for role, index in self._indices.items()} if values else None

    @cached_property
    def _kernel(self) -> _BlockParser | None:
        if self._shape.stamps or not (library := kernel.library()):
            return None
        return kernel.KernelParser(library, self._shape)

    @cached_property
    def _arrow(self) -> _BlockParser:
        # Slow to import, and many files never need it.
        from cipherwatt.readers.traces.arrow import ArrowParser

        return ArrowParser(self._shape)

    def _with_decimal_points(self, block: bytes) -> bytes:
        characters = np.frombuffer(block, np.uint8).copy()
        separators = np.flatnonzero(characters == ord(self._shape.separator))
        characters[separators.reshape(-1, 2 * self._shape.width - 1)[:, ::2]] = ord(".")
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
    commented = b"#" in block and (block.startswith(b"#") or b"\n#" in block or b"\r#" in block)
    return commented or bool(_SUMMARY.search(block[-2000:]))
