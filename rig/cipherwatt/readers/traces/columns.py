"""Chooses the columns of a table and their units. What is in doubt is asked for, not guessed."""

import math
import re
from dataclasses import replace

import numpy as np

from cipherwatt.base.errors import InputError
from cipherwatt.readers.traces.clock import is_moment, moment_parts
from cipherwatt.readers.traces.instruments import Instrument
from cipherwatt.readers.traces.model import Options
from cipherwatt.readers.traces.rates import give_own_clocks
from cipherwatt.readers.traces.roles import Column, Columns
from cipherwatt.readers.traces.table import Table
from cipherwatt.readers.traces.timing import UNIX_TIME_S
from cipherwatt.readers.traces.units import Unit, folded, parse_unit, quantity_of, si_unit

__all__ = ["ROLES", "Column", "Columns", "choose_columns", "parse_choices"]

ROLES = {"time": "ms", "current": "mA", "voltage": "V", "power": "mW", "shunt": "mV"}
"""With a unit to show as an example."""
_PREFERRED = ("main", "bus", "load", "avg|mean")
_SUPPLY_V = (0.3, 60)
"""No supply in millivolts falls in here."""


def choose_columns(table: Table, options: Options, instrument: Instrument) -> Columns:
    chooser = _Chooser(table, options, instrument)
    columns = chooser.readings()
    _add_shunt_check(chooser, columns)
    if flags := chooser.candidates("overflow", need_values=False):
        columns["overflow"] = flags[0]
    if options.marker:
        columns["marker"] = _marker(table, options.marker)
    columns |= chooser.timing()
    if "time" in columns and "date" not in columns and len(times := chooser.clocks()) > 1:
        give_own_clocks(table, columns, times, is_chosen="time" in chooser.named)
    for role, column in list(columns.items()):
        units = table.unit_column(column.index)
        if column.unit and units and (quantity := units[1].quantity) == column.unit.quantity:
            columns[role] = replace(column, unit=si_unit(quantity))
            columns[f"{role} unit"] = Column(units[0], table.names[units[0]], units_of=quantity)
    return columns


def parse_choices(columns: list[str], units: list[str]) -> tuple[dict[str, str], dict[str, str]]:
    """The values of --column and --unit, each written as ROLE=VALUE."""

    def by_role(flag: str, pairs: list[str]) -> dict[str, str]:
        for pair in pairs:
            if not re.fullmatch(rf"({'|'.join(ROLES)})=.+", pair):
                raise InputError(
                    f"{flag} {pair}: write ROLE=VALUE, with one of {', '.join(ROLES)}."
                )
        return dict(pair.split("=", 1) for pair in pairs)

    chosen_units = by_role("--unit", units)
    for role, symbol in chosen_units.items():
        unit = parse_unit(symbol)
        if unit is None or unit.quantity != quantity_of(role):
            raise InputError(f"--unit {role}={symbol}: not a unit of {role}, as {ROLES[role]} is.")
    return by_role("--column", columns), chosen_units


class _Chooser:
    def __init__(self, table: Table, options: Options, instrument: Instrument) -> None:
        self.table, self.options, self.instrument = table, options, instrument
        self.headings = [table.heading(i) for i in range(len(table.names))]
        named = {**instrument.columns, **options.columns}
        self.named = {role: table.index(name) for role, name in named.items()}

    def readings(self) -> Columns:
        asked = {"current", "power", "shunt"} & self.options.columns.keys()
        found = {
            r: c for r in ("current", "power") if (r in asked or not asked) and (c := self.one(r))
        }
        if "shunt" in asked or not found:
            found = {**found, "shunt": self.shunt()}
            found.pop("current", None)
        if self.options.voltage_v is None and (voltage := self.voltage(found)):
            found["voltage"] = voltage
        found |= _by_the_power_law(self.table, found)
        has_voltage = "voltage" in found or self.options.voltage_v
        if has_voltage and found.keys() >= {"current", "power"} and not found["power"].unit:
            del found["power"]
        for role, column in found.items():
            if column.unit is None:
                raise self.unknown_unit(role, column)
        return found

    def shunt(self) -> Column:
        column = self.one("shunt")
        if not column and self.options.shunt_ohms:
            column = self.one("voltage", wanted_as="shunt")
        if not column:
            raise self.table.refusal(
                "no column is named as a current or a power. If one is, pass for example "
                "--column current=NAME --unit current=mA; for volts across a shunt, pass "
                "--shunt OHMS and, if need be, --column shunt=NAME"
            )
        if not self.options.shunt_ohms:
            raise self.table.refusal(f"{column.name!r} is volts across a shunt. Pass --shunt OHMS")
        return column

    def voltage(self, found: Columns) -> Column | None:
        if "shunt" in found:
            self.named.setdefault("shunt", found["shunt"].index)
        column = self.one("voltage")
        if column and not column.unit:
            volts = np.abs(self.table.numbers(column.index))
            volts = volts[volts > _SUPPLY_V[0]]
            if len(volts) and np.median(volts) < _SUPPLY_V[1]:
                return replace(column, unit=parse_unit("V"))
        return column

    def timing(self) -> Columns:
        if not self.options.rate_hz:
            times = [self.timed(column) for column in self.candidates("time")]
            dates = [c for c in times if moment_parts(self.table.first(c.index)) == (True, False)]
            usable = [c for c in times if c.unit or moment_parts(self.table.first(c.index))[1]]
            if usable:
                time = max(usable, key=self.fineness) if usable[1:] else usable[0]
                if dates and moment_parts(self.table.first(time.index)) == (False, True):
                    return {"time": time, "date": dates[0]}
                return {"time": time}
            if not self.instrument.rate_hz:
                if numeric := [column for column in times if column not in dates]:
                    raise self.unknown_unit("time", numeric[0])
                raise self.table.refusal(
                    "no column is named as the time. Pass --rate HZ, or for example "
                    "--column time=NAME --unit time=ms"
                )
        indexes = self.candidates("index")
        return {"index": indexes[0]} if indexes else {}

    def timed(self, column: Column) -> Column:
        if is_moment(self.table.first(column.index)):
            return replace(column, unit=None)
        return column if column.unit else replace(column, unit=_unix_unit(self.table, column))

    def fineness(self, column: Column) -> tuple[int, bool, str]:
        """Ties go to the device's counter, and then by name so that column order is no matter."""
        return len(set(self.table.values(column.index))), bool(column.unit), folded(column.name)

    def one(self, role: str, wanted_as: str | None = None) -> Column | None:
        columns = self.candidates(role, wanted_as)
        for words in _PREFERRED:
            columns = [c for c in columns if re.search(words, folded(c.name))] or columns
        if len(columns) > 1:
            role = wanted_as or role
            names = " or ".join(repr(column.name) for column in columns[:8])
            raise self.table.refusal(f"the {role} may be {names}. Pass --column {role}=NAME")
        return columns[0] if columns else None

    def candidates(
        self, role: str, wanted_as: str | None = None, need_values: bool = True
    ) -> list[Column]:
        if role in self.named and not wanted_as:
            return [self.column(self.named[role], role)]
        found = [
            index
            for index, (seen, _) in enumerate(self.headings)
            if index not in self.named.values()
            and (seen == role or (role == "time" and not seen and self.is_clock(index)))
        ]
        if need_values:
            found = [index for index in found if self.table.first(index)] or found[
                : len(found) == 1
            ]
        return [self.column(index, wanted_as or role) for index in found]

    def clocks(self) -> list[Column]:
        found = (
            i for i, (role, _) in enumerate(self.headings) if role == "time" or self.is_clock(i)
        )
        return [self.timed(self.column(index, "time")) for index in found]

    def is_clock(self, index: int) -> bool:
        return self.headings[index][0] is None and is_moment(self.table.first(index))

    def column(self, index: int, role: str) -> Column:
        name, unit = self.table.names[index], self.headings[index][1]
        if role not in ROLES:
            return Column(index, name)
        if role in self.options.units:
            unit = parse_unit(self.options.units[role])
        elif role in self.instrument.true_units:
            unit = parse_unit(self.instrument.true_units[role])
        unit = unit or parse_unit(self.instrument.units.get(role, ""))
        if unit and unit.quantity != quantity_of(role):
            raise self.table.refusal(
                f"{name!r} is in {unit.symbol}, so it is not the {role}. Choose another column"
            )
        return Column(index, name, unit)

    def unknown_unit(self, role: str, column: Column) -> Exception:
        return self.table.refusal(
            f"the unit of {column.name!r} is not clear, and a guess could be off by 1000. "
            f"Pass it, for example --unit {role}={ROLES[role]}"
        )


def _add_shunt_check(chooser: _Chooser, columns: Columns) -> None:
    """A current column is the shunt's voltage times a calibration, which is often another's."""
    table, ohms = chooser.table, chooser.options.shunt_ohms
    if not ohms or "current" not in columns or len(shunts := chooser.candidates("shunt")) != 1:
        return
    current, shunt = columns["current"], shunts[0]
    if not current.unit or not shunt.unit:
        return
    with np.errstate(all="ignore"):
        factors = table.numbers(current.index) / table.numbers(shunt.index)
        factors *= ohms * shunt.unit.per_si / current.unit.per_si
        factor = np.sort(factors)[len(factors) // 2]
        is_steady = (np.abs(factors / factor - 1) < 0.05).mean() > 0.75
    if is_steady and factor > 0 and abs(factor - 1) > 0.05 and "current" not in chooser.named:
        columns |= {"shunt": shunt, "current check": columns.pop("current")}
    else:
        columns["shunt check"] = shunt


def _marker(table: Table, name: str) -> Column:
    bits, channel = table.find("D0-D7"), re.fullmatch(r"d([0-7])", folded(name))
    if table.find(name) is None and bits is not None and channel:
        return Column(bits, name, digit=7 - int(channel[1]))
    return Column(table.index(name), name)


def _unix_unit(table: Table, column: Column) -> Unit | None:
    """Dates since 2001 have one size in each unit. Only a large micros() shares that of seconds."""
    times = table.numbers(column.index)
    times = times[np.isfinite(times)]
    if len(times) < 2:
        return None
    for unit in filter(None, map(parse_unit, ("s", "ms", "us", "ns"))):
        if UNIX_TIME_S[0] < times[0] / unit.per_si < UNIX_TIME_S[1]:
            may_be_micros = unit.per_si == 1 and not (times % 1).any()
            return None if may_be_micros and np.median(np.diff(times)) > 60 else unit
    return None


def _by_the_power_law(table: Table, found: Columns) -> Columns:
    """P = V × I settles the unit of one column if those of the other two are known."""
    roles = ("current", "voltage", "power")
    units = {role: unit for role in roles if role in found and (unit := found[role].unit)}
    if not found.keys() >= set(roles) or len(units) != 2:
        return {}
    (role,) = set(roles) - units.keys()
    current, voltage, power = (
        np.nansum(np.abs(table.numbers(found[r].index))) / (units[r].per_si if r in units else 1)
        for r in roles
    )
    product = current * voltage / len(table.rows)
    if not product or not power:
        return {}
    per_si = power / product if role == "power" else product / power
    for prefix in ("", "m", "u", "n"):
        unit = parse_unit(prefix + ROLES[role][-1])
        if unit and math.isclose(per_si, unit.per_si, rel_tol=0.3):
            return {role: replace(found[role], unit=unit)}
    return {}
