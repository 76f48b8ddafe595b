"""A trace as its means over equal bins, few enough to hold however long it is."""

import math
from dataclasses import dataclass, replace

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
    of_changes: bool = False

    @property
    def signal(self) -> Floats:
        """What frames are to fall on: the level itself, or how much it changes."""
        return np.abs(np.gradient(self.means)) if self.of_changes else self.means

    @property
    def middles_s(self) -> Floats:
        return self.start_s + self.bin_s * (np.arange(len(self.means)) + 0.5)

    def between(self, start_s: float, end_s: float) -> "Profile":
        ends = (np.array([start_s, end_s]) - self.start_s) / self.bin_s + (-2, 3)
        first, last = ends.clip(0, len(self.means)).astype(int)
        return replace(
            self, start_s=self.start_s + first * self.bin_s, means=self.means[first:last]
        )

    def coarser(self, factor: int) -> "Profile":
        whole = self.means[: len(self.means) // factor * factor]
        return replace(
            self, bin_s=self.bin_s * factor, means=whole.reshape(-1, factor).mean(axis=1)
        )


def read_profile(trace: Trace, extent: Window, step_s: float) -> Profile:
    """In bins of about `step_s`, or as short as their number allows."""
    count = min(max(math.floor((extent[1] - extent[0]) / step_s + 0.5), 1), MOST_BINS)
    edges = np.linspace(*extent, count + 1)
    running = RunningTotal(edges)
    integrate(trace, watch=running.add)
    bin_s = (extent[1] - extent[0]) / count
    return Profile(extent[0], bin_s, running.between(edges[:-1], edges[1:]) / bin_s)
