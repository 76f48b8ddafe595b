"""A user's own files inside a run. `import` and the build read them the same way, from here."""

from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from cipherwatt.analysis.method import Method
from cipherwatt.base.errors import InputError
from cipherwatt.readers.captures import Capture, read_capture
from cipherwatt.readers.traces import Source
from cipherwatt.runs.format import Trial
from cipherwatt.runs.store import Run, sha256

CAPTURE = "capture.raw"
DEVICE = "device"
"""The role of an experiment's one trace."""
BETWEEN_NAMES = ", "
"""In a trial's value `files`, which names its attachments in their order."""
LARGEST_BYTES = 1 << 30


def trace_attachment(role: str) -> str:
    return f"samples.imported.{role}.raw"


@dataclass(frozen=True)
class UserFile:
    name: str
    """As the user knows it. Some instruments say only there what a file holds."""
    copy: Path

    @cached_property
    def digest(self) -> str:
        return sha256(self.copy)

    def source(self) -> Source:
        return Source(self.copy, self.name)

    def capture(self, udp_flows: bool) -> Capture:
        try:
            found = read_capture(self.copy, udp_flows=udp_flows, timed=True)
        except InputError as error:
            raise InputError(self._named(str(error))) from None
        return replace(found, warnings=list(map(self._named, found.warnings)))

    def _named(self, text: str) -> str:
        return text.replace(str(self.copy), self.name)


class Shelf(ExitStack):
    """Temporary copies of files, each made once however many rows name it."""

    def __init__(self) -> None:
        super().__init__()
        folder = Path(self.enter_context(TemporaryDirectory(prefix="cipherwatt-")))
        self._paths = (folder / f"{number}.file" for number in count())
        self._copies: dict[object, Path] = {}

    def new_path(self) -> Path:
        return next(self._paths)

    def take(self, path: Path) -> UserFile:
        """A pipe has nothing left for a second reading, and a logger may still be writing."""
        if path not in self._copies:
            with path.open("rb") as file, (copy := self.new_path()).open("wb") as kept:
                while block := file.read(1 << 20):
                    if max(kept.tell() + len(block), path.stat().st_size) > LARGEST_BYTES:
                        fix = "Export only the test's span, or gzip it"
                        raise InputError(f"{path}: larger than 1 GiB. {fix}")
                    kept.write(block)
            self._copies[path] = copy
        return UserFile(str(path), self._copies[path])

    def stored(self, run: Run, trial: Trial, attachment: str) -> UserFile:
        if (key := (run.pack(attachment), trial.attachments[attachment])) not in self._copies:
            self._copies[key] = self.new_path()
            self._copies[key].write_bytes(run.attachment(trial, attachment))
        names = zip(trial.attachments, trial.values["files"].split(BETWEEN_NAMES), strict=False)
        return UserFile(dict(names).get(attachment) or attachment, self._copies[key])


def stored_method(trial: Trial) -> Method:
    return Method.from_json(trial.values["reading"]) if "reading" in trial.values else Method()
