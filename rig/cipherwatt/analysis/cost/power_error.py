"""The error of joules modelled from cycles: one power stands for all code, and real power varies.

The evidence is one metered chip, an STM32F411 running public-key code (pqps-power.csv).
"""

import csv
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from statistics import median, quantiles

from cipherwatt.base import project


@dataclass(frozen=True)
class PowerError:
    """How far exact cycles, at the chip's median power, miss the metered joules."""

    median: float
    percentile_95: float
    operations: int

    @property
    def sentence(self) -> str:
        return (
            "Joules modelled from cycles assume that all code draws the same power. On a metered"
            f" Cortex-M4, over {self.operations} published operations, that alone misses by"
            f" {self.median:.0%} in the median and {self.percentile_95:.0%} at the 95th percentile."
        )

    @property
    def brief(self) -> str:
        """For a caption."""
        return (
            f"Joules from cycles assume equal power, which adds an error of {self.median:.0%}"
            f" (median; {self.percentile_95:.0%} at the 95th percentile) that is not shown."
        )


def error_at_median_power(powers: Sequence[float]) -> PowerError:
    """From the metered power of each operation, all on one chip at one clock."""
    assumed = median(powers)
    missed = [abs(assumed / power - 1) for power in powers]
    return PowerError(median(missed), quantiles(missed, n=20, method="inclusive")[-1], len(missed))


@cache
def power_error() -> PowerError:
    """A study that states it lists `published/silicon` among what it reads."""
    with (project.PUBLISHED / "silicon" / "pqps-power.csv").open() as table:
        return error_at_median_power([float(row["power_mw"]) for row in csv.DictReader(table)])
