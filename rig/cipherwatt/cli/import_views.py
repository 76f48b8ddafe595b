"""What `import` prints: the cells that a run has now, or its rows."""

import json
from collections import Counter
from typing import Any

from cipherwatt.cli.output import emit, table
from cipherwatt.runs.store import Run
from cipherwatt.studies.across.importing.batch import Imported


def show_imported(bench: str, study: str, done: Imported, one_row: bool, as_json: bool) -> None:
    counts = Counter(json.dumps(cell) for cell in done.cells)
    cells = [{"cell": json.loads(cell), "repeats": count} for cell, count in counts.items()]
    result: dict[str, Any] = {"run": str(done.path), "added": len(done.added), "known": done.known}
    result["cells"] = cells
    if one_row:
        result |= {"cell": done.added[0], "repeats": done.cells.count(done.added[0])}
    names = list(dict.fromkeys(name for cell in done.cells for name in cell))
    rows = ([*(each["cell"].get(name, "") for name in names), each["repeats"]] for each in cells)
    totals = [("run", done.path), ("rows added", len(done.added)), ("stored before", done.known)]
    views = table(totals), table(rows, *names, "repeats")
    warnings = list(done.warnings)
    if bench == "reference":
        warnings.append("an imported cell takes the place of the same cell of the shipped runs")
    next_step = f"Next: snakemake all --config bench={bench}"
    emit(result, *views, next_step, as_json=as_json, warnings=warnings)


def show_rows(run: Run, as_json: bool) -> None:
    rows: list[dict[str, Any]] = [
        {"row": number, "cell": trial.cell, "files": trial.values["files"]}
        | {"note": trial.values.get("note", ""), "withdrawn": withdrawal is not None}
        | {"reason": withdrawal.values["reason"] if withdrawal else None}
        for number, trial, withdrawal in run.imported_rows()
    ]
    lines = (
        (
            row["row"],
            ", ".join(f"{name}={level}" for name, level in row["cell"].items()),
            row["files"],
            row["note"],
            f"withdrawn: {row['reason']}".removesuffix(": ") if row["withdrawn"] else "counts",
        )
        for row in rows
    )
    view = table(lines, "row", "cell", "files", "note", "state", title=str(run.path))
    emit({"run": str(run.path), "rows": rows}, view, as_json=as_json)
