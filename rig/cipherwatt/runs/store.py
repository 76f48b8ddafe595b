"""Reading stored runs, and choosing among them."""

import gzip
import hashlib
import json
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ValidationError

from cipherwatt.base import project
from cipherwatt.base.errors import InputError
from cipherwatt.base.names import check_name, unknown
from cipherwatt.runs.format import (
    FORMAT_VERSION,
    GRIDS,
    IMPORTED,
    JOURNAL,
    MANIFEST,
    ROWS,
    Manifest,
    Trial,
    trial_key,
)

RESTORE = "Restore it from git or a backup"


class ImportedRow(NamedTuple):
    number: int
    """From 1, in the order of importing."""
    trial: Trial
    withdrawal: Trial | None = None
    """The line that withdrew it, with the value `reason`."""


class Run:
    """One study on one bench. Opening it reads only the manifest."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.manifest = _read_manifest(path / MANIFEST)

    def journal(self) -> Iterator[Trial]:
        """Every attempt. A last line that a crash cut short never counted, and is passed over."""
        path = self.path / JOURNAL
        if not path.exists():
            return
        with path.open("rb") as lines:
            for number, line in enumerate(lines, 1):
                if not line.endswith(b"\n"):
                    return
                try:
                    yield Trial.model_validate_json(line)
                except ValidationError:
                    raise InputError(f"{path}, line {number}: damaged. {RESTORE}") from None

    def trials(self) -> Iterator[Trial]:
        """The attempts that count."""
        if self.manifest.grid == IMPORTED:
            return (row.trial for row in self.imported_rows() if row.withdrawal is None)
        return (trial for trial in self.journal() if trial.error is None)

    def imported_rows(self) -> list[ImportedRow]:
        rows: dict[str, ImportedRow] = {}
        for line in self.journal():
            key = trial_key(line.cell, line.repeat)
            if line.withdrawn is None:
                rows[key] = ImportedRow(len(rows) + 1, line)
            elif key in rows:
                rows[key] = rows[key]._replace(withdrawal=line if line.withdrawn else None)
        return list(rows.values())

    def pack(self, name: str) -> Path:
        return self.path / f"{name}.gz"

    def attachment(self, trial: Trial, name: str) -> bytes:
        offset, length = trial.attachments[name]
        if not self.pack(name).exists():
            raise InputError(f"{self.pack(name)}: named in the journal, but missing. {RESTORE}")
        with self.pack(name).open("rb") as pack:
            pack.seek(offset)
            member = pack.read(length)
        try:
            if len(member) == length:
                return gzip.decompress(member)
        except (gzip.BadGzipFile, EOFError, zlib.error):
            pass
        raise InputError(f"{self.pack(name)}: damaged after byte {offset}. {RESTORE}")

    def rows(self, trial: Trial) -> dict[str, list[Any]]:
        """The trial's `Outcome.rows`, column by column."""
        return json.loads(self.attachment(trial, ROWS)) if ROWS in trial.attachments else {}

    def files(self) -> list[Path]:
        return sorted(path for path in self.path.iterdir() if path.is_file())

    def pack_ends(self) -> dict[Path, int]:
        """Where each pack's last trial ends. Refuses a journal that no recording would write."""
        ends: dict[Path, int] = {}
        seen, members = set(), set()
        for number, trial in enumerate(self.journal(), 1):
            if trial.withdrawn is not None:
                continue
            place = f"{self.path / JOURNAL}, line {number}"
            if (key := trial_key(trial.cell, trial.repeat)) in seen:
                raise InputError(f"{place}: this trial was recorded before. Remove the line")
            if trial.error is None:
                seen.add(key)
            for name, (offset, length) in trial.attachments.items():
                if self.manifest.grid == IMPORTED and (name, offset, length) in members:
                    continue  # Windows of one trace share it.
                members.add((name, offset, length))
                if offset < ends.get(self.pack(name), 0):
                    raise InputError(f"{place}: out of the order of recording. {RESTORE}")
                ends[self.pack(name)] = offset + length
        return ends

    def verify(self) -> None:
        """Refuse a run whose bytes are not those that were recorded."""
        if not self.manifest.finished:
            self.pack_ends()
            for trial in self.trials():
                for name in trial.attachments:
                    self.attachment(trial, name)  # gzip's own checksum is all there is so far.
        for name, recorded in self.manifest.checksums.items():
            path = self.path / name
            if not path.is_file():
                raise InputError(f"{path}: listed in the manifest, but missing. {RESTORE}")
            if sha256(path) != recorded:
                raise InputError(f"{path}: its checksum is not the recorded one. {RESTORE}")


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def run_path(bench: str, study: str, grid: str, label: str | None = None) -> Path:
    parts = [study, grid, *([check_name("run", label)] if label else [])]
    return project.raw_dir(check_name("bench", bench)) / "-".join(parts)


def holds_run(folder: Path) -> bool:
    """Also one that has lost its manifest, which must not pass for an empty folder."""
    return (folder / MANIFEST).exists() or (folder / JOURNAL).exists()


def bench_runs(bench: str) -> list[Run]:
    """A project that recorded no `reference` of its own gets the one that ships with cipherwatt."""
    runs = _runs_in(project.raw_dir(check_name("bench", bench)))
    if bench == "reference" and all(run.manifest.grid == IMPORTED for run in runs):
        shipped = _runs_in(project.SOURCE / "data" / "raw" / bench)
        return list({run.path.name: run for run in shipped + runs}.values())
    return runs


def chosen_runs(bench: str, named: str | None = None) -> dict[str, list[Run]]:
    """For each study, the recording to analyse, then its imported cells if it has any.

    That recording is the newest finished one on the largest grid, or else the furthest unfinished
    one. A run that is `named`, by its label or its folder, goes before all others.
    """
    runs = bench_runs(bench)
    known = {name for run in runs for name in _names(run)}
    if named and named not in known:
        raise InputError(f"bench {bench}: {unknown('run', named, known)}")

    def rank(run: Run) -> tuple[bool, bool, int, str]:
        manifest = run.manifest
        when = manifest.finished or manifest.started
        return named in _names(run), bool(manifest.finished), GRIDS.index(manifest.grid), when

    recorded = sorted((run for run in runs if run.manifest.grid != IMPORTED), key=rank)
    chosen = {run.manifest.study: [run] for run in recorded}
    for run in runs:
        if run.manifest.grid == IMPORTED and any(run.trials()):
            chosen.setdefault(run.manifest.study, []).append(run)
    return chosen


def _runs_in(folder: Path) -> list[Run]:
    return [Run(path) for path in sorted(folder.glob("*/")) if holds_run(path)]


def _names(run: Run) -> set[str]:
    return {run.path.name, run.manifest.label or run.path.name}


def _read_manifest(path: Path) -> Manifest:
    try:
        keys = json.loads(path.read_bytes())
        if keys["format"] > FORMAT_VERSION:
            raise InputError(f"{path}: format {keys['format']} needs a newer cipherwatt")
        return Manifest.model_validate(keys)
    except FileNotFoundError:
        raise InputError(
            f"{path}: missing, so nothing says how its run was made. "
            f"{RESTORE}, or move the folder out of data/raw"
        ) from None
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InputError(f"{path}: not a run's manifest. {RESTORE}") from None
