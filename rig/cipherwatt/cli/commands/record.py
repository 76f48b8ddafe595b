"""Record one study on a bench, or go on with an unfinished recording."""

import ctypes
import signal
import sys
from typing import Annotated

import typer

from cipherwatt.base import project
from cipherwatt.base.errors import InputError
from cipherwatt.cli.output import JsonFlag, emit, table
from cipherwatt.runs.plan import Grid
from cipherwatt.studies.across.recording import find_campaign


def command(
    study: Annotated[str, typer.Argument(help="The study to record.")],
    bench: Annotated[str, typer.Option(help="A file in rig/benches/.")] = "local",
    grid: Annotated[Grid, typer.Option()] = "standard",
    run: Annotated[str | None, typer.Option(help="A name that starts a new run.")] = None,
    shard: Annotated[tuple[int, int] | None, typer.Option(hidden=True)] = None,
    as_json: JsonFlag = False,
) -> None:
    campaign = find_campaign(bench, study, grid, run)
    _stop_with_parent()
    if shard:
        try:
            campaign.record_shard(*shard)
        except InputError as error:
            # Every recording waits for every shard. This study's own will do the rest, or stop.
            emit({}, as_json=False, warnings=[f"left to the recording of {study}: {error}"])
        return
    warnings = campaign.check_finished() if campaign.finished else []
    recorded = campaign.record()
    planned, counted = recorded.manifest.planned_trials, sum(1 for _ in recorded.trials())
    result = {"run": str(recorded.path), "planned_trials": planned, "finished_trials": counted}
    if lost := planned - counted:
        warnings.append(f"{lost} trials failed every attempt; the journal has the causes")
    if bench == "reference" and project.root() != project.SOURCE:
        warnings.append("this project's own `reference` takes the place of all the shipped runs")
    emit(
        result,
        table([("run", recorded.path), ("trials", f"{counted} of {planned}")]),
        as_json=as_json,
        warnings=warnings,
    )


def _stop_with_parent() -> None:
    """If Snakemake is killed, clean up and leave, instead of holding the bench as an orphan."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM))
    if sys.platform == "linux":
        pr_set_pdeathsig = 1
        ctypes.CDLL(None).prctl(pr_set_pdeathsig, signal.SIGTERM)
