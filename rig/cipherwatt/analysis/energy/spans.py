"""Stretches of a trace that are ready to be integrated or cut to a window."""

import math
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from cipherwatt.analysis.energy.totals import Totals
from cipherwatt.readers.traces.model import Flags, Floats, Samples, Sampling


class Fault(IntEnum):
    """Bits on a sample that describe the interval before it."""

    GAP = 1
    REPEAT = 2
    STEP_BACK = 4
    AFTER_STEP_BACK = 8
    OVERFLOW = 16
    MISSING = 32
    SKIPPED_NUMBER = 64
    NEGATIVE_VOLTAGE = 128


@dataclass(frozen=True)
class Readings(Samples):
    faults: NDArray[np.uint8]
    current_a: Floats | None = None
    power_w: Floats | None = None
    other_power_w: Floats | None = None
    """Of V × I and a power column, the one that is not integrated."""
    marker: Flags | None = None
    other_current_a: Floats | None = None


@dataclass(frozen=True, kw_only=True)
class Span(Readings):
    """Intervals. The first sample only opens them: it was the last of the span before."""

    widths_s: Floats
    """Of each interval; zero for a gap that is skipped."""
    sampling: Sampling
    samples: int

    @property
    def signal(self) -> Floats:
        """Power where it is known, else current."""
        values = self.current_a if self.power_w is None else self.power_w
        assert values is not None
        return values

    def areas(self, values: Floats | None) -> Floats:
        if values is None:
            return np.full_like(self.widths_s, np.nan)
        if self.sampling is Sampling.INTERVAL_MEAN:
            return self.widths_s * values[1:]
        return self.widths_s * (values[:-1] + values[1:]) / 2

    def weights_s(self) -> Floats:
        """How long each sample counts for."""
        if self.sampling is Sampling.INTERVAL_MEAN:
            return np.append(0, self.widths_s)
        return np.convolve(self.widths_s, [0.5, 0.5])

    def area(self, values: Floats | None) -> float:
        if values is None:
            return math.nan
        # einsum needs no temporary array and, unlike dot, wakes no BLAS threads.
        right = float(np.einsum("i,i", self.widths_s, values[1:]))
        if self.sampling is Sampling.INTERVAL_MEAN:
            return right
        return (right + float(np.einsum("i,i", self.widths_s, values[:-1]))) / 2

    def totals(self) -> Totals:
        duration = float(self.widths_s.sum())
        return Totals(self.samples, duration, self.area(self.current_a), self.area(self.power_w))

    def intervals(self) -> Floats:
        """A row of `Totals` for each interval."""
        charge, energy = self.areas(self.current_a), self.areas(self.power_w)
        return np.column_stack([np.ones_like(charge), self.widths_s, charge, energy])

    def within(self, start_s: float, end_s: float) -> "Span | None":
        """The part between two times, with interpolated edges."""
        if start_s <= self.time_s[0] and self.time_s[-1] <= end_s:
            return self
        if end_s < self.time_s[0] or self.time_s[-1] < start_s:
            return None
        first = int(np.searchsorted(self.time_s[1:], start_s))
        last = int(np.searchsorted(self.time_s[1:], end_s, side="right"))
        rows = slice(first, last + 2)
        logged = self.time_s[rows]
        time = logged.clip(start_s, end_s)

        def cut(values: Floats | None) -> Floats | None:
            if values is None:
                return None
            inside = values[rows].copy()
            if self.sampling is Sampling.INSTANT:
                moved = time != logged
                inside[moved] = np.interp(time[moved], logged, values[rows])
            return inside

        marker = None if self.marker is None else self.marker[rows].copy()
        if marker is not None and logged[-1] > end_s:
            marker[-1] = marker[-2]
        widths = np.diff(time)
        # An interval that only touches the window brings no fault into it.
        touches = np.append(False, (widths == 0) & (np.diff(logged) > 0))
        return Span(
            row=self.row[rows],
            time_s=time,
            faults=self.faults[rows] * ~touches,
            current_a=cut(self.current_a),
            power_w=cut(self.power_w),
            other_power_w=cut(self.other_power_w),
            marker=marker,
            other_current_a=cut(self.other_current_a),
            widths_s=widths * (self.widths_s[first : last + 1] > 0),
            sampling=self.sampling,
            samples=last - first,
        )
