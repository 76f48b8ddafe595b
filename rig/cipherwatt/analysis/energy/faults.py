"""What is wrong with a trace: each fault with its place and its share of the energy."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from cipherwatt.analysis.energy.spans import Fault, Span
from cipherwatt.analysis.energy.timeline import Timeline
from cipherwatt.analysis.energy.totals import Totals
from cipherwatt.readers.traces.model import Flags, Floats, Sampling

ZERO_RUN_SAMPLES = 10
POWER_TOLERANCE = 0.02


@dataclass(frozen=True)
class Place:
    row: int = 0
    time_s: float = 0.0

    @staticmethod
    def of(span: Span, sample: int) -> "Place":
        return Place(int(span.row[sample]), float(span.time_s[sample]))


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


class ZeroRuns:
    """Runs of exact zeros, which is what an INA2xx logs after a reset clears its calibration."""

    def __init__(self) -> None:
        self._closed, self._open = FaultCount(), FaultCount()

    def add(self, span: Span) -> None:
        zero = (span.signal if span.current_a is None else span.current_a)[1:] == 0
        if not zero[0]:
            self.finish()
        if not zero.any():
            return
        runs = np.flatnonzero(np.diff(zero, prepend=False, append=False)).reshape(-1, 2)
        starts, stops = runs.T
        may_count = (stops - starts >= ZERO_RUN_SAMPLES) | (starts == 0) | (stops == len(zero))
        for start, stop in runs[may_count]:
            if not self._open.count:
                self._open.first = Place.of(span, start + 1)
            self._open.count += stop - start
            self._open.seconds += span.widths_s[start:stop].sum()
            if stop < len(zero):
                self.finish()

    def finish(self) -> FaultCount:
        if self._open.count >= ZERO_RUN_SAMPLES:
            if not self._closed.count:
                self._closed.first = self._open.first
            self._closed.count += self._open.count
            self._closed.seconds += self._open.seconds
        self._open = FaultCount()
        return self._closed


class Findings:
    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._tallies: defaultdict[Fault, FaultCount] = defaultdict(FaultCount)
        self._zeros = ZeroRuns()
        self._mismatch = FaultCount()
        self._other_energy_j = 0.0

    def add(self, span: Span) -> None:
        if present := np.bitwise_or.reduce(span.faults[1:]):
            areas = span.areas(span.signal)
            for fault in Fault:
                if present & fault:
                    self._tallies[fault].add(span, span.faults[1:] & fault.value > 0, areas)
        # A counter that is read faster than it ticks has true zeros.
        if span.sampling is Sampling.INSTANT:
            self._zeros.add(span)
        if span.other_power_w is not None:
            used = span.signal
            other = np.where(np.isfinite(span.other_power_w), span.other_power_w, used)
            self._other_energy_j += span.area(other)
            differs = np.abs(other - used) > POWER_TOLERANCE * np.abs(used)
            self._mismatch.add(span, differs[1:], span.areas(used))

    def warnings(self, totals: Totals) -> Iterator[str]:
        timeline, tallies = self._timeline, self._tallies
        if (gaps := tallies[Fault.GAP]).count:
            where = f"gap of {gaps.longest_s:.4g} s after {self._at(gaps.longest)}"
            if gaps.count > 1:
                where += f", the longest of {gaps.count:,} that take {gaps.seconds:.4g} s"
            if timeline.skip_gaps:
                yield f"{where}: skipped; {_left_out(gaps.seconds, totals.duration_s)}"
            else:
                yield f"{where}: bridged, with {_share(gaps, totals)}; --skip-gaps leaves gaps out"
        if (repeats := tallies[Fault.REPEAT]).count:
            fate = "spread evenly over each tick" if timeline.coarse else "given no time"
            yield self._found(repeats, "repeated timestamp", f"{fate}, with", totals)
        if (steps := tallies[Fault.STEP_BACK]).count:
            yield (
                f"the clock steps back {_count(steps.count, 'time')}, first at "
                f"{self._at(steps.first)}: rows stay in file order and a step counts as no time; "
                f"{_share(tallies[Fault.AFTER_STEP_BACK], totals)} comes after it"
            )
        if (overflows := tallies[Fault.OVERFLOW]).count:
            yield self._found(overflows, "overflow flag", "kept as logged, with", totals)
        if timeline.missing_rows:
            yield (
                f"{_count(timeline.missing_rows, 'row')} with a NaN or missing value, first at "
                f"{timeline.trace.row_name} {timeline.first_missing_row}: left out and bridged, "
                f"with {_share(tallies[Fault.MISSING], totals)}"
            )
        if (zeros := self._zeros.finish()).count:
            yield (
                f"{zeros.count:,} samples in runs of exact zeros, as after a sensor reset, first "
                f"at {self._at(zeros.first)}: counted as zero; "
                f"{_left_out(zeros.seconds, totals.duration_s - zeros.seconds)}"
            )
        yield from self._disagreement(totals)

    def _disagreement(self, totals: Totals) -> Iterator[str]:
        used, other = totals.energy_j, self._other_energy_j
        if self._mismatch.count and abs(other - used) > POWER_TOLERANCE * abs(used):
            sources = ["V × I", "the power column"]
            if self._timeline.trace.averaged_power:
                sources.reverse()
            found = self._found(self._mismatch, "row", "they carry", totals)
            yield (
                f"power disagrees with V × I in {found}. The result is from {sources[0]}; "
                f"{sources[1]} gives {other:.4g} J"
            )

    def _found(self, tally: FaultCount, noun: str, fate: str, totals: Totals) -> str:
        where = f"{_count(tally.count, noun)}, first at {self._at(tally.first)}"
        return f"{where}: {fate} {_share(tally, totals)}"

    def _at(self, place: Place) -> str:
        return f"{self._timeline.trace.row_name} {place.row} ({place.time_s:.7g} s)"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _share(tally: FaultCount, totals: Totals) -> str:
    no_energy = math.isnan(totals.energy_j)
    total, name = (totals.charge_c, "charge") if no_energy else (totals.energy_j, "energy")
    return f"{100 * tally.area / total + 0.0 if total else 0:.3g}% of the {name}"


def _left_out(seconds: float, recorded_s: float) -> str:
    share = seconds / (seconds + recorded_s) if seconds else 0
    return f"at the mean power, {100 * share:.3g}% of the energy is missing"
