"""Appending to a run, so that a crash at any moment loses at most the trial in hand.

Attachments reach the disk first and the journal line last: a trial exists once its line is whole.
Nothing recorded is ever deleted. What cannot be used moves to the run's folder `set-aside`.
"""

import fcntl
import gzip
import json
import os
import shutil
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import Any

from cipherwatt.base.errors import InputError, warn
from cipherwatt.runs.format import JOURNAL, MANIFEST, ROWS, SET_ASIDE, Manifest, Outcome, Trial
from cipherwatt.runs.store import RESTORE, Run, holds_run, sha256

Places = Mapping[str, tuple[int, int]]
_NONE: Places = {}


class RunWriter(Run):
    def __init__(self, path: Path, manifest: Manifest, compression: int = 9) -> None:
        """Start the run with this manifest, or take up the one that is there if it is intact."""
        if not holds_run(path) and not any(path.glob("*.gz")):
            path.mkdir(parents=True, exist_ok=True)
            _replace_manifest(path, manifest)
        super().__init__(path)
        self.verify()
        self._compression = compression
        self._ends = self.pack_ends()
        # With no trial to name the packs, any of them may be what a lost journal accounted for.
        for pack, end in (self._ends or dict.fromkeys(path.glob("*.gz"), 0)).items():
            if _holds_several_members(pack, end):
                raise InputError(
                    f"{path / JOURNAL}: missing or cut short, as {pack.name} holds more trials. "
                    f"{RESTORE}"
                )
        self._cut_to(self._ends)
        if (journal := path / JOURNAL).exists():
            self._cut_to({journal: journal.read_bytes().rfind(b"\n") + 1})

    def append(self, trial: Trial, outcome: Outcome | None = None, stored: Places = _NONE) -> Trial:
        """`stored` has the places of those attachments that an earlier trial holds already."""
        if self.manifest.finished:
            self.update(finished=None, checksums={})
        if outcome is not None:
            files = outcome.attachments | ({ROWS: _columns(outcome.rows)} if outcome.rows else {})
            self._make_room(files)
            places = {name: stored.get(name) or self._add(name, files[name]) for name in files}
            trial = trial.model_copy(update={"values": outcome.values, "attachments": places})
        line = trial.model_dump_json(exclude_defaults=True) + "\n"
        _append(self.path / JOURNAL, line.encode())
        return trial

    def finish(self, **changes: object) -> None:
        self.verify()  # A checksum must not vouch for what was damaged during the recording.
        checksums = {path.name: sha256(path) for path in (self.path / JOURNAL, *sorted(self._ends))}
        self.update(finished=now(), checksums=checksums, **changes)

    def update(self, **changes: object) -> None:
        self.manifest = self.manifest.model_copy(update=changes)
        _replace_manifest(self.path, self.manifest)

    @contextmanager
    def all_or_nothing(self, attachments: Collection[str] = ()) -> Iterator[None]:
        """Finish the run with all that the block appends, or else leave every file as it was."""
        self._make_room(attachments)
        kept = self.path / f".{MANIFEST}.kept"  # Undoing must need no room on a full disk.
        with ExitStack() as always, ExitStack() as undo:
            always.callback(kept.unlink, missing_ok=True)
            shutil.copy2(self.path / MANIFEST, kept)
            undo.callback(kept.replace, self.path / MANIFEST)
            for path in (*map(self.pack, attachments), self.path / JOURNAL):
                if path.exists():
                    undo.callback(os.truncate, path, path.stat().st_size)
                else:
                    undo.callback(path.unlink, missing_ok=True)
            yield
            self.finish()
            undo.pop_all()

    def _add(self, name: str, content: bytes) -> tuple[int, int]:
        place = _append(self.pack(name), gzip.compress(content, self._compression, mtime=0))
        self._ends[self.pack(name)] = sum(place)
        return place

    def _make_room(self, names: Iterable[str]) -> None:
        for pack in map(self.pack, names):
            if pack not in self._ends and pack.exists():
                set_aside(self.path, pack, "no trial of the journal is in it")

    def _cut_to(self, ends: Mapping[Path, int]) -> None:
        for path, end in ends.items():
            if path.stat().st_size > end:
                place = _place_aside(self.path, f"{path.name}.from-{end}")
                _append(place, _tail(path, end))
                os.truncate(path, end)
                warn(f"{place} now holds the part of a trial that was cut off")


def set_aside(run: Path, unusable: Path, why: str) -> None:
    place = unusable.rename(_place_aside(run, unusable.name))
    warn(f"{unusable} is set aside as {place}: {why}")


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


def _place_aside(run: Path, name: str) -> Path:
    (run / SET_ASIDE).mkdir(exist_ok=True)
    places = (run / SET_ASIDE / f"{number}-{name}" for number in count(1))
    return next(place for place in places if not place.exists())


def _tail(path: Path, start: int) -> bytes:
    with path.open("rb") as file:
        file.seek(start)
        return file.read()


def _holds_several_members(pack: Path, start: int) -> bool:
    """A crash leaves at most one, so more mean that the journal has lost lines."""
    member = zlib.decompressobj(wbits=31)
    try:
        member.decompress(_tail(pack, start))
    except zlib.error:
        return False
    return bool(member.unused_data.strip(b"\0"))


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
    try:
        _append(draft, manifest.model_dump_json(indent=2).encode() + b"\n")
        draft.replace(run / MANIFEST)
    finally:
        draft.unlink(missing_ok=True)
