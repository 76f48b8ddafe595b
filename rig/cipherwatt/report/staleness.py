"""Whether a bench's results were built from the runs that it has now."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from cipherwatt.base import project
from cipherwatt.runs.format import JOURNAL, MANIFEST
from cipherwatt.runs.store import Run, bench_runs, chosen_runs


def staleness(bench: str) -> str | None:
    if causes := list(_causes(bench, project.results_dir(bench))):
        return f"stale: {'; '.join(causes)}. Run `snakemake all --config bench={bench}`"
    return None


def _causes(bench: str, results: Path) -> Iterator[str]:
    """The build's last job writes the verdicts, and copies each run that it analysed."""
    if not (verdicts := results / "claims.csv").exists():
        yield "the build did not finish"
        return
    copies = {folder.name: folder for folder in sorted(results.glob("raw/*/"))}
    runs = {run.path.name: run for run in bench_runs(bench)}
    for name, copy in copies.items():
        if name not in runs:
            yield f"the run {name} is gone"
        elif _identity(copy) != _identity(runs[name].path):
            yield f"the run {name} has changed"
    # An older run that was passed over was passed over on purpose, with run=NAME.
    for chosen in chosen_runs(bench).values():
        for run in chosen:
            if run.path.name not in copies and _recorded_s(run) > verdicts.stat().st_mtime:
                yield f"the run {run.path.name} is newer"


def _identity(run: Path) -> list[bytes]:
    """The manifest has the checksums of a finished run, and the journal all of any other."""
    return [file.read_bytes() for name in (MANIFEST, JOURNAL) for file in run.glob(name)]


def _recorded_s(run: Run) -> float:
    return datetime.fromisoformat(run.manifest.finished or run.manifest.started).timestamp()
