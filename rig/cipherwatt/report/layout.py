"""Laying tidy numbers out as a table to be read."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from cipherwatt.base.text import interval

Layout = Callable[[pd.DataFrame], pd.DataFrame]


@dataclass(frozen=True, kw_only=True)
class Wide:
    """A table of `value` with its interval, by row and column in the order of the numbers."""

    rows: Mapping[str, str]
    """The columns that identify a row, and their headings."""
    columns: Sequence[str]
    """The columns whose values, together, head a column."""
    names: Mapping[Any, str] = field(default_factory=dict)
    scale: float = 1
    digits: int = 3

    def __call__(self, numbers: pd.DataFrame) -> pd.DataFrame:
        wide: dict[tuple[str, ...], dict[str, str]] = {}
        for record in numbers.to_dict("records"):
            left = {heading: self._name(record[column]) for column, heading in self.rows.items()}
            heading = " ".join(self._name(record[column]) for column in self.columns)
            ends = (record.get(key, float("nan")) * self.scale for key in ("value", "low", "high"))
            value, low, high = ends
            wide.setdefault(tuple(left.values()), left)[heading] = interval(
                value, low, high, self.digits
            )
        return pd.DataFrame(list(wide.values()))

    def _name(self, level: Any) -> str:
        return self.names.get(level, str(level))


@dataclass(frozen=True)
class Columns:
    """Some of the columns, under their headings. `interval` is `value` with `low` and `high`."""

    headings: Mapping[str, str]
    names: Mapping[Any, str] = field(default_factory=dict)
    formats: Mapping[str, Callable[[Any], object]] = field(default_factory=dict)
    scale: float = 1
    """Of the `interval`."""

    def __call__(self, numbers: pd.DataFrame) -> pd.DataFrame:
        chosen = numbers.reindex(columns=list(self.headings))
        if "interval" in chosen:
            ends = numbers[["value", "low", "high"]].to_numpy() * self.scale
            chosen["interval"] = [interval(*row) for row in ends]
        chosen = chosen.assign(**{name: chosen[name].map(f) for name, f in self.formats.items()})
        return chosen.rename(columns=self.headings).map(lambda cell: self.names.get(cell, cell))
