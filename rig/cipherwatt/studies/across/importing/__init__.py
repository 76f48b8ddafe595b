"""Adding a user's own traces and captures to a bench, and withdrawing them again."""

import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from cipherwatt.base.errors import InputError
from cipherwatt.base.labels import Basis
from cipherwatt.base.names import check_name
from cipherwatt.lab.bench import Bench, bench_files
from cipherwatt.lab.machine import source_commit
from cipherwatt.runs.format import IMPORTED, Manifest, Outcome
from cipherwatt.runs.imported import Shelf
from cipherwatt.runs.store import Run, holds_run, run_path
from cipherwatt.runs.writer import RunWriter, locked, now
from cipherwatt.studies.across.importing.batch import Batch, Imported
from cipherwatt.studies.across.importing.sheet import Request
from cipherwatt.studies.across.recording import load_bench
from cipherwatt.studies.across.registry import recordings


def import_rows(
    bench: str, study: str, requests: Sequence[Request], *, again: bool, original: bool = False
) -> Imported:
    """Every row is checked before any is stored.

    With `again`, a row that is stored already is passed over, and not refused as a copy.
    """
    path = imported_path(bench, study)
    with ExitStack() as stack:
        for folder in reversed(path.parents):
            if not folder.exists():  # Or a refused import would leave a bench behind.
                stack.callback(_remove_if_empty, folder)
        stack.enter_context(locked(path.parent, f"bench {bench} is busy"))
        batch = Batch(path, _manifest(bench, study), stack.enter_context(Shelf()))
        batch.check(requests, again)
        batch.store(original)
    return batch.result


def imported_path(bench: str, study: str) -> Path:
    return run_path(bench, study if study in recordings() else check_name("study", study), IMPORTED)


def imported_run(bench: str, study: str) -> Run:
    if not holds_run(path := imported_path(bench, study)):
        raise InputError(f"bench {bench} has no imported rows of {study}")
    return Run(path)


def set_withdrawn(run: Run, numbers: Sequence[int], withdrawn: bool, reason: str = "") -> None:
    """A line in the journal says so. The row itself and its files stay."""
    with locked(run.path.parent, f"bench {run.manifest.bench} is busy"):
        rows = {row.number: row for row in run.imported_rows()}
        for number in numbers:
            if number not in rows:
                raise InputError(f"{run.path} has no row {number}. --list shows its {len(rows)}")
            if bool(rows[number].withdrawal) == withdrawn:
                raise InputError(f"row {number} is {'already' if withdrawn else 'not'} withdrawn")
        if not withdrawn:
            with Shelf() as shelf:
                Batch(run.path, run.manifest, shelf).check_restoring(numbers)
        with (writer := RunWriter(run.path, run.manifest)).all_or_nothing():
            for row in (rows[number].trial for number in dict.fromkeys(numbers)):
                line = row.model_copy(update={"epoch_s": time.time(), "withdrawn": withdrawn})
                writer.append(line, Outcome({"reason": reason}))


def _manifest(bench: str, study: str) -> Manifest:
    described = load_bench(bench) if bench in bench_files() else Bench(name=bench)
    setup = described.studies.get(study)
    return Manifest(
        bench=bench,
        study=study,
        grid=IMPORTED,
        seed=described.seed,
        basis=setup.basis if setup else Basis.STAND_IN,
        description=described.description,
        commit=source_commit(),
        planned_trials=0,
        started=now(),
    )


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
