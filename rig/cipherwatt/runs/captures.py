"""A run's captures as the tables `connections` and `steps`."""

import tempfile
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import Any

from cipherwatt.base.errors import InputError
from cipherwatt.readers.captures import Capture, read_capture
from cipherwatt.runs.format import IMPORTED, Trial
from cipherwatt.runs.parquet import ParquetTable
from cipherwatt.runs.store import Run

_BATCH_BYTES = 8 << 20
"""tshark is slow to start, so captures go through it in batches, which also bounds the memory."""


class CaptureTables:
    def __init__(self) -> None:
        self.connections, self.steps = ParquetTable(), ParquetTable()
        self._batch: list[tuple[dict[str, Any], int]] = []
        self._content = bytearray()
        self._source = Path()

    def add(self, run: Run, trial: Trial, key: dict[str, Any]) -> None:
        for name in trial.attachments:
            if name.startswith("capture."):
                # Only our own pcapng files are known to be one section each, and so to join.
                alone = run.manifest.grid == IMPORTED or not name.endswith(".pcapng")
                if alone or len(self._content) > _BATCH_BYTES:
                    self.flush()
                self._source = run.pack(name)
                self._content += run.attachment(trial, name)
                self._batch.append((key, trial.values.get("first_calls", 0)))
                if alone:
                    self.flush()

    def flush(self) -> None:
        if not self._batch:
            return
        seen: Counter[int] = Counter()
        for connection in self._read().connections:
            section = connection.section if len(self._batch) > 1 else 0
            key, first_calls = self._batch[section]
            key = key | {"connection": seen[section], "first_call": seen[section] < first_calls}
            seen[section] += 1
            fields = asdict(connection)
            self.steps.extend(key | step for step in fields.pop("steps"))
            # A cell's own parameter, such as payload_bytes, keeps its name.
            self.connections.append(
                key | {(f"wire_{k}" if k in key else k): value for k, value in fields.items()}
            )
        self._batch, self._content = [], bytearray()

    def _read(self) -> Capture:
        with tempfile.TemporaryDirectory() as scratch:
            path = Path(scratch, "capture")
            path.write_bytes(self._content)
            try:
                return read_capture(path)
            except InputError as error:
                raise InputError(str(error).replace(str(path), str(self._source))) from None
