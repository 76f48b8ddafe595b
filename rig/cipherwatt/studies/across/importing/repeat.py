"""One repeat of a cell: its files and how to read them, on the way into a run or out of one."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cipherwatt.analysis.method import Method
from cipherwatt.readers.captures import Connection
from cipherwatt.readers.traces import open_trace
from cipherwatt.runs.format import Outcome, Trial
from cipherwatt.runs.imported import (
    BETWEEN_NAMES,
    CAPTURE,
    Shelf,
    UserFile,
    stored_method,
    trace_attachment,
)
from cipherwatt.runs.store import Run
from cipherwatt.runs.writer import Places


@dataclass(eq=False)
class Repeat:
    place: str
    """For a message."""
    cell: dict[str, Any]
    method: Method
    files: dict[str, UserFile]
    """By attachment, the traces first."""
    values: dict[str, Any] = field(default_factory=dict)
    connections: Sequence[Connection] | None = None
    """Those of its capture that count, once that has been read."""

    @staticmethod
    def stored(place: str, run: Run, trial: Trial, shelf: Shelf) -> "Repeat":
        files = {name: shelf.stored(run, trial, name) for name in trial.attachments}
        return Repeat(place, trial.cell, stored_method(trial), files)

    @property
    def traces(self) -> list[UserFile]:
        return [file for name, file in self.files.items() if name != CAPTURE]

    @property
    def capture(self) -> UserFile | None:
        return self.files.get(CAPTURE)

    def trace(self, role: str) -> UserFile | None:
        return self.files.get(trace_attachment(role))

    def origin(self, role: str) -> str:
        """Where that trace's joules come from, in words."""
        trace = open_trace(self.files[trace_attachment(role)].source(), self.method.options)
        return f"modelled with the profile {trace.profile!r}" if trace.profile else trace.provenance

    def is_same_row(self, other: "Repeat") -> bool:
        """Whatever its files are called now, and whatever its note says."""
        return (self.cell, self.method) == (
            other.cell,
            other.method,
        ) and self.digests == other.digests

    @property
    def digests(self) -> dict[str, str]:
        return {name: file.digest for name, file in self.files.items()}

    def outcome(self, stored: Places) -> Outcome:
        names = (Path(file.name).name.replace(",", "_") for file in self.files.values())
        values = {"reading": self.method.to_json(), "files": BETWEEN_NAMES.join(names)}
        contents = {n: b"" if n in stored else f.copy.read_bytes() for n, f in self.files.items()}
        return Outcome(self.values | values, attachments=contents)
