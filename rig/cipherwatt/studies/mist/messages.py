"""What each message of an emulated transaction costs the device that writes or reads it."""

import math
from collections.abc import Mapping

import numpy as np
import pandas as pd

from cipherwatt import catalog
from cipherwatt.analysis.stats import select

SIDES = ("client", "server")
_CAPTURED_AS = {"SYN": "Connect", "request": "Request", "last data": "Response"}
_SENT_BY_BOTH = ("ChangeCipherSpec", "Finished")


def priced(cells: pd.DataFrame, rows: pd.DataFrame) -> pd.DataFrame:
    """The emulated steps, with modelled joules: the core's, and the radio's for the TLS records.

    TCP's headers and acknowledgements are the host kernel's, so they are left out.
    """
    trials = select(cells, provenance="emulated")
    if trials.empty:
        return pd.DataFrame()
    steps = rows.merge(trials[["trial", *trials.columns.difference(rows.columns)]])
    platform = pd.Series("", steps.index)
    for side in steps["side"].unique():
        platform = platform.mask(steps["side"] == side, steps[f"{side}_platform"].astype(str))
    cycle_j = {
        name: (p := catalog.platform(name)).power_w / p.clock_hz for name in platform.unique()
    }
    radio = catalog.radio(str(steps["radio"].iloc[0]))
    watt_bytes = steps["sent_bytes"] * radio.tx_power_w + steps["received_bytes"] * radio.rx_power_w
    core_j = steps["cycles"] * platform.map(cycle_j)
    return steps.assign(
        platform=platform,
        profile=platform + " with " + steps["radio"].astype(str),
        first_call=steps["transaction"] < steps["first_calls"],
        bytes=steps["sent_bytes"] + steps["received_bytes"],
        energy_j=core_j + 8 * watt_bytes / radio.throughput_bit_s,
        radio_idle_w=radio.idle_power_w,
    )


def model_error(steps: pd.DataFrame, errors: Mapping[str, float]) -> float:
    """The largest among the emulated cores of `priced` steps. NaN if one was not checked."""
    cores = {catalog.platform(name).core for name in set(steps.get("platform", ()))}
    return float(np.max([errors.get(core, math.nan) for core in cores], initial=0))


def beside_capture(steps: pd.DataFrame, captured: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """For each key, both sides of the last transaction between two devices.

    `captured` is the tidy table `steps`, and `captured_s` when the message arrived in it.
    """
    chosen = select(steps, pairing="device-device", key=keys, ecdhe="p256", nist_optim=True)
    if chosen.empty:
        return pd.DataFrame()
    nearest = (chosen["payload_bytes"] - 512).abs()
    chosen = chosen[nearest == nearest.groupby(chosen["key"], observed=True).transform("min")]
    chosen = chosen[chosen["transaction"] == chosen["first_calls"] + chosen["requests"] - 1]
    name = captured["name"].astype(str)
    name = name.mask(name.isin(_SENT_BY_BOTH), captured["sender"].astype(str).str.title() + name)
    arrivals = captured.assign(message=name.replace(_CAPTURED_AS)).rename(
        columns={"connection": "transaction", "time_s": "captured_s"}
    )
    on = ["trial", "transaction", "message"]
    both = chosen.astype({"message": str}).merge(arrivals[[*on, "captured_s"]], "left", on)
    columns = ["key", "side", "message", "cycles", "bytes", "energy_j", "start_s", "end_s"]
    both = both[[*columns, "captured_s", "platform", "radio", "profile"]]
    # A row has one label, so its joules get a row of their own.
    return pd.concat(
        [
            both.drop(columns=["energy_j", "profile"]).assign(provenance="emulated"),
            both[[*columns[:3], "energy_j", "profile"]].assign(provenance="modelled"),
        ],
        ignore_index=True,
    )
