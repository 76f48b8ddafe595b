"""Polls sensors and writes each fresh reading to a sample file as it comes."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path
from typing import BinaryIO, Protocol

from cipherwatt.base.errors import TrialError
from cipherwatt.lab.meters.base import header
from cipherwatt.lab.meters.clock import Clock

LONGEST_WINDOW_S = 12 * 3600
"""A window that nobody stops must not fill the disk."""
_MISSES_BEFORE_SILENT = 10
"""Time alone does not show a silent sensor: it may be this thread that was kept waiting."""


class Sensor(Protocol):
    columns: str
    period_s: float
    """How soon after a reading to ask for the next."""
    patience_s: float
    """How long it may give nothing before the window fails."""
    fields: dict[str, object]
    """For the head of the sample file."""
    counts: dict[str, int]
    """Likewise, but they grow during the window."""

    def read(self, time_s: float) -> Sequence[float] | None:
        """The columns after the time, or None when there is nothing new."""


Sensors = AbstractContextManager[Mapping[str, Sensor]]
"""Opens a sensor for each target, for the length of one window."""


class Channel:
    """One sensor and its sample file."""

    def __init__(self, target: str, sensor: Sensor, file: BinaryIO, epoch_s: float) -> None:
        self.target, self.sensor, self.file, self.epoch_s = target, sensor, file, epoch_s
        self.due_s = 0.0
        self.last_s = -1.0
        self._misses = 0
        self.write_head()

    def write_head(self) -> None:
        # Padded, so that the final counts can replace the first without moving a row.
        counts = {name: f"{count:<12}" for name, count in self.sensor.counts.items()}
        fields = {"provenance": "measured", "epoch_s": f"{self.epoch_s:.6f}"}
        self.file.seek(0)
        self.file.write(
            header({**fields, **self.sensor.fields, **counts}, self.sensor.columns).encode()
        )

    def poll(self, time_s: float) -> None:
        values = self.sensor.read(time_s)
        if values is None:
            self._miss(time_s)
            return
        self.file.write(f"{time_s:.6f},{','.join(f'{v:.8g}' for v in values)}\n".encode())
        self.last_s, self.due_s, self._misses = time_s, time_s + self.sensor.period_s, 0

    def _miss(self, time_s: float) -> None:
        self._misses += 1
        self.due_s = time_s + self.sensor.period_s / 4
        silence_s = time_s - max(self.last_s, 0)
        if self._misses >= _MISSES_BEFORE_SILENT and silence_s > self.sensor.patience_s:
            counts = "".join(f", {name}: {count}" for name, count in self.sensor.counts.items())
            raise TrialError(
                f"the {self.sensor.fields['sensor']} sensor of {self.target} gave no new reading "
                f"for {silence_s:.1f} s{counts}"
            )


def sample(channels: Sequence[Channel], clock: Clock, done: Callable[[], bool]) -> None:
    """Always serves the channel that has waited longest, so that a slow bus is shared evenly."""
    while not done():
        channel = min(channels, key=lambda channel: channel.due_s)
        time_s = round(clock.now() - channel.epoch_s, 6)
        if time_s > LONGEST_WINDOW_S:
            raise TrialError(f"the window was not stopped within {LONGEST_WINDOW_S} s")
        if time_s < channel.due_s:
            clock.sleep(channel.due_s - time_s + 1e-6)
        else:
            channel.poll(time_s)


class Recording:
    """One window, sampled by a thread into `folder/<target>.csv`. Open once constructed."""

    def __init__(self, sensors: Sensors, folder: Path, clock: Clock) -> None:
        self._clock = clock
        self._failure: Exception | None = None
        self._under_way = threading.Event()
        self._abandoned = False
        self._stop_s = float("inf")
        with ExitStack() as stack:
            opened = stack.enter_context(sensors)
            self._epoch_s = clock.now()
            self._channels = []
            for target, sensor in opened.items():
                file = stack.enter_context((folder / f"{target}.csv").open("wb"))
                self._channels.append(Channel(target, sensor, file, self._epoch_s))
            self._thread = threading.Thread(target=self._run, args=[stack.pop_all()], daemon=True)
        self._thread.start()
        self._under_way.wait()
        self._raise_failure()

    def finish(self) -> None:
        """Returns once each file has a sample from after this call, and is safely on disk."""
        self._stop_s = self._clock.now() - self._epoch_s
        self._thread.join()
        self._raise_failure()

    def abandon(self) -> None:
        self._abandoned = True
        self._thread.join()

    def _run(self, resources: ExitStack) -> None:
        try:
            with resources:
                sample(self._channels, self._clock, lambda: self._all_reached(0))
                self._under_way.set()
                sample(self._channels, self._clock, lambda: self._all_reached(self._stop_s))
                for channel in self._channels:
                    channel.write_head()
                    channel.file.flush()
                    os.fsync(channel.file.fileno())
        except Exception as error:  # Raised again in the thread that waits for this one.
            self._failure = error
        self._under_way.set()

    def _all_reached(self, time_s: float) -> bool:
        return self._abandoned or all(channel.last_s >= time_s for channel in self._channels)

    def _raise_failure(self) -> None:
        if isinstance(self._failure, OSError):
            raise TrialError(f"sampling failed: {self._failure}") from self._failure
        if self._failure:
            raise self._failure
