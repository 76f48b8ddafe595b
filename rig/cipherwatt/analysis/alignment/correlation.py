"""Where a set of frames falls on the raised stretches of a trace. docs/messages.md has the method.

Only "raised or not" is correlated, so one large burst cannot outweigh many small ones.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cipherwatt.analysis.alignment.profile import MOST_BINS, Profile
from cipherwatt.analysis.energy import Window
from cipherwatt.readers.traces.model import Flags, Floats, Rows

LEAST_FRAMES = 3
_HIT_RATE = 0.8
"""Of frames on a raised stretch, if the offset is right."""
_LEAST_HIT_RATE, _LEAST_GROUPS_HIT = 0.6, 0.75
_ODDS, _ODDS_FOR_CHANGES = 1e3, 1e5
"""Against chance, at any of the offsets tried. Changes are a second try, with more choices."""
_RIVAL = 0.7
"""An offset with this share of the best one's evidence may as well be the right one."""
_CLEAR_SHARE = 0.1
"""Of the frames' span, within which all rivals must lie."""
_INSIDE, _MANY_BURSTS = 0.8, 12
"""With less of its span inside the trace, a capture needs this many. Parts of handshakes recur."""
_NEARBY = 6
"""In bursts' widths."""
_COARSER, _RARER = 4, 3
_DIRECT_UP_TO = 255
"""Frames, whose count fits a byte. Adding bytes is then quicker than a Fourier transform."""


@dataclass(frozen=True)
class Match:
    offset_s: float
    """The trace's time less the frames'."""
    low_s: float
    high_s: float
    """The ends of its rivals."""
    evidence: float
    bin_s: float
    missed_s: Floats
    """The frames that fall inside the trace, and on no raised stretch."""

    @property
    def uncertainty_s(self) -> float:
        return max(self.offset_s - self.low_s, self.high_s - self.offset_s)

    def is_clear(self, frames_s: Floats) -> bool:
        return self.high_s - self.low_s <= _CLEAR_SHARE * float(np.ptp(frames_s))


def best_match(profile: Profile, frames_s: Floats, offsets: Window) -> Match | None:
    """Among these offsets, at any bin and threshold. None if chance explains the best."""
    if len(frames_s) < LEAST_FRAMES:
        return None
    part = profile.between(frames_s[0] + offsets[0], frames_s[-1] + offsets[1])
    found: list[Match] = []
    while len(part.means) > 8 * LEAST_FRAMES:
        if np.ptp(frames_s) <= 2 * MOST_BINS * part.bin_s:
            found += _matches(part, frames_s, offsets)
        part = part.coarser(_COARSER)
    if not (best := max(found, key=lambda match: match.evidence, default=None)):
        return None
    # A high threshold sees only the tip of a burst, and the frame may be at its foot.
    near = [m for m in found if m.bin_s == best.bin_s and m.evidence > _RIVAL * best.evidence]
    return replace(best, low_s=min(m.low_s for m in near), high_s=max(m.high_s for m in near))


def _matches(profile: Profile, frames_s: Floats, offsets: Window) -> Iterator[Match]:
    """The best offset at each threshold, unless it is implausible."""
    bins = np.unique(np.round((frames_s - frames_s[0]) / profile.bin_s).astype(int))
    lags = np.arange(-bins[-1], len(profile.means))
    offsets_s = profile.start_s + (lags + 0.5) * profile.bin_s - frames_s[0]
    allowed = (offsets[0] <= offsets_s) & (offsets_s <= offsets[1])
    if len(bins) < LEAST_FRAMES or not allowed.any():
        return
    inside = np.searchsorted(bins, len(profile.means) - lags) - np.searchsorted(bins, -lags)
    for raised in _raised(profile.signal):
        hits, chance = _hits(raised, bins), np.count_nonzero(raised) / len(raised)
        evidence = np.where(allowed, _evidence(hits, inside - hits, chance), -math.inf)
        tops = np.flatnonzero(evidence == evidence.max())
        top = tops[len(tops) // 2]
        odds = _ODDS_FOR_CHANGES if profile.of_changes else _ODDS
        if _is_plausible(raised, bins + lags[top], odds * int(allowed.sum())):
            low, high = offsets_s[evidence >= _RIVAL * evidence[top]][[0, -1]]
            at = ((frames_s + offsets_s[top] - profile.start_s) // profile.bin_s).astype(int)
            missed = frames_s[(at >= 0) & (at < len(raised)) & ~raised.take(at, mode="clip")]
            bin_s = profile.bin_s  # Noise may hide a burst's first or last bin.
            yield Match(offsets_s[top], low - bin_s, high + bin_s, evidence[top], bin_s, missed)


def _hits(raised: Flags, bins: Rows) -> NDArray[np.int32]:
    """At each lag, from the last frame on the first bin to the first frame on the last."""
    count = len(raised) + int(bins[-1])
    if len(bins) > _DIRECT_UP_TO:
        size = 1 << count.bit_length()
        both = np.fft.rfft(raised, size) * np.fft.rfft(np.bincount(bins)[::-1], size)
        return np.fft.irfft(both, size)[:count].round().astype(np.int32)
    hits = np.zeros(count, np.uint8)
    for start in bins[-1] - bins:
        hits[start : start + len(raised)] += raised.view(np.uint8)
    return hits.astype(np.int32)


def _raised(means: Floats) -> Iterator[Flags]:
    """The bins above ever higher thresholds, with their neighbours: a frame may be on an edge."""
    ordered = np.sort(means)
    rounding = 1e-6 * max(abs(ordered[0]), abs(ordered[-1]))
    count, last = int(0.8 * len(means)), 0
    while count >= LEAST_FRAMES:
        above = np.pad(means > ordered[-count - 1] + rounding, 1)
        raised = above[:-2] | above[1:-1] | above[2:]
        if 0 < (total := int(np.count_nonzero(raised))) < _HIT_RATE * len(means) and total != last:
            yield raised
        count, last = count // _RARER, total


def _evidence(hits: ArrayLike, misses: ArrayLike, chance: float) -> Floats:
    """The log of the odds that the frames caused the raised stretches."""
    miss = math.log((1 - _HIT_RATE) / (1 - chance))
    return np.asarray(np.multiply(hits, math.log(_HIT_RATE / chance)) + np.multiply(misses, miss))


def _is_plausible(raised: Flags, bins: Rows, odds: float) -> bool:
    """Frames come in clusters, and a cluster that lands on one long burst is one hit, not many."""
    inside = bins[(bins >= 0) & (bins < len(raised))]
    hit = raised[inside]
    if np.count_nonzero(hit) < LEAST_FRAMES or not hit.mean() >= _LEAST_HIT_RATE / 2:
        return False
    burst_of = np.cumsum(np.diff(raised, prepend=False) & raised)
    hit_bursts, width = np.unique(burst_of[inside[hit]]), raised.sum() / burst_of[-1]
    bursts, misses = len(hit_bursts), len(np.unique(inside[~hit] // width))
    # Noise on a plateau makes bursts too, and there a hit is far likelier than elsewhere.
    unexplained = np.cumsum(raised & ~np.isin(burst_of, hit_bursts))
    reach = round(_NEARBY * width)
    before, after = (unexplained.take(inside + way, mode="clip") for way in (-reach, reach))
    chance = max(raised.mean(), np.mean(after - before) / (2 * reach))
    group_of = np.cumsum(np.diff(inside, prepend=inside[0]) > np.ptp(inside) / 20)
    return bool(
        bursts >= max(LEAST_FRAMES, _LEAST_HIT_RATE * (bursts + misses))
        and len(np.unique(group_of[hit])) >= _LEAST_GROUPS_HIT * (group_of[-1] + 1)
        and (np.ptp(inside) >= _INSIDE * np.ptp(bins) or bursts >= _MANY_BURSTS)
        and chance < _HIT_RATE
        and _evidence(bursts, misses, chance) > math.log(odds)
    )
