"""The accel study's figures: a panel for each platform, and a colour for each code path."""

import math
from dataclasses import replace
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cipherwatt.plots import style
from cipherwatt.plots.shapes import Bars, Lines

NAMES: dict[Any, str] = {
    "none": "Plain C",
    "instructions": "AES instructions",
    "assembly": "Big-number assembly",
    "peripheral": "ESP32 accelerator",
    "unstated": "Not stated",
    "gain": "Gain (%)",
    "ratio": "First/second",
    "aes-128-cbc": "AES-128-CBC",
    "sha-256": "SHA-256",
    "rsa-1024": "RSA-1024",
    "rsa-2048": "RSA-2048",
    "http": "HTTP",
    "https": "HTTPS",
    "encrypt": "Encrypt",
    "decrypt": "Decrypt",
    "encrypt+decrypt": "Both",
    "hash": "Hash",
    "empty_pair": "Empty pair",
    "one_call": "One reading",
    "two_calls": "Two readings",
    "aes_separately": "AES apart",
    "aes_together": "AES together",
    "public": "Public exponent",
    "private": "Private exponent",
}
_PANELS: dict[str, Any] = {
    "hue": "accelerator",
    "panel": "platform",
    "names": NAMES,
    "sharey": False,
    "height_in": 1.9,
}
_COLOURS = {"none": 0, "instructions": 1, "assembly": 1, "peripheral": 2}
"""Places in the palette. No algorithm has both instructions and assembly."""


def _by_path(colours: Any) -> dict[str, Any]:
    return {path: style.PALETTE[_COLOURS[path]] for path in colours}


class _Curves(Lines):
    """Intervals are bands, because a bar at each of a hundred sizes would hide the line."""

    def draw(self, axes: Axes, rows: pd.DataFrame, table: pd.DataFrame, colours: Any) -> None:
        colours = _by_path(colours)
        super().draw(axes, rows.assign(low=math.nan, high=math.nan), table, colours)
        for path, line in rows.sort_values(self.x).groupby("accelerator"):
            band = line[self.x], line["low"], line["high"]
            axes.fill_between(*band, color=colours[path], alpha=0.25, linewidth=0)
        # The axis starts at 0, so a flat line would otherwise lie on the frame.
        axes.update_datalim([(rows[self.x].min(), 0)])
        axes.autoscale_view()

    def legend(self, table: pd.DataFrame, colours: Any) -> list[Any]:
        return super().legend(table, _by_path(colours))


class _Bars(Bars):
    def draw(self, axes: Axes, rows: pd.DataFrame, table: pd.DataFrame, colours: Any) -> None:
        super().draw(axes, rows, table, _by_path(colours))
        if self.logy:
            # Room below the shortest bar, which would otherwise be a sliver.
            axes.update_datalim([(0, rows["value"].min() / 2)])

    def legend(self, table: pd.DataFrame, colours: Any) -> list[Any]:
        return super().legend(table, _by_path(colours))


microseconds = _Curves(
    x="size", xlabel="Message (B)", ylabel="Time (µs)", scale=1e6, markers=False, **_PANELS
)
milliseconds = replace(microseconds, ylabel="Time (ms)", scale=1e3, markers=True)
by_exponent = replace(milliseconds, xlabel="Exponent (decimal digits)", markers=False)
exponentiation = _Bars(x="operation", ylabel="Time (ms)", scale=1e3, **_PANELS)
throughput = _Bars(
    x="platform",
    ylabel="Throughput (B/µs)",
    hue="accelerator",
    panel="operation",
    names=NAMES,
    logy=True,
    sharey=False,
    rotate=25,
)


def post_times(posts: pd.DataFrame) -> Figure:
    """Boxes of `time_s`, with Tukey's whiskers. Every outlier is drawn."""
    style.use()
    platforms = list(posts.groupby("platform"))
    figure = Figure(figsize=(style.WIDTH_IN, 2.8))
    panels = figure.subplots(1, len(platforms), sharey=True, squeeze=False)[0]
    for axes, (platform, rows) in zip(panels, platforms, strict=True):
        boxes = {
            "\n".join(NAMES[level].replace(" ", "\n") for level in levels): box["time_s"] * 1e3
            for levels, box in rows.groupby(["algorithm", "accelerator"])
        }
        axes.boxplot(
            list(boxes.values()),
            tick_labels=list(boxes),
            widths=0.6,
            medianprops={"color": style.PALETTE[0], "linewidth": 1.5},
            flierprops={"marker": "+", "markeredgecolor": style.PALETTE[4], "markersize": 4},
        )
        axes.set(title=platform, yscale="log")
        axes.yaxis.set_major_formatter("{x:,g}")
    panels[0].set_ylabel("Time of one POST (ms)")
    return figure
