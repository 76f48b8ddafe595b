"""A table's time axis, and what the rest of its head says against it."""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress

import numpy as np

from cipherwatt.readers.traces import clock
from cipherwatt.readers.traces.instruments import Instrument
from cipherwatt.readers.traces.lines import start_clock
from cipherwatt.readers.traces.model import Floats, Options
from cipherwatt.readers.traces.roles import Column, Columns
from cipherwatt.readers.traces.table import Table
from cipherwatt.readers.traces.units import Unit

UNIX_TIME_S = (1e9, 4e9)


class Times:
    """Seconds on the trace's axis, from a time column, sample numbers or the count of rows."""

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


def seconds_of(table: Table, time: Column) -> Floats:
    return table.clock(time.index) / (time.unit.per_si if time.unit else 1)


def origin_s(table: Table, time: Column) -> float:
    """What `Times` counts this column from."""
    first = float(next(filter(np.isfinite, seconds_of(table, time)), 0))
    return first if not time.unit or first > UNIX_TIME_S[0] else 0


def epoch_s(
    whole: Table, selected: Table, columns: Columns, metadata: Mapping[str, str]
) -> float | None:
    """The Unix time of the axis's zero."""
    with suppress(KeyError, ValueError):
        if math.isfinite(stated := float(metadata["epoch_s"])):
            return stated
    if moments := start_clock(whole, columns):
        return moments.epoch_s
    return (origin_s(selected, columns["time"]) or None) if "time" in columns else None


def time_doubts(
    table: Table, columns: Columns, options: Options, instrument: Instrument
) -> Iterator[str]:
    time = columns.get("time")
    if not time or not time.unit or "time unit" in columns:
        return
    step_s = _mean_step_s(table, time.index, time.unit)
    if "time" not in options.units:
        if "time" in instrument.true_units:
            yield (
                f"{time.name!r} is read in {time.unit.symbol}, which is what this meter's "
                "software writes under that name; --unit time=UNIT overrides that"
            )
        elif step_s and instrument.rate_hz and _is_a_prefix_off(step_s * instrument.rate_hz):
            yield (
                f"{time.name!r} gives {1 / step_s:.3g} samples a second, but the file states "
                f"{instrument.rate_hz:.3g}: if its unit is wrong, pass --unit time=UNIT"
            )
    headings = map(table.heading, range(len(table.names)))
    clocks = {i: unit for i, (role, unit) in enumerate(headings) if role == "time" and unit}
    if "time" in options.columns or not step_s or table.own_clocks(list(clocks)):
        return
    clocks.pop(time.index, None)
    for index, unit in clocks.items():
        other_s = _mean_step_s(table, index, unit)
        if other_s and len(set(table.values(index))) > 10 and abs(other_s / step_s - 1) > 0.2:
            yield (
                f"the time is from {time.name!r}, but {table.names[index]!r} runs "
                f"{other_s / step_s:.3g} times as fast; --column time=NAME chooses"
            )


def _mean_step_s(table: Table, column: int, unit: Unit) -> float:
    """Zero unless the column runs only forwards."""
    times = table.numbers(column)
    steps = np.diff(times[np.abs(times) < 1e30])
    return float(steps.mean()) / unit.per_si if len(steps) and steps.min() >= 0 else 0


def _is_a_prefix_off(factor: float) -> bool:
    return any(math.isclose(factor, wrong, rel_tol=0.2) for wrong in (1e-6, 1e-3, 1e3, 1e6))
