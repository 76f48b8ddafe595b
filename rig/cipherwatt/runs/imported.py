"""A user's own files inside a run. `import` and the build read them the same way, from here."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from cipherwatt.analysis.energy import Window
from cipherwatt.base.errors import InputError
from cipherwatt.readers.traces import Options, Trace, open_trace
from cipherwatt.runs.format import Trial
from cipherwatt.runs.store import Run

CAPTURE = "capture.raw"
BETWEEN_NAMES = ", "
"""In a trial's value `files`, which names its attachments in their order."""


@dataclass(frozen=True)
class UserFile:
    name: str
    content: bytes

    @contextmanager
    def on_disk(self) -> Iterator[Path]:
        """Under its own name, as some instruments say only there what a file holds."""
        with tempfile.TemporaryDirectory() as scratch:
            path = Path(scratch, Path(self.name).name)
            path.write_bytes(self.content)
            try:
                yield path
            except InputError as error:
                raise InputError(str(error).replace(str(path), self.name)) from None

    @contextmanager
    def trace(self, options: Options) -> Iterator[Trace]:
        with self.on_disk() as path:
            yield open_trace(path, options)


def stored_file(run: Run, trial: Trial, attachment: str) -> UserFile:
    names = dict(zip(trial.attachments, trial.values["files"].split(BETWEEN_NAMES), strict=False))
    return UserFile(names.get(attachment) or attachment, run.attachment(trial, attachment))


def stored_reading(trial: Trial) -> tuple[Options, Window]:
    reading = json.loads(trial.values["reading"])
    return Options(**reading["options"]), tuple(reading["window"])
