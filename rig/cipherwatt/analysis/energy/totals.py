"""Sums over a stretch of a trace, and over the pulses of a marker."""

import math
import operator
from dataclasses import dataclass

import numpy as np

from cipherwatt.readers.traces.model import Flags, Floats

MOST_LISTED = 100_000
"""Pulses. A noisy channel may have millions."""


@dataclass(frozen=True)
class Totals:
    """NaN stands for a quantity that the trace does not have."""

    samples: float = 0
    duration_s: float = 0.0
    charge_c: float = 0.0
    energy_j: float = 0.0

    @property
    def area(self) -> float:
        """Energy where it is known, else charge."""
        return self.charge_c if math.isnan(self.energy_j) else self.energy_j

    def __add__(self, other: "Totals") -> "Totals":
        return Totals(*map(operator.add, vars(self).values(), vars(other).values()))


class Pulses:
    """Adds up whole pulses only, so that one cut short cannot bias the cost of an operation."""

    def __init__(self) -> None:
        self.count = 0
        self.totals = Totals()
        self.rises_s: list[float] = []
        self._listed: list[list[float]] = []
        self._began_high: bool | None = None
        self._open: Floats | None = None

    @property
    def partial(self) -> bool:
        return bool(self._began_high) or self._open is not None

    @property
    def each(self) -> Floats:
        """A row for each whole pulse: when it rose, and its `Totals`."""
        return np.array([[t, *row] for t, row in zip(self.rises_s, self._listed, strict=False)])

    def add(self, time_s: Floats, marker: Flags, intervals: Floats) -> None:
        """`intervals` has a row of `Totals` for each step between two marker samples."""
        if self._began_high is None:
            self._began_high = bool(marker[0])
        running = np.cumsum(intervals, axis=0)
        rising = marker[1:] & ~marker[:-1]
        self.rises_s += time_s[1:][rising][: MOST_LISTED - len(self.rises_s)].tolist()
        rises = running[rising]
        falls = running[marker[:-1] & ~marker[1:]]
        if self._open is not None:
            rises = np.vstack([-self._open, rises])
        elif marker[0]:
            falls = falls[1:]
        self.count += len(falls)
        whole = falls - rises[: len(falls)]
        self.totals += Totals(*whole.sum(axis=0).tolist())
        self._listed += whole[: MOST_LISTED - len(self._listed)].tolist()
        self._open = running[-1] - rises[-1] if len(rises) > len(falls) else None
