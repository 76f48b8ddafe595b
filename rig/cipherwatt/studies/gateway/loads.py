"""Metered loads, per request: the numbers behind the energy and throughput figures."""

from typing import Any

import numpy as np
import pandas as pd

from cipherwatt.analysis.metered import per_operation, with_source
from cipherwatt.analysis.stats import SUMMARY, select, summarise
from cipherwatt.analysis.tables import labelled, ratios
from cipherwatt.studies.gateway.design import FACTORS, PAPER_REQUESTS_PER_CLIENT, SIDES

JOULES_PER_MWH = 3.6
_BASELINE_STEPS = 60


def per_request(cells: pd.DataFrame, idle_w: float | None = None) -> pd.DataFrame:
    """One row a repeat. `idle_w` prices modelled joules again, at another idle power."""
    columns = ["run", *FACTORS, "requests", "duration_s", "body_bytes", "compressed"]
    loads, baseline = select(cells, test="load"), select(cells, test="baseline", clients=0)
    rates = loads.reindex(columns=columns)
    rates["requests_per_s"] = rates["requests"] / rates["duration_s"]
    for side in SIDES:
        own = per_operation(loads, side, rates["requests"], idle_w, _mean_power_w(baseline, side))
        own = own.rename(columns={"energy_j": "j"}).assign(requests_per_j=1 / own["energy_j"])
        rates = rates.join(own.add_prefix(f"{side}_"))
    # A counter for a whole processor, such as RAPL's, gives both sides the very same reading.
    shared = (rates["server_provenance"] == "measured") & (rates["server_j"] == rates["client_j"])
    total_j = rates["server_j"] + rates["client_j"].mask(shared, 0)
    return rates.assign(total_j=total_j, shared_meter=shared)


def energy(loads: pd.DataFrame, side: str, **where: Any) -> pd.DataFrame:
    """Gross joules a request, with the idle-subtracted value and the CPU time beside it."""
    chosen, by = select(loads, **where), [*FACTORS, f"{side}_provenance"]
    numbers = summarise(chosen, by, f"{side}_j")
    for name in ("above_idle_j", "cpu_s"):
        means = chosen.groupby(by)[f"{side}_{name}"].mean().rename(name)
        numbers = numbers.join(means, on=by) if len(numbers) else numbers
    return with_source(numbers, "J/request", loads, side)


def profiles(loads: pd.DataFrame, side: str) -> str | None:
    """Those behind a side's modelled joules."""
    return ", ".join(loads[f"{side}_profile"].dropna().unique()) or None


def efficiency(loads: pd.DataFrame, side: str, **where: Any) -> pd.DataFrame:
    by = [*FACTORS, f"{side}_provenance"]
    numbers = summarise(select(loads, **where), by, f"{side}_requests_per_j")
    return with_source(numbers, "requests/J", loads, side)


def measured(loads: pd.DataFrame, column: str, unit: str, **where: Any) -> pd.DataFrame:
    return labelled(summarise(select(loads, **where), FACTORS, column), unit, "measured")


def both_sides(loads: pd.DataFrame, **where: Any) -> pd.DataFrame:
    return pd.concat([energy(loads, side, **where).assign(side=side) for side in SIDES])


def gzip_change(loads: pd.DataFrame, side: str, published: pd.DataFrame) -> pd.DataFrame:
    """Tables 3 and 4: the percentage by which gzip changes a side's energy, at 16 clients."""
    by = ["payload_bytes", "server", "security"]
    chosen = select(loads, clients=16, payload_bytes=list(published["payload_bytes"].unique()))
    ours = ratios(chosen, [*by, f"{side}_provenance"], f"{side}_j", "gzip", True, False)
    ours[["value", "low", "high"]] = (ours[["value", "low", "high"]] - 1) * 100
    theirs = published.rename(columns={"gzip_energy_change_percent": "value"}).assign(unit="%")
    return pd.concat([theirs, with_source(ours, "%", loads, side)])


def whole_test_energy(loads: pd.DataFrame, published: pd.DataFrame) -> pd.DataFrame:
    """Table 5: milliwatt-hours for the paper's 200 requests from each of 32 clients."""
    ours = both_sides(loads, gzip=False, payload_bytes=512, clients=32)
    amounts = [column for column in SUMMARY if column not in ("n", "outliers")]
    ours[amounts] *= 32 * PAPER_REQUESTS_PER_CLIENT / JOULES_PER_MWH
    theirs = published.melt(["server", "security", "provenance"], var_name="side")
    theirs["side"] = theirs["side"].str.removesuffix("_energy_mwh")
    keep = ["server", "security", "side", *SUMMARY, "provenance", "profile"]
    return pd.concat([theirs, ours[keep]]).assign(unit="mWh")


def baseline_power(cells: pd.DataFrame, samples: pd.DataFrame) -> pd.DataFrame:
    """Figure 7: the server's power in equal steps of time, idle and under two loads."""
    trials = select(cells, test="baseline")
    if trials.empty or samples.empty:
        return pd.DataFrame()
    trials = trials.assign(load=trials["security"].where(trials["clients"] > 0, "idle"))
    length_s = trials["duration_s"].min()
    step_s = length_s / _BASELINE_STEPS
    power = select(samples, role="server").merge(trials[["trial", "load", "server_provenance"]])
    power = power[power["provenance"].astype(str) == power["server_provenance"]]
    power = power[power["time_s"].between(0, length_s, inclusive="neither")]
    power["time_s"] = (np.floor(power["time_s"] / step_s) + 0.5) * step_s
    by = ["load", "time_s", "server_provenance"]
    steps = power.groupby([*by, "trial"], as_index=False)[["power_w"]].mean()
    return with_source(summarise(steps, by, "power_w"), "W", trials, "server")


def _mean_power_w(trials: pd.DataFrame, side: str) -> float:
    if f"{side}_energy_j" not in trials or trials.empty:
        return np.nan
    return float((trials[f"{side}_energy_j"] / trials["duration_s"]).mean())
