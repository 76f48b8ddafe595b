"""Appending to a run, so that a crash at any moment loses at most the trial in hand.

Attachments reach the disk first and the journal line last: a trial exists once its line is whole.
"""

import fcntl
import gzip
import json
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from cipherwatt.base.errors import InputError
from cipherwatt.runs.format import JOURNAL, MANIFEST, ROWS, Manifest, Outcome, Trial
from cipherwatt.runs.store import Run, sha256


class RunWriter(Run):
    def __init__(self, path: Path, manifest: Manifest) -> None:
        """Start the run with this manifest, or take up the one that is there."""
        if not (path / MANIFEST).exists():
            path.mkdir(parents=True, exist_ok=True)
            _replace_manifest(path, manifest)
        super().__init__(path)
        self.verify()
        self._drop_unfinished_trial()

    def append(self, trial: Trial, outcome: Outcome | None = None) -> None:
        if self.manifest.finished:
            self._update(finished=None, checksums={})
        if outcome is not None:
            files = outcome.attachments | ({ROWS: _columns(outcome.rows)} if outcome.rows else {})
            places = {
                name: _append(self.pack(name), gzip.compress(content, mtime=0))
                for name, content in files.items()
            }
            trial = trial.model_copy(update={"values": outcome.values, "attachments": places})
        line = trial.model_dump_json(exclude_defaults=True) + "\n"
        _append(self.path / JOURNAL, line.encode())

    def finish(self, **changes: object) -> None:
        data = [self.path / JOURNAL, *sorted(self.path.glob("*.gz"))]
        checksums = {path.name: sha256(path) for path in data}
        self._update(finished=now(), checksums=checksums, **changes)

    def _update(self, **changes: object) -> None:
        self.manifest = self.manifest.model_copy(update=changes)
        _replace_manifest(self.path, self.manifest)

    def _drop_unfinished_trial(self) -> None:
        ends = {
            self.pack(name): offset + length
            for trial in self.journal()
            for name, (offset, length) in trial.attachments.items()
        }
        for pack in self.path.glob("*.gz"):
            if pack not in ends:
                pack.unlink()
            elif pack.stat().st_size > ends[pack]:
                os.truncate(pack, ends[pack])
        journal = self.path / JOURNAL
        if journal.exists() and not (text := journal.read_bytes()).endswith(b"\n"):
            os.truncate(journal, text.rfind(b"\n") + 1)


@contextmanager
def locked(folder: Path, busy: str, shared: bool = False) -> Iterator[None]:
    """Hold a folder's lock. The kernel drops it when its holder dies, so none is ever stale."""
    folder.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        try:
            fcntl.flock(descriptor, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"{busy}: another recording is using it. Wait or stop it") from None
        yield
    finally:
        os.close(descriptor)


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def _columns(rows: Sequence[Mapping[str, Any]]) -> bytes:
    names = dict.fromkeys(name for row in rows for name in row)
    columns = {name: [row.get(name) for row in rows] for name in names}
    return json.dumps(columns, separators=(",", ":")).encode() + b"\n"


def _append(path: Path, content: bytes) -> tuple[int, int]:
    try:
        with path.open("ab") as file:
            offset = file.tell()
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        raise InputError(
            f"{path}: {error.strerror}. Put that right, then repeat the command to go on"
        ) from None
    return offset, len(content)


def _replace_manifest(run: Path, manifest: Manifest) -> None:
    draft = run / f".{MANIFEST}"
    draft.unlink(missing_ok=True)
    _append(draft, manifest.model_dump_json(indent=2).encode() + b"\n")
    draft.replace(run / MANIFEST)
