"""Small experiments, from a sheet to tidy tables."""

from cipherwatt.runs.ingest import ingest
from cipherwatt.runs.store import chosen_runs
from cipherwatt.runs.tables import Tables
from cipherwatt.studies.across.experiment.analysis import Results
from support.traces import csv


def write_trace(path, joules):
    """Of one second, at 2 V if it is read so."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(csv("time_s,current_a", [(t / 4, joules / 2) for t in range(5)]))
    return path.name


def results(project):
    ingest(chosen_runs("desk")["libs"], project / "results/desk/tidy/libs")
    return Results(Tables("desk", "libs"))
