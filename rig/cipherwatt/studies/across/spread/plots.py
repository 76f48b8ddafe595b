"""The figures of the spread notebook. A study has one colour in all of them."""

import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import (
    FuncFormatter,
    LogLocator,
    MaxNLocator,
    PercentFormatter,
)

from cipherwatt.analysis.quantities import STUDIES
from cipherwatt.plots import style

_COLOURS = dict(zip(STUDIES, style.PALETTE * len(STUDIES), strict=False))
_LEAST_CV = 1e-4


def distributions(repeats: pd.DataFrame) -> Figure:
    table = repeats.assign(
        row=repeats["study"] + ": " + repeats["provenance"] + " " + repeats["kind"]
    )
    figure = Figure(figsize=(style.WIDTH_IN, 0.7 + 0.24 * table["row"].nunique()))
    axes = figure.add_subplot()
    axes.set_xscale("log")
    sns.boxplot(
        table,
        x="relative",
        y="row",
        hue="study",
        palette=_COLOURS,
        whis=(0, 100),
        legend=False,
        ax=axes,
    )
    rows = {row: place for place, row in enumerate(table["row"].unique())}
    beyond = table[table["outlier"]]
    axes.plot(beyond["relative"], beyond["row"].map(rows), "|", color="0.1", ms=4, rasterized=True)
    axes.set(xlabel="A repeat over the median of its result", ylabel="")
    _plain_ratios(axes, "x")
    return figure


def variation(results: pd.DataFrame) -> Figure:
    table = results.assign(cv=results["cv"].clip(lower=_LEAST_CV))
    kinds = table.groupby(["kind", "provenance"])
    figure = Figure(figsize=(style.WIDTH_IN, 0.5 + 1.6 * -(-len(kinds) // 3)))
    for place, ((kind, provenance), own) in enumerate(kinds, 1):
        axes = figure.add_subplot(-(-len(kinds) // 3), min(len(kinds), 3), place)
        for study, one in own.groupby("study"):
            axes.ecdf(one["cv"], color=_COLOURS[str(study)], label=str(study), linewidth=1.2)
        axes.set(title=f"{provenance} {kind}", xscale="log", xlim=(0.8 * _LEAST_CV, 2))
        axes.xaxis.set_major_formatter(FuncFormatter(lambda cv, _: f"{cv * 100:g}%"))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.minorticks_off()
        axes.legend(loc="best", handlelength=1)
    figure.supxlabel("Coefficient of variation")
    figure.supylabel("Share of results")
    return figure


def run_order(trials: pd.DataFrame) -> Figure:
    studies = trials.groupby("study")
    figure = Figure(figsize=(style.WIDTH_IN, 2.1))
    for place, (study, own) in enumerate(studies, 1):
        axes = figure.add_subplot(1, len(studies), place, title=str(study), yscale="log")
        axes.plot(own["place"], own["relative"], ".", color=_COLOURS[str(study)], ms=3)
        axes.axhline(1, color="0.25", linewidth=0.8)
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        _plain_ratios(axes, "y")
    figure.supxlabel("Place in the run order")
    figure.supylabel("Cost over its cell's median")
    return figure


def _plain_ratios(axes: Axes, name: str) -> None:
    axis = axes.xaxis if name == "x" else axes.yaxis
    low, high = axis.get_view_interval()
    axis.set_major_locator(LogLocator(subs=(1, 2, 5)) if high > 6 * low else MaxNLocator(5))
    axis.set_major_formatter(FuncFormatter(lambda ratio, _: f"{ratio:g}"))
    axes.minorticks_off()
