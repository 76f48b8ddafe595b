"""The energy of each connection of a capture, of its handshake, and of each step in it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np

from cipherwatt.analysis.alignment.clock_map import ClockMap
from cipherwatt.analysis.alignment.profile import Profile
from cipherwatt.analysis.energy import Window
from cipherwatt.analysis.energy.running import RunningTotal
from cipherwatt.base.errors import InputError
from cipherwatt.base.text import quantity
from cipherwatt.readers.captures import Connection, Step
from cipherwatt.readers.traces.model import Floats

FEW_SAMPLES = 5
_SHIFTS = np.linspace(-1, 1, 9)
"""Of the alignment's uncertainty. The middle one is the alignment itself."""
_IDLE_PARTS, _LEAST_IDLE_BINS = 50, 20
_PHASES = {"request": "request", "first data": "data", "last data": "data", "close": "close"}


@dataclass(frozen=True)
class Flight:
    """What one side sends before the other answers, with the time since the flight before it."""

    name: str
    sender: str
    start_s: float
    end_s: float


def flights(connection: Connection) -> list[Flight]:
    """They fill the connection without a gap, so that their energies add up to its own."""

    def turn(step: Step) -> tuple[str, str]:
        return step.sender, _PHASES.get(step.name, "handshake")

    found, reached_s = [], 0.0
    for (sender, _), steps in groupby(connection.steps, turn):
        own = list(steps)
        start_s, reached_s = reached_s, max(reached_s, own[-1].time_s)
        found.append(Flight(", ".join(step.name for step in own), sender, start_s, reached_s))
    if connection.duration_s > reached_s:
        found.append(Flight("last frames", "both", reached_s, connection.duration_s))
    return found


class MessageEnergies:
    """Give every span of the trace to `running.add`, and then ask for the figures."""

    def __init__(
        self, connections: Sequence[Connection], starts_s: Floats, clock: ClockMap, extent: Window
    ) -> None:
        self._connections, self._extent = connections, extent
        self._flights = [flights(connection) for connection in connections]
        ends = [
            start_s + np.array([(0, c.duration_s), (0, c.handshake_s or 0), *map(_ends, own)])
            for c, own, start_s in zip(connections, self._flights, starts_s, strict=True)
        ]
        self._firsts = np.cumsum([0, *map(len, ends)])[:-1]
        self._ends = clock(np.concatenate(ends))
        """A row for each connection, then one for its handshake and for each of its flights."""
        self._shifted = (self._ends[..., None] + clock.uncertainty_s * _SHIFTS).clip(*extent)
        # A frame that is within the uncertainty of the trace's end may well be inside it.
        self._slack_s = clock.uncertainty_s + 1e-9
        self._inside = (np.abs(self._ends - self._ends.clip(*extent)) <= self._slack_s).all(axis=1)
        self.running = RunningTotal(self._shifted.ravel())

    @property
    def spans(self) -> Floats:
        """Each connection's start and end on the trace's axis."""
        return np.asarray(self._ends[self._firsts])

    def first_whole(self) -> Window | None:
        """The first connection that lies inside the trace, with a margin."""
        for start_s, end_s in self.spans[self._inside[self._firsts]]:
            margin_s = 0.05 * (end_s - start_s) + self._slack_s
            return start_s - margin_s, end_s + margin_s
        return None

    def overlap(self, window: Window) -> bool:
        return bool(((self.spans[:, 0] < window[1]) & (window[0] < self.spans[:, 1])).any())

    def figures(self, idle_power_w: float | None) -> list[dict[str, Any]]:
        shifted = self.running.between(self._shifted[:, 0], self._shifted[:, 1])
        joules = np.where(self._inside, shifted[:, len(_SHIFTS) // 2], np.nan)
        errors = np.abs(shifted - joules[:, None]).max(axis=1)
        lengths = self._ends[:, 1] - self._ends[:, 0]
        net = joules - (math.nan if idle_power_w is None else idle_power_w) * lengths

        def amounts(row: int, prefix: str = "", known: bool = True) -> dict[str, float | None]:
            own = {"energy_j": joules, "net_energy_j": net, "energy_uncertainty_j": errors}
            return {prefix + k: _known(v[row]) if known else None for k, v in own.items()}

        def timed(row: int) -> dict[str, float | None]:
            return {"start_s": self._ends[row, 0], "duration_s": lengths[row], **amounts(row)}

        return [
            {key: getattr(c, key) for key in ("client", "server", "protocol", "tls_version")}
            | {"frames": c.frames, "wire_bytes": c.wire_bytes, **timed(row)}
            | {"handshake_s": c.handshake_s}
            | amounts(row + 1, "handshake_", c.handshake_s is not None)
            | {"steps": [_named(f) | timed(at) for at, f in enumerate(own, row + 2)]}
            for c, own, row in zip(self._connections, self._flights, self._firsts, strict=True)
        ]

    def idle_power_w(self, profile: Profile) -> float | None:
        """Outside the connections: the median of many stretches, so that other work is ignored."""
        margins = self.spans + np.array([-1, 1]) * (self._slack_s + profile.bin_s)
        opened, closed = (np.searchsorted(np.sort(end), profile.middles_s) for end in margins.T)
        quiet = profile.means[opened == closed]
        if len(quiet) < _LEAST_IDLE_BINS:
            return None
        parts = np.array_split(quiet, min(_IDLE_PARTS, len(quiet)))
        return float(np.median([part.mean() for part in parts]))

    def warnings(self, step_s: float) -> Iterator[str]:
        """Refuses files that do not overlap at all."""
        (start_s, end_s), first_s, last_s = self._extent, self.spans.min(), self.spans.max()
        where = (
            f"the capture's connections run from {first_s:.6g} s to {last_s:.6g} s, "
            f"and the samples from {start_s:.6g} s to {end_s:.6g} s"
        )
        if last_s < start_s or end_s < first_s:
            raise InputError(f"the files do not overlap: {where}. Check the offset and the window")
        if outside := int(np.count_nonzero(~self._inside[self._firsts])):
            barely = min(last_s, end_s) - max(first_s, start_s) < (last_s - first_s) / 2
            yield (
                f"the files {'barely' if barely else 'only partly'} overlap: {where}. {outside:,} "
                f"of {len(self._firsts):,} connections get no energy"
            )
        steps = [flight for own in self._flights for flight in own if flight.end_s > flight.start_s]
        if short := [f for f in steps if f.end_s - f.start_s < FEW_SAMPLES * step_s]:
            yield (
                f"{len(short):,} of {len(steps):,} steps are shorter than {FEW_SAMPLES} samples of "
                f"{quantity(step_s, 's', 3)}, first {short[0].name}: their energy is interpolated"
            )


def _ends(flight: Flight) -> Window:
    return flight.start_s, flight.end_s


def _named(flight: Flight) -> dict[str, Any]:
    return {"name": flight.name, "sender": flight.sender}


def _known(value: float) -> float | None:
    return None if math.isnan(value) else float(value)
