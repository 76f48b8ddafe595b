"""How repeats scatter, whether they drift, and how many of them a verdict needs."""

import math
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from cipherwatt.analysis.claims import Comparison, Judgement, Verdict, settling_ratio
from cipherwatt.analysis.quantities import SERIES, costs
from cipherwatt.analysis.repeats import MOST_REPEATS as MOST_REPEATS
from cipherwatt.analysis.repeats import POWER as POWER
from cipherwatt.analysis.stats import StudentT, beyond_fences
from cipherwatt.base.labels import Provenance

GROUP = ["study", "kind", "provenance"]
FENCES_FROM = 4
"""Of fewer repeats, none can lie beyond Tukey's fences."""


def deviations(observed: pd.DataFrame) -> pd.DataFrame:
    """Each repeat against its result's median. A result with one repeat has no spread."""
    table = observed[observed["value"] > 0]
    table = table.assign(n=table.groupby(SERIES)["value"].transform("size"))
    table = table[table["n"] > 1]
    repeats = table.groupby(SERIES)["value"]
    quartiles = (repeats.transform("quantile", share) for share in (0.25, 0.75))
    return table.assign(
        relative=table["value"] / repeats.transform("median"),
        cv=repeats.transform("std") / repeats.transform("mean"),
        outlier=beyond_fences(table["value"], *quartiles),
    )


def variation(repeats: pd.DataFrame) -> pd.DataFrame:
    """One row a result: its coefficient of variation, and its count of outliers."""
    by = [*SERIES, "kind", "provenance", "n"]
    return repeats.groupby(by, as_index=False).agg(cv=("cv", "first"), outliers=("outlier", "sum"))


def summary(results: pd.DataFrame) -> pd.DataFrame:
    return results.groupby(GROUP, as_index=False).agg(
        results=("cv", "size"),
        median_repeats=("n", "median"),
        median_cv=("cv", "median"),
        p95_cv=("cv", lambda cv: cv.quantile(0.95)),
        max_cv=("cv", "max"),
        values=("n", "sum"),
        outliers=("outliers", "sum"),
        fenced_values=("n", lambda n: n[n >= FENCES_FROM].sum()),
    )


def timed(table: pd.DataFrame) -> pd.DataFrame:
    """The costs that a real clock or meter gave, which alone can change with the hour."""
    return costs(table[table["provenance"] != Provenance.EMULATED])


def run_order(repeats: pd.DataFrame) -> pd.DataFrame:
    """One row a timed trial: its place in the run from 0 to 1, and its cost against its cell's."""
    table = timed(repeats)
    table = table.assign(log=np.log(table["relative"]))
    trials = table.groupby(["study", "cell", "trial"], as_index=False).agg(
        log=("log", "mean"), provenance=("provenance", "max")
    )
    order = trials.groupby("study")["trial"]
    place = (order.rank() - 1) / (order.transform("size") - 1)
    return trials.assign(place=place, relative=np.exp(trials["log"])).drop(columns="log")


def drift(trials: pd.DataFrame) -> pd.DataFrame:
    """A cost at the run's end over the same at its start: one slope through every cell's trials."""
    rows = []
    for study, own in trials.groupby("study"):
        points = pd.DataFrame({"x": own["place"], "y": np.log(own["relative"])})
        x, y = (points - points.groupby(own["cell"]).transform("mean")).to_numpy().T
        freedom = len(own) - own["cell"].nunique() - 1
        if freedom > 0:
            slope = x @ y / (x @ x)
            error = math.sqrt(np.square(y - slope * x).sum() / freedom / (x @ x))
            ends = vars(StudentT(slope, error, freedom).interval.exp()).values()
            rows.append([study, len(own), *ends, own["provenance"].max()])
    return pd.DataFrame(rows, columns=["study", "trials", "value", "low", "high", "provenance"])


def repeats_for_ratio(comparison: Comparison, recorded: int | None = None) -> float:
    """The repeats that a ratio needs. `recorded` counts for one that does not know its own."""
    return _with_repeats(comparison, recorded).repeats_needed


def repeats_needed(judgements: Iterable[Judgement], recorded: int | None = None) -> pd.DataFrame:
    """The repeats that settle each claim on each platform, by its `settling_ratio`.

    A claim that lacks a ratio is left out, since no repeat of the others settles it.
    `limit` is `scatter`, or `allowance` where a model's error leaves it open after any number.
    """
    rows = []
    judged = (deciding for deciding in judgements if deciding.verdict != Verdict.NOT_MEASURED)
    for claim in (own for deciding in judged for own in (deciding, *deciding.beside)):
        ratio = settling_ratio([_with_repeats(c, recorded) for c in claim.comparisons])
        if ratio and ratio.ours:
            label = max(p.value for p in Provenance if p.value in claim.provenance)
            fixed = ratio.verdict_without_scatter == Verdict.INCONCLUSIVE
            limit = "allowance" if fixed else "scatter"
            needs = [ratio.repeats_needed, label, ratio.ours.n or 1, claim.platform, limit]
            rows.append([claim.id, ratio.what, ratio.shown, str(ratio.band), *needs])
    columns = "claim ratio ours tolerance needed provenance recorded platform limit"
    return pd.DataFrame(rows, columns=columns.split())


def _with_repeats(comparison: Comparison, recorded: int | None) -> Comparison:
    ours = comparison.ours
    if ours is None or ours.sampling or not recorded:
        return comparison
    return replace(comparison, ours=ours.from_repeats(recorded))
