"""What `import` prints: the cells that a run has now, or its rows."""

import json
from collections import Counter
from typing import Any

from cipherwatt.cli.output import emit, table
from cipherwatt.runs.store import Run
from cipherwatt.studies.across.importing.batch import Imported
from cipherwatt.studies.across.importing.rules import still_needed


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
    views = [table(totals), table(rows, *names, "repeats")]
    result["needs"] = needs = still_needed(bench, study)
    if needs:
        title = "What each claim still needs, for an interval on every ratio"
        views.append(table(_merged(needs), "claim", "cells", "files", "more repeats", title=title))
    warnings = list(done.warnings)
    if bench == "reference":
        warnings.append("an imported cell takes the place of the same cell of the shipped runs")
    next_step = f"Next: snakemake all --config bench={bench}"
    emit(result, *views, next_step, as_json=as_json, warnings=warnings)


def _merged(needs: list[dict[str, Any]]) -> list[tuple[str, ...]]:
    """Cells that differ in one factor share a line, as in `security=rsa|ecdsa`."""
    lines = [
        (need["claim"], need["files"], str(need["more_repeats"]), *cell)
        for need in needs
        for cell in [[f"{name}={level}".lower() for name, level in need["cell"].items()]]
    ]
    for place in reversed(range(3, max(map(len, lines)))):
        joined: dict[tuple[str, ...], tuple[str, ...]] = {}
        for line in lines:
            if first := joined.get(rest := line[:place] + line[place + 1 :]):
                levels = f"{first[place]}|{line[place].partition('=')[2]}"
                line = (*line[:place], levels, *line[place + 1 :])
            joined[rest] = line
        lines = list(joined.values())
    return [(claim, " ".join(cell), files, more) for claim, files, more, *cell in lines]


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
