"""The paper's printed results, in the shape of ours."""

import pandas as pd

from cipherwatt.studies.gateway.design import CLIENTS, PAPER_REQUESTS_PER_CLIENT, TYPICAL
from cipherwatt.studies.gateway.loads import JOULES_PER_MWH

UNSTATED = "unstated"
"""The server of the times in the paper's text."""


def energy(table5: pd.DataFrame, side: str) -> pd.DataFrame:
    requests = TYPICAL["clients"] * PAPER_REQUESTS_PER_CLIENT
    joules = table5[f"{side}_energy_mwh"] * JOULES_PER_MWH / requests
    keys = table5[["server", "security", "provenance"]]
    return keys.assign(**TYPICAL, value=joules, unit="J/request")


def efficiency(table5: pd.DataFrame, side: str) -> pd.DataFrame:
    return energy(table5, side).assign(value=lambda table: 1 / table["value"], unit="requests/J")


def throughput(paces: pd.DataFrame) -> pd.DataFrame:
    """The text gives one time a request for each suite, from a least number of clients up."""
    table = paces.merge(pd.DataFrame({"clients": CLIENTS}), how="cross")
    table = table[table["clients"] >= table["least_clients"]]
    keys = table[["security", "payload_bytes", "clients", "provenance"]]
    return keys.assign(server=UNSTATED, gzip=False, value=1 / table["request_s"], unit="requests/s")


def rsa_over_ecdsa(table5: pd.DataFrame, paces: pd.DataFrame) -> pd.DataFrame:
    costs = table5.rename(columns=lambda name: name.replace("energy_mwh", "j"))
    costs = costs.assign(total_j=costs["server_j"] + costs["client_j"])
    costs = costs.merge(paces[["security", "request_s"]]).drop(columns="provenance")
    by_suite = costs.set_index(["security", "server"])
    ratios = (by_suite.xs("rsa") / by_suite.xs("ecdsa")).reset_index()
    return ratios.melt("server", var_name="cost").assign(provenance="published")
