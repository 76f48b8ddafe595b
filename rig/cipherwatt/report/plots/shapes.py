"""The shared figure shapes. Each draws a tidy table with `value`, and `low` and `high` if known."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from cipherwatt.plots import style

_DASHES = ["-", (0, (4, 1.5)), (0, (1, 1)), (0, (5, 1, 1, 1))]
_MARKERS = "osD^"
_BAR_GROUP = 0.8


@dataclass(frozen=True, kw_only=True)
class Shape:
    """Categories appear in the order of `names`, and otherwise in that of the table's rows."""

    x: str
    xlabel: str = ""
    ylabel: str
    hue: str | None = None
    panel: str | None = None
    """One panel for each value of this column."""
    names: Mapping[Any, str] = field(default_factory=dict)
    """How to print the values of the category columns."""
    scale: float = 1
    """From the table's SI unit to the unit of `ylabel`."""
    logy: bool = False
    sharey: bool = True
    columns: int = 3
    height_in: float = 2.5
    """Of one row of panels."""

    def __call__(self, numbers: pd.DataFrame) -> Figure:
        style.use()
        table = numbers.copy()
        for column in ("value", "low", "high"):
            table[column] = table.get(column, np.nan) * self.scale
        hues = self.levels(table, self.hue)
        palette = style.PALETTE if len(hues) <= 8 else sns.color_palette("cividis", len(hues))
        colours = dict(zip(hues, palette, strict=False))
        figure = Figure()
        for axes, rows in self._panels(figure, table):
            self.draw(axes, rows, table, colours)
            axes.set(xlabel=self.xlabel, ylabel=self.ylabel if _is_leftmost(axes) else "")
        for axes in figure.axes:
            self._scale_y(axes, table["value"])
        if handles := self.legend(table, colours):
            figure.legend(
                handles=handles, loc="outside upper center", ncols=_legend_columns(handles)
            )
        return figure

    def draw(self, axes: Axes, rows: pd.DataFrame, table: pd.DataFrame, colours: Any) -> None:
        raise NotImplementedError

    def legend(self, table: pd.DataFrame, colours: Any) -> list[Any]:
        return [Patch(color=c, label=self.name(hue)) for hue, c in colours.items() if self.hue]

    def levels(self, table: pd.DataFrame, column: str | None) -> list[Any]:
        if column is None:
            return [None]
        named = list(self.names)
        found = table[column].drop_duplicates().tolist()
        return sorted(found, key=lambda level: named.index(level) if level in named else len(named))

    def name(self, level: Any) -> str:
        return self.names.get(level, str(level)).replace("$", r"\$")

    def _panels(self, figure: Figure, table: pd.DataFrame) -> Iterator[tuple[Axes, pd.DataFrame]]:
        panels = self.levels(table, self.panel)
        columns = min(len(panels), self.columns)
        rows = -(-len(panels) // columns)
        figure.set_size_inches(style.WIDTH_IN, self.height_in * rows + 0.3)
        for index, level in enumerate(panels):
            shared = figure.axes[0] if index and self.sharey else None
            axes = figure.add_subplot(rows, columns, index + 1, sharey=shared)
            axes.tick_params(labelleft=not self.sharey or index % columns == 0)
            if self.panel:
                axes.set_title(self.name(level))
            yield axes, _where(table, self.panel, level)

    def _scale_y(self, axes: Axes, values: "pd.Series[float]") -> None:
        if self.logy:
            axes.set_yscale("log")
            bottom, top = axes.get_ylim()
            axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if top < 200 * bottom else (1,)))
            axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.10g}"))
            axes.yaxis.set_minor_formatter(NullFormatter())
        elif values.min() >= 0:
            axes.set_ylim(bottom=0)


@dataclass(frozen=True, kw_only=True)
class Lines(Shape):
    """A value against a number, with error bars."""

    dash: str | None = None
    xscale: Literal["linear", "log", "count", "bytes"] = "linear"
    """`count` and `bytes` are logarithmic, with ticks on powers of two."""
    markers: bool = True

    def draw(self, axes: Axes, rows: pd.DataFrame, table: pd.DataFrame, colours: Any) -> None:
        for hue, colour in colours.items():
            for index, dash in enumerate(self.levels(table, self.dash)):
                line = _where(_where(rows, self.hue, hue), self.dash, dash).sort_values(self.x)
                if not line.empty:
                    known = line.dropna(subset=[self.x, "value"])
                    axes.plot(known[self.x], known["value"], color=colour, **self._look(index))
                    _error_bars(axes, line[self.x], line, colour)
        if self.xscale == "log":
            axes.set_xscale("log")
        elif self.xscale != "linear":
            axes.set_xscale("log", base=2)
            ticks = sorted(table[self.x].unique())
            ticks = ticks[:: 1 if len(ticks) <= 8 else 2]
            spell = binary_size if self.xscale == "bytes" else "{:g}".format
            axes.set_xticks(ticks, [spell(tick) for tick in ticks])

    def legend(self, table: pd.DataFrame, colours: Any) -> list[Any]:
        dashes = self.levels(table, self.dash) if self.dash else []
        return super().legend(table, colours) + [
            Line2D([], [], color="0.25", label=self.name(dash), **self._look(index))
            for index, dash in enumerate(dashes)
        ]

    def _look(self, index: int) -> dict[str, Any]:
        marker = _MARKERS[index] if self.markers else ""
        look = {"linestyle": _DASHES[index], "marker": marker}
        return look | {"markersize": 3, "markeredgewidth": 0, "linewidth": 1.1}


@dataclass(frozen=True, kw_only=True)
class Bars(Shape):
    """A value for each category, with error bars: one bar a hue, side by side or stacked."""

    stacked: bool = False
    rotate: float = 0

    def draw(self, axes: Axes, rows: pd.DataFrame, table: pd.DataFrame, colours: Any) -> None:
        categories = self.levels(rows, self.x)
        width = _BAR_GROUP / (1 if self.stacked else len(colours))
        tops = np.zeros(len(categories))
        for index, (hue, colour) in enumerate(colours.items()):
            bars = _where(rows, self.hue, hue)
            slots = np.array([categories.index(level) for level in bars[self.x]], dtype=int)
            shift = 0 if self.stacked else (index + 0.5) * width - _BAR_GROUP / 2
            base = tops[slots]
            axes.bar(slots + shift, bars["value"], width, bottom=base, color=colour, linewidth=0.4)
            _error_bars(axes, slots + shift, bars[["low", "high"]].add(base, axis=0), "0.15")
            if self.stacked:
                tops[slots] += bars["value"].to_numpy()
        slant: dict[str, Any] = {"rotation": self.rotate, "ha": "right", "rotation_mode": "anchor"}
        labels = [self.name(category) for category in categories]
        axes.set_xticks(range(len(categories)), labels, **(slant if self.rotate else {}))
        axes.xaxis.grid(visible=False)
        axes.use_sticky_edges = False


def binary_size(size_bytes: float) -> str:
    for unit, factor in (("MiB", 2**20), ("KiB", 2**10)):
        if size_bytes >= factor:
            return f"{size_bytes / factor:g} {unit}"
    return f"{size_bytes:g} B"


def _where(table: pd.DataFrame, column: str | None, level: Any) -> pd.DataFrame:
    return table if column is None else table[table[column] == level]


def _error_bars(axes: Axes, x: Any, rows: pd.DataFrame, colour: Any) -> None:
    known = (rows["low"] < rows["high"]).to_numpy()
    if known.any():
        ends = rows["low"][known], rows["high"][known]
        axes.vlines(np.asarray(x)[known], *ends, color=colour, linewidth=0.8)


def _is_leftmost(axes: Axes) -> bool:
    place = axes.get_subplotspec()
    return place is None or place.is_first_col()


def _legend_columns(handles: Sequence[Any]) -> int:
    widest = max(len(handle.get_label()) for handle in handles)
    return max(1, min(len(handles), 105 // (widest + 8)))
