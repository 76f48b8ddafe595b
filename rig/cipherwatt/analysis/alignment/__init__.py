"""Putting a capture on a trace's time axis: by an offset, both clocks, a marker or the current."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from cipherwatt.analysis.alignment.clock_map import Anchor, ClockMap, agree
from cipherwatt.analysis.alignment.tracking import Tracking
from cipherwatt.analysis.energy import Window
from cipherwatt.base.errors import InputError
from cipherwatt.base.text import quantity
from cipherwatt.readers.traces.model import Floats

CLOCKS_APART_S = 0.01
"""Assumed of two machines that keep time by NTP."""
_NOTABLE_FRAMES = 5
_OTHER_WAYS = "Pass --offset S, or --align CHANNEL if a marker rises with the first frame"


@dataclass(frozen=True)
class Alignment:
    method: Literal["offset", "clocks", "marker", "auto"]
    clock: ClockMap
    warnings: list[str] = field(default_factory=list)

    def figures(self) -> dict[str, str | float | None]:
        return {
            "method": self.method,
            "offset_s": self.clock.offset_s,
            "uncertainty_s": self.clock.uncertainty_s,
            "drift_ppm": self.clock.drift and self.clock.drift * 1e6,
        }


def by_current(found: Tracking) -> Alignment:
    if found.rivals:
        raise InputError(
            f"--align auto finds no clear peak: offsets from {found.rivals[0]:.4g} s to "
            f"{found.rivals[1]:.4g} s fit about equally well, as with a periodic signal. "
            + _OTHER_WAYS
        )
    if not found.clock:
        raise InputError(
            "--align auto finds no clear peak: at no offset do the frames fall on raised current "
            "more than by chance. The trace may be flat, the capture another recording's, or its "
            f"frames too few or other devices' (--address). {_OTHER_WAYS}"
        )
    warnings = _followed(found.clock)
    if len(missed := found.unmatched) >= _NOTABLE_FRAMES:
        warnings.append(
            f"{len(missed):,} frames from {missed[0]:.4g} s to {missed[-1]:.4g} s of the capture "
            "show nothing in the current. They may be another device's, or follow lost samples"
        )
    return Alignment("auto", found.clock, warnings)


def by_clocks(
    trace_epoch_s: float | None,
    capture_epoch_s: float | None,
    extent: Window,
    span_s: float,
    uncertainty_s: float | None,
) -> Alignment:
    if trace_epoch_s is None or capture_epoch_s is None:
        raise InputError(
            f"the {'trace' if trace_epoch_s is None else 'capture'} has no absolute time, so the "
            "two clocks cannot align the files. Pass --align auto, --align CHANNEL or --offset S"
        )
    offset_s = capture_epoch_s - trace_epoch_s
    if not extent[0] - span_s < offset_s < extent[1]:
        zone_s = 1800 * round((offset_s - extent[0]) / 1800)
        zone = f" If the trace is in local time, pass --offset {offset_s - zone_s:.6f}."
        raise InputError(
            f"by their own clocks the files do not overlap: the capture starts at "
            f"{offset_s:,.3f} s on the trace's axis. Pass --align auto."
            + zone
            * (0 < abs(zone_s) <= 14 * 3600)
        )
    assumed = CLOCKS_APART_S if uncertainty_s is None else uncertainty_s
    return Alignment("clocks", ClockMap.constant(offset_s, assumed))


def by_marker(rises_s: Floats, starts_s: Sequence[Floats], step_s: float) -> Alignment:
    """Each pulse rises with a connection's first frame. `starts_s` are the ways to count those."""
    starts = next((own for own in starts_s if len(own) == len(rises_s)), None)
    if starts is None:
        counts = f"the marker has {len(rises_s):,} pulses, and the capture {len(starts_s[0]):,}"
        warnings = [f"{counts} connections: the first of each are taken to belong together"]
        clock = ClockMap.constant(rises_s[0] - starts_s[0][0], step_s)
        return Alignment("marker", clock, warnings * (len(rises_s) > 1))
    offsets, jitter_s = rises_s - starts, 0.0
    if len(starts) > 3:
        residuals = offsets - np.polyval(np.polyfit(starts, offsets, 1), starts)
        # Neither a steady drift nor a single jump is jitter.
        jitter_s = 3 * min(float(np.median(np.abs(np.diff(own)))) for own in (offsets, residuals))
    error_s = step_s + jitter_s
    anchors = [Anchor(t, t, offset, error_s) for t, offset in zip(starts, offsets, strict=True)]
    if not agree(anchors):
        return Alignment("marker", ClockMap(anchors), _followed(ClockMap(anchors)))
    middle = np.median(offsets)
    return Alignment("marker", ClockMap.constant(middle, step_s + np.abs(offsets - middle).max()))


def doubts(alignment: Alignment, found: Tracking) -> list[str]:
    """What the current itself says against an alignment that did not come from it."""
    ours, its = alignment.clock, found.clock
    if not its or len(ours.anchors) > 1:
        return []
    if drift := its.describe_drift():
        return [f"{drift}. One offset cannot follow that, but --align auto does"]
    if abs(its.offset_s - ours.offset_s) <= its.uncertainty_s + ours.uncertainty_s:
        return []
    return [
        f"the current itself puts the first frame at {its.offset_s:.6g} s "
        f"± {quantity(its.uncertainty_s, 's', 2)}, not {ours.offset_s:.6g} s; see --align auto"
    ]


def _followed(clock: ClockMap) -> list[str]:
    drift = clock.describe_drift()
    return [f"{drift}. The alignment follows that"] if drift else []
