"""Adding a user's own traces and capture to a bench, as one more repeat of a study's cell.

The files are stored as they came, with the options that read them.
"""

import json
import time
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from cipherwatt.analysis.energy import Window, integrate
from cipherwatt.base.errors import InputError
from cipherwatt.base.labels import Basis
from cipherwatt.base.names import unknown
from cipherwatt.lab.bench import Bench, bench_files
from cipherwatt.lab.machine import source_commit
from cipherwatt.readers.captures import read_capture
from cipherwatt.readers.traces import Options, open_trace
from cipherwatt.runs.format import IMPORTED, Manifest, Outcome, Trial
from cipherwatt.runs.store import Run, run_path
from cipherwatt.runs.writer import RunWriter, locked, now
from cipherwatt.studies.across.recording import STAND_IN_BENCH, load_bench, study_module

_LARGEST_BYTES = 1 << 30
_SAME_LENGTH = 1.05


def find_cell(study: str, given: Mapping[str, str]) -> dict[str, Any]:
    """The one cell of the study's grids that the given parameters pick out, properly typed."""
    plan = study_module(study, "design").plan
    equipment = load_bench(STAND_IN_BENCH).equipment(study)
    cells = [cell.params for grid in ("standard", "paper") for cell in plan(grid, equipment)]
    for key, text in given.items():
        if not (levels := _levels(cells, key)):
            raise InputError(f"--cell: {unknown('parameter', key, {k for c in cells for k in c})}")
        cells = [cell for cell in cells if _spelt(cell.get(key)) == text.lower()]
        if not cells:
            raise InputError(f"--cell: {unknown(key, text, levels)}")
    shared = [key for key in cells[0] if all(key in cell for cell in cells)]
    for key in shared:
        if len(levels := _levels(cells, key)) > 1:
            raise InputError(f"--cell: also give {key}, one of {', '.join(levels)}")
    return {key: cells[0][key] for key in shared}


def read_files(
    study: str,
    cell: Mapping[str, Any],
    traces: Mapping[str, Path],
    capture: Path | None,
    requests: int | None,
    options: Options,
    window: Window,
) -> tuple[Outcome, list[str]]:
    """Read everything now, so that a file that cannot be read never enters the bench."""
    outcome, warnings, durations_s = Outcome(), [], []
    if not (rules := study_module(study, "imports")):
        raise InputError(f"the study {study} rests on what its own benchmark reports: record it")
    for role, path in traces.items():
        if role not in rules.ROLES:
            raise InputError(f"--trace: {unknown('role', role, rules.ROLES)}")
        energy = integrate(open_trace(path, options), window)
        if energy.energy_j is None:
            raise InputError(f"{path}: holds no voltage, and so no energy. Pass --voltage V")
        warnings += [f"{path}: {warning}" for warning in energy.warnings]
        durations_s.append(energy.duration_s)
        outcome.attachments[f"samples.imported.{role}.raw"] = _content(path)
    if traces:
        if max(durations_s) > _SAME_LENGTH * min(durations_s):
            lengths = " and ".join(f"{seconds:.4g} s" for seconds in durations_s)
            raise InputError(
                f"the traces last {lengths}. Cut them to one test with --from and --to"
            )
        reading = {"options": asdict(options), "window": window}
        outcome.values |= {"reading": json.dumps(reading), "duration_s": max(durations_s)}
    if capture:
        frames = read_capture(capture)
        warnings += frames.warnings
        if not frames.connections:
            raise InputError(f"{capture}: holds no TCP connection")
        for connection in frames.connections:
            if used := rules.contradicts(cell, connection):
                raise InputError(
                    f"{capture}, frame {connection.first_frame}: {used} is not this cell's. "
                    "Correct --cell, or export only the cell's connections"
                )
        outcome.attachments["capture.raw"] = _content(capture)
    if traces and not requests:
        raise InputError("energy is compared per request: say how many there were with --requests")
    outcome.values["requests"] = requests
    outcome.values["files"] = ", ".join(path.name for path in (*traces.values(), capture) if path)
    return outcome, warnings


def add_trial(bench: str, study: str, cell: dict[str, Any], outcome: Outcome) -> tuple[Run, int]:
    """Returns the bench's run of imported cells, and how many repeats this cell now has."""
    path = run_path(bench, study, IMPORTED)
    described = _described(bench)
    setup = described.studies.get(study)
    manifest = Manifest(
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
    with locked(path.parent, f"bench {bench} is busy"):
        run = RunWriter(path, manifest)
        earlier = [trial for trial in run.trials() if trial.cell == cell]
        for trial in earlier:
            same_files = {
                n: run.attachment(trial, n) for n in trial.attachments
            } == outcome.attachments
            if same_files and trial.values.get("reading") == outcome.values.get("reading"):
                raise InputError(f"{path} holds these files already; a copy is not another repeat")
        run.append(Trial(cell=cell, repeat=len(earlier), epoch_s=time.time(), took_s=0), outcome)
        run.finish()
    return run, len(earlier) + 1


def _described(bench: str) -> Bench:
    """Imported cells need no bench file."""
    return load_bench(bench) if bench in bench_files() else Bench(name=bench)


def _content(path: Path) -> bytes:
    if path.stat().st_size > _LARGEST_BYTES:
        raise InputError(f"{path}: larger than 1 GiB. Export only the test's span, or gzip it")
    return path.read_bytes()


def _levels(cells: list[Mapping[str, Any]], key: str) -> list[str]:
    return list(dict.fromkeys(_spelt(cell[key]) for cell in cells if key in cell))


def _spelt(value: object) -> str:
    return str(value).lower()
