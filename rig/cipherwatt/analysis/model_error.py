"""The cycle model's error against real chips, and the allowance that an estimate gets for it.

`rows` holds emulated counts with their cells, `nist` the counts that NIST published, and `outside`
those that the authors of other code published, each beside a count of ours made once.
"""

import math
from itertools import combinations
from typing import Self

import numpy as np
import pandas as pd

from cipherwatt.analysis.stats import Estimate, select
from cipherwatt.analysis.tables import stack

LIKE_WITH_LIKE = "as-nist, chip"
"""The variant nearest to what NIST ran: its build, and its flash."""
AS_THE_STUDIES = "current, bench"
"""The studies' own library and flash."""
OUTSIDE = "outside"
COVERAGE = 0.95
_KEYS = ["chip", "operation", "optimisation", "message_bytes"]
_OUTSIDE_KEYS = ["core", "chip", "code", "operation", "flash_wait_states"]
_ONE_BUILD = ["chip", "variant", "optimisation", "flash_wait_states"]


class Allowance(float):
    """Room for the cycle model's error on one core. It is no confidence interval.

    A chip takes `low` to `high` times the emulated cycles, and a ratio of two counts is off by up
    to the share `ratio`. As a number, it is a count's relative error on its worse side.
    """

    low: float
    high: float
    ratio: float

    def __new__(cls, low: float, high: float, ratio: float) -> Self:
        self = super().__new__(cls, max(high, 1 / low) - 1)
        self.low, self.high, self.ratio = low, high, ratio
        return self

    def __getnewargs__(self) -> tuple[float, float, float]:  # type: ignore[override]
        return self.low, self.high, self.ratio

    @staticmethod
    def of(error: float) -> "Allowance":
        """A plain relative error counts on both sides, and for ratios too. NaN is unknown."""
        if isinstance(error, Allowance):
            return error
        return Allowance(1 / (1 + error), 1 + error, error)

    def on_count(self, count: Estimate) -> Estimate:
        """For emulated cycles, or their time or joules, set against what is not emulated."""
        return count.allowing(self.low, self.high)

    def on_ratio(self, ratio: Estimate, *, surplus: bool = False) -> Estimate:
        """For a ratio of two counts from one core and build, in which a shared bias cancels.

        Where one side is the other plus a `surplus`, such as a longer message, the ratio that is
        in doubt is that of the surplus to the rest.
        """
        return ratio.allowing(1 / (1 + self.ratio), 1 + self.ratio, surplus=surplus)


def against_nist(rows: pd.DataFrame, nist: pd.DataFrame) -> pd.DataFrame:
    """A row for each count that both have. `error` is emulated over silicon, less one."""
    ours = select(rows, build=["as-nist", "current"])
    if ours.empty:
        return pd.DataFrame()
    names = {"mcu": "chip", "algorithm": "operation", "cycles": "silicon_cycles"}
    both = ours.merge(nist.rename(columns=names)[[*_KEYS, "silicon_cycles"]], on=_KEYS)
    both["variant"] = both["build"].astype(str) + ", " + both["flash"].astype(str)
    return with_error(both, ["variant", "core", *_KEYS])


def against_outside(rows: pd.DataFrame, outside: pd.DataFrame) -> pd.DataFrame:
    """The same for `outside`. Where `rows` has counted its code again, that count is taken."""
    names = {"published_cycles": "silicon_cycles", "modelled_wait_states": "flash_wait_states"}
    both = outside.rename(columns=names)
    both = both.assign(cycles=both["emulated_cycles_at_9355d17"], variant=OUTSIDE, recounted=False)
    if len(again := select(rows, build=list(both["code"]))):
        counts = again.rename(columns={"build": "code"}).groupby(_OUTSIDE_KEYS, observed=True)
        cycles = both.join(counts["cycles"].mean().rename("again"), on=_OUTSIDE_KEYS)["again"]
        both = both.assign(cycles=cycles.fillna(both["cycles"]), recounted=cycles.notna())
    return with_error(both, ["variant", *_OUTSIDE_KEYS, "recounted"])


def against_boards(rows: pd.DataFrame, speeds: pd.DataFrame) -> pd.DataFrame:
    """A row for each published `openssl speed` figure of a Cortex-A7 that `rows` has counted."""
    if rows.empty:
        return pd.DataFrame()
    keys = ["operation", "bytes", "neon"]
    ours = rows.groupby(keys, as_index=False, observed=True)[["cycles"]].median()
    both = speeds.fillna({"bytes": 0}).astype({"bytes": int}).merge(ours, on=keys)
    both["silicon_cycles"] = both["clock_mhz"] * 1e6 / both["operations_per_s"]
    return both.assign(
        chip=both["board"],
        like_for_like=both["unlike"].isna(),
        error=both["cycles"] / both["silicon_cycles"] - 1,
        provenance="emulated",
    )


def same_code(rows: pd.DataFrame, nist: pd.DataFrame, outside: pd.DataFrame | None) -> pd.DataFrame:
    """The comparisons in which chip and emulator ran the same code, on the cores in `rows`.

    NIST's come with the chip's flash and with the bench's, since a platform's wait states may be
    an assumption. A run without the variant `bench` is of a release whose benches had none.
    """
    flash = ["chip", "bench" if len(select(rows, flash="bench")) else "ideal"]
    compared = against_nist(select(rows, build="as-nist", flash=flash), nist)
    if compared.empty or outside is None:
        return compared
    return stack([compared, select(against_outside(rows, outside), core=list(compared["core"]))])


def ratio_errors(compared: pd.DataFrame) -> list[float]:
    """How far the ratio is off, either way, for each pair of counts from one chip and build."""
    named = compared.dropna(subset="chip")
    builds = named.groupby([c for c in _ONE_BUILD if c in named], dropna=False, observed=True)
    return [
        max(a / b, b / a) - 1
        for _, errors in builds["error"]
        for a, b in combinations(1 + errors, 2)
    ]


def allowance(compared: pd.DataFrame) -> Allowance:
    """What covers 95% of one core's counts, and of their ratios. Its range always includes 1."""
    tail = (1 - COVERAGE) / 2
    low, high = np.quantile(1 / (1 + compared["error"]), [tail, 1 - tail])
    pairs = ratio_errors(compared)
    ratio = float(np.quantile(pairs, COVERAGE)) if pairs else math.nan
    return Allowance(min(float(low), 1), max(float(high), 1), ratio)


def model_error(
    rows: pd.DataFrame, nist: pd.DataFrame, outside: pd.DataFrame | None = None
) -> dict[str, Allowance]:
    """The allowance of each core that was checked."""
    if (compared := same_code(rows, nist, outside)).empty:
        return {}
    return {str(core): allowance(own) for core, own in compared.groupby("core", observed=True)}


def error_summary(compared: pd.DataFrame) -> pd.DataFrame:
    """For each variant and core. Widened by `allowance` either way, 95% of its counts are right."""
    if compared.empty:
        return pd.DataFrame()
    ratio = 1 + compared["error"]
    measures = compared.assign(size=compared["error"].abs(), reach=np.maximum(ratio, 1 / ratio) - 1)
    summary = measures.groupby(["variant", "core"], as_index=False, observed=True).agg(
        n=("error", "size"),
        median_abs_error=("size", "median"),
        lowest_error=("error", "min"),
        highest_error=("error", "max"),
        allowance=("reach", lambda reach: reach.quantile(COVERAGE)),
    )
    return summary.assign(provenance="emulated")


def with_error(both: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    table = both[[*keys, "cycles", "silicon_cycles"]].sort_values(keys, ignore_index=True)
    return table.assign(error=table["cycles"] / table["silicon_cycles"] - 1, provenance="emulated")
