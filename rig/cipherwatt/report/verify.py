"""Checking a bench: its raw data against the checksums, its tables against expected values."""

import shutil
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from cipherwatt.base import project
from cipherwatt.base.errors import InputError
from cipherwatt.report.staleness import staleness
from cipherwatt.runs.store import bench_runs

TOLERANCE = 1e-6
"""Relative. The analysis is deterministic, so this allows for floating point alone."""
INTERVAL_TOLERANCE = 0.02
"""For an interval's ends, because another scipy may draw other bootstrap samples."""
_NEGLIGIBLE = 1e-15
_PROSE = "reason"
"""It spells intervals out again, rounded, so only its words must agree."""
_VERDICTS_AND_TABLES = ("claims.csv", "tables/*/*.csv")
_EVERY_CSV = ("*.csv", "tables/*/*.csv", "figures/*/*.csv")


@dataclass(frozen=True)
class Check:
    name: str
    passed: bool
    detail: str


def verify(bench: str) -> Iterator[Check]:
    yield from _check_runs(bench)
    results, expected = project.results_dir(bench), _expected_dir(bench)
    if not expected.is_dir():
        raise InputError(f"bench {bench} has no expected values. Build it, then pass --update once")
    if not _tables(results, _VERDICTS_AND_TABLES):
        yield Check("results", False, f"none yet: run `snakemake all --config bench={bench}`")
        return
    stale = staleness(bench)
    yield Check("results", not stale, stale or "built from these runs")
    patterns = _VERDICTS_AND_TABLES if lacks_figures(bench) else _EVERY_CSV
    for name in sorted({*_tables(expected, patterns), *_tables(results, patterns)}):
        if absent := [folder for folder in (expected, results) if not (folder / name).exists()]:
            yield Check(name, False, f"missing from {absent[0]}")
            continue
        try:
            yield _check_table(name, pd.read_csv(results / name), pd.read_csv(expected / name))
        except ValueError as error:
            yield Check(name, False, f"it or the expected one is no table: {error}")


def lacks_figures(bench: str) -> bool:
    """Whether the expected values were taken by a release that kept only verdicts and tables."""
    return _expected_dir(bench).is_dir() and not (_expected_dir(bench) / "figures").is_dir()


def update(bench: str) -> None:
    """Take the tables as they are now for the expected ones."""
    results, expected = project.results_dir(bench), project.root() / "data" / "expected" / bench
    if not (results / "claims.csv").exists():
        raise InputError(f"nothing to expect yet: run `snakemake all --config bench={bench}` first")
    if stale := staleness(bench):
        raise InputError(f"the results are {stale}")
    shutil.rmtree(expected, ignore_errors=True)
    (expected / "figures").mkdir(parents=True)
    for name in _tables(results, _EVERY_CSV):
        (expected / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(results / name, expected / name)


def _expected_dir(bench: str) -> Path:
    own, shipped = (root / "data" / "expected" / bench for root in (project.root(), project.SOURCE))
    return own if own.is_dir() else shipped


def _tables(folder: Path, patterns: Iterable[str]) -> list[str]:
    paths = (path for pattern in patterns for path in folder.glob(pattern))
    return [path.relative_to(folder).as_posix() for path in paths]


def _check_runs(bench: str) -> Iterator[Check]:
    if not (runs := bench_runs(bench)):
        raise InputError(f"bench {bench} has no runs. Check its name, or record it first")
    for run in runs:
        name = f"raw/{run.path.name}"
        try:
            run.verify()
        except InputError as error:
            yield Check(name, False, str(error))
        else:
            count = len(run.manifest.checksums)
            yield Check(
                name, count > 0, f"{count} checksums" if count else "unfinished: no checksums"
            )


def _check_table(name: str, ours: pd.DataFrame, expected: pd.DataFrame) -> Check:
    added = ours.columns.difference(expected.columns)
    if list(ours.columns.drop(added)) != list(expected) or len(ours) != len(expected):
        found, wanted = (f"{len(t)} rows of {', '.join(t.columns)}" for t in (ours, expected))
        return Check(name, False, f"{found}, but expected {wanted}")
    for column in expected.columns:
        found_column, wanted_column = ours[column], expected[column]
        if found_column.dtype.kind in "if" and wanted_column.dtype.kind in "if":
            tolerance = INTERVAL_TOLERANCE if column in ("low", "high") else TOLERANCE
            agree = np.isclose(found_column, wanted_column, tolerance, _NEGLIGIBLE, equal_nan=True)
        else:
            agree = (_words(found_column) == _words(wanted_column)).to_numpy()
        if not agree.all():
            row = int(agree.argmin())
            place = f"line {row + 2}, {column}"
            return Check(name, False, f"{place}: {found_column[row]}, not {wanted_column[row]}")
    # A later release may add columns to a table that an earlier one took as expected.
    unchecked = f"; no expected values for {', '.join(added)}" if len(added) else ""
    return Check(name, True, f"{len(expected)} rows{unchecked}")


def _words(column: "pd.Series[Any]") -> "pd.Series[str]":
    text = column.map(str)
    return text.str.replace(r"[\d.,]*\d", "#", regex=True) if column.name == _PROSE else text
