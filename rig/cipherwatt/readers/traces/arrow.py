"""Columns that Arrow reads, as numpy arrays. Its own `to_numpy` would import pandas."""

import numpy as np
import pyarrow as pa
from pyarrow import csv

from cipherwatt.readers.traces.model import Floats
from cipherwatt.readers.traces.row_shape import RowShape


class ArrowParser:
    def __init__(self, shape: RowShape) -> None:
        types = {str(index): pa.float64() for index in shape.wanted}
        self._origin_ns = 0
        if stamps := shape.stamps:
            types[str(stamps.column)] = pa.timestamp("ns", "UTC" if stamps.zoned else None)
            self._origin_ns = stamps.origin_ns
        self._options = {
            "read_options": csv.ReadOptions(
                column_names=[str(index) for index in range(shape.width)],
                use_threads=False,
                block_size=1 << 26,
            ),
            "parse_options": csv.ParseOptions(delimiter=shape.separator, ignore_empty_lines=False),
            "convert_options": csv.ConvertOptions(
                column_types=types,
                include_columns=list(types),
                null_values=[],
                decimal_point=shape.decimal,
            ),
        }

    def __call__(self, block: bytes) -> dict[int, Floats] | None:
        """The wanted columns by their index, or None unless every line is a whole row."""
        try:
            table = csv.read_csv(pa.BufferReader(block), **self._options)
        except ValueError:
            return None
        # A stray quote swallows the lines after it.
        if b'"' in block and table.num_rows != block.count(b"\n"):
            return None
        return {int(n): floats(table[n].chunks, self._origin_ns) for n in table.column_names}


def floats(arrays: list[pa.Array], origin_ns: int = 0) -> Floats:
    """Takes float64, or nanoseconds, which become seconds since the origin. A null is NaN."""
    parts = [_floats(array, origin_ns) for array in arrays]
    return parts[0] if len(parts) == 1 else np.concatenate(parts)


def _floats(array: pa.Array, origin_ns: int) -> Floats:
    validity, data = array.buffers()
    rows = slice(array.offset, array.offset + len(array))
    if pa.types.is_float64(array.type):
        values = np.frombuffer(data, np.float64, rows.stop)[rows]
    else:
        values = (np.frombuffer(data, np.int64, rows.stop)[rows] - origin_ns) / 1e9
    if not array.null_count:
        return values
    valid = np.unpackbits(np.frombuffer(validity, np.uint8), bitorder="little")[rows]
    return np.where(valid, values, np.nan)
