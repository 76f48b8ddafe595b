"""Writing rows as Parquet, without holding them all as Python objects."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

_BATCH_ROWS = 1000


class ParquetTable:
    """Rows on their way to a file. A key that a row lacks is null. No rows, no file."""

    def __init__(self, rows: Iterable[Mapping[str, Any]] = ()) -> None:
        self._rows: list[Mapping[str, Any]] = []
        self._batches: list[pa.Table] = []
        self.extend(rows)

    def append(self, row: Mapping[str, Any]) -> None:
        self._rows.append(row)
        if len(self._rows) >= _BATCH_ROWS:
            self._pack()

    def extend(self, rows: Iterable[Mapping[str, Any]]) -> None:
        for row in rows:
            self.append(row)

    def write(self, path: Path) -> None:
        self._pack()
        if self._batches:
            pq.write_table(pa.concat_tables(self._batches, promote_options="permissive"), path)

    def _pack(self) -> None:
        if self._rows:
            names = dict.fromkeys(name for row in self._rows for name in row)
            self._batches.append(pa.table({n: [row.get(n) for row in self._rows] for n in names}))
            self._rows = []
