"""From the cost of one request to requests a second and joules, by a closed queueing model.

Each client waits in turn for its board's cores, the link to the server, the server's cores and the
link back, and then asks again at once.
"""

from itertools import starmap

import pandas as pd

from cipherwatt.analysis.queueing import Station, throughput
from cipherwatt.analysis.stats import Values, select
from cipherwatt.analysis.tables import stack
from cipherwatt.base.labels import Provenance
from cipherwatt.studies.gateway.design import CLIENTS, FACTORS, SIDES, in_a_figure

_DIRECTIONS = ("up", "down")
_UNCOUNTED_BYTES = 24
"""Of each Ethernet frame: its preamble, its checksum and the gap after it."""


def requests_per_s(costs: pd.DataFrame, clients: int) -> Values:
    """For each trial, with 1 to `clients` clients. The CPU times are those of one request."""
    stations = [Station(costs[f"{side}_cpu_s"], costs[f"{side}_cores"]) for side in SIDES]
    for way in _DIRECTIONS:
        bits = 8 * (costs[f"{way}_bytes"] + _UNCOUNTED_BYTES * costs[f"{way}_frames"])
        stations.append(Station(bits / costs["requests"] / (costs["server_link_mbit"] * 1e6)))
    return throughput(stations, clients)


def request_counts(counts: pd.DataFrame) -> pd.DataFrame:
    """One request's counts, for each trial and side.

    The median, because the rig's own commands end during a trial's first requests.
    """
    steady = select(counts, first_call=False)
    if steady.empty:
        return pd.DataFrame()
    keys = ["trial", *FACTORS, "role"]
    medians = steady.groupby(keys, observed=True)[["cycles", "kernel_cycles", "instructions"]]
    return medians.median().reset_index().rename(columns={"role": "side"})


def modelled_cells(cells: pd.DataFrame, counts: pd.DataFrame) -> pd.DataFrame:
    """Each counted trial as a load of one request, for each number of clients that is shown."""
    if (counted := request_counts(counts)).empty:
        return pd.DataFrame()
    cycles = counted.pivot(index="trial", columns="side", values="cycles")
    costs = cells.set_index("trial").loc[cycles.index]
    for side in SIDES:
        costs[f"{side}_cpu_s"] = cycles[side] / costs[f"{side}_clock_hz"]
        costs[f"{side}_provenance"] = Provenance.MODELLED.value
    rates = requests_per_s(costs, max(CLIENTS))
    loads = stack(
        costs.assign(clients=n, requests=1, duration_s=1 / rates[:, n - 1]) for n in CLIENTS
    )
    loads = loads[list(starmap(in_a_figure, loads[FACTORS[1:]].to_numpy()))].copy()
    for side in SIDES:
        idle_j = loads[f"{side}_idle_w"] * loads["duration_s"]
        loads[f"{side}_energy_j"] = idle_j + loads[f"{side}_busy_core_w"] * loads[f"{side}_cpu_s"]
    return loads


def against_measured(cells: pd.DataFrame, link_mbit: float) -> pd.DataFrame:
    """For each cell of two namespaces, one core each: the model's throughput, and the measured."""
    needed = ["up_bytes", *(f"{side}_cpu_s" for side in SIDES)]
    if (
        not set(needed) <= set(cells)
        or (loads := select(cells, test="load").dropna(subset=needed)).empty
    ):
        return pd.DataFrame()
    costs = loads.assign(
        **{f"{side}_cpu_s": loads[f"{side}_cpu_s"] / loads["requests"] for side in SIDES},
        **{f"{side}_cores": 1 for side in SIDES},
        server_link_mbit=link_mbit,
    )
    clients = loads["clients"].to_numpy(int)
    both = loads[FACTORS].assign(
        modelled=requests_per_s(costs, clients.max())[range(len(loads)), clients - 1],
        measured=loads["requests"] / loads["duration_s"],
    )
    table = both.groupby(FACTORS, as_index=False, observed=True).median()
    return table.assign(error=table["modelled"] / table["measured"] - 1)


def error_summary(compared: pd.DataFrame) -> pd.DataFrame:
    """By the number of clients, and for all cells."""
    if compared.empty:
        return compared
    groups = {f"{n:g}": rows for n, rows in compared.groupby("clients")} | {"all": compared}
    return pd.DataFrame(
        {"clients": name, "cells": len(errors), "median_abs_error": errors.abs().median()}
        | {"lowest_error": errors.min(), "highest_error": errors.max()}
        | {"provenance": Provenance.MODELLED.value}
        for name, rows in groups.items()
        for errors in [rows["error"]]
    )
