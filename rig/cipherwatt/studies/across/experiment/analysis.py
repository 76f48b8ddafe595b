"""An experiment's cells, and the ratios between the levels of each of its factors."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

import pandas as pd

from cipherwatt.analysis.claims import same
from cipherwatt.analysis.repeats import repeats_to_clear
from cipherwatt.analysis.stats import Estimate, ratio, summarise
from cipherwatt.base.errors import InputError
from cipherwatt.runs.experiment import UNITS
from cipherwatt.runs.tables import Tables

_LEADS = ("energy_per_operation_j", "handshake_energy_j", "energy_j")
_ALL_PAIRS_UP_TO = 6
"""With more levels, each is set against the first alone."""
_SOURCE = ["quantity", "unit", "provenance", "profile"]
_RATIO = [
    "factor",
    "over",
    "under",
    *_SOURCE,
    "value",
    "low",
    "high",
    "n",
    "verdict",
    "more_repeats",
]


class Results:
    """The tables that the notebook shows. docs/notebooks.md says what each holds."""

    def __init__(self, tables: Tables) -> None:
        self.manifest = tables.manifest()
        if self.manifest.get("factors") is None:
            raise InputError(
                f"bench {tables.bench} has no built experiment {tables.study!r}. "
                "Set `bench` and `experiment` in the notebook's first cell"
            )
        self.factors: list[str] = self.manifest["factors"]
        cells = tables.read("cells")
        self.varied = [factor for factor in self.factors if cells[factor].nunique() > 1]
        self.recordings = _labelled(cells, self.varied or self.factors)
        self.withdrawn = _labelled(tables.read("withdrawn"), self.factors)
        keys = self.recordings[["trial", *self.factors, "cell"]]
        self.repeats = keys.merge(tables.read("quantities"), on="trial")
        self.lead = next(q for q in _LEADS if (self.repeats["quantity"] == q).sum() == len(keys))
        self.summary = self._in_order(
            summarise(self.repeats, [*self.factors, "cell", *_SOURCE], "value")
        )
        self.ratios = _ratios(self.repeats, self.varied)
        sources = self.recordings[[*keys, "provenance", "profile"]]
        self.steps = self._steps(sources, tables.read("steps"))
        self.example = sources.iloc[:1].merge(tables.read("trace"), on="trial")
        self.example_steps = _first_connection(tables.read("steps"), keys["trial"].iloc[0])

    def _steps(self, sources: pd.DataFrame, steps: pd.DataFrame) -> pd.DataFrame:
        """A recording's value is the mean over its connections that have the step."""
        if steps.empty:
            return steps
        steps = steps[steps["duration_s"] > 0].rename(columns={"name": "step"})
        by, amounts = ["trial", "step", "sender"], ["energy_j", "net_energy_j"]
        own = steps.groupby([*by, "connection"], sort=False)[amounts].sum(min_count=1)
        own = own.groupby(by, sort=False).mean().reset_index().melt(by, var_name="quantity")
        table = sources.merge(own.astype({"value": float}), on="trial").assign(unit="J")
        found = summarise(table, [*self.factors, "cell", "step", "sender", *_SOURCE], "value")
        order = {step: place for place, step in enumerate(steps["step"].unique())}
        return self._in_order(found.sort_values("step", key=lambda s: s.map(order), kind="stable"))

    def _in_order(self, table: pd.DataFrame) -> pd.DataFrame:
        """Cells as the sheet has them, and quantities as `UNITS` does."""
        places = {"cell": self.recordings["cell"].unique(), "quantity": list(UNITS)}

        def place(column: "pd.Series[Any]") -> "pd.Series[int]":
            return column.map({level: n for n, level in enumerate(places[str(column.name)])})

        return table.sort_values(list(places), key=place, kind="stable", ignore_index=True)


def _labelled(rows: pd.DataFrame, factors: Sequence[str]) -> pd.DataFrame:
    """With `cell`, the levels as one name. A bare number keeps its factor's name."""

    def name(row: dict[Any, Any]) -> str:
        levels = (f"{f} {row[f]}" if re.fullmatch(r"[-\d.,]+", row[f]) else row[f] for f in factors)
        return " · ".join(levels) or "all"

    return rows.assign(cell=[name(row) for row in rows.to_dict("records")])


def _first_connection(steps: pd.DataFrame, trial: int) -> pd.DataFrame:
    return steps if steps.empty else steps[(steps["trial"] == trial) & (steps["connection"] == 0)]


def _ratios(repeats: pd.DataFrame, factors: Sequence[str]) -> pd.DataFrame:
    """The other factors are held equal, and so is the provenance."""
    rows = []
    for factor in factors:
        held = [*(other for other in factors if other != factor), *_SOURCE]
        pairs = _pairs(list(repeats[factor].unique()))
        for key, group in repeats.groupby(held, sort=False, dropna=False):
            rows += [
                dict(zip(held, key, strict=True)) | {"factor": factor} | row
                for row in _between(group, factor, pairs)
            ]
    return pd.DataFrame(rows, columns=[*factors, *_RATIO])


def _pairs(levels: list[str]) -> list[tuple[str, str]]:
    pairs = list(combinations(levels, 2))
    return pairs if len(levels) <= _ALL_PAIRS_UP_TO else pairs[: len(levels) - 1]


def _between(
    group: pd.DataFrame, factor: str, pairs: list[tuple[str, str]]
) -> Iterator[dict[str, Any]]:
    values = dict(list(group.groupby(factor)["value"]))
    for under, over in pairs:
        if over in values and under in values and (found := ratio(values[over], values[under])):
            numbers = {"value": found.value, "low": found.low, "high": found.high, "n": found.n}
            yield {"over": over, "under": under, **numbers, **_judged(found)}


def _judged(found: Estimate) -> dict[str, Any]:
    """`more_repeats` is for each of the two cells. It is NaN where nothing can be said."""
    band = same()
    if found.low > 1 or found.high < 1:
        return {"verdict": "higher" if found.low > 1 else "lower", "more_repeats": 0}
    if band.low <= found.low and found.high <= band.high:
        return {"verdict": "same", "more_repeats": 0}
    needed = repeats_to_clear(found, [1])
    if band.low < found.value < band.high:
        needed = min(needed, repeats_to_clear(found, [band.low, band.high]))
    more = max(needed - (found.n or 0), 1) if math.isfinite(needed) else math.nan
    return {"verdict": "undecided", "more_repeats": more}
