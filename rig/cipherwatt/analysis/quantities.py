"""Which quantities of a trial are its results, and what one repeat is.

`compare` and the spread notebook see every study through `observations`, as one long table.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import pandas as pd

from cipherwatt.analysis.tables import stack
from cipherwatt.base.labels import Provenance

COSTS = ("energy", "cycles", "time")
"""Where a cell lacks one of these, the next stands in for it."""
SERIES = ["study", "cell", "quantity"]
"""What the repeats of one result have in common."""
COLUMNS = [*SERIES, "kind", "unit", "provenance", "profile", "exact", "trial", "value"]
_UNITS = {"energy": "J", "cycles": "cycles", "time": "s", "bytes": "B"}


@dataclass(frozen=True)
class Quantity:
    kind: Literal["energy", "cycles", "time", "bytes"]
    columns: str
    """A pattern for the columns that hold it."""
    table: str = "cells"
    per: str | None = None
    """The column that counts a trial's work."""
    by: tuple[str, ...] = ()
    """Columns that tell several results of one trial apart. Rows without them do not hold it."""
    repeat: str = "trial"
    """The column that numbers the repeats. The rows of one repeat are combined."""
    combine: Literal["mean", "sum"] = "mean"
    scale: float = 1
    seeded: bool = True
    """Emulated, it comes out the same for the same seed. False where a live peer has a say."""


def metered(per: str) -> list[Quantity]:
    return [Quantity("energy", r"\w+_energy_j", per=per), Quantity("time", "duration_s", per=per)]


def cycles(*by: str, repeat: str = "trial") -> Quantity:
    return Quantity("cycles", "cycles", "rows", by=by, repeat=repeat)


MEMORY = Quantity("bytes", r"(\w+_)?(flash|stack|heap)_bytes")
WIRE = Quantity("bytes", "wire_bytes", "connections", repeat="connection", seeded=False)


def observations(
    study: str,
    quantities: Sequence[Quantity],
    read: Callable[[str], pd.DataFrame],
    names: Mapping[int, str],
) -> pd.DataFrame:
    """A row for each repeat of each result, without first calls.

    `read` gives a tidy table of the study, and `names` the name of each trial's cell.
    """
    cells = read("cells")
    found = [
        part
        for quantity in (quantities if len(cells) else ())
        for part in _observe(quantity, read(quantity.table), cells.set_index("trial"))
    ]
    return stack_observations([p.assign(study=study, cell=p["trial"].map(names)) for p in found])


def stack_observations(parts: Iterable[pd.DataFrame]) -> pd.DataFrame:
    return stack(parts, COLUMNS).astype({"exact": bool, "trial": int, "value": float})


def costs(table: pd.DataFrame) -> pd.DataFrame:
    """Each cell's rows of the first of `COSTS` that it has."""
    rank = table["kind"].map({kind: rank for rank, kind in enumerate(COSTS)}).astype(float)
    return table[rank == rank.groupby([table["study"], table["cell"]]).transform("min")]


def cell_name(levels: Mapping[Any, object]) -> str:
    return " ".join(f"{name}={_level(level)}" for name, level in levels.items())


def _observe(
    quantity: Quantity, table: pd.DataFrame, trials: pd.DataFrame
) -> Iterator[pd.DataFrame]:
    keys = list(dict.fromkeys(["trial", quantity.repeat, *quantity.by]))
    if not set(keys) <= set(table.columns):
        return
    if "first_call" in table:
        table = table[table["first_call"].ne(True)]
    elif quantity.repeat != "trial" and "first_calls" in trials:
        table = table[~(table[quantity.repeat] < table["trial"].map(trials["first_calls"]))]
    for column in (name for name in table.columns if re.fullmatch(quantity.columns, name)):
        rows = table.dropna(subset=column).groupby(keys)[column]
        found = rows.agg(quantity.combine).rename("value").reset_index()
        own = trials.loc[found["trial"]].reset_index()
        work = own.get(quantity.per, float("nan")) if quantity.per else 1
        found["value"] = found["value"] * quantity.scale / work
        found = found.assign(**_labels(quantity, column, own))
        found = found.assign(quantity=_names(quantity, column, found))
        if quantity.kind == "cycles":
            found = _host_ticks_as_time(found, own)
        yield found.dropna(subset="value")


def _host_ticks_as_time(found: pd.DataFrame, trials: pd.DataFrame) -> pd.DataFrame:
    """Firmware on the host has no cycle counter: its ticks are those of a clock."""
    known = trials.reindex(columns=["core", "clock_hz"])
    on_host = known["core"].eq("host") & known["clock_hz"].notna()
    timed = found.assign(
        value=found["value"] / known["clock_hz"].astype(float),
        kind="time",
        unit=_UNITS["time"],
        quantity=found["quantity"].map(lambda name: name.replace("cycles", "time_s", 1)),
    )
    return pd.concat([found[~on_host], timed[on_host]]) if on_host.any() else found


def _labels(quantity: Quantity, column: str, trials: pd.DataFrame) -> dict[str, Any]:
    role = column.removesuffix("energy_j") if quantity.kind == "energy" else ""
    known = trials.reindex(
        columns=[f"{role}{name}" for name in ("provenance", "profile", "idle_w")]
    )
    provenance, profile, idle_w = (known[name].astype(object) for name in known)
    idle = idle_w.map(", {} W idle".format).where(idle_w.notna(), "")
    emulated = provenance == Provenance.EMULATED
    return {
        "kind": quantity.kind,
        "unit": _UNITS[quantity.kind],
        "provenance": provenance.where(provenance.notna(), Provenance.MEASURED.value),
        "profile": (profile.map(str) + idle).where(profile.notna(), ""),
        "exact": (emulated | (quantity.kind == "bytes")) & quantity.seeded,
    }


def _names(quantity: Quantity, column: str, found: pd.DataFrame) -> list[str] | str:
    name = re.sub("_ns$", "_s", column)
    name += f" per {quantity.per.removesuffix('s').replace('_', ' ')}" if quantity.per else ""
    points = found.filter(quantity.by).to_dict("records")
    return [f"{name} {cell_name(point)}".strip() for point in points] or name


def _level(level: object) -> object:
    """A column with a gap holds its whole numbers as floats."""
    return int(level) if isinstance(level, float) and level.is_integer() else level
