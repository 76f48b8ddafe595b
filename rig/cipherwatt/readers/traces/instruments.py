"""Instruments whose files leave out a unit or a rate that is known from their signature."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import TypeVar

import numpy as np

from cipherwatt.base.errors import InputError
from cipherwatt.base.labels import Provenance
from cipherwatt.readers.traces.model import Floats, Sampling
from cipherwatt.readers.traces.table import Table

_Label = TypeVar("_Label", Provenance, Sampling)
_SI = {"time": "s", "current": "A", "voltage": "V", "shunt": "V", "power": "W"}
_NUMBER = r"(\d+(?:[.,]\d+)?(?:e[-+]?\d+)?)"
_FIELD = re.compile(r'\W*#\s*([\w.-]+)\s*:\s*(.*?)[\s",;]*')


@dataclass(frozen=True)
class Instrument:
    columns: Mapping[str, str] = field(default_factory=dict)
    units: Mapping[str, str] = field(default_factory=dict)
    rate_hz: float | None = None
    sampling: Sampling = Sampling.INSTANT
    true_units: Mapping[str, str] = field(default_factory=dict)
    """Those that its header states wrongly."""


def recognise(table: Table) -> Instrument:
    meters = _joulescope, _keysight, _monsoon, _otii, _rigol, _tektronix, _usb_tester
    for signature in (_cipherwatt, *meters):
        if instrument := signature(table):
            return instrument
    return Instrument(rate_hz=_stated_rate(table))


def metadata(table: Table) -> dict[str, str]:
    """The `# key: value` lines above the header, also after a trip through a spreadsheet."""
    matches = (_FIELD.fullmatch(line) for line in table.preamble if len(line) < 1000)
    return {match[1].lower(): match[2] for match in matches if match}


def provenance(table: Table) -> Provenance:
    fields = metadata(table)
    if "cipherwatt-samples" in fields:
        return _label(table, Provenance, "provenance")
    label = fields.get("provenance", "").lower()
    return Provenance(label) if label in list(Provenance) else Provenance.MEASURED


def _label(table: Table, kind: type[_Label], key: str) -> _Label:
    try:
        return kind(metadata(table).get(key, "").lower())
    except ValueError:
        raise InputError(
            f"{table.name}: its `# {key}:` line must say one of {', '.join(kind)}. Restore it."
        ) from None


def _cipherwatt(table: Table) -> Instrument | None:
    version = metadata(table).get("cipherwatt-samples")
    if version is None:
        return None
    if version != "1":
        raise InputError(f"{table.name}: sample format {version!r} needs a newer cipherwatt.")
    return Instrument(sampling=_label(table, Sampling, "sampling"))


def _joulescope(table: Table) -> Instrument | None:
    if any(re.fullmatch(r"js\d{3}-\w+\.[ivp]", name.lower()) for name in table.names):
        return Instrument(units=_SI)
    # Its statistics, where the meter's own running total shows that each row is a mean.
    names = ("time", "current", "voltage", "power", "charge", "energy")
    if len(found := _numbers(table, *names)) == len(names):
        time, _, _, power, _, energy = found
        as_written = f"#{','.join(names)}" in table.preamble
        if as_written or len(time) < 2 or _agree(np.diff(energy), power[1:] * np.diff(time)):
            return Instrument(units=_SI, sampling=Sampling.INTERVAL_MEAN)
    return None


def _keysight(table: Table) -> Instrument | None:
    if not any(re.fullmatch(r"(curr|volt|power) avg \d", n, re.IGNORECASE) for n in table.names):
        return None
    interval = _stated(table, rf"sample interval\W+{_NUMBER}")
    return Instrument(units=_SI, rate_hz=1 / interval if interval else None)


def _monsoon(table: Table) -> Instrument | None:
    """Monsoon's Python library writes seconds under `Time(ms)`, at 5 kHz or a fraction of it."""
    channels = [table.find(f"{name}(mA)") for name in ("Main", "USB", "Aux")]
    if channels.count(None) == len(channels) or not (found := _numbers(table, "Time(ms)")):
        return None
    was_corrected = math.isclose(found[0][-1] - found[0][0], len(found[0]) / 5, rel_tol=0.2)
    return Instrument(true_units={} if was_corrected else {"time": "s"})


def _otii(table: Table) -> Instrument | None:
    """One channel a file, named as Otii does: `Main current - Ace.csv`."""
    if table.find("timestamp") is None or table.find("value") is None:
        return None
    channel = re.match(r"(?:main|adc) (current|power) - ", PurePath(table.name).name.lower())
    return Instrument({channel[1]: "value"}, _SI) if channel else None


def _rigol(table: Table) -> Instrument | None:
    """The sample interval stands in the row of units, under `Increment`."""
    column = table.find("increment")
    if (
        column is None
        or column >= len(table.units)
        or not re.fullmatch(_NUMBER, table.units[column].lower())
    ):
        return None
    interval = table.spelling.number(table.units[column])
    return Instrument(rate_hz=1 / interval) if interval else None


def _tektronix(table: Table) -> Instrument | None:
    preamble = "\n".join(table.preamble).lower()
    if not re.search(r"horizontal units\W+s\b", preamble):
        return None
    vertical = re.search(r"vertical units\W+([va])\W*$", preamble, re.MULTILINE)
    channels = [name for name in table.names if re.fullmatch(r"ch\d", name.lower())]
    if not vertical or len(channels) != 1:
        return Instrument(units={"time": "s"})
    return Instrument({"shunt" if vertical[1] == "v" else "current": channels[0]}, _SI)


def _usb_tester(table: Table) -> Instrument | None:
    """The TC66C and its kin name no units, but Ohm's law on their own columns shows amps."""
    found = _numbers(table, "volt", "current", "resistance")
    if len(found) == 3 and _agree(found[0], found[1] * found[2]):
        return Instrument(units={role: _SI[role] for role in ("current", "voltage")})
    return None


def _stated_rate(table: Table) -> float | None:
    prefix = r"sampl(?:e|ing)[ _](?:rate|frequency)(?:[ _(\[]+hz)?\W+"
    for unit, hertz in ((r"(?:hz|sa?/s|sps)?\W*$", 1), ("k", 1e3), ("m(?:hz|sa?/s|sps)", 1e6)):
        # 1,000 may be one or a thousand.
        if rate := _stated(table, rf"{prefix}(?!\d{{1,3}},\d{{3}}\b){_NUMBER} ?{unit}"):
            return rate * hertz
    return None


def _stated(table: Table, pattern: str) -> float | None:
    match = re.search(pattern, "\n".join(table.preamble).lower(), re.MULTILINE)
    return float(match[1].replace(",", ".")) if match else None


def _numbers(table: Table, *names: str) -> list[Floats]:
    columns = [column for name in names if (column := table.find(name)) is not None]
    return [table.numbers(column) for column in columns] if len(columns) == len(names) else []


def _agree(left: Floats, right: Floats) -> bool:
    return bool(np.isclose(left, right, rtol=0.05, atol=0).mean() >= 0.5)
