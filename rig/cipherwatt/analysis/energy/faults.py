"""What is wrong with a trace: each fault with its place and its share of the energy."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from cipherwatt.analysis.energy.outliers import Outliers
from cipherwatt.analysis.energy.spans import Fault, Span
from cipherwatt.analysis.energy.tally import FaultCount, Place, share
from cipherwatt.analysis.energy.timeline import OVERRANGE, Timeline
from cipherwatt.analysis.energy.totals import Totals
from cipherwatt.base.text import counted
from cipherwatt.readers.traces.model import Floats, Sampling

ZERO_RUN_SAMPLES = 10
TOLERANCE = 0.02
"""Between two sources of one quantity."""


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


class CrossCheck:
    """A quantity that the file gives twice, such as a power column beside V × I."""

    def __init__(self) -> None:
        self.differences = FaultCount()
        self.other_area = 0.0

    def add(self, span: Span, used: Floats | None, other: Floats | None) -> None:
        if used is not None and other is not None:
            other = np.where(np.abs(other) < OVERRANGE, other, used)
            self.other_area += span.area(other)
            differs = np.abs(other - used) > TOLERANCE * np.abs(used)
            if differs.any():
                self.differences.add(span, differs[1:], span.areas(span.signal))

    def fails(self, area: float) -> bool:
        return bool(self.differences.count) and abs(self.other_area - area) > TOLERANCE * abs(area)


class Findings:
    def __init__(self, timeline: Timeline) -> None:
        self._timeline, self._trace = timeline, timeline.trace
        self._tallies: defaultdict[Fault, FaultCount] = defaultdict(FaultCount)
        self._zeros, self._outliers = ZeroRuns(), Outliers(timeline.trace)
        self._power, self._current = CrossCheck(), CrossCheck()

    def add(self, span: Span, totals: Totals) -> None:
        if present := np.bitwise_or.reduce(span.faults[1:]):
            areas = span.areas(span.signal)
            for fault in Fault:
                if present & fault:
                    self._tallies[fault].add(span, span.faults[1:] & fault.value > 0, areas)
        # A counter that is read faster than it ticks has true zeros.
        if span.sampling is Sampling.INSTANT:
            self._zeros.add(span)
        self._outliers.add(span, totals)
        self._power.add(span, span.power_w, span.other_power_w)
        self._current.add(span, span.current_a, span.other_current_a)

    def warnings(self, totals: Totals) -> Iterator[str]:
        yield from self._of_the_clock(totals)
        yield from self._of_the_readings(totals)
        yield from self._outliers.warnings(totals)
        yield from self._disagreements(totals)

    def _of_the_clock(self, totals: Totals) -> Iterator[str]:
        timeline, tallies = self._timeline, self._tallies
        if (gaps := tallies[Fault.GAP]).count:
            where = f"gap of {gaps.longest_s:.4g} s after {gaps.longest.within(self._trace)}"
            if gaps.count > 1:
                where += f", the longest of {gaps.count:,} that take {gaps.seconds:.4g} s"
            if timeline.skip_gaps:
                yield f"{where}: skipped; {_left_out(gaps.seconds, totals.duration_s)}"
            else:
                bridged = share(gaps.area, totals)
                yield f"{where}: bridged, with {bridged}; --skip-gaps leaves gaps out"
        if (skips := tallies[Fault.SKIPPED_NUMBER]).count:
            missing = max(round(skips.seconds / timeline.number_step_s) - skips.count, 1)
            yield (
                f"{counted(missing, 'sample number')} missing, first before "
                f"{skips.first.within(self._trace)}: bridged, with {share(skips.area, totals)}"
            )
        if (repeats := tallies[Fault.REPEAT]).count:
            fate = "spread evenly over each tick" if timeline.coarse else "given no time"
            yield self._found(repeats, "repeated timestamp", f"{fate}, with", totals)
        if (steps := tallies[Fault.STEP_BACK]).count:
            yield (
                f"the clock steps back {counted(steps.count, 'time')}, first at "
                f"{steps.first.within(self._trace)}: rows stay in file order and a step counts as "
                f"no time; {share(tallies[Fault.AFTER_STEP_BACK].area, totals)} comes after it"
            )

    def _of_the_readings(self, totals: Totals) -> Iterator[str]:
        timeline, tallies = self._timeline, self._tallies
        if (overflows := tallies[Fault.OVERFLOW]).count:
            yield self._found(overflows, "overflow flag", "kept as logged, with", totals)
        if timeline.missing_rows:
            yield (
                f"{counted(timeline.missing_rows, 'row')} with a NaN or missing value, first at "
                f"{self._trace.row_name} {timeline.first_missing_row}: left out and bridged, "
                f"with {share(tallies[Fault.MISSING].area, totals)}"
            )
        if (negative := tallies[Fault.NEGATIVE_VOLTAGE]).count:
            found = self._found(negative, "row", "kept as logged, with", totals)
            yield f"the voltage is negative in {found}. Its leads may be swapped"
        if totals.samples and not self._outliers.peak:
            zero = "the voltage" if abs(totals.charge_c) > 0 else "the reading"
            yield f"{zero} is zero in every sample. Check that the meter is in the circuit"
        elif (zeros := self._zeros.finish()).count:
            yield (
                f"{zeros.count:,} samples in runs of exact zeros, as after a sensor reset, first "
                f"at {zeros.first.within(self._trace)}: counted as zero; "
                f"{_left_out(zeros.seconds, totals.duration_s - zeros.seconds)}"
            )

    def _disagreements(self, totals: Totals) -> Iterator[str]:
        if self._current.fails(totals.charge_c):
            sources = ["the current column", "the shunt"]
            if "shunt" in self._trace.columns:
                sources.reverse()
            found = self._found(self._current.differences, "row", "they carry", totals)
            yield (
                f"current disagrees with shunt voltage / R in {found}. The result is from "
                f"{sources[0]}; {sources[1]} gives {self._current.other_area:.4g} C, not "
                f"{totals.charge_c:.4g} C. Check --shunt and the sensor's calibration"
            )
        if self._power.fails(totals.energy_j):
            sources = ["V × I", "the power column"]
            if self._trace.averaged_power:
                sources.reverse()
            found = self._found(self._power.differences, "row", "they carry", totals)
            yield (
                f"power disagrees with V × I in {found}. The result is from {sources[0]}; "
                f"{sources[1]} gives {self._power.other_area:.4g} J"
            )

    def _found(self, tally: FaultCount, noun: str, fate: str, totals: Totals) -> str:
        where = f"{counted(tally.count, noun)}, first at {tally.first.within(self._trace)}"
        return f"{where}: {fate} {share(tally.area, totals)}"


def _left_out(seconds: float, recorded_s: float) -> str:
    share = seconds / (seconds + recorded_s) if seconds else 0
    return f"at the mean power, {100 * share:.3g}% of the energy is missing"
