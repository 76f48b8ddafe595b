"""Signals that are not logged together: each has its own clock, or its own rows."""

import math
from collections.abc import Iterator

import numpy as np

from cipherwatt.readers.traces.clock import is_moment
from cipherwatt.readers.traces.model import Block, Floats, rows_where
from cipherwatt.readers.traces.roles import Column, Columns, ReadBlocks, lead_role
from cipherwatt.readers.traces.table import Table
from cipherwatt.readers.traces.timing import UNIX_TIME_S, origin_s, seconds_of

_WHEN = ("time", "time unit", "date", "index")


def give_own_clocks(table: Table, columns: Columns, times: list[Column], is_chosen: bool) -> None:
    """Where each signal has a time column, the current's is the time."""
    time = columns["time"]
    clocks = {c.index: c for c in times if _kind_of_clock(table, c) == _kind_of_clock(table, time)}
    clock_of = table.own_clocks(list(clocks))
    own = clock_of.get(columns[lead_role(columns)].index)
    if own is None or (is_chosen and own != time.index):
        return
    columns["time"] = clocks[own]
    for role, column in list(columns.items()):
        other = clock_of.get(column.index, own)
        its, leads = (seconds_of(table, clocks[clock]) for clock in (other, own))
        if np.allclose(its, leads, rtol=0, atol=1e-9, equal_nan=True):
            continue
        if role == "voltage":
            columns["voltage time"] = clocks[other]
        elif role == "marker":
            raise table.refusal(
                f"{column.name!r} has a clock of its own. Export it with the current's"
            )
        else:
            del columns[role]


def _kind_of_clock(table: Table, time: Column) -> tuple[bool, bool, bool]:
    """Clocks of two kinds, such as a device's and its host's, have no common zero."""
    first = table.first(time.index)
    is_unix = bool(time.unit and (seconds_of(table, time) > UNIX_TIME_S[0]).any())
    return bool(time.unit or is_moment(first)), is_moment(first), is_unix


def logged_apart(table: Table, columns: Columns) -> bool:
    if "voltage time" in columns:
        return True
    roles = lead_role(columns), "voltage"
    return "voltage" in columns and any(_is_sparse(table, columns[role].index) for role in roles)


def merged(table: Table, columns: Columns, stream: ReadBlocks, notes: list[str]) -> Iterator[Block]:
    """Every sample of the current, with the voltage from a second pass over the file."""
    lead, own_clock = lead_role(columns), columns.get("voltage time")
    of_voltage = {role: c for role, c in columns.items() if role.startswith("voltage")}
    of_lead = {role: c for role, c in columns.items() if role not in of_voltage}
    when = {role: columns[role] for role in _WHEN if role in columns}
    lag_s = 0.0
    if own_clock:
        when = {"time": of_voltage.pop("voltage time")}
        lag_s = origin_s(table, own_clock) - origin_s(table, columns["time"])
    voltage = Resampler(
        (values["time"] + lag_s, values["voltage"]) for _, values in stream(when | of_voltage, [])
    )
    sparse = _is_sparse(table, columns[lead].index) and bool(table.first(columns[lead].index))
    for rows, values in stream(of_lead, notes):
        # Such rows are the voltage's alone, and no reading is lost in them.
        foreign = np.isnan(values[lead]) & (sparse | np.isnan(values["time"]))
        rows, values = rows_where(~foreign, rows, values)
        if len(rows):
            yield rows, values | {"voltage": voltage.at(values["time"])}
    if held := voltage.share_held():
        notes.append(
            f"{100 * held:.3g}% of the trace lies before the first voltage or after the last: "
            "the nearest is used there"
        )


def _is_sparse(table: Table, column: int) -> bool:
    """Filled now and then, which is a slower rate. Other blanks are lost readings."""
    filled = np.array([bool(cell) for cell in table.cells(column)])
    runs = np.count_nonzero(np.diff(filled, prepend=False) & filled)
    return bool(filled.mean() <= 0.75 and filled.sum() <= 4 * runs)


class Resampler:
    """A signal's values at the times of another. A clock that steps back counts as standing."""

    def __init__(self, blocks: Iterator[tuple[Floats, Floats]]) -> None:
        self._blocks = blocks
        self._times = self._values = np.empty(0)
        self._ended, self._count = False, 0
        self._first_s = self._first_asked_s = math.inf
        self._last_asked_s = -math.inf

    def at(self, times: Floats) -> Floats:
        self._first_asked_s = np.fmin.reduce(times, initial=self._first_asked_s)
        times = np.fmax.accumulate(np.append(self._last_asked_s, times))[1:]
        self._last_asked_s = times[-1]
        values, done = np.full(len(times), np.nan), 0
        while True:
            if self._count:
                stop = len(times) if self._ended else int(np.searchsorted(times, self._times[-1]))
                values[done:stop] = np.interp(times[done:stop], self._times, self._values)
                done = stop
            if done == len(times) or self._ended:
                return values
            self._advance()

    def share_held(self) -> float:
        """Of the time asked for, how much lies well before its first value or after its last."""
        while not self._ended:  # The usual step must not depend on how far the blocks reach.
            self._advance()
        if not self._count or (asked := self._last_asked_s - self._first_asked_s) <= 0:
            return 0
        first, last = self._first_s, self._times[-1]
        beyond = max(first - self._first_asked_s, 0) + max(self._last_asked_s - last, 0)
        step = (last - first) / max(self._count - 1, 1)
        return float(min(beyond / asked, 1)) if beyond > 2 * step else 0

    def _advance(self) -> None:
        if (block := next(self._blocks, None)) is None:
            self._ended = True
        elif (known := np.isfinite(block[0]) & np.isfinite(block[1])).any():
            self._times = np.maximum.accumulate(np.append(self._times[-1:], block[0][known]))
            self._values = np.append(self._values[-1:], block[1][known])
            self._first_s = min(self._first_s, self._times[0])
            self._count += int(known.sum())
