"""A clock that never steps, and how far another host's clock is from ours."""

from __future__ import annotations

import time
from collections.abc import Iterable
from typing import NamedTuple


class Clock:
    """Unix time as of its creation, then steady: a board that finds NTP must not bend a window."""

    def __init__(self) -> None:
        self._anchor_s = time.time() - time.monotonic()

    def now(self) -> float:
        return self._anchor_s + time.monotonic()

    def sleep(self, seconds: float) -> None:
        time.sleep(seconds)


class RoundTrip(NamedTuple):
    """One question for the other host's time, between two readings of our own."""

    sent_s: float
    theirs_s: float
    received_s: float


class Offset(NamedTuple):
    ahead_s: float
    """Their clock minus ours."""
    uncertainty_s: float
    """A bound, however unequal the delays of the two directions are."""


def estimate_offset(exchanges: Iterable[RoundTrip]) -> Offset:
    """They read their clock within each round trip, so the shortest trip bounds it best."""
    best = min(exchanges, key=lambda exchange: exchange.received_s - exchange.sent_s)
    half_trip_s = (best.received_s - best.sent_s) / 2
    return Offset(best.theirs_s - best.sent_s - half_trip_s, half_trip_s)
