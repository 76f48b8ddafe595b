"""Following the offset through a capture, by matching ever shorter parts of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from cipherwatt.analysis.alignment.clock_map import Anchor, ClockMap, agree
from cipherwatt.analysis.alignment.correlation import LEAST_FRAMES, Match, best_match
from cipherwatt.analysis.alignment.profile import Profile
from cipherwatt.analysis.energy import Window
from cipherwatt.readers.traces.model import Floats

_HALVINGS, _HALVINGS_UNMATCHED, _EXTRA_HALVINGS = 4, 3, 32
_SOME, _MOST = 0.08, 0.75
"""Shares of frames."""
_LONG_BINS = 4
_USUAL_DRIFT, _MOST_DRIFT = 0.002, 0.05
"""As shares of the capture's span. Beyond the second, it is likelier to be another capture."""


@dataclass
class Tracking:
    """The outcome, which has no `clock` if no offset is clear."""

    clock: ClockMap | None = None
    rivals: Window | None = None
    """The range of offsets that fit about equally well, if that is why."""
    unmatched: list[float] = field(default_factory=list)
    """The frames of those stretches of the capture that show nothing in the trace."""


def track(
    profile: Profile, bursts: Sequence[Floats], changes: Sequence[Floats], offsets: Window
) -> Tracking:
    """By the frames that may each cause a burst, or else by those that may start or end work."""
    found = _track(profile, bursts, offsets)
    # Two connections may last as long as two others by chance.
    enough = [frames for frames in changes if len(frames) >= 2 * LEAST_FRAMES]
    if found.clock or found.rivals or not enough:
        return found
    return _track(replace(profile, of_changes=True), enough, offsets)


def _track(profile: Profile, choices: Sequence[Floats], offsets: Window) -> Tracking:
    found = [
        (match, frames) for frames in choices if (match := best_match(profile, frames, offsets))
    ]
    if not found:
        parts = (_Tracker(profile, frames).in_parts(offsets) for frames in choices)
        anchors = next((own for own in parts if own and not agree(own)), None)
        return Tracking(ClockMap(anchors) if anchors else None)
    whole, frames = max(found, key=lambda each: each[0].evidence)
    if not whole.is_clear(frames):
        return Tracking(rivals=(whole.low_s, whole.high_s))
    # In long bins, as a drift makes them, the frames of both sides look alike.
    is_coarse = whole.bin_s > _LONG_BINS * profile.bin_s
    others = [own for own in choices if is_coarse and len(own) and own is not frames]
    trackers = [_Tracker(profile, own) for own in (frames, *others)]
    refined = ((each.refine(each.frames, whole, 0), each.unmatched) for each in trackers)
    anchors, unmatched = min(refined, key=lambda own: ClockMap(own[0]).uncertainty_s)
    clock = ClockMap([_anchor(frames, whole)] if agree(anchors) else anchors)
    return Tracking(clock, unmatched=unmatched)


class _Tracker:
    def __init__(self, profile: Profile, frames: Floats) -> None:
        self._profile, self.frames = profile, frames
        self._span_s = float(np.ptp(frames)) if len(frames) else 0.0
        self._extra = iter(range(_EXTRA_HALVINGS))
        self.unmatched: list[float] = []

    def refine(self, frames: Floats, match: Match, depth: int) -> list[Anchor]:
        """Each half gets an offset of its own if one is clear, and otherwise keeps this one."""
        missed = np.isin(frames, match.missed_s).mean()
        # Further only where frames miss, as they do around the place of a loss.
        goes_on = depth < _HALVINGS or (missed > _SOME and next(self._extra, None) is not None)
        anchors = []
        for half in _halves(frames) if goes_on else ():
            reaches = match.uncertainty_s + self._span_s * np.array([_USUAL_DRIFT, _MOST_DRIFT])
            tries = (self._clear(half, (match.offset_s - r, match.offset_s + r)) for r in reaches)
            anchors += self.refine(half, next(filter(None, tries), match), depth + 1)
        if not anchors and missed > _MOST:
            self.unmatched += frames.tolist()
        return anchors or [_anchor(frames, match)]

    def in_parts(self, offsets: Window) -> list[Anchor]:
        """Where samples were lost, no offset fits the whole, but one fits each side of the loss."""
        anchors, spare = [], (1 - _MOST) * len(self.frames)
        parts = [(half, 1) for half in _halves(self.frames)]
        while parts and spare >= 0:
            frames, depth = parts.pop(0)
            if match := self._clear(frames, offsets):
                anchors += self.refine(frames, match, depth)
            elif depth < _HALVINGS_UNMATCHED and (halves := _halves(frames)):
                parts[:0] = [(half, depth + 1) for half in halves]
            else:
                spare -= len(frames)
        steps = (abs(later.offset_s - earlier.offset_s) for earlier, later in pairwise(anchors))
        return anchors if spare >= 0 and max(steps, default=0) <= _MOST_DRIFT * self._span_s else []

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
