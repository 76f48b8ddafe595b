"""What each basic operation costs on a platform, how well that is known, and what follows."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any, Concatenate, NamedTuple, ParamSpec

import numpy as np
import pandas as pd

from cipherwatt.analysis import stats
from cipherwatt.analysis.budget import model
from cipherwatt.analysis.budget.model import Costs, Operation
from cipherwatt.analysis.stats import Estimate
from cipherwatt.catalog import Platform, Radio
from cipherwatt.labels import Provenance

_P = ParamSpec("_P")


@dataclass(frozen=True)
class Device:
    name: str
    """Of the board or emulated core that ran the operations."""
    profile: Platform
    """Whose clock and power turn its cycles into seconds and joules."""
    inputs: Provenance
    joules: Mapping[Operation, Estimate]
    """For one curve operation, or for one byte. An operation of unknown cost is absent."""
    timed: Mapping[Operation, Estimate] = field(default_factory=dict)
    """Likewise the seconds, if a board ran at the profile's clock."""
    metered: frozenset[Operation] = frozenset()
    """The operations whose joules a meter read, and which owe nothing to the profile's power."""

    @property
    def costs(self) -> Costs:
        known = {operation: joules.value for operation, joules in self.joules.items()}
        # The paper's tables cannot separate an addition from the multiplications that dwarf it.
        return {Operation.POINT_ADD: 0.0} | known

    def evaluate(
        self, quantity: Callable[Concatenate[Costs, _P], float], *args: _P.args, **kwargs: _P.kwargs
    ) -> Estimate:
        """`quantity(costs, ...)`, and its extremes as each cost moves within its own interval.

        The model's quantities are monotonic in each cost, so the extremes lie in the corners.
        """
        costs = self.costs

        def given(changed: Costs) -> float:
            return quantity({**costs, **changed}, *args, **kwargs)

        value = given({})
        ends = {
            operation: (joules.low, joules.high)
            for operation, joules in self.joules.items()
            if given({operation: 2 * joules.value}) != value
        }
        corners = (dict(zip(ends, corner, strict=True)) for corner in product(*ends.values()))
        values = [given(corner) for corner in corners]
        return Estimate(value, float(np.min(values)), float(np.max(values)))


class Node(NamedTuple):
    device: Device
    radio: Radio

    @property
    def name(self) -> str:
        clock = self.device.profile.clock_hz / 1e6
        at_clock = f" at {clock:g} MHz" if self.device.inputs is Provenance.EMULATED else ""
        return f"{self.device.name}{at_clock} + {self.radio.name}"


def with_cells(cells: pd.DataFrame, rows: pd.DataFrame) -> pd.DataFrame:
    """A study's tidy rows, each with the values of its cell."""
    return rows if rows.empty else cells.merge(rows)


def priced(cycles: pd.DataFrame, profile: Platform, errors: Mapping[str, float]) -> Device | None:
    """Recorded cycles at a platform's clock and power. None unless its core ran every operation.

    `cycles` has a row for each input, and `errors` the cycle model's relative error by core.
    Where that is not known, neither are the intervals of emulated costs. A board that ran at the
    platform's clock keeps the joules that its meter read.
    """
    on_core = stats.select(cycles, core=profile.core)
    if on_core.empty:
        return None
    complete = [
        rows for _, rows in on_core.groupby("device") if set(rows["operation"]) >= set(Operation)
    ]
    if not complete:
        return None
    rows = max(complete, key=lambda rows: _likeness(rows.iloc[0], profile))
    inputs = Provenance(rows["provenance"].iloc[0])
    error = errors.get(profile.core, math.nan) if inputs is Provenance.EMULATED else 0.0
    modelled = _each(rows, rows["cycles"] * model.computation_j(profile, cycles=1))
    joules = {operation: cost.widened(error) for operation, cost in modelled.items()}
    name, clock_hz = rows["device"].iloc[0], rows.iloc[0].get("clock_hz")
    if inputs is not Provenance.MEASURED or clock_hz != profile.clock_hz:
        return Device(name, profile, inputs, joules)
    loops = metered_loops(rows)
    read = {} if loops.empty else _each(loops, loops["call_j"])
    seconds = _each(rows, rows["cycles"] / profile.clock_hz)
    return Device(name, profile, inputs, joules | read, seconds, frozenset(read))


def metered_loops(cycles: pd.DataFrame) -> pd.DataFrame:
    """A row for each loop that a physical meter watched, with the joules of one call in it."""
    loops = []
    for role in cycles["device"].unique() if "metered_calls" in cycles else ():
        rows = stats.select(cycles, device=role, **{f"{role}_provenance": Provenance.MEASURED})
        if not rows.empty:
            # Every input of a repeat carries that repeat's one reading.
            rows = rows.drop_duplicates(["operation", "repeat"])
            call_j = rows[f"{role}_energy_j"].astype(float) / rows["metered_calls"]
            loops.append(rows.assign(call_j=call_j, warnings=rows[f"{role}_warnings"]))
    return pd.concat(loops, ignore_index=True).dropna(subset="call_j") if loops else pd.DataFrame()


def _likeness(row: "pd.Series[Any]", profile: Platform) -> tuple[bool, bool, bool]:
    """Of several devices with the right core, the platform itself goes first."""
    return (
        row["device"] == profile.name,
        bool(row.get("clock_hz") == profile.clock_hz),
        row["provenance"] == Provenance.MEASURED,
    )


def _each(rows: pd.DataFrame, per_call: "pd.Series[float]") -> dict[Operation, Estimate]:
    """The cost of one curve operation, or of one byte."""
    per_unit = per_call / rows["message_bytes"].astype(float).fillna(1)
    found = {op: stats.estimate(per_unit[rows["operation"] == op]) for op in Operation}
    return {operation: cost for operation, cost in found.items() if cost}


def beside(
    published: Sequence[Node], cycles: pd.DataFrame, errors: Mapping[str, float]
) -> list[Node]:
    """The paper's platforms and radios again, with a bench's cycles in place of the paper's."""
    pairs = ((priced(cycles, node.device.profile, errors), node.radio) for node in published)
    return [Node(device, radio) for device, radio in pairs if device]
