"""Reading stored runs, and choosing among them."""

import gzip
import hashlib
import json
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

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
)

_RESTORE = "Restore it from git or a backup"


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
                    raise InputError(f"{path}, line {number}: damaged. {_RESTORE}") from None

    def trials(self) -> Iterator[Trial]:
        """The attempts that count."""
        return (trial for trial in self.journal() if trial.error is None)

    def pack(self, name: str) -> Path:
        return self.path / f"{name}.gz"

    def attachment(self, trial: Trial, name: str) -> bytes:
        offset, length = trial.attachments[name]
        with self.pack(name).open("rb") as pack:
            pack.seek(offset)
            member = pack.read(length)
        try:
            if len(member) == length:
                return gzip.decompress(member)
        except (gzip.BadGzipFile, EOFError, zlib.error):
            pass
        raise InputError(f"{self.pack(name)}: damaged after byte {offset}. {_RESTORE}")

    def rows(self, trial: Trial) -> dict[str, list[Any]]:
        """The trial's `Outcome.rows`, column by column."""
        return json.loads(self.attachment(trial, ROWS)) if ROWS in trial.attachments else {}

    def files(self) -> list[Path]:
        return sorted(path for path in self.path.iterdir() if path.is_file())

    def verify(self) -> None:
        """Refuse a finished run whose bytes are not those that were recorded."""
        for name, recorded in self.manifest.checksums.items():
            path = self.path / name
            if not path.is_file():
                raise InputError(f"{path}: listed in the manifest, but missing. {_RESTORE}")
            if sha256(path) != recorded:
                raise InputError(f"{path}: its checksum is not the recorded one. {_RESTORE}")


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def run_path(bench: str, study: str, grid: str, label: str | None = None) -> Path:
    parts = [study, grid, *([check_name("run", label)] if label else [])]
    return project.raw_dir(check_name("bench", bench)) / "-".join(parts)


def bench_runs(bench: str) -> list[Run]:
    """A project with no `reference` of its own gets the one that ships with cipherwatt."""
    folders = project.raw_dir(check_name("bench", bench)), project.SOURCE / "data" / "raw" / bench
    own, shipped = (sorted(folder.glob(f"*/{MANIFEST}")) for folder in folders)
    return [Run(manifest.parent) for manifest in own or (shipped if bench == "reference" else [])]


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
        if run.manifest.grid == IMPORTED:
            chosen.setdefault(run.manifest.study, []).append(run)
    return chosen


def _names(run: Run) -> set[str]:
    return {run.path.name, run.manifest.label or run.path.name}


def _read_manifest(path: Path) -> Manifest:
    try:
        keys = json.loads(path.read_bytes())
        if keys["format"] > FORMAT_VERSION:
            raise InputError(f"{path}: format {keys['format']} needs a newer cipherwatt")
        return Manifest.model_validate(keys)
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{path}: not a run's manifest. {_RESTORE}") from None
