"""The gateway study's tidy tables as results."""

from collections.abc import Callable
from functools import partial

import pandas as pd

from cipherwatt.analysis.stats import select, summarise
from cipherwatt.analysis.tables import contrast, labelled, stack
from cipherwatt.base.labels import Provenance
from cipherwatt.runs.format import IMPORTED
from cipherwatt.runs.platforms import Distance
from cipherwatt.runs.tables import Tables
from cipherwatt.studies.gateway import frames, loads, printed, queues
from cipherwatt.studies.gateway.design import SERVERS, SIDES, TYPICAL
from cipherwatt.studies.gateway.platforms import Loads, recorded_loads

SUITE_COSTS = ("server_j", "client_j", "total_j", "request_s")
_LINK_MBIT = 100


class Results:
    """The tables that the notebook shows. docs/notebooks.md says what each holds."""

    def __init__(self, tables: Tables) -> None:
        self.platforms = recorded_loads(tables)
        self.cells, connections = tables.read("cells"), tables.read("connections")
        self.manifest = tables.manifest()
        self.imported = select(connections, run=f"gateway-{IMPORTED}")
        self.power = loads.baseline_power(self.cells, tables.read("samples", role="server"))
        table5, paces = tables.published("table5"), tables.published("text")
        self.energy = {
            side: self._side_by_side(partial(_energy, side), printed.energy(table5, side))
            for side in SIDES
        }
        self.efficiency = {
            side: self._side_by_side(partial(_efficiency, side), printed.efficiency(table5, side))
            for side in SIDES
        }
        self.cpu_time = {side: self._side_by_side(partial(_cpu_time, side)) for side in SIDES}
        self.gzip_change = {
            side: self._side_by_side(partial(_gzip_change, side, tables.published(table)))
            for side, table in zip(SIDES, ("table3", "table4"), strict=True)
        }
        self.throughput = self._side_by_side(_throughput, printed.throughput(paces))
        self.whole_test = self._side_by_side(
            lambda own: loads.whole_test_energy(own.requests, table5)
        )
        self.suites = self._side_by_side(rsa_over_ecdsa, printed.rsa_over_ecdsa(table5, paces))
        self.transactions = frames.transactions(connections)
        self.first_transactions = frames.transactions(connections, first_call=True)
        self.phases = {server: frames.phases(self.transactions, server) for server in SERVERS}
        self.timeline = frames.timeline(tables.read("steps"))
        self.traffic = frames.traffic(self.transactions, tables.published("table6"))
        self.cycles = self.queueing = pd.DataFrame()
        for platform in (own.platform for own in self.platforms):
            if platform.emulated:
                self.cycles = request_cycles(tables.read("counts", platform.recording))
            elif platform.distance == Distance.THIS_MACHINE:
                targets = self.manifest["setup"]["targets"].values()
                link_mbit = next((t["link_mbit"] for t in targets if "link_mbit" in t), _LINK_MBIT)
                self.queueing = queues.against_measured(self.cells, link_mbit)
        self.queueing_error = queues.error_summary(self.queueing)

    def _side_by_side(
        self, tabulate: Callable[[Loads], pd.DataFrame], *published: pd.DataFrame
    ) -> pd.DataFrame:
        """The paper's rows once, and then each platform's, told apart by a column `platform`."""
        ours = (tabulate(own).assign(platform=own.platform.name) for own in self.platforms)
        if (table := stack([*published, *ours])).empty:
            return table
        theirs = table["provenance"] == Provenance.PUBLISHED
        table.loc[theirs, "platform"] = Provenance.PUBLISHED.value
        return stack([table[theirs].drop_duplicates(), table[~theirs]])


def rsa_over_ecdsa(own: Loads) -> pd.DataFrame:
    """Each cost of a request with RSA over that with ECDSA, with the platform's allowance."""
    trials = select(own.requests, **TYPICAL).assign(request_s=lambda t: 1 / t["requests_per_s"])
    rows = []
    for cost in SUITE_COSTS:
        side = "client" if cost == "client_j" else "server"
        for server in SERVERS:
            found = contrast(trials, cost, "security", "rsa", "ecdsa", server=server)
            if ratio := own.allowing(found):
                compared = select(trials, server=server, security=["rsa", "ecdsa"])
                joules_are = compared[f"{side}_provenance"].dropna().min()
                label = own.rates_are if cost == "request_s" else joules_are
                row = {"cost": cost, "server": server, **vars(ratio), "provenance": label}
                profile = None if cost == "request_s" else loads.profiles(compared, side)
                rows.append(row | {"profile": profile})
    return pd.DataFrame(rows)


def request_cycles(counts: pd.DataFrame) -> pd.DataFrame:
    """One request of 512 B on the emulated board."""
    counted = select(queues.request_counts(counts), **TYPICAL | {"clients": 1})
    if counted.empty:
        return counted
    by = ["server", "security", "side"]
    means = counted.groupby(by, observed=True)[["cycles", "kernel_cycles", "instructions"]].mean()
    table = summarise(counted, by, "cycles").join(means, on=by)
    table["kernel_share"] = table.pop("kernel_cycles") / table.pop("cycles")
    return labelled(table, "cycles/request", "emulated")


def _energy(side: str, own: Loads) -> pd.DataFrame:
    return loads.energy(own.requests, side)


def _efficiency(side: str, own: Loads) -> pd.DataFrame:
    return loads.efficiency(own.requests, side)


def _gzip_change(side: str, published: pd.DataFrame, own: Loads) -> pd.DataFrame:
    return loads.gzip_change(own.requests, side, published)


def _cpu_time(side: str, own: Loads) -> pd.DataFrame:
    table = loads.measured(own.requests, f"{side}_cpu_s", "s/request")
    return table.assign(provenance=own.cpu_times_are)


def _throughput(own: Loads) -> pd.DataFrame:
    table = loads.measured(own.requests, "requests_per_s", "requests/s")
    return table.assign(provenance=own.rates_are)
