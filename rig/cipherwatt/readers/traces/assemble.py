"""The chosen columns of any table, as numbers, to a trace in SI units."""

from collections.abc import Iterator

import numpy as np

from cipherwatt.base.errors import InputError
from cipherwatt.readers.traces import devices, instruments, rates
from cipherwatt.readers.traces.columns import choose_columns
from cipherwatt.readers.traces.model import (
    Block,
    Chunk,
    Floats,
    Options,
    Rows,
    Sampling,
    Trace,
    rows_where,
)
from cipherwatt.readers.traces.roles import Columns, ReadBlocks
from cipherwatt.readers.traces.table import Table
from cipherwatt.readers.traces.timing import Times, epoch_s, time_doubts


@np.errstate(all="ignore")
def table_trace(
    whole: Table, options: Options, read_blocks: ReadBlocks, format: str, row_name: str
) -> Trace:
    labels = devices.label_columns(whole, options.select)
    table = devices.selected(whole, labels)
    instrument = instruments.recognise(table)
    columns = choose_columns(table, options, instrument)
    devices.refuse_interleaved(table, columns | labels)
    labels = {role: c for role, c in labels.items() if c.label != devices.EVERY_ROW}
    metadata = instruments.metadata(table)
    means = instrument.sampling is Sampling.INTERVAL_MEAN
    power_name = columns["power"].name.lower() if "power" in columns else ""
    rate_hz = options.rate_hz or instrument.rate_hz or 1
    apart = not means and rates.logged_apart(table, columns)
    doubts = list(time_doubts(table, columns, options, instrument))

    def stream(columns: Columns, notes: list[str]) -> Iterator[Block]:
        """The selected rows in SI units, each with its time."""
        times, count = Times(table, columns, rate_hz), 0
        for rows, values in read_blocks(columns | labels, notes):
            if labels:
                rows, values = rows_where(devices.have_labels(values, labels), rows, values)
            if not len(rows):
                continue
            if means and not count:
                values = _with_start(values)
            count += len(rows)
            # What overflows is infinite, and is then reported as a missing value.
            with np.errstate(all="ignore"):
                values = _in_si(values, columns)
                values["time"] = times(values, len(rows))
            yield rows, values
        if labels and not count:
            raise devices.no_such_rows(whole, labels)

    def read(notes: list[str]) -> Iterator[Chunk]:
        notes += doubts
        blocks = rates.merged(table, columns, stream, notes) if apart else stream(columns, notes)
        for rows, values in blocks:
            yield _chunk(rows, values, columns, options)

    return Trace(
        name=table.name,
        format=format,
        read=read,
        row_name=row_name,
        sampling=instrument.sampling,
        averaged_power=(means or "avg" in power_name) and options.voltage_v is None,
        gapless=means and "cipherwatt-samples" in metadata,
        provenance=instruments.provenance(table),
        metadata=metadata,
        columns={role: str(column) for role, column in (columns | labels).items()},
        numbered="index" in columns,
        epoch_s=epoch_s(whole, table, columns, metadata),
    )


def constant(value: float | None, length: int) -> Floats | None:
    return None if value is None else np.broadcast_to(np.float64(value), length)


def _in_si(values: dict[str, Floats], columns: Columns) -> dict[str, Floats]:
    si = {}
    for role in values.keys() & columns.keys():
        si[role] = values[role]
        if f"{role} unit" in values:
            si[role] = values[role] / values[f"{role} unit"]
        elif (unit := columns[role].unit) and unit.per_si != 1:
            si[role] = values[role] / unit.per_si
    return si


def _with_start(values: dict[str, Floats]) -> dict[str, Floats]:
    """The row that only marks the start may be without readings."""
    filled = {role: column.copy() for role, column in values.items()}
    for role in filled.keys() & {"current", "voltage", "power"}:
        filled[role][:1] = np.nan_to_num(filled[role][:1])
    return filled


@np.errstate(all="ignore")
def _chunk(rows: Rows, values: dict[str, Floats], columns: Columns, options: Options) -> Chunk:
    current, marker = values.get("current"), values.get("marker")
    other = values.get("current check")
    if "shunt" in values and options.shunt_ohms:
        current = values["shunt"] / options.shunt_ohms
    if "shunt check" in values and options.shunt_ohms:
        other = values["shunt check"] / options.shunt_ohms
    if marker is not None and (digit := columns["marker"].digit) is not None:
        marker = marker // 10**digit % 10
    return Chunk(
        row=rows,
        time_s=values["time"],
        current_a=current,
        voltage_v=values.get("voltage", constant(options.voltage_v, len(rows))),
        power_w=values.get("power"),
        overflow=values["overflow"] > 0 if "overflow" in values else None,
        marker=None if marker is None else marker > 0.5,
        other_current_a=other,
    )


def refuse_table_options(name: str, options: Options) -> None:
    if options.columns or options.units or options.select:
        raise InputError(
            f"{name}: this format fixes its columns and units. Drop --column, --unit and --select."
        )
