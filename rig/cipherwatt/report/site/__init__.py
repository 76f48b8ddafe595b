"""The front page of a bench's results. It neither loads nor links anything outside their folder."""

import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from cipherwatt.runs.store import bench_runs


def write_site(results: Mapping[str, Any], folder: Path) -> None:
    loader = PackageLoader(__package__, ".")
    pages = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    covered = results["covered"]
    page = pages.get_template("index.html").render(
        results,
        parts={name: results["parts"][name] for name in covered},
        others=[name for name in results["parts"] if name not in covered],
        claims=[claim for claim in results["claims"] if claim["study"] in covered],
        raw=_copy_runs(results, folder / "raw"),
    )
    (folder / "index.html").write_text(page, encoding="utf-8")


def _copy_runs(results: Mapping[str, Any], folder: Path) -> dict[str, list[str]]:
    """Copy the runs, so that the results can be handed on whole, and deleted without harm."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    analysed = {run["name"] for run in results["runs"]}
    files = {}
    for run in bench_runs(results["bench"]):
        if run.path.name in analysed:
            (folder / run.path.name).mkdir(parents=True)
            files[run.path.name] = [file.name for file in run.files()]
            for file in run.files():
                shutil.copyfile(file, folder / run.path.name / file.name)
    return files
