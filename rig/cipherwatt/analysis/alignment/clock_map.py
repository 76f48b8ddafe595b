"""A capture's times on a trace's axis, from the places where the two are known to meet."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cipherwatt.base.text import quantity
from cipherwatt.readers.traces.model import Floats


@dataclass(frozen=True)
class Anchor:
    first_s: float
    last_s: float
    """The stretch of the capture for which the offset holds."""
    offset_s: float
    uncertainty_s: float


@dataclass(frozen=True)
class ClockMap:
    anchors: Sequence[Anchor]
    """In order. Several only if no one offset fits them all."""

    @staticmethod
    def constant(offset_s: float, uncertainty_s: float) -> "ClockMap":
        return ClockMap([Anchor(0, 0, float(offset_s), float(uncertainty_s))])

    @property
    def offset_s(self) -> float:
        return float(self(np.zeros(1))[0])

    @property
    def uncertainty_s(self) -> float:
        return float(max(anchor.uncertainty_s for anchor in self.anchors))

    @property
    def drift(self) -> float | None:
        """The seconds that the trace's clock gains in one of the capture's, if that is steady."""
        return None if self._line is None else float(self._line[0])

    def __call__(self, times_s: Floats) -> Floats:
        if self._line is not None:
            return np.asarray(times_s + np.polyval(self._line, times_s))
        firsts, lasts, offsets, _ = self._columns
        return np.asarray(times_s + offsets[np.searchsorted(firsts[1:] + lasts[:-1], 2 * times_s)])

    def describe_drift(self) -> str | None:
        firsts, lasts, offsets, _ = self._columns
        if len(offsets) == 1:
            return None
        if self.drift is not None:
            total = quantity(abs(self.drift) * (lasts[-1] - firsts[0]), "s", 2)
            cause = ", as if samples were lost or its rate is wrong" * (self.drift < -2e-4)
            way = "gains" if self.drift > 0 else "loses"
            amount = f"{total} ({abs(self.drift) * 1e6:,.0f} ppm)"
            return f"the clocks drift apart: the trace {way} {amount} on the capture{cause}"
        at = int(np.abs(np.diff(offsets)).argmax())
        step = offsets[at + 1] - offsets[at]
        return (
            f"the clocks drift apart: the trace {'gains' if step > 0 else 'loses'} "
            f"{quantity(abs(step), 's', 2)} between {lasts[at]:.4g} s and {firsts[at + 1]:.4g} s "
            f"of the capture{', as if samples were lost there' * bool(step < 0)}"
        )

    @cached_property
    def _columns(self) -> Floats:
        return np.array([list(vars(anchor).values()) for anchor in self.anchors]).T

    @cached_property
    def _line(self) -> Floats | None:
        """Any two anchors lie on a line, so it takes three to show one."""
        firsts, lasts, offsets, errors = self._columns
        if len(offsets) < 3:
            return None
        middles = (firsts + lasts) / 2
        line = np.polyfit(middles, offsets, 1, w=1 / errors)
        return line if (np.abs(np.polyval(line, middles) - offsets) <= errors).all() else None


def agree(anchors: Sequence[Anchor]) -> bool:
    """Whether one offset lies within the uncertainty of each."""
    lows = [anchor.offset_s - anchor.uncertainty_s for anchor in anchors]
    return max(lows) <= min(anchor.offset_s + anchor.uncertainty_s for anchor in anchors)
