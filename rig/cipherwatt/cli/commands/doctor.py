"""Check a bench's tools, boards and meters, and say how to fix them. Exits 1 on a failure."""

from collections import Counter
from typing import Annotated

import typer

from cipherwatt.cli.output import JsonFlag, emit, table
from cipherwatt.lab.doctor import examine
from cipherwatt.studies.across.recording import check_study, load_bench


def command(
    bench: Annotated[str, typer.Argument(help="A file in rig/benches/.")] = "local",
    as_json: JsonFlag = False,
) -> None:
    findings = examine(load_bench(bench), check_study)
    checks = [{"part": part, **found._asdict()} for part, found in findings]
    counts = Counter(check["status"] for check in checks)
    emit(
        {"bench": bench, "ok": not counts["fail"], "checks": checks},
        table((list(check.values()) for check in checks), "part", "check", "status", "finding"),
        ", ".join(f"{counts[status]} {status}" for status in ("ok", "unknown", "warn", "fail")),
        as_json=as_json,
        warnings=[f"{c['part']}: {c['message']}" for c in checks if c["status"] == "warn"],
    )
    if counts["fail"]:
        raise typer.Exit(1)
