"""Two tables of observations, result by result, and the regression gate on them."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from cipherwatt.analysis.quantities import COSTS, SERIES, costs
from cipherwatt.analysis.stats import Estimate, Values, ratio, welch

ALPHA = 0.05
"""The chance that a whole comparison of like with like shows any change."""
GATES = (*COSTS, "flash", "ram", "stack")
_PAIR = [*SERIES, "kind", "unit", "provenance", "a", "b", "n_a", "n_b"]
_PAIR += ["ratio", "low", "high", "exact", "p"]


@dataclass(frozen=True)
class _Series:
    kind: str
    unit: str
    provenance: str
    profile: str
    exact: bool
    values: Values

    @property
    def source(self) -> str:
        return f"{self.provenance} ({self.profile})" if self.profile else self.provenance


def compare(
    a: pd.DataFrame, b: pd.DataFrame, same_inputs: bool = True
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The ratios of B to A, and the results that have no ratio, each with its `reason`."""
    in_a, in_b = _series(a), _series(b)
    pairs, left = [], []
    for key in sorted(in_a | in_b):
        name = dict(zip(SERIES, key, strict=True))
        old, new = in_a.get(key), in_b.get(key)
        if old is None or new is None:
            left.append(name | {"reason": "only in A" if old else "only in B"})
        elif old.source != new.source:
            left.append(name | {"reason": f"{old.source} in A, {new.source} in B"})
        else:
            pairs.append(name | _pair(old, new, same_inputs))
    table = _table([*pairs, *_overall(_table(pairs))])
    table["p_adjusted"] = holm(table["p"].to_numpy())
    table["change"] = [_change(*row) for row in table[["ratio", "exact", "p_adjusted"]].to_numpy()]
    return table, pd.DataFrame(left, columns=[*SERIES, "reason"])


def holm(p: Values) -> Values:
    """Holm's adjusted p-values, which hold for dependent tests too. NaN is not a test."""
    order = np.argsort(p)[: np.isfinite(p).sum()]
    adjusted = np.full(len(p), np.nan)
    adjusted[order] = np.minimum(np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1)), 1)
    return adjusted


def gate(pairs: pd.DataFrame, limit: float, named: Sequence[str] = ()) -> "pd.Series[str]":
    """`fail`, `pass`, `doubtful` (over, but within noise) or `untested`.

    For each result of the `named` kinds, or without any, for each cell's cost.
    """
    gated = pairs[_gate_names(pairs).isin(named)] if named else costs(pairs)
    over = gated["ratio"] > (1 + limit) * (1 + 1e-12)  # Exactly at the limit is not above it.
    conditions = [gated["change"] == "untested", over & (gated["change"] == "higher"), over]
    return pd.Series(np.select(conditions, ["untested", "fail", "doubtful"], "pass"), gated.index)


def gate_result(
    pairs: pd.DataFrame, limit: float, named: Sequence[str] = ()
) -> tuple[dict[str, Any], list[str]]:
    """Whether `pairs`, with their column `gate`, passed, and what to warn of."""
    tested = pairs[pairs["gate"].isin(["pass", "doubtful", "fail"])]
    kinds = {str(kind): int(count) for kind, count in _gate_names(tested).value_counts().items()}
    failed, doubtful, untested = (
        int((pairs["gate"] == outcome).sum()) for outcome in ("fail", "doubtful", "untested")
    )
    warnings = [
        f"no comparable joules for {count} of the gate's {len(tested)} results: it uses {kind}"
        for kind, count in kinds.items()
        if kind != "energy" and not named
    ]
    if doubtful:
        warnings.append(f"over the limit, but within noise: {doubtful}. Record more repeats")
    if untested:
        warnings.append(f"the gate could not test {untested}, for want of two positive repeats")
    passed = bool(kinds) and kinds.keys() >= set(named) and not failed
    return {"limit": limit, "passed": passed, "failed": failed, "tested": kinds}, warnings


def differences(a: Mapping[str, Any], b: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Where two nested descriptions, such as manifests, disagree."""
    flat_a, flat_b = _flat(a), _flat(b)
    return [
        {"what": name, "a": flat_a.get(name), "b": flat_b.get(name)}
        for name in flat_a | flat_b
        if flat_a.get(name) != flat_b.get(name)
    ]


def _gate_names(pairs: pd.DataFrame) -> "pd.Series[str]":
    memory = pairs["quantity"].astype(str).str.extract(r"(flash|ram|heap|stack)_bytes")[0]
    return memory.replace("heap", "ram").fillna(pairs["kind"])


def _table(pairs: list[dict[str, Any]]) -> pd.DataFrame:
    return pd.DataFrame(pairs, columns=_PAIR).astype({"exact": bool, "p": float, "ratio": float})


def _overall(pairs: pd.DataFrame) -> Iterator[dict[str, Any]]:
    """A ratio over all of a study's cells, which shows a change lost in the noise of each."""
    noisy = costs(pairs).query("not exact and 0 < ratio < inf")
    for (study, kind, provenance), own in noisy.groupby(["study", "kind", "provenance"]):
        # The results of one cell share their trials, so the unit is the cell.
        logs = own["ratio"].map(math.log).groupby(own["cell"]).mean().to_numpy()
        if len(logs) > 1 and (mean := welch([logs], [1])).error:
            found = mean.interval.exp()
            yield (
                {"study": study, "cell": f"overall {provenance} {kind}", "kind": kind}
                | {"quantity": f"mean of {len(logs)} cells", "provenance": provenance}
                | {"ratio": found.value, "low": found.low, "high": found.high, "exact": False}
                | {"n_a": len(logs), "n_b": len(logs), "unit": own["unit"].iloc[0], "p": mean.p}
            )


def _flat(nested: Mapping[str, Any]) -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for name, value in nested.items():
        if isinstance(value, Mapping):
            flat |= {f"{name}.{inner}": leaf for inner, leaf in _flat(value).items()}
        else:
            flat[name] = value
    return flat


def _series(table: pd.DataFrame) -> dict[Any, _Series]:
    labels = table[["kind", "unit", "provenance", "profile", "exact"]].to_numpy()
    values = table["value"].to_numpy()
    return {
        key: _Series(*labels[rows[0]], values=values[rows])  # type: ignore[misc]
        for key, rows in table.groupby(SERIES).indices.items()
    }


def _pair(old: _Series, new: _Series, same_inputs: bool) -> dict[str, Any]:
    a, b = old.values, new.values
    repeated = min(len(a), len(b)) > 1
    # Means over varied inputs are exact only if both sides had the same inputs.
    counted = old.exact and new.exact and len(a) == len(b) and (same_inputs or not repeated)
    constant = not np.ptp(a) and not np.ptp(b) and (repeated or (old.exact and new.exact))
    exact = bool(counted or constant)
    found = None if exact else ratio(b, a)
    if found:
        centre_a, centre_b = (float(np.exp(np.log(side).mean())) for side in (a, b))
        p = welch([np.log(b), np.log(a)], [1, -1]).p if repeated else math.nan
    else:
        centre_a, centre_b, p = math.fsum(a) / len(a), math.fsum(b) / len(b), math.nan
        value = centre_b / centre_a if centre_a else (math.inf if centre_b else 1.0)
        found = Estimate.exact(value) if exact else Estimate(value, math.nan, math.nan)
    return (
        {"kind": old.kind, "unit": old.unit, "provenance": old.provenance}
        | {"a": centre_a, "b": centre_b, "n_a": len(a), "n_b": len(b)}
        | {"ratio": found.value, "low": found.low, "high": found.high, "exact": exact, "p": p}
    )


def _change(value: float, exact: bool, p_adjusted: float) -> str:
    if not exact and math.isnan(p_adjusted):
        return "untested"
    if math.isclose(value, 1, rel_tol=1e-12) or p_adjusted >= ALPHA:
        return "none"
    return "higher" if value > 1 else "lower"
