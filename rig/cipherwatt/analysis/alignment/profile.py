"""A trace as its means over equal bins, few enough to hold however long it is."""

import math
from dataclasses import dataclass

import numpy as np

from cipherwatt.analysis.energy import Window, integrate
from cipherwatt.analysis.energy.running import RunningTotal
from cipherwatt.readers.traces.model import Floats, Trace

MOST_BINS = 1 << 19


@dataclass(frozen=True)
class Profile:
    start_s: float
    bin_s: float
    means: Floats

    @property
    def middles_s(self) -> Floats:
        return self.start_s + self.bin_s * (np.arange(len(self.means)) + 0.5)

    def between(self, start_s: float, end_s: float) -> "Profile":
        ends = (np.array([start_s, end_s]) - self.start_s) / self.bin_s + (-2, 3)
        first, last = ends.clip(0, len(self.means)).astype(int)
        return Profile(self.start_s + first * self.bin_s, self.bin_s, self.means[first:last])

    def coarser(self, factor: int) -> "Profile":
        whole = self.means[: len(self.means) // factor * factor]
        return Profile(self.start_s, self.bin_s * factor, whole.reshape(-1, factor).mean(axis=1))


def read_profile(trace: Trace, extent: Window, step_s: float) -> Profile:
    """In bins of about `step_s`, or as short as their number allows."""
    count = min(max(math.floor((extent[1] - extent[0]) / step_s + 0.5), 1), MOST_BINS)
    edges = np.linspace(*extent, count + 1)
    running = RunningTotal(edges)
    integrate(trace, watch=running.add)
    bin_s = (extent[1] - extent[0]) / count
    return Profile(extent[0], bin_s, running.between(edges[:-1], edges[1:]) / bin_s)
