"""A trace and a capture, aligned and costed. Each pass over the trace keeps memory flat."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from cipherwatt.analysis import alignment
from cipherwatt.analysis.alignment import Alignment
from cipherwatt.analysis.alignment.clock_map import ClockMap
from cipherwatt.analysis.alignment.profile import read_profile
from cipherwatt.analysis.alignment.tracking import track
from cipherwatt.analysis.energy import WHOLE, Energy, Window
from cipherwatt.analysis.energy.envelope import Envelope
from cipherwatt.analysis.energy.timeline import Timeline
from cipherwatt.analysis.energy.totals import Pulses
from cipherwatt.analysis.messages import MessageEnergies
from cipherwatt.analysis.messages.traffic import Traffic
from cipherwatt.analysis.method import Method
from cipherwatt.base.errors import InputError
from cipherwatt.readers.captures import Capture
from cipherwatt.readers.traces import Trace
from cipherwatt.readers.traces.model import Floats

_NEAR_S = 2
"""How far from a stated offset, at least, the current is searched for a better one."""


@dataclass(frozen=True)
class Joined:
    figures: dict[str, Any]
    idle_power_w: float | None
    warnings: list[str]
    detail: Envelope


def join(
    trace: Trace,
    energy: Energy,
    method: Method,
    capture: Capture,
    idle_power_w: float | None,
    with_marker: Callable[[str], Trace],
) -> Joined:
    """Without an `idle_power_w`, it is that between the connections."""
    if energy.energy_j is None:
        raise InputError(f"{trace.name}: holds no voltage, and so no energy. Pass --voltage V")
    traffic, is_auto = Traffic(capture, method.address), (method.align or "").lower() == "auto"
    profile = read_profile(trace, energy.extent, energy.step_s)
    stated = None if is_auto else _stated(trace, energy, method, traffic, with_marker)
    offsets, near_s = WHOLE, max(traffic.span_s / 10, _NEAR_S)
    if stated:
        offsets = stated.clock.offset_s - near_s, stated.clock.offset_s + near_s
    found = track(profile, traffic.bursts, traffic.changes, offsets)
    aligned = stated or alignment.by_current(found)
    messages = MessageEnergies(traffic.connections, traffic.starts_s, aligned.clock, energy.extent)
    warnings = [*aligned.warnings, *messages.warnings(energy.step_s), *traffic.warnings()]
    warnings += alignment.doubts(stated, found) if stated else []
    detail, shown = Envelope(), messages.first_whole()
    for span in Timeline(trace, method.skip_gaps):
        messages.running.add(span)
        if shown and (part := span.within(*shown)):
            detail.add(part)
    idle_from = "the idle window" if method.idle else "the stated baseline"
    if method.idle and messages.overlap(method.idle):
        warnings.append("the idle window overlaps a connection, so the idle power is too high")
    if idle_power_w is None:
        idle_power_w, idle_from = messages.idle_power_w(profile), "outside the connections"
    figures = {
        "idle_from": None if idle_power_w is None else idle_from,
        "capture_provenance": capture.provenance,
        "alignment": aligned.figures(),
        "connections": messages.figures(idle_power_w),
    }
    return Joined(figures, idle_power_w, [*capture.warnings, *warnings], detail)


def _stated(
    trace: Trace,
    energy: Energy,
    method: Method,
    traffic: Traffic,
    with_marker: Callable[[str], Trace],
) -> Alignment:
    if method.align:
        rises_s = _rises_s(with_marker(method.align), energy.extent)
        return alignment.by_marker(rises_s, traffic.countings, energy.step_s)
    error_s = method.offset_error_s
    if method.offset_s is None:
        epochs = trace.epoch_s, traffic.epoch_s
        return alignment.by_clocks(*epochs, energy.extent, traffic.span_s, error_s)
    error_s = energy.step_s if error_s is None else error_s
    return Alignment("offset", ClockMap.constant(method.offset_s, error_s))


def _rises_s(marked: Trace, extent: Window) -> Floats:
    pulses = Pulses()
    for span in Timeline(marked, skip_gaps=False):
        if (inside := span.within(*extent)) and inside.marker is not None:
            pulses.add(inside.time_s, inside.marker, inside.intervals())
    if not len(rises_s := np.array(pulses.rises_s)):
        raise InputError(f"{marked.name}: marker {marked.columns['marker']} never rises")
    return rises_s
