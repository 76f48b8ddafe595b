"""A gateway's cost for one request under each setting, and what each single change does to it."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from cipherwatt.analysis.metered import per_operation
from cipherwatt.analysis.stats import ratio, select, summarise
from cipherwatt.analysis.tables import labelled
from cipherwatt.studies.modern.design import HOSTS
from cipherwatt.studies.modern.options import Setting

BASELINE = Setting()._asdict()
CHANGES: Mapping[str, Mapping[str, Any]] = {
    "Baseline": {},
    "Resumed": {"mode": "resumed"},
    "Keep-alive": {"mode": "keep-alive"},
    "Mutual": {"mutual": True},
    "X25519": {"group": "X25519"},
    "X25519MLKEM768": {"group": "X25519MLKEM768"},
    "RSA-2048": {"certificate": "rsa"},
    "Ed25519": {"certificate": "ed25519"},
    "ML-DSA-44": {"certificate": "ml-dsa-44"},
    "ML-DSA-65": {"certificate": "ml-dsa-65"},
    "ML-DSA-87": {"certificate": "ml-dsa-87"},
    "Post-quantum": {"group": "X25519MLKEM768", "certificate": "ml-dsa-65"},
    "Post-quantum, resumed": {
        "group": "X25519MLKEM768",
        "certificate": "ml-dsa-65",
        "mode": "resumed",
    },
}
"""Each from the baseline, in either protocol."""
_BY = ["change", "protocol"]


def named(table: pd.DataFrame, test: str) -> pd.DataFrame:
    """A test's rows that are among `CHANGES`, with that name as `change`."""
    unchanged = {key: value for key, value in BASELINE.items() if key != "protocol"}
    return pd.concat(
        select(table, test=test, **{**unchanged, **change}).assign(change=name)
        for name, change in CHANGES.items()
    )


def per_request(cells: pd.DataFrame) -> pd.DataFrame:
    """One row for each repeat and side."""
    loads = named(cells, "load").reset_index(drop=True)
    known = loads.reindex(columns=[*_BY, "requests"])
    return pd.concat(
        known[_BY].assign(side=side).join(per_operation(loads, side, known["requests"]))
        for side in HOSTS
    )


def cpu_time(requests: pd.DataFrame) -> pd.DataFrame:
    return labelled(summarise(requests, [*_BY, "side"], "cpu_s"), "s/request", "measured")


def energy(requests: pd.DataFrame) -> pd.DataFrame:
    numbers = summarise(requests, [*_BY, "side", "provenance"], "energy_j")
    profiles = requests.groupby("side")["profile"].first()
    return numbers.assign(profile=numbers["side"].map(profiles), unit="J/request")


def cpu_ratios(requests: pd.DataFrame) -> pd.DataFrame:
    """Each setting's CPU time over that of the baseline in TLS 1.3."""
    baseline = select(requests, change="Baseline", protocol=BASELINE["protocol"])
    rows = [
        {"change": change, "protocol": protocol, "side": side} | vars(found)
        for (change, protocol, side), repeats in requests.groupby([*_BY, "side"], sort=False)
        if (change, protocol) != ("Baseline", BASELINE["protocol"])
        and (found := ratio(repeats["cpu_s"], select(baseline, side=side)["cpu_s"]))
    ]
    return labelled(pd.DataFrame(rows), "ratio", "measured")


def wire(connections: pd.DataFrame) -> pd.DataFrame:
    """A whole connection with one request, as captured, with every header."""
    steady = select(named(connections, "frames"), first_call=False)
    columns = ["client_bytes", "server_bytes", "wire_bytes", "frames"]
    means = steady.reindex(columns=_BY + columns).groupby(_BY, sort=False).mean().reset_index()
    return labelled(means.assign(value=means["wire_bytes"]), "B", "measured")
