"""Dates and times of day to seconds, and counters that wrap."""

import contextlib
import math
import re
from datetime import date

import numpy as np

from cipherwatt.readers.traces.model import Floats

DAY_S = 86_400
HOUR_S = 3_600
COUNTER_PERIODS_S = (2**32 / 1e6, 2**32 / 1e3)
"""Of micros() and millis()."""

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = rf"(?:{'|'.join(_MONTHS)})[a-z]*\.?"
_DATE = (
    rf"(?:[a-z]{{3}},? )?(?:\d{{1,4}}(?P<mark>[-/.])\d\d?(?P=mark)\d{{1,4}}|\d{{8}}(?=[T_ ])"
    rf"|\d\d?[- ]{_MONTH}[- ]\d{{2,4}}|{_MONTH} +\d\d?,? \d{{4}})"
)
_MOMENT = re.compile(
    rf"\[?(?:(?P<date>{_DATE})(?:[T_ ,-]+|$))?"
    r"(?:(?P<first>\d+):(?P<second>\d\d?)(?::(?P<third>\d\d?))?(?:[.,:](?P<fraction>\d+))?"
    r"\s?(?P<half>[ap]m)? ?(?:Z|UTC|GMT)?(?:(?P<zone>[-+]\d\d):?(?P<zone_minutes>\d\d)?)?)?]?",
    re.IGNORECASE,
)
ISO = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?(?P<zone>Z|[-+][\d:]+)?")
_EPOCH_DAY = date(1970, 1, 1).toordinal()


def is_moment(cell: str) -> bool:
    return any(moment_parts(cell))


def moment_parts(cell: str) -> tuple[bool, bool]:
    """Whether it has a date, and whether it has a time of day."""
    match = _MOMENT.fullmatch(cell)
    return (bool(match["date"]), bool(match["first"])) if match else (False, False)


def period_s(cell: str) -> int | None:
    """After how long a clock that is written like this starts again."""
    match = _MOMENT.fullmatch(cell)
    if not match or match["date"]:
        return None
    return DAY_S if match["third"] else HOUR_S


class MomentParser:
    """Seconds since the first moment of a column. Feed it the cells in order."""

    def __init__(self, first: str) -> None:
        self._date, self._day = "", 0
        self._readings: dict[str, int] = {}
        self.origin_ns = self._nanoseconds(first)
        self.epoch_s = self.origin_ns / 1e9 if len(set(self._readings.values())) == 1 else None
        """None without a date, or with one that may be day-first or month-first."""

    def seconds(self, cell: str) -> float:
        if not re.search(r"\d", cell):
            return math.nan
        return (self._nanoseconds(cell) - self.origin_ns) / 1e9

    def _nanoseconds(self, cell: str) -> int:
        match = _MOMENT.fullmatch(cell)
        if not match or (self._date and not match["date"]):
            raise ValueError("is not a date and time like those above it. Correct or remove it")
        if match["date"] and match["date"] != self._date:
            self._turn_to(match["date"])
        fields = [int(match[name] or 0) for name in ("first", "second", "third")]
        if match["first"] and not match["third"] and not (match["date"] or match["half"]):
            if not match["fraction"]:
                raise ValueError("may be hh:mm or mm:ss. Write all three fields, or pass --rate HZ")
            fields = [0, *fields[:2]]
        hours, minutes, seconds = fields
        if match["half"]:
            hours = hours % 12 + 12 * (match["half"].lower() == "pm")
        if zone := match["zone"]:
            hours -= int(zone)
            minutes -= int(zone[0] + (match["zone_minutes"] or "0"))
        whole = self._day * DAY_S + hours * HOUR_S + minutes * 60 + seconds
        return whole * 10**9 + int((match["fraction"] or "").ljust(9, "0")[:9])

    def _turn_to(self, text: str) -> None:
        """Only elapsed time matters, so 01/02 is read whichever way makes it the next day."""
        readings = _days(text)
        steps = {k: day - self._readings[k] for k, day in readings.items() if k in self._readings}
        if not (steps if self._date else readings):
            raise ValueError("is not a valid date. Correct or remove it")
        if not self._date:
            self._day = next(iter(readings.values())) - _EPOCH_DAY
        else:
            step = min(steps.values(), key=abs)
            if abs(step) > 1 and len(set(steps.values())) > 1:
                raise ValueError("may be day-first or month-first. Write dates as YYYY-MM-DD")
            readings = {order: readings[order] for order in steps if steps[order] == step}
            self._day += step
        self._date, self._readings = text, readings


def _days(text: str) -> dict[str, int]:
    """The day's ordinal in each order of fields that gives a valid date."""
    fields = re.findall(r"\d+", text)
    if len(fields) == 1:
        fields = [fields[0][:4], fields[0][4:6], fields[0][6:]]
    orders = ["ymd"] if len(fields[0]) == 4 else ["dmy", "mdy"]
    if month := re.search(_MONTH, text.lower()):
        fields.insert(1, str(_MONTHS.index(month[0][:3]) + 1))
        orders = ["dmy"]
    elif len(fields[0]) == len(fields[2]) == 2:
        orders.append("ymd")
    days = {}
    for order in orders:
        year, number, day = (int(fields[order.index(part)]) for part in "ymd")
        with contextlib.suppress(ValueError):
            days[order] = date(year + 2000 * (year < 100), number, day).toordinal()
    return days


class Unwrapper:
    """Adds a period wherever the clock falls by nearly one. Any other fall is left to be seen."""

    def __init__(self, periods_s: tuple[float, ...], slack: float) -> None:
        self._periods_s, self._slack = periods_s, slack
        self._last, self._added = -math.inf, 0.0

    def __call__(self, time: Floats) -> Floats:
        if time[0] >= self._last and (time[1:] >= time[:-1]).all():
            self._last = time[-1]
            return time + self._added if self._added else time
        known = np.flatnonzero(np.isfinite(time))
        if not len(known):
            return time
        steps = np.diff(time[known], prepend=self._last)
        wraps = np.zeros_like(time)
        for period in self._periods_s:
            wraps[known[(steps >= -period) & (steps < (self._slack - 1) * period)]] = period
        added = self._added + np.cumsum(wraps)
        self._last, self._added = time[known[-1]], added[-1]
        return time + added
