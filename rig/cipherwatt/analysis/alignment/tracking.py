"""Following the offset through a capture, by matching ever shorter parts of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from cipherwatt.analysis.alignment.clock_map import Anchor, ClockMap, agree
from cipherwatt.analysis.alignment.correlation import LEAST_FRAMES, Match, best_match
from cipherwatt.analysis.alignment.profile import Profile
from cipherwatt.analysis.energy import WHOLE, Window
from cipherwatt.readers.traces.model import Floats

_HALVINGS, _HALVINGS_UNMATCHED = 4, 2
_USUAL_DRIFT, _MOST_DRIFT = 0.002, 0.05
"""As shares of the capture's span. Beyond the second, it is likelier to be another capture."""


@dataclass
class Tracking:
    """The outcome, which has no `clock` if no offset is clear."""

    clock: ClockMap | None = None
    rivals: Window | None = None
    """The range of offsets that fit about equally well, if that is why."""
    unmatched: list[Window] = field(default_factory=list)
    """Stretches of the capture that show nothing in the trace."""


def track(profile: Profile, choices: Sequence[Floats]) -> Tracking:
    """`choices` are the frames that may have raised the current: those of one side, or all."""
    found = [(match, frames) for frames in choices if (match := best_match(profile, frames, WHOLE))]
    whole, frames = max(found, key=lambda each: each[0].evidence, default=(None, choices[0]))
    if whole and not whole.is_clear(frames):
        return Tracking(rivals=(whole.low_s, whole.high_s))
    for tried in [frames] if whole else choices:
        tracker = _Tracker(profile, float(np.ptp(tried)) if len(tried) else 0)
        anchors = tracker.refine(tried, whole, 0) if whole else tracker.in_parts(tried, 0)
        if whole and agree(anchors):
            anchors = [_anchor(tried, whole)]
        if anchors and (whole or not agree(anchors)):
            return Tracking(ClockMap(anchors), unmatched=tracker.unmatched)
    return Tracking()


class _Tracker:
    def __init__(self, profile: Profile, span_s: float) -> None:
        self._profile, self._span_s = profile, span_s
        self.unmatched: list[Window] = []

    def refine(self, frames: Floats, match: Match, depth: int) -> list[Anchor]:
        """Each half gets an offset of its own if one is clear, and otherwise keeps this one."""
        anchors = []
        for half in _halves(frames) if depth < _HALVINGS else ():
            reaches = match.uncertainty_s + self._span_s * np.array([_USUAL_DRIFT, _MOST_DRIFT])
            tries = (self._clear(half, (match.offset_s - r, match.offset_s + r)) for r in reaches)
            if own := next(filter(None, tries), None):
                anchors += self.refine(half, own, depth + 1)
                continue
            anchors.append(_anchor(half, match))
            if np.isin(half, match.missed_s).sum() > max(0.7 * len(half), 2 * LEAST_FRAMES):
                self.unmatched.append((half[0], half[-1]))
        return anchors or [_anchor(frames, match)]

    def in_parts(self, frames: Floats, depth: int) -> list[Anchor]:
        """Where samples were lost, no offset fits the whole, but one fits each side of the loss."""
        anchors = []
        for half in _halves(frames) if depth < _HALVINGS_UNMATCHED else ():
            match = self._clear(half, WHOLE)
            own = self.refine(half, match, depth + 1) if match else self.in_parts(half, depth + 1)
            if not own:
                return []
            anchors += own
        steps = (abs(later.offset_s - earlier.offset_s) for earlier, later in pairwise(anchors))
        return anchors if max(steps, default=0) <= _MOST_DRIFT * self._span_s else []

    def _clear(self, frames: Floats, offsets: Window) -> Match | None:
        match = best_match(self._profile, frames, offsets)
        return match if match and match.is_clear(frames) else None


def _halves(frames: Floats) -> list[Floats]:
    """Parted at the longest pause that leaves each a quarter."""
    least = max(len(frames) // 4, LEAST_FRAMES)
    if len(frames) < 2 * least:
        return []
    return np.split(frames, [least + np.diff(frames[least - 1 : 1 - least]).argmax()])


def _anchor(frames: Floats, match: Match) -> Anchor:
    return Anchor(frames[0], frames[-1], match.offset_s, match.uncertainty_s)
