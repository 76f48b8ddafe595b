"""Add your own traces and captures to a bench: an experiment of your own, or a study's cells."""

from pathlib import Path
from typing import Annotated, Any

import typer

from cipherwatt.analysis.method import LARGEST
from cipherwatt.base.errors import InputError
from cipherwatt.base.names import unknown
from cipherwatt.cli import options
from cipherwatt.cli.import_views import show_imported, show_rows
from cipherwatt.cli.output import JsonFlag
from cipherwatt.runs.store import holds_run
from cipherwatt.studies.across import importing
from cipherwatt.studies.across.importing.sheet import Request, Sheet, read_sheet
from cipherwatt.studies.across.registry import recordings

_Rows = list[int] | None


def command(
    study: Annotated[str, typer.Argument(help="A name for your experiment, or `gateway`.")],
    bench: Annotated[str, typer.Option(help="The bench to add to, new or not.")],
    sheet: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A CSV file with a row for each recording.")
    ] = None,
    cell: Annotated[
        str | None,
        typer.Option(metavar="KEY=VALUE,...", help="Without a sheet: one row's factors."),
    ] = None,
    trace: Annotated[
        list[str] | None, typer.Option(metavar="[ROLE=]FILE", help="That row's meter file.")
    ] = None,
    capture: options.CaptureFile = None,
    requests: Annotated[
        int | None, typer.Option(min=1, max=LARGEST, metavar="N", help="The same as --operations.")
    ] = None,
    voltage: options.Voltage = None,
    shunt: options.Shunt = None,
    rate: options.Rate = None,
    start: options.Start = None,
    end: options.End = None,
    marker: options.Marker = None,
    operations: options.Operations = None,
    idle: options.Idle = None,
    idle_power: options.IdlePower = None,
    skip_gaps: options.SkipGaps = False,
    sensor: options.Sensor = None,
    shunt_tolerance: options.ShuntTolerance = 1.0,
    column: options.Columns = None,
    unit: options.Units = None,
    decimal: options.Decimal = None,
    select: options.Select = None,
    offset: options.Offset = None,
    align: options.Align = None,
    offset_error: options.OffsetError = None,
    address: options.Address = None,
    original_hardware: Annotated[
        bool, typer.Option("--original-hardware", help="The boards are the published study's own.")
    ] = False,
    listing: Annotated[bool, typer.Option("--list", help="Show the rows so far.")] = False,
    withdraw: Annotated[_Rows, typer.Option(metavar="ROW", help="Stop counting this row.")] = None,
    reason: Annotated[str, typer.Option(help="Why it is withdrawn, for the report.")] = "",
    restore: Annotated[_Rows, typer.Option(metavar="ROW", help="Count it again.")] = None,
    as_json: JsonFlag = False,
) -> None:
    asked = dict(locals(), operations=operations or requests)
    one_row = cell or trace or capture
    if sum(map(bool, (sheet, one_row, listing, withdraw, restore))) != 1:
        raise InputError(
            "pass one of: --sheet FILE; --cell with --trace, --capture or both; "
            "--list; --withdraw ROW; --restore ROW"
        )
    if not (sheet or one_row):
        run = importing.imported_run(bench, study)
        if withdraw or restore:
            importing.set_withdrawn(run, withdraw or restore or [], bool(withdraw), reason)
        return show_rows(run, as_json)
    if (
        study not in recordings()
        and not sheet
        and not holds_run(importing.imported_path(bench, study))
    ):
        raise InputError(f"{unknown('study', study, recordings())}. Start your own with --sheet")
    rows = read_sheet(sheet, asked) if sheet else Sheet([_one_row(cell, trace, capture, asked)])
    done = importing.import_rows(
        bench, study, rows.requests, again=bool(sheet), original=original_hardware
    )
    done.warnings[:0] = rows.warnings
    return show_imported(bench, study, done, bool(one_row), as_json)


def _one_row(
    cell: str | None, traces: list[str] | None, capture: Path | None, asked: dict[str, Any]
) -> Request:
    if not (traces or capture):
        raise InputError("nothing to import: pass --trace ROLE=FILE, --capture FILE or both")
    factors = {k.lower(): v for k, v in _pairs("--cell", cell.split(",") if cell else []).items()}
    files = _pairs("--trace", [word if "=" in word else f"={word}" for word in traces or []])
    paths = {role: Path(file).expanduser() for role, file in files.items()}
    return Request("", factors, paths, capture, asked)


def _pairs(flag: str, words: list[str]) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for word in words:
        key, _, value = (part.strip() for part in word.partition("="))
        if not value or key in pairs:
            raise InputError(f"{flag} {word}: write NAME=VALUE, and each name once")
        pairs[key] = value
    return pairs
