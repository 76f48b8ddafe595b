"""How the mist study's figures and tables look."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from cipherwatt.report.layout import Wide
from cipherwatt.report.plots import style
from cipherwatt.report.plots.shapes import Bars, Lines
from cipherwatt.studies.mist.keys import LEVELS, printed

_KEYS = {key: printed(key) for key in LEVELS}
NAMES: dict[Any, str] = _KEYS | {
    "p256": "ECDHE on P-256",
    "matched": "ECDHE matched to the key",
    True: "NIST optimisation on",
    False: "NIST optimisation off",
    "total_j": "Gateway and device",
    "client_j": "Gateway",
    "server_j": "Device",
    "gateway-gateway": "Gateway to gateway",
    "gateway-device": "Gateway to device",
    "device-device": "Device to device",
    "device-device, published": "Device to device\n(published, roughly)",
}
TABLE_NAMES: dict[Any, str] = _KEYS | {
    "device": "Device,",
    "gateway": "Gateway,",
    "server": "Device as server",
    "client": "Device as client",
    "unnamed": "Not stated",
}
RATIO_NAMES: dict[Any, str] = {
    "total_j": "Both,",
    "server_j": "Device,",
    "p256": "P-256",
    "matched": "matched",
    True: "on",
    False: "off",
}
_BY_LEVEL = NAMES | {key: f"{name} ({LEVELS[key]})" for key, name in _KEYS.items()}
_ENERGY = "Energy per request (mJ)"

energy_by_payload = Lines(
    x="payload_bytes",
    xscale="bytes",
    xlabel="Payload",
    ylabel=_ENERGY,
    hue="key",
    panel="quantity",
    sharey=False,
    scale=1e3,
    names=NAMES,
)
_by_key = Bars(
    x="key", xlabel="Key (security level in bits)", ylabel="", rotate=35, names=_BY_LEVEL
)
_energy_by_key = replace(_by_key, ylabel=_ENERGY, scale=1e3)
_two_sides = replace(
    _energy_by_key, hue="ecdhe", panel="quantity", sharey=False, columns=1, height_in=1.9
)
throughput = replace(_by_key, ylabel="Requests a second", hue="ecdhe")
client_and_server = replace(
    _energy_by_key,
    hue="quantity",
    stacked=True,
    names=_BY_LEVEL | {"client_j": "Client", "server_j": "Server"},
)
nist_optimisation = replace(_energy_by_key, hue="nist_optim")
request_times = Bars(x="pairing", ylabel="Time per request (s)", hue="key", logy=True, names=NAMES)

_SIDES = {"client": (style.PALETTE[0], -0.2), "server": (style.PALETTE[1], 0.2)}
"""The colour, and the place within a message's row."""
_AMOUNTS = {
    "cycles": ("Cycles", 1, 100, 100),
    "bytes": ("Bytes", 1, 1, 10),
    "energy_j": ("Energy (µJ)", 1e6, 0.01, 100),
}
"""The label, the scale, where the axis starts, and the factor between ticks."""


def gateway_and_device(numbers: pd.DataFrame) -> Figure:
    """One above the other, with the keys named once."""
    figure = _two_sides(numbers)
    for axes in figure.axes:
        axes.label_outer()
        axes.set_ylabel("")
    figure.supylabel(_ENERGY, fontsize=figure.axes[0].yaxis.label.get_fontsize())
    return figure


def messages(numbers: pd.DataFrame) -> Figure:
    """A row of panels for each key: when each side works on each message, and what that costs."""
    style.use()
    table = numbers.astype({"key": str, "side": str})
    table = table.groupby(["key", "side", "message"], as_index=False, sort=False).first()
    keys = sorted(table["key"].unique(), key=list(LEVELS).index)
    figure = Figure(figsize=(style.WIDTH_IN, 2.9 * len(keys) + 0.3))
    grid = figure.subplots(
        len(keys), 4, squeeze=False, sharex="col", sharey="row", width_ratios=[2, 1, 1, 1]
    )
    for key, (timeline, *amounts) in zip(keys, grid, strict=True):
        steps = table[table["key"] == key]
        names = list(steps["message"].unique())
        steps = steps.assign(row=steps["message"].map(names.index))
        _draw_timeline(timeline, steps)
        timeline.set_title(NAMES[key], loc="left")
        timeline.set_yticks(range(len(names)), names)
        timeline.set_ylim(len(names) - 0.4, -0.6)
        for axes, (column, (_, scale, least, stride)) in zip(
            amounts, _AMOUNTS.items(), strict=True
        ):
            _draw_bars(axes, steps, 0, steps[column] * scale)
            axes.set_xscale("log")
            axes.set_xticks([least * stride**n for n in range(1, 5)])
            axes.set_xlim(least, 2 * scale * table[column].max())
    labels = ["Virtual time (s)", *(label for label, *_ in _AMOUNTS.values())]
    for axes, label in zip(grid[-1], labels, strict=True):
        axes.set_xlabel(label)
    arrival = Line2D([], [], color="0.1", marker="|", linestyle="", label="Arrives in the capture")
    sides = [Patch(color=colour, label=side.title()) for side, (colour, _) in _SIDES.items()]
    figure.legend(handles=[*sides, arrival], loc="outside upper center", ncols=3)
    return figure


def _draw_timeline(axes: Axes, steps: pd.DataFrame) -> None:
    _draw_bars(axes, steps, steps["start_s"], steps["end_s"] - steps["start_s"], outline=0.7)
    arrivals = steps.drop_duplicates("message")
    axes.plot(arrivals["captured_s"], arrivals["row"], "|", color="0.1", markersize=5, mew=0.8)
    axes.use_sticky_edges = False


def _draw_bars(axes: Axes, steps: pd.DataFrame, left: Any, width: Any, outline: float = 0) -> None:
    """Draw a bar for each message. An outline keeps one that is thinner than a line visible."""
    colours, shifts = zip(*(_SIDES[side] for side in steps["side"]), strict=True)
    rows = steps["row"] + np.array(shifts)
    axes.barh(rows, width, 0.38, left, color=colours, edgecolor=colours, linewidth=outline)
    axes.grid(False, axis="y")


LOOKS = {
    "table3": Wide(
        rows={"key": "Key"}, columns=["server", "provenance"], names=TABLE_NAMES, digits=2
    ),
    "fig6": energy_by_payload,
    "fig7": gateway_and_device,
    **dict.fromkeys(("fig8", "fig10"), throughput),
    "nist-optimisation": nist_optimisation,
    "ratios": Wide(
        rows={"claim": "Claim", "ratio": "Ratio", "nist_optim": "NIST"},
        columns=["quantity", "ecdhe"],
        names=RATIO_NAMES,
        digits=2,
    ),
    "fig9": client_and_server,
    "fig12": request_times,
    "table4": Wide(
        rows={"step": "Delay", "key": "Key", "provenance": "Source"},
        columns=["device_role"],
        names=TABLE_NAMES,
        scale=1e3,
    ),
    "messages": messages,
}
