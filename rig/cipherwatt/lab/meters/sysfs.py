"""Sensors that the kernel shows as files with one integer each."""

import math
from collections.abc import Mapping
from pathlib import Path

from cipherwatt.base.errors import InputError, TrialError


def read_integer(file: Path) -> int:
    text = file.read_text()
    try:
        return int(text)
    except ValueError:
        raise TrialError(f"{file}: {text[:40]!r} is not a number") from None


def require_readable(file: Path) -> None:
    try:
        read_integer(file)
    except PermissionError as error:
        raise InputError(
            f"{file}: only root may read it; until the next boot, `sudo chmod a+r {file}` lets "
            "every local user"
        ) from error
    except OSError as error:
        raise InputError(f"{file}: {error.strerror}; choose a sensor that is working") from error


class _Polled:
    period_s = 0.01
    patience_s = 5.0  # Some drivers update only once in a second or two.

    def __init__(self, sampling: str, fields: Mapping[str, object]) -> None:
        self.fields = {"sampling": sampling, **fields}
        self.counts = {"read_errors": 0}

    def _read_all(self, files: Mapping[Path, object]) -> dict[Path, int] | None:
        try:
            return {file: read_integer(file) for file in files}
        except OSError:
            self.counts["read_errors"] += 1
            return None


class Gauges(_Polled):
    """A column for each file, which is scaled to SI."""

    def __init__(self, scales: Mapping[Path, float], columns: str, **fields: object) -> None:
        super().__init__("instant", fields)
        self.columns, self._scales = columns, scales

    def read(self, time_s: float) -> list[float] | None:
        values = self._read_all(self._scales)
        return [value * self._scales[file] for file, value in values.items()] if values else None


class EnergyCounters(_Polled):
    """The sum of microjoule counters, as mean power between the moments that it changes."""

    columns = "time_s,power_w"

    def __init__(self, wraps_at: Mapping[Path, int | None], **fields: object) -> None:
        super().__init__("interval-mean", fields)
        self._wraps_at = wraps_at
        self._last: dict[Path, int] | None = None
        # The age of the first value is unknown, so its change marks the start, as a row of 0.
        self._last_s = -math.inf

    def read(self, time_s: float) -> list[float] | None:
        values = self._read_all(self._wraps_at)
        last = self._last = self._last or values
        if not values or not last or values == last:
            return None
        energy_uj = sum(self._growth(file, last[file], values[file]) for file in values)
        power_w = energy_uj * 1e-6 / (time_s - self._last_s)
        self._last, self._last_s = values, time_s
        return [power_w]

    def _growth(self, file: Path, before: int, after: int) -> int:
        if after >= before:
            return after - before
        wraps_at = self._wraps_at[file]
        # In a poll or two, a counter can wrap only from near its top.
        if wraps_at is None or before - after < wraps_at / 2:
            raise TrialError(f"{file}: the counter was reset; did the machine sleep?")
        return after + wraps_at - before
