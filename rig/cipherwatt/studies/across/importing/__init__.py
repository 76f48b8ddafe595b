"""Adding a user's own traces and capture to a bench, as one more repeat of a study's cell."""

import shutil
import time
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from cipherwatt.base.errors import InputError
from cipherwatt.base.labels import Basis
from cipherwatt.lab.bench import Bench, bench_files
from cipherwatt.lab.machine import source_commit
from cipherwatt.runs.format import IMPORTED, Manifest, Outcome, Trial
from cipherwatt.runs.imported import CAPTURE, stored_file, stored_reading
from cipherwatt.runs.ingest import ingest
from cipherwatt.runs.store import Run, holds_run, run_path
from cipherwatt.runs.writer import RunWriter, locked, now
from cipherwatt.studies.across.importing.copies import overlaps, read_stretch, share_connections
from cipherwatt.studies.across.importing.files import Repeat, connections_in
from cipherwatt.studies.across.recording import load_bench
from cipherwatt.studies.across.registry import find_study


def add_repeat(bench: str, repeat: Repeat) -> tuple[Run, int]:
    """Returns the bench's run of imported cells, and how many repeats this cell now has."""
    path, manifest = run_path(bench, repeat.study, IMPORTED), _manifest(bench, repeat.study)
    trial = Trial(cell=repeat.cell, repeat=0, epoch_s=time.time(), took_s=0)
    outcome = repeat.outcome()
    _rehearse(manifest, trial, outcome)
    with locked(path.parent, f"bench {bench} is busy"), ExitStack() as undo:
        if not path.exists():
            undo.callback(shutil.rmtree, path, ignore_errors=True)
        if holds_run(path):
            (stored := Run(path)).verify()
            for earlier in (each for each in stored.trials() if each.cell == repeat.cell):
                _refuse_copy(repeat, stored, earlier)
                trial.repeat = earlier.repeat + 1
        (run := RunWriter(path, manifest)).append_or_nothing(trial, outcome)
        undo.pop_all()
    return run, trial.repeat + 1


def _rehearse(manifest: Manifest, trial: Trial, outcome: Outcome) -> None:
    """Ingest the trial alone, so that what the build would refuse never enters the bench."""
    with TemporaryDirectory() as scratch:
        run = RunWriter(Path(scratch, "run"), manifest, compression=1)
        run.append(trial, outcome)
        try:
            ingest([run], Path(scratch, "tidy"), find_study(manifest.study).quantities)
        except InputError as error:
            raise error.__cause__ or error from None  # Without the scratch run's name.


def _refuse_copy(new: Repeat, run: Run, earlier: Trial) -> None:
    for attachment in earlier.attachments:
        old = stored_file(run, earlier, attachment)
        held = f"which {run.path} holds as repeat {earlier.repeat + 1} of this cell"
        if attachment == CAPTURE:
            if new.capture and share_connections(new.connections, connections_in(old)[0]):
                raise InputError(
                    f"{new.capture.name} has connections of {old.name}, {held}; "
                    "a copy is not another repeat. Export only this repeat's connections"
                )
        elif new.traces:
            old_stretch = read_stretch(old, *stored_reading(earlier))
            for stretch in new.stretches:
                if overlaps(stretch, old_stretch):
                    raise InputError(
                        f"{stretch.file.name} has samples of {old.name}, {held}; "
                        "a copy is not another repeat. Windows of one trace must not overlap"
                    )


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
