"""What every trace reader hands over."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from cipherwatt.base.labels import Provenance

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Rows = NDArray[np.int64]
Block = tuple[Rows, dict[str, Floats]]
"""Row numbers, and each role's values in its column's unit. Dates and times are in seconds."""


def rows_where(kept: Flags, rows: Rows, values: dict[str, Floats]) -> Block:
    return rows[kept], {role: column[kept] for role, column in values.items()}


class Sampling(StrEnum):
    INSTANT = "instant"
    INTERVAL_MEAN = "interval-mean"
    """Each row is the mean since the row before. The first row only marks the start."""


@dataclass(frozen=True)
class Options:
    """What the user knows and the file does not say. Each overrides what is detected."""

    voltage_v: float | None = None
    shunt_ohms: float | None = None
    rate_hz: float | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    """From time, current, voltage, power or shunt to a column's name or number."""
    units: Mapping[str, str] = field(default_factory=dict)
    decimal: str | None = None
    marker: str | None = None
    select: Mapping[str, str] = field(default_factory=dict)
    """From a column's name or number to the label of the rows to read."""


@dataclass(frozen=True)
class Samples:
    """Columns of one length, sliced and joined together."""

    row: Rows
    """Where each sample is in the file, from 1."""
    time_s: Floats

    def __len__(self) -> int:
        return len(self.row)

    def __getitem__(self, rows: slice | Flags) -> Self:
        return type(self)(**{name: column[rows] for name, column in self._columns().items()})

    def join(self, *later: Self) -> Self:
        parts = (self, *later)
        return type(self)(
            **{name: np.concatenate([getattr(p, name) for p in parts]) for name in self._columns()}
        )

    def _columns(self) -> dict[str, Any]:
        return {name: column for name, column in vars(self).items() if column is not None}


@dataclass(frozen=True)
class Chunk(Samples):
    """Consecutive samples as they were logged, in SI units. A missing value is NaN."""

    current_a: Floats | None = None
    voltage_v: Floats | None = None
    power_w: Floats | None = None
    overflow: Flags | None = None
    marker: Flags | None = None
    other_current_a: Floats | None = None
    """Of a current column and shunt voltage / R, the one that only checks `current_a`."""


@dataclass(frozen=True)
class Trace:
    """Each iteration streams the file again."""

    name: str
    format: str
    read: Callable[[list[str]], Iterator[Chunk]]
    """Appends to its argument whatever the user should know about the file."""
    row_name: str = "sample"
    sampling: Sampling = Sampling.INSTANT
    averaged_power: bool = False
    """The power column is a mean of V × I, which the means of V and of I cannot give."""
    gapless: bool = False
    """Rows come from a counter, which also counts through a long step."""
    provenance: Provenance = Provenance.MEASURED
    metadata: Mapping[str, str] = field(default_factory=dict)
    columns: Mapping[str, str] = field(default_factory=dict)
    """The column and unit that each quantity was read from."""
    numbered: bool = False
    """Time comes from sample numbers, so a step longer than the shortest has lost samples."""
    epoch_s: float | None = None
    """The Unix time of its time 0, if the file says. A date without a zone is taken as UTC."""

    @property
    def profile(self) -> str | None:
        """The power profile that modelled samples come from."""
        modelled = self.provenance == Provenance.MODELLED
        return (self.metadata.get("profile") or "unnamed") if modelled else None

    def __iter__(self) -> Iterator[Chunk]:
        return self.read([])

    def load(self) -> Chunk:
        """Every sample at once."""
        first, *later = self
        return first.join(*later)
