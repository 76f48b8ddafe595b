"""Where a fault is and how much of the trace it takes, counted and put into words."""

import math
from dataclasses import dataclass

import numpy as np

from cipherwatt.analysis.energy.spans import Span
from cipherwatt.analysis.energy.totals import Totals
from cipherwatt.readers.traces.model import Flags, Floats, Trace


@dataclass(frozen=True, order=True)
class Place:
    row: int = 0
    time_s: float = 0.0

    @staticmethod
    def of(span: Span, sample: int) -> "Place":
        return Place(int(span.row[sample]), float(span.time_s[sample]))

    def within(self, trace: Trace) -> str:
        return f"{trace.row_name} {self.row} ({self.time_s:.7g} s)"


@dataclass
class FaultCount:
    count: int = 0
    seconds: float = 0.0
    area: float = 0.0
    first: Place = Place()
    longest_s: float = 0.0
    longest: Place = Place()

    def add(self, span: Span, intervals: Flags, areas: Floats) -> None:
        found = np.flatnonzero(intervals)
        if not len(found):
            return
        if not self.count:
            self.first = Place.of(span, found[0] + 1)
        lengths = span.time_s[found + 1] - span.time_s[found]
        if lengths.max() > self.longest_s:
            self.longest_s = float(lengths.max())
            self.longest = Place.of(span, found[lengths.argmax()])
        self.count += len(found)
        self.seconds += float(lengths.sum())
        self.area += float(areas[found].sum())


def share(area: float, totals: Totals) -> str:
    name = "charge" if math.isnan(totals.energy_j) else "energy"
    return f"{100 * area / totals.area + 0.0 if totals.area else 0:.3g}% of the {name}"
