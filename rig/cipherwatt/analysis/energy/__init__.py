"""Charge and energy of a trace, in one pass and constant memory."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from cipherwatt.analysis.energy.faults import Findings
from cipherwatt.analysis.energy.outliers import Outliers
from cipherwatt.analysis.energy.spans import Span
from cipherwatt.analysis.energy.timeline import Timeline
from cipherwatt.analysis.energy.totals import Pulses, Totals
from cipherwatt.base.errors import InputError
from cipherwatt.base.labels import Provenance
from cipherwatt.base.text import quantity
from cipherwatt.readers.traces.model import Floats, Trace

Window = tuple[float, float]
"""From and to, in seconds on the trace's own axis."""
WHOLE: Window = (-math.inf, math.inf)


@dataclass(frozen=True)
class Energy:
    samples: int
    duration_s: float
    charge_c: float | None
    energy_j: float | None
    provenance: Provenance
    warnings: list[str]
    pulses: int | None = None
    idle: "Energy | None" = None
    extent: Window = WHOLE
    """The part of the window that has samples."""
    step_s: float = math.nan
    """The usual time from one sample to the next."""
    each_pulse: Floats = field(default_factory=lambda: np.empty(0), compare=False)
    """As `Pulses.each`."""

    @property
    def mean_current_a(self) -> float | None:
        return None if self.charge_c is None else self.charge_c / self.duration_s

    @property
    def mean_power_w(self) -> float | None:
        return None if self.energy_j is None else self.energy_j / self.duration_s


def integrate(
    trace: Trace,
    window: Window = WHOLE,
    *,
    idle: Window | None = None,
    skip_gaps: bool = False,
    watch: Callable[[Span], None] | None = None,
    overview: Callable[[Span], None] | None = None,
) -> Energy:
    """A trace opened with a marker counts only from each rising edge to its falling edge.

    `watch` sees every span inside the window, and `overview` those of the whole trace.
    """
    timeline = Timeline(trace, skip_gaps)
    totals, idle_totals, pulses, findings = Totals(), Totals(), Pulses(), Findings(timeline)
    idle_outliers, marked_s = Outliers(trace), 0.0
    for whole in timeline:
        if overview:
            overview(whole)
        if idle and (span := whole.within(*idle)):
            idle_totals += (part := span.totals())
            idle_outliers.add(span, part)
            marked_s += 0 if span.marker is None else float(span.widths_s[span.marker[:-1]].sum())
        if span := whole.within(*window):
            totals += (part := span.totals())
            if span.marker is not None:
                pulses.add(span.time_s, span.marker, span.intervals())
            findings.add(span, part)
            if watch:
                watch(span)

    warnings = [*timeline.notes, *findings.warnings(totals), *_coverage(timeline, window, totals)]
    if idle:
        warnings += _coverage(timeline, idle, idle_totals)
        warnings += [f"in the idle window, {w}" for w in idle_outliers.warnings(idle_totals)]
    if marked_s:
        warnings.append(
            f"the idle window overlaps a pulse for {quantity(marked_s, 's', 3)}, so the idle power "
            "is too high, and what is left above it too low"
        )
    if "marker" in trace.columns:
        totals = pulses.totals
        warnings += _pulse_warnings(trace, pulses)
    if totals.area < 0:
        warnings.append(_negative(totals))
    at_rest = _energy(trace, idle_totals, []) if idle else None
    found = _energy(trace, totals, warnings, pulses.count or None, at_rest)
    extent = max(window[0], timeline.start_s), min(window[1], timeline.end_s)
    return replace(found, extent=extent, step_s=timeline.tick_s, each_pulse=pulses.each)


def _energy(
    trace: Trace,
    totals: Totals,
    warnings: list[str],
    pulses: int | None = None,
    idle: Energy | None = None,
) -> Energy:
    charge, energy = (None if math.isnan(x) else x for x in (totals.charge_c, totals.energy_j))
    return Energy(
        samples=round(totals.samples),
        duration_s=totals.duration_s,
        charge_c=charge,
        energy_j=energy,
        provenance=trace.provenance,
        warnings=warnings,
        pulses=pulses,
        idle=idle,
    )


def _coverage(timeline: Timeline, window: Window, totals: Totals) -> list[str]:
    start, end = timeline.start_s, timeline.end_s
    name, extent = timeline.trace.name, f"the trace runs from {start:.9g} s to {end:.9g} s"
    if start == end:
        raise InputError(
            f"{name}: no time passes between its samples. Record for longer, or pass --rate HZ."
        )
    if totals.duration_s <= 0:
        raise InputError(f"{name}: the window holds no recorded time; {extent}. Choose within it.")
    slack = 1e-6 * (end - start)
    if -math.inf < window[0] < start - slack or end + slack < window[1] < math.inf:
        return [f"the window is cut to the samples: {extent}"]
    return []


def _negative(totals: Totals) -> str:
    name, unit = ("charge", "C") if math.isnan(totals.energy_j) else ("energy", "J")
    return (
        f"the {name} is negative, {quantity(totals.area, unit)}, as if the device were a source. "
        "Check for swapped leads, or a meter that logs discharge as negative"
    )


def _pulse_warnings(trace: Trace, pulses: Pulses) -> list[str]:
    marker = trace.columns["marker"]
    if pulses.totals.duration_s <= 0:
        raise InputError(
            f"{trace.name}: marker {marker} never rises and then falls in the window. "
            "Choose another channel or a wider window."
        )
    if pulses.partial:
        return [f"marker {marker} is high at an end of the window; that part-pulse is left out"]
    return []
