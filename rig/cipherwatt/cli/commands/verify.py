"""Check the raw data's checksums, then the rebuilt results against the expected values."""

from dataclasses import asdict
from typing import Annotated

import typer

from cipherwatt.base.names import check_name
from cipherwatt.cli.output import JsonFlag, emit, printable
from cipherwatt.report import verify


def command(
    bench: Annotated[str, typer.Option(help="The bench to check.")] = "reference",
    update: Annotated[
        bool, typer.Option("--update", help="First take today's tables for the expected ones.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    check_name("bench", bench)
    if update:
        verify.update(bench)
    checks = list(verify.verify(bench))
    failed = sum(not check.passed for check in checks)
    lines = [f"{'pass' if c.passed else 'FAIL'}  {c.name}: {c.detail}" for c in checks]
    lines.append(
        f"{len(checks) - failed} passed, {failed} failed. Relative tolerance: "
        f"{verify.TOLERANCE:g} on values, {verify.INTERVAL_TOLERANCE:g} on the ends of intervals."
    )
    unchecked = "the expected values have no figures, so none was checked. Pass --update once"
    warnings = [unchecked] if verify.lacks_figures(bench) else []
    result = {"passed": not failed, "checks": [asdict(check) for check in checks]}
    emit(result, *map(printable, lines), as_json=as_json, warnings=warnings)
    raise typer.Exit(1 if failed else 0)
