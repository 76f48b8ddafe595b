"""Stored runs to tidy Parquet tables, the same way for every study. See docs/formats.md."""

import json
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from cipherwatt.ingest.captures import CaptureTables
from cipherwatt.ingest.samples import SampleTable
from cipherwatt.ingest.tables import Table
from cipherwatt.readers.siege import parse_siege
from cipherwatt.runs.format import IMPORTED, Trial
from cipherwatt.runs.store import Run

_SIEGE = "siege.txt"


def ingest(runs: Sequence[Run], folder: Path) -> None:
    """Write the tables of one study: its recording, and then its imported cells."""
    for run in runs:
        run.verify()
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    cells, rows, sieges = Table(), Table(), Table()
    captures = CaptureTables()
    with SampleTable(folder / "samples.parquet") as samples:
        for number, (run, trial) in enumerate(analysed_trials(runs)):
            key = {"trial": number, "run": run.path.name, **trial.cell, "repeat": trial.repeat}
            energies = samples.add(run, trial, number)
            cells.append(key | {"took_s": trial.took_s} | trial.values | energies)
            rows.extend(_spread(key, run.rows(trial)))
            captures.add(run, trial, key)
            if _SIEGE in trial.attachments:
                reports = parse_siege(run.attachment(trial, _SIEGE).decode())
                sieges.extend(key | asdict(report) for report in reports)
    captures.flush()
    cells.write(folder / "cells.parquet")
    rows.write(folder / "rows.parquet")
    sieges.write(folder / "siege.parquet")
    captures.connections.write(folder / "connections.parquet")
    captures.steps.write(folder / "steps.parquet")
    Table(_failures(runs)).write(folder / "failures.parquet")
    (folder / "runs.json").write_text(json.dumps([_summary(run) for run in runs], indent=1))


def analysed_trials(runs: Sequence[Run]) -> Iterator[tuple[Run, Trial]]:
    """An imported cell takes the place of the recorded one: two sources are never pooled."""
    imported = [t.cell for run in runs if run.manifest.grid == IMPORTED for t in run.trials()]
    for run in runs:
        for trial in run.trials():
            replaced = any(cell.items() <= trial.cell.items() for cell in imported)
            if run.manifest.grid == IMPORTED or not replaced:
                yield run, trial


def _spread(key: dict[str, Any], columns: dict[str, list[Any]]) -> Iterator[dict[str, Any]]:
    for values in zip(*columns.values(), strict=True):
        yield key | dict(zip(columns, values, strict=True))


def _failures(runs: Sequence[Run]) -> Iterator[dict[str, Any]]:
    for run in runs:
        for attempt in run.journal():
            if attempt.error is not None:
                yield attempt.cell | {"repeat": attempt.repeat, "error": attempt.error}


def _summary(run: Run) -> dict[str, Any]:
    counts = {"finished_trials": sum(1 for _ in run.trials())}
    counts["failed_attempts"] = sum(1 for _ in run.journal()) - counts["finished_trials"]
    counts["size_bytes"] = sum(path.stat().st_size for path in run.files())
    return {"name": run.path.name} | run.manifest.model_dump() | counts
