"""Logged samples to spans that can be integrated: no holes, time only forwards, faults marked."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from cipherwatt.analysis.energy.spans import Fault, Readings, Span
from cipherwatt.base.errors import InputError
from cipherwatt.readers.traces.model import Chunk, Flags, Floats, Trace

PACE_SAMPLES = 10_000
GAP_FACTOR = 4
"""A gap is this many times longer than the step that nine in ten of the first samples keep to."""
MAX_ROWS_A_TICK = 1_000_000
OVERRANGE = 1e30
"""SCPI instruments log 9.9e37 where they have no reading."""
NEGATIVE_V = -0.1
"""Beyond the offset of a meter whose supply is off."""


class Timeline:
    """One pass over a trace. What it yields adds up the same for any size of chunk."""

    def __init__(self, trace: Trace, skip_gaps: bool) -> None:
        self.trace = trace
        self.skip_gaps = skip_gaps
        self.notes: list[str] = []
        self.start_s = self.end_s = math.nan
        self.missing_rows = 0
        self.first_missing_row = 0
        self.coarse = False
        """Most rows share their timestamp, so they are spread evenly over their tick."""
        self.number_step_s = math.inf
        """From one sample number to the next, if they give the time."""
        self.tick_s = self._gap_s = math.inf
        self._shift_s = 0.0

    def __iter__(self) -> Iterator[Span]:
        for readings in self._overlapping(self._paced(self._complete())):
            span = self._span(readings)
            self.end_s = float(span.time_s[-1])
            yield span

    def _complete(self) -> Iterator[Readings]:
        """Drops rows with a missing value, and marks the sample that follows them."""
        after_missing = False
        for chunk in filter(len, self.trace.read(self.notes)):
            readings = _readings(chunk, self.trace.averaged_power)
            readings.faults[0] |= Fault.MISSING * after_missing
            present = _present(readings)
            after_missing = present is not None and not present[-1]
            if present is not None:
                self.missing_rows += int(np.count_nonzero(~present))
                self.first_missing_row = self.first_missing_row or int(chunk.row[~present][0])
                readings.faults[1:][~present[:-1]] |= Fault.MISSING.value
                readings = readings[present]
            if len(readings):
                yield readings

    def _paced(self, stream: Iterator[Readings]) -> Iterator[Readings]:
        """Learns the usual step from the first samples, and passes all of them on."""
        head, count = [], 0
        while count < PACE_SAMPLES and (readings := next(stream, None)):
            head.append(readings)
            count += len(readings)
        if not head:
            wanted = "; ".join(self.trace.columns.values())
            cause = f"no row has a number of a size under {OVERRANGE:g} for each of: {wanted}"
            cause = cause if self.missing_rows else "it has no samples"
            raise InputError(f"{self.trace.name}: {cause}. Record or export it again.")
        self.start_s = float(head[0].time_s[0])
        steps = np.diff(np.concatenate([part.time_s for part in head])[:PACE_SAMPLES])
        forward = np.sort(steps[steps > 0])
        if np.count_nonzero(steps < 0) > len(forward):
            raise InputError(
                f"{self.trace.name}: time runs backwards in most rows. Sort them oldest first."
            )
        self.coarse = int(np.count_nonzero(steps == 0)) > 0.6 * len(steps)
        if len(forward):
            self.tick_s = forward[(len(forward) - 1) // 2]
            if self.trace.numbered:
                self.number_step_s = forward[0]
            if not self.trace.gapless:
                # The margin keeps rounding from deciding on a step of exactly the limit.
                self._gap_s = GAP_FACTOR * 1.01 * forward[(len(forward) - 1) * 9 // 10]
        return itertools.chain(head, stream)

    def _overlapping(self, stream: Iterator[Readings]) -> Iterator[Readings]:
        """Each part begins with the last sample of the one before, the first with its own twin."""
        carry = None
        for readings in stream:
            if carry and len(readings) > 1 and not self.coarse:
                yield carry.join(readings[:1])  # As a part of its own, it spares copying the rest.
            else:
                readings = (carry or readings[:1]).join(readings)
            last = len(readings) - 1
            if self.coarse:
                # The rows of the last tick wait until the next tick says how many they are.
                earlier = np.flatnonzero(readings.time_s != readings.time_s[-1])
                last = int(earlier[-1]) + 1 if len(earlier) else 0
            carry = readings[last:]
            if len(carry) > MAX_ROWS_A_TICK:
                raise InputError(
                    f"{self.trace.name}, {self.trace.row_name} {carry.row[0]}: the clock stands "
                    "still from here. Choose another time column, or pass --rate HZ."
                )
            if last:
                yield readings[: last + 1]
        if carry and len(carry) > 1:
            yield carry

    def _span(self, readings: Readings) -> Span:
        time, faults = readings.time_s, readings.faults[1:]
        widths = np.diff(time)
        if self._shift_s or widths.min() <= 0:
            faults[(widths == 0) & (np.diff(readings.row) > 0)] |= Fault.REPEAT.value
            faults[widths < 0] |= Fault.STEP_BACK.value
            shifts = self._shift_s + np.append(0, np.cumsum(-widths.clip(max=0)))
            faults[shifts[1:] > 0] |= Fault.AFTER_STEP_BACK.value
            self._shift_s = float(shifts[-1])
            time, widths = np.maximum.accumulate(time + shifts), widths.clip(min=0)
        gaps = np.flatnonzero(widths > self._gap_s)
        if self.trace.numbered:
            skips = np.flatnonzero(widths > 1.5 * self.number_step_s)
            unexplained = (widths[skips] <= self._gap_s) & (faults[skips] & Fault.MISSING == 0)
            faults[skips[unexplained]] |= Fault.SKIPPED_NUMBER.value
        if self.coarse:
            time = self._spread(time, readings)
            widths = np.diff(time)
        faults[gaps] |= Fault.GAP.value
        if self.skip_gaps:
            widths[gaps] = 0
        columns = vars(replace(readings, time_s=time))
        return Span(**columns, widths_s=widths, sampling=self.trace.sampling, samples=len(widths))

    def _spread(self, time: Floats, logged: Readings) -> Floats:
        has_twin = logged.row[0] == logged.row[1]
        starts = np.append(int(has_twin), np.flatnonzero(np.diff(logged.time_s)) + 1)
        sizes = np.diff(starts, append=len(time))
        ticks = np.diff(time[starts], append=time[-1]).clip(max=self.tick_s)
        places = np.arange(starts[0], len(time)) - np.repeat(starts, sizes)
        spread = time.copy()
        spread[starts[0] :] += places * np.repeat(ticks / sizes, sizes)
        return spread


def _readings(chunk: Chunk, averaged_power: bool) -> Readings:
    current, power, other = chunk.current_a, chunk.power_w, None
    with np.errstate(all="ignore"):
        if chunk.voltage_v is not None and current is not None:
            # V × I keeps the sign and the resolution that power registers lose.
            power, other = current * chunk.voltage_v, power
            if other is not None and averaged_power:
                power, other = other, power
        elif chunk.voltage_v is not None and power is not None:
            current = np.where(power == 0, 0, power / chunk.voltage_v)
    faults = np.zeros(len(chunk), np.uint8)
    if chunk.overflow is not None:
        faults[chunk.overflow] = Fault.OVERFLOW
    if chunk.voltage_v is not None and not _least(chunk.voltage_v) >= NEGATIVE_V:
        faults[chunk.voltage_v < NEGATIVE_V] |= Fault.NEGATIVE_VOLTAGE.value
    return Readings(
        chunk.row, chunk.time_s, faults, current, power, other, chunk.marker, chunk.other_current_a
    )


def _least(values: Floats) -> float:
    """A constant is one value that is broadcast, and numpy would go through every repeat."""
    return float(values.min() if values.strides[0] else values[0])


def _present(readings: Readings) -> Flags | None:
    """The rows that have every value, or None if all do."""
    columns = [c for c in (readings.time_s, readings.current_a, readings.power_w) if c is not None]
    if all(values.min() > -OVERRANGE and values.max() < OVERRANGE for values in columns):
        return None
    present: Flags = np.all([np.abs(values) < OVERRANGE for values in columns], axis=0)
    return present
