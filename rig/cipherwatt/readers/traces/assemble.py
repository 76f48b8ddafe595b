"""The chosen columns of any table, as numbers, to a trace in SI units."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from cipherwatt.base.errors import InputError
from cipherwatt.readers.traces import clock, instruments
from cipherwatt.readers.traces.columns import UNIX_TIME_S, Columns, choose_columns
from cipherwatt.readers.traces.model import Chunk, Floats, Options, Rows, Sampling, Trace
from cipherwatt.readers.traces.table import Table

Block = tuple[Rows, dict[str, Floats]]
"""Row numbers, and each role's values in its column's unit. Dates and times are in seconds."""


def table_trace(
    table: Table,
    options: Options,
    read_blocks: Callable[[Columns, list[str]], Iterable[Block]],
    format: str,
    row_name: str,
) -> Trace:
    instrument = instruments.recognise(table)
    columns = choose_columns(table, options, instrument)
    metadata = instruments.metadata(table)
    rate_hz = options.rate_hz or instrument.rate_hz or 1
    means = instrument.sampling is Sampling.INTERVAL_MEAN
    power_name = columns["power"].name.lower() if "power" in columns else ""

    def read(notes: list[str]) -> Iterator[Chunk]:
        times = _Times(table, columns, rate_hz)
        opening = means
        for rows, values in read_blocks(columns, notes):
            if not len(rows):
                continue
            if opening:
                values, opening = _with_start(values), False
            # What overflows is infinite, and is then reported as a missing value.
            with np.errstate(all="ignore"):
                si = _in_si(values, columns)
                chunk = _chunk(rows, times(si, len(rows)), si, columns, options)
            yield chunk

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
        columns={role: str(column) for role, column in columns.items()},
        numbered="index" in columns,
    )


def constant(value: float | None, length: int) -> Floats | None:
    return None if value is None else np.broadcast_to(np.float64(value), length)


class _Times:
    def __init__(self, table: Table, columns: Columns, rate_hz: float) -> None:
        self._rate_hz, self._count = rate_hz, 0
        self._origin_s: float | None = None
        self._unwrap = clock.Unwrapper(clock.COUNTER_PERIODS_S, slack=1 / 64)
        if (time := columns.get("time")) and not time.unit:
            period = None if "date" in columns else clock.period_s(table.first(time.index))
            self._unwrap = clock.Unwrapper((period,) if period else (), slack=1 / 4)

    def __call__(self, values: dict[str, Floats], length: int) -> Floats:
        if "time" not in values:
            counted = np.arange(self._count, self._count + length, dtype=np.float64)
            self._count += length
            return values.get("index", counted) / self._rate_hz
        time = values["time"]
        if self._origin_s is None and len(known := time[np.isfinite(time)]):
            self._origin_s = known[0] if known[0] > UNIX_TIME_S[0] else 0
        return self._unwrap(time - self._origin_s if self._origin_s else time)


def _in_si(values: dict[str, Floats], columns: Columns) -> dict[str, Floats]:
    units = {role: columns[role].unit for role in values}
    return {r: v / u.per_si if (u := units[r]) and u.per_si != 1 else v for r, v in values.items()}


def _with_start(values: dict[str, Floats]) -> dict[str, Floats]:
    """The row that only marks the start may be without readings."""
    filled = {role: column.copy() for role, column in values.items()}
    for role in filled.keys() & {"current", "voltage", "power"}:
        filled[role][:1] = np.nan_to_num(filled[role][:1])
    return filled


def _chunk(
    rows: Rows, time: Floats, values: dict[str, Floats], columns: Columns, options: Options
) -> Chunk:
    current, marker = values.get("current"), values.get("marker")
    if "shunt" in values and options.shunt_ohms:
        current = values["shunt"] / options.shunt_ohms
    if marker is not None and (digit := columns["marker"].digit) is not None:
        marker = marker // 10**digit % 10
    return Chunk(
        row=rows,
        time_s=time,
        current_a=current,
        voltage_v=values.get("voltage", constant(options.voltage_v, len(rows))),
        power_w=values.get("power"),
        overflow=values["overflow"] > 0 if "overflow" in values else None,
        marker=None if marker is None else marker > 0.5,
    )


def refuse_table_options(name: str, options: Options) -> None:
    if options.columns or options.units:
        raise InputError(
            f"{name}: this format fixes its columns and units. Drop --column and --unit."
        )
