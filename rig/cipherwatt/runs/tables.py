"""Reading a study's tables: a bench's tidy ones, and those that its paper published."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from cipherwatt.analysis.stats import select
from cipherwatt.analysis.tables import with_cells
from cipherwatt.base import project
from cipherwatt.base.labels import Basis, Provenance
from cipherwatt.runs.format import IMPORTED, Trial
from cipherwatt.runs.store import Run, chosen_runs


class Tables:
    """The tables of `study`, unless a call names another."""

    def __init__(self, bench: str, study: str) -> None:
        self.bench, self.study = bench, study

    def read(self, table: str, study: str | None = None, **where: object) -> pd.DataFrame:
        """A tidy table of this bench (docs/formats.md lists them); empty if it was not recorded."""
        return read_tidy(self._tidy(study), table, **where)

    def rows_with_cells(self, study: str | None = None) -> pd.DataFrame:
        return with_cells(self.read("cells", study), self.read("rows", study))

    def published(self, table: str, study: str | None = None) -> pd.DataFrame:
        path = self.published_folder(study) / f"{table}.csv"
        return pd.read_csv(path).assign(provenance=Provenance.PUBLISHED.value)

    def published_folder(self, study: str | None = None) -> Path:
        return project.PUBLISHED / (study or self.study)

    def manifest(self, study: str | None = None) -> dict[str, Any]:
        """The manifest of the run that is analysed; empty if there is none."""
        return next(iter(self.manifests(study)), {})

    def manifests(self, study: str | None = None) -> list[dict[str, Any]]:
        """That of the recording, and then that of the imported cells."""
        path = self._tidy(study) / "runs.json"
        return json.loads(path.read_text()) if path.exists() else []

    @property
    def basis(self) -> Basis:
        return Basis(self.manifest().get("basis", Basis.STAND_IN))

    @property
    def chosen_profile(self) -> str | None:
        """The name of the power profile that `--config profile` gave this study's recordings."""
        tidy = self._tidy(None)
        names = (self.study, *(path.name for path in tidy.parent.glob(f"{self.study}@*")))
        return next(filter(None, (self.manifest(n).get("chosen_profile") for n in names)), None)

    def with_chosen_profile(self, table: pd.DataFrame) -> pd.DataFrame:
        """With a column `profile` for its modelled rows, if one was chosen."""
        if table.empty or not (name := self.chosen_profile):
            return table
        return table.assign(profile=table["provenance"].map({Provenance.MODELLED.value: name}))

    def _tidy(self, study: str | None) -> Path:
        return project.results_dir(self.bench) / "tidy" / (study or self.study)


class RawTables(Tables):
    """`cells` and `rows` straight from the raw runs, without what samples and captures add.

    So a command needs no build first, and no tshark.
    """

    def runs(self, study: str | None = None) -> list[Run]:
        return chosen_runs(self.bench).get(study or self.study, [])

    def read(self, table: str, study: str | None = None, **where: object) -> pd.DataFrame:
        trials = list(keyed_trials(self.runs(study)))
        if table == "cells":
            return select(pd.DataFrame(key | trial.values for _, trial, key in trials), **where)
        return select(pd.DataFrame(row for trial in trials for row in trial_rows(*trial)), **where)


def read_tidy(folder: Path, table: str, **where: object) -> pd.DataFrame:
    path = folder / f"{table}.parquet"
    filters = [(column, "==", value) for column, value in where.items()] or None
    return pd.read_parquet(path, filters=filters) if path.exists() else pd.DataFrame()


def keyed_trials(runs: Sequence[Run]) -> Iterator[tuple[Run, Trial, dict[str, Any]]]:
    """The trials to analyse, each with the columns that identify it, once the runs prove intact.

    An imported cell takes the place of the recorded one: two sources are never pooled.
    """
    for run in runs:
        run.verify()
    imported = [t.cell for run in runs if run.manifest.grid == IMPORTED for t in run.trials()]
    analysed = (
        (run, trial)
        for run in runs
        for trial in run.trials()
        if run.manifest.grid == IMPORTED
        or not any(c.items() <= trial.cell.items() for c in imported)
    )
    for number, (run, trial) in enumerate(analysed):
        yield (
            run,
            trial,
            {"trial": number, "run": run.path.name, **trial.cell, "repeat": trial.repeat},
        )


def trial_rows(run: Run, trial: Trial, key: dict[str, Any]) -> Iterator[dict[str, Any]]:
    columns = run.rows(trial)
    for values in zip(*columns.values(), strict=True):
        yield key | dict(zip(columns, values, strict=True))
