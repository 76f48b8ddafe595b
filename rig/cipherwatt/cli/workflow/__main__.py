"""The jobs that the rules run. Each imports only what it needs."""

import gc
import sys
from pathlib import Path

from cipherwatt.workflow import explained


def ingest(folder: str, *runs: str) -> None:
    from cipherwatt.ingest import ingest
    from cipherwatt.runs.store import Run

    ingest([Run(Path(run)) for run in runs], Path(folder))


def notebook(bench: str, source: str) -> None:
    from cipherwatt.report.execute import execute_notebook

    execute_notebook(Path(source), bench)


def publish(bench: str, *notebooks: str) -> None:
    from cipherwatt.report.publish import publish

    publish(bench, notebooks)


if __name__ == "__main__":
    gc.set_threshold(100_000)
    job, *arguments = sys.argv[1:]
    with explained():
        globals()[job](*arguments)
