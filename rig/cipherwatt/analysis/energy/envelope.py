"""A trace thinned to what a plot can show, with every peak and trough kept."""

from dataclasses import dataclass, field

import numpy as np

from cipherwatt.analysis.energy.spans import Span
from cipherwatt.readers.traces.model import Floats

BUCKETS = 2_000


class Envelope:
    """Pass `add` to `integrate` as its `watch`."""

    def __init__(self) -> None:
        self.time_s: Floats = np.empty(0)
        self.values: Floats = np.empty(0)
        self.is_current = False

    def add(self, span: Span) -> None:
        self.is_current = span.current_a is not None
        values = span.signal if span.current_a is None else span.current_a
        self.time_s = np.append(self.time_s, span.time_s[bool(len(self.time_s)) :])
        self.values = np.append(self.values, values[bool(len(self.values)) :])
        if len(self.values) > 4 * BUCKETS:
            kept = _extremes(self.time_s, self.values)
            self.time_s, self.values = self.time_s[kept], self.values[kept]


@dataclass
class Picture:
    whole: Envelope = field(default_factory=Envelope)
    detail: Envelope = field(default_factory=Envelope)
    """The first connection that has an energy, or else the window. Empty without either."""


def _extremes(time: Floats, values: Floats) -> list[int]:
    edges = np.linspace(time[0], time[-1], BUCKETS, endpoint=False)
    starts = np.unique(np.searchsorted(time, edges)).tolist()
    kept = {0, len(values) - 1}
    for start, bucket in zip(starts, np.split(values, starts[1:]), strict=True):
        kept |= {start + int(bucket.argmin()), start + int(bucket.argmax())}
    return sorted(kept)
