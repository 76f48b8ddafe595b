"""Add your own traces and capture to a bench, as one repeat of a study's cell."""

from pathlib import Path
from typing import Annotated

import typer

from cipherwatt.base.errors import InputError
from cipherwatt.cli.options import (
    Columns,
    Decimal,
    End,
    Rate,
    Shunt,
    Start,
    Units,
    Voltage,
    how_to_read,
    window_of,
)
from cipherwatt.cli.output import JsonFlag, emit, table
from cipherwatt.studies.across.importing import add_repeat
from cipherwatt.studies.across.importing.cells import find_cell
from cipherwatt.studies.across.importing.files import Repeat


def command(
    study: Annotated[str, typer.Argument(help="The study that the files belong to.")],
    bench: Annotated[str, typer.Option(help="The bench to add them to, new or not.")],
    cell: Annotated[str, typer.Option(metavar="KEY=VALUE,...", help="The cell's parameters.")],
    trace: Annotated[
        list[str] | None, typer.Option(metavar="ROLE=FILE", help="One side's meter file.")
    ] = None,
    capture: Annotated[Path | None, typer.Option(help="A capture of the cell's traffic.")] = None,
    requests: Annotated[
        int | None, typer.Option(min=1, max=10**12, help="Requests in the traces.")
    ] = None,
    voltage: Voltage = None,
    shunt: Shunt = None,
    rate: Rate = None,
    start: Start = None,
    end: End = None,
    column: Columns = None,
    unit: Units = None,
    decimal: Decimal = None,
    as_json: JsonFlag = False,
) -> None:
    if not (trace or capture):
        raise InputError("nothing to import: pass --trace ROLE=FILE, --capture FILE or both")
    params = find_cell(study, _pairs("--cell", cell.split(",")))
    traces = {
        role: Path(file).expanduser() for role, file in _pairs("--trace", trace or []).items()
    }
    options = how_to_read(voltage, shunt, rate, column, unit, decimal)
    repeat = Repeat(study, params, requests, options, window_of(start, end))
    if traces:
        repeat.add_traces(traces)
    if capture:
        repeat.add_capture(capture)
    run, repeats = add_repeat(bench, repeat)
    rows = [("run", run.path), *params.items(), ("repeats", repeats)]
    result = {"run": str(run.path), "cell": params, "repeats": repeats}
    emit(result, table(rows), as_json=as_json, warnings=repeat.warnings)


def _pairs(flag: str, words: list[str]) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for word in words:
        key, _, value = (part.strip() for part in word.partition("="))
        if not value or key in pairs:
            raise InputError(f"{flag} {word}: write NAME=VALUE, and each name once")
        pairs[key] = value
    return pairs
