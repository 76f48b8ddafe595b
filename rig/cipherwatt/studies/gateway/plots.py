"""How the gateway study's figures and tables look."""

from dataclasses import replace
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from cipherwatt.analysis.gateway.frames import STEPS
from cipherwatt.analysis.gateway.loads import JOULES_PER_MWH
from cipherwatt.plots.shapes import Bars, Lines, binary_size

NAMES: dict[Any, str] = {
    "idle": "Idle",
    "rsa": "RSA",
    "ecdsa": "ECDSA",
    "http": "HTTP",
    "apache": "Apache",
    "nginx": "nginx",
    "server": "Server",
    "client": "Client",
    False: "plain",
    True: "gzip",
    **{step: step for step in STEPS},
    **{2**power: binary_size(2**power) for power in range(5, 18)},
}

key_sizes = Lines(
    x="security_bits",
    xlabel="Security level (bits)",
    ylabel="Key size (bits)",
    hue="kind",
    logy=True,
)
power_over_time = Lines(
    x="time_s", xlabel="Time (s)", ylabel="Server power (W)", hue="load", names=NAMES, markers=False
)
_by_suite = Lines(x="", ylabel="", hue="security", dash="server", names=NAMES, logy=True)
energy_by_payload = replace(
    _by_suite,
    x="payload_bytes",
    xscale="bytes",
    xlabel="Payload",
    ylabel="Energy per request (mJ)",
    scale=1e3,
)
energy_with_gzip = replace(energy_by_payload, dash="gzip", panel="server")
throughput = replace(
    _by_suite, x="clients", xscale="count", xlabel="Concurrent clients", ylabel="Requests a second"
)
tls_throughput = replace(throughput, logy=False)
efficiency = replace(tls_throughput, ylabel="Requests per mWh", scale=JOULES_PER_MWH)
cpu_time = Bars(
    x="security",
    ylabel="CPU time per request (ms)",
    hue="server",
    panel="side",
    names=NAMES,
    scale=1e3,
    height_in=2,
)
stacked_energy = replace(
    cpu_time, ylabel="Energy per request (mJ)", hue="side", panel="server", stacked=True
)
_stacked_time = Bars(
    x="setting",
    ylabel="Time (ms)",
    panel="payload_bytes",
    names=NAMES,
    scale=1e3,
    stacked=True,
    sharey=False,
    rotate=30,
)


def phases(numbers: pd.DataFrame) -> Figure:
    return replace(_stacked_time, hue="phase")(_with_setting(numbers, ["security", "gzip"]))


def timeline(numbers: pd.DataFrame) -> Figure:
    shape = replace(
        _stacked_time, hue="step", ylabel="Time since the SYN (ms)", rotate=55, height_in=3.3
    )
    return shape(_with_setting(numbers, ["server", "security", "gzip"]))


def _with_setting(numbers: pd.DataFrame, factors: list[str]) -> pd.DataFrame:
    order = list(NAMES)
    numbers = numbers.sort_values(factors, key=lambda levels: levels.map(order.index))
    settings = [" ".join(NAMES[level] for level in row) for row in numbers[factors].to_numpy()]
    return numbers.assign(setting=settings)
