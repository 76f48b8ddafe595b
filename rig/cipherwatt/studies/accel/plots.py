"""The accel study's figures: a panel for each platform, and a colour for each code path."""

from dataclasses import replace
from typing import Any

import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from cipherwatt.base import display
from cipherwatt.report.plots import style
from cipherwatt.report.plots.shapes import Bars, Lines, plain_log_ticks
from cipherwatt.studies.accel.times import CODE_PATHS

NAMES: dict[Any, str] = display.NAMES | {
    **CODE_PATHS,
    "unstated": "Not stated",
    "gain": "Gain (%)",
    "ratio": "First/second",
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
_COLOURS = {"none": 0, "instructions": 1, "assembly": 1, "peripheral": 2}
"""Places in the palette. No algorithm has both instructions and assembly."""
_PANELS: dict[str, Any] = {
    "colours": _COLOURS,
    "hue": "accelerator",
    "panel": "platform",
    "names": NAMES,
    "sharey": False,
    "height_in": 1.9,
}


microseconds = Lines(
    x="size",
    xlabel="Message (B)",
    ylabel="Time (µs)",
    scale=1e6,
    markers=False,
    bands=True,
    **_PANELS,
)
milliseconds = replace(microseconds, ylabel="Time (ms)", scale=1e3, markers=True)
by_exponent = replace(milliseconds, xlabel="Exponent (decimal digits)", markers=False)
exponentiation = Bars(x="operation", ylabel="Time (ms)", scale=1e3, **_PANELS)
throughput = Bars(
    x="platform",
    ylabel="Throughput (B/µs)",
    hue="accelerator",
    panel="operation",
    names=NAMES,
    colours=_COLOURS,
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
        rows = rows.sort_values(["algorithm", "accelerator"])
        kinds = rows["algorithm"].map(NAMES) + " " + rows["accelerator"].map(NAMES)
        x, y = kinds.str.replace(" ", "\n"), rows["time_s"] * 1e3
        sns.boxplot(x=x, y=y, fill=False, flierprops={"marker": "+"}, ax=axes)
        axes.set(title=platform, xlabel="", ylabel="Time of one POST (ms)", yscale="log")
    plain_log_ticks(panels[0].yaxis)
    return figure


LOOKS = {
    **dict.fromkeys((f"fig5-{n}" for n in (1, 2, 3, 5)), microseconds),
    **dict.fromkeys((f"fig5-{n}" for n in (7, 8, 9, 11, 12, 13)), milliseconds),
    **dict.fromkeys((f"fig5-{n}" for n in (4, 6, 10, 14)), throughput),
    **dict.fromkeys(("fig5-15", "fig5-16"), exponentiation),
    "fig5-17": by_exponent,
    "fig6-5": post_times,
}
