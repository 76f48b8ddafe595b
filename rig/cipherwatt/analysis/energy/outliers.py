"""Readings that cannot be true. A radio's burst is also far above sleep, so a ratio is not enough.

What tells them apart: a burst stays under a few amps, and it lasts for several samples or recurs.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from cipherwatt.analysis.energy.spans import Span
from cipherwatt.analysis.energy.tally import Place, share
from cipherwatt.analysis.energy.totals import Totals
from cipherwatt.base.text import counted, quantity
from cipherwatt.readers.traces.model import Floats, Trace

BURST_A = 2.5
"""Above the 2 A of a GSM modem, the most that a device's radio draws."""
HEAVY_LOAD_A = 10
IMPOSSIBLE_A = 1_000
SUPPLY_V = 5
"""Turns those limits into watts, for a trace without current."""
LEVEL_GAP = 10
LONE_FACTOR = 20
LONE_SHARE = 0.01
LONE_AMONG = 10
"""With fewer samples, nothing is usual."""


@dataclass(frozen=True, order=True)
class Level:
    """Samples whose sizes leave no gap of `LEVEL_GAP` times between them."""

    low: float
    high: float
    count: int
    area: float
    first: Place

    def __add__(self, above: "Level") -> "Level":
        count, area = self.count + above.count, self.area + above.area
        return Level(
            self.low, max(self.high, above.high), count, area, min(self.first, above.first)
        )


class Outliers:
    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        self._levels: list[Level] = []
        self._unit, self._per_amp = "A", 1
        self.peak = 0.0
        """The size of the largest sample of `Span.signal`."""
        self._runner_up = self._peak_area = 0.0
        self._peak_place = Place()

    def add(self, span: Span, totals: Totals) -> None:
        if span.current_a is None:
            self._unit, self._per_amp = "W", SUPPLY_V
        levels = sorted([*self._levels, *self._levels_of(span, totals)])
        self._levels = levels[:1]
        for level in levels[1:]:
            joins = level.low <= LEVEL_GAP * self._levels[-1].high
            self._levels.append(self._levels.pop() + level if joins else level)
        self._follow_peak(span)

    def warnings(self, totals: Totals) -> Iterator[str]:
        if wild := [level for level in self._levels if self._is_wild(level, totals)]:
            found = sum(wild[1:], wild[0])
            why = f"over {LEVEL_GAP} times the others and more than a radio draws"
            if found.high > IMPOSSIBLE_A * self._per_amp:
                why = "which is no reading"
            yield (
                f"{counted(max(found.count, 1), 'sample')} of up to "
                f"{quantity(found.high, self._unit)}, {why}, first at "
                f"{found.first.within(self._trace)}: kept as logged, with "
                f"{share(found.area, totals)}. Look for a stale row, a negative current logged as "
                "full scale, or a wrong unit"
            )
        elif (
            totals.samples >= LONE_AMONG
            and self.peak > LONE_FACTOR * self._runner_up
            and abs(self._peak_area) > LONE_SHARE * abs(totals.area)
        ):
            yield (
                f"one sample is over {LONE_FACTOR} times every other, at "
                f"{self._peak_place.within(self._trace)}: kept as logged, with "
                f"{share(self._peak_area, totals)}. It is a glitch, or a burst too short for the "
                "sample rate"
            )

    def _is_wild(self, level: Level, totals: Totals) -> bool:
        is_load = 2 * level.count > totals.samples and level.low < HEAVY_LOAD_A * self._per_amp
        stands_apart = level is not self._levels[0] and not is_load
        return stands_apart or level.high > IMPOSSIBLE_A * self._per_amp

    def _levels_of(self, span: Span, totals: Totals) -> Iterator[Level]:
        values = span.signal if span.current_a is None else span.current_a
        # Sizes count as at least this, so sleep and every burst of a radio make one level.
        floor = BURST_A * self._per_amp / LEVEL_GAP
        least, most = float(values.min()), float(values.max())
        low, high = max(least, -most, floor), max(most, -least, floor)
        if least < -floor and most > floor:
            low = max(float(np.abs(values).min()), floor)
        if high <= LEVEL_GAP * low:
            yield Level(low, high, span.samples, totals.area, Place.of(span, 0))
            return
        sizes = np.abs(values).clip(min=floor)
        ordered, areas = np.sort(sizes), span.weights_s() * span.signal
        for part in np.split(ordered, np.flatnonzero(ordered[1:] > LEVEL_GAP * ordered[:-1]) + 1):
            inside = (part[0] <= sizes) & (sizes <= part[-1])
            count = int(np.count_nonzero(inside[1 : span.samples + 1]))
            first = Place.of(span, int(inside.argmax()))
            yield Level(part[0], part[-1], count, float(areas[inside].sum()), first)

    def _follow_peak(self, span: Span) -> None:
        # The last sample of one span also opens the next, and has a part of its area there.
        if span.row[0] == self._peak_place.row:
            self._peak_area += span.weights_s()[0] * span.signal[0]
        samples = span.signal[1 : span.samples + 1]
        if (size := _largest(samples)) <= self.peak:
            self._runner_up = max(self._runner_up, size)
            return
        at = int(np.abs(samples).argmax())
        self._runner_up = max(self.peak, _largest(samples[:at]), _largest(samples[at + 1 :]))
        self.peak, self._peak_place = size, Place.of(span, at + 1)
        self._peak_area = span.weights_s()[at + 1] * samples[at]


def _largest(values: Floats) -> float:
    return float(max(values.max(initial=0), -values.min(initial=0)))
