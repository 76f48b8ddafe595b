"""The integral of a trace up to each of many moments, in one pass."""

import numpy as np

from cipherwatt.analysis.energy.spans import Span
from cipherwatt.readers.traces.model import Floats, Sampling


class RunningTotal:
    """Of `Span.signal`. Pass `add` to `integrate` as its `watch`."""

    def __init__(self, times_s: Floats) -> None:
        self._times_s = np.unique(times_s)
        self._totals = np.full(len(self._times_s), np.nan)
        self._before = 0.0

    def add(self, span: Span) -> None:
        values = span.signal
        running = np.cumsum(np.append(self._before, span.areas(values)))
        self._before = running[-1]
        first = np.searchsorted(self._times_s, span.time_s[0])
        inside = slice(first, np.searchsorted(self._times_s, span.time_s[-1], side="right"))
        times = self._times_s[inside]
        at = np.searchsorted(span.time_s[1:], times)
        lengths = span.time_s[at + 1] - span.time_s[at]
        part = (times - span.time_s[at]) / np.where(lengths > 0, lengths, 1)
        mean = values[at + 1]
        if span.sampling is Sampling.INSTANT:
            mean = values[at] + part * (mean - values[at]) / 2
        self._totals[inside] = running[at] + part * span.widths_s[at] * mean

    def between(self, starts_s: Floats, ends_s: Floats) -> Floats:
        """For moments that it was given. NaN where one lies outside the trace."""
        starts, ends = (np.searchsorted(self._times_s, times) for times in (starts_s, ends_s))
        return np.asarray(self._totals[ends] - self._totals[starts])
