"""How an experiment's figures and tables are drawn. Cells run down, as their names are long."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, MaxNLocator

from cipherwatt.analysis.claims import same
from cipherwatt.analysis.stats import summarise
from cipherwatt.base.text import interval, number, quantity
from cipherwatt.report.plots import style
from cipherwatt.report.plots.shapes import plain_log_ticks
from cipherwatt.report.plots.trace import draw_line, drawable, mark_steps

NAMES = {
    "energy_j": "Energy of a recording",
    "net_energy_j": "Energy above idle",
    "energy_per_operation_j": "Energy of an operation",
    "net_energy_per_operation_j": "Operation above idle",
    "first_pulse_energy_j": "First pulse",
    "later_pulse_energy_j": "Later pulse",
    "connection_energy_j": "Energy of a connection",
    "handshake_energy_j": "Energy of a handshake",
    "handshake_net_energy_j": "Handshake above idle",
    "duration_s": "Time of a recording",
    "time_per_operation_s": "Time of an operation",
    "handshake_s": "Time of a handshake",
    "mean_power_w": "Mean power",
    "wire_bytes": "Bytes",
    "frames": "Frames",
}
_ROW_IN, _PANELS_ACROSS, _CELLS_ACROSS = 0.17, 3, 4
_PAGE_IN = 9
_MOST_STEPS, _LEAST_SHARE = 7, 0.02


def repeats(numbers: pd.DataFrame) -> Figure:
    """A panel for each quantity: every repeat, and each cell's mean with its interval."""
    numbers = numbers.assign(cell=numbers["cell"].map(_text))
    cells, panels = list(numbers["cell"].unique()), numbers.groupby("quantity", sort=False)
    rows = -(-panels.ngroups // _PANELS_ACROSS)
    figure = _figure(rows * (_ROW_IN * len(cells) + 0.75))
    for place, (name, own) in enumerate(panels):
        axes = figure.add_subplot(rows, min(panels.ngroups, _PANELS_ACROSS), place + 1)
        look: dict[str, Any] = {
            "jitter": False,
            "size": 4,
            "alpha": 0.55,
            "color": style.PALETTE[0],
        }
        sns.stripplot(own, x="value", y="cell", order=cells, ax=axes, **look)
        means = summarise(own, ["cell"], "value")
        _intervals(axes, means, [cells.index(cell) + 0.25 for cell in means["cell"]], "0.15")
        axes.update_datalim([(0, 0)])
        axes.autoscale_view()
        axes.set(title=NAMES[str(name)], xlabel="", ylabel="", ylim=(len(cells) - 0.4, -0.5))
        axes.set_xlim(left=min(0, own["value"].min() * 1.05))
        _with_unit(axes, own["unit"].iloc[0])
        axes.tick_params(labelleft=place % _PANELS_ACROSS == 0)
    return figure


def ratios(numbers: pd.DataFrame) -> Figure:
    figure = _figure(_ROW_IN * len(numbers) + 0.7)
    axes = figure.subplots()
    axes.axvspan(same().low, same().high, color="0.92", linewidth=0)
    axes.axvline(1, color="0.3", linewidth=0.7)
    _intervals(axes, numbers, range(len(numbers)), style.PALETTE[0])
    axes.set_yticks(range(len(numbers)), map(_text, comparisons(numbers)))
    label = f"{NAMES[numbers['quantity'].iloc[0]]}, as a ratio"
    axes.set(xscale="log", xlabel=label, ylim=(len(numbers) - 0.4, -0.6))
    plain_log_ticks(axes.xaxis)
    return figure


def steps(numbers: pd.DataFrame) -> Figure:
    """One bar a cell, in the order of the steps. The small ones share a colour at its end."""
    shares = numbers["value"] / numbers.groupby("cell")["value"].transform("sum")
    largest = (
        shares[shares > _LEAST_SHARE].groupby(numbers["step"]).max().nlargest(_MOST_STEPS).index
    )
    names = numbers["step"].where(numbers["step"].isin(largest), "other steps")
    wide = numbers.assign(step=names).pivot_table("value", "cell", "step", "sum", sort=False)
    wide = wide[sorted(wide.columns, key=lambda step: step not in largest)]
    figure = _figure(1.4 * _ROW_IN * len(wide) + 1.2)
    axes = figure.subplots()
    look = {"color": style.PALETTE, "width": 0.7, "linewidth": 0.3, "legend": False}
    wide.rename(index=_text).plot.barh(stacked=True, ax=axes, **look)  # type: ignore[call-overload]
    axes.set(xlabel="Energy", ylabel="")
    axes.invert_yaxis()
    _with_unit(axes, "J")
    figure.legend(loc="outside upper center", ncols=2)
    return figure


def example(marked: pd.DataFrame) -> Callable[[pd.DataFrame], Figure]:
    """Draws a trace, with these steps marked on it."""

    def draw(numbers: pd.DataFrame) -> Figure:
        known = numbers.dropna(axis="columns")
        name = "current_a" if "current_a" in known else "power_w"
        figure = _figure(2.6)
        axes = figure.subplots()
        draw_line(axes, known["time_s"].to_numpy(), known[name].to_numpy(), name == "current_a")
        if len(marked):
            mark_steps(axes, marked.to_dict("records"))
            figure.legend(loc="outside lower center", ncols=2)
        return figure

    return draw


def summary_table(numbers: pd.DataFrame) -> pd.DataFrame:
    """Quantities down and cells across. With many cells, only the main quantities, across."""
    shown = numbers.assign(shown=list(map(_with_interval, numbers.to_dict("records"))))
    if numbers.duplicated(["cell", "quantity"]).any():
        shown["shown"] += " (" + shown["provenance"] + ")"
    wide = shown.pivot_table("shown", "quantity", "cell", "; ".join, sort=False)
    wide = wide.reindex([name for name in NAMES if name in wide.index])
    if len(wide.columns) > _CELLS_ACROSS:
        main = (
            "energy_per_operation_j",
            "handshake_energy_j",
            "energy_j",
            "duration_s",
            "wire_bytes",
        )
        wide = wide.loc[[name for name in main if name in wide.index][:4]]
    counts = shown.groupby("cell")["n"].max().astype(int).to_frame("Repeats").T[wide.columns]
    wide = pd.concat([counts.astype(object), wide.rename(index=NAMES)])
    across = len(wide.columns) <= _CELLS_ACROSS
    return wide.reset_index(names="") if across else wide.T.reset_index(names="Cell")


def ratio_table(lead: str) -> Callable[[pd.DataFrame], pd.DataFrame]:
    """The ratios of one quantity. The CSV file has those of all."""

    def layout(numbers: pd.DataFrame) -> pd.DataFrame:
        own = numbers[numbers["quantity"] == lead]
        rows = own.to_dict("records")
        return pd.DataFrame(
            {
                "Levels": comparisons(own),
                "Ratio": [interval(row["value"], row["low"], row["high"]) for row in rows],
                "Repeats": [int(row["n"]) for row in rows],
                "Verdict": [row["verdict"] for row in rows],
                "More repeats": list(map(_more_repeats, rows)),
            }
        )

    return layout


def step_table(numbers: pd.DataFrame) -> pd.DataFrame:
    gross = numbers[numbers["quantity"] == "energy_j"]
    shown = gross.assign(shown=list(map(_with_interval, gross.to_dict("records"))))
    wide = shown.pivot_table("shown", ["step", "sender"], "cell", "; ".join, sort=False)
    return wide.iloc[:, :_CELLS_ACROSS].reset_index(names=["Step", "Sender"])


def recording_table(numbers: pd.DataFrame) -> pd.DataFrame:
    shown = numbers.rename(columns={"trial": "Row", "cell": "Cell", "files": "Files"})
    shown = shown[["Row", "Cell", "Files"]]
    if "alignment_method" in numbers:
        errors = numbers["alignment_uncertainty_s"].map(lambda s: quantity(s, "s", 2))
        shown["Aligned by"] = numbers["alignment_method"] + " ± " + errors
    return shown.assign(Note=numbers["note"]) if numbers["note"].any() else shown


def comparisons(rows: pd.DataFrame) -> list[str]:
    """Such as `rsa / ecdsa, at payload 512`. The factors are the columns before `factor`."""
    factors = list(rows.columns[: list(rows.columns).index("factor")])

    def named(row: dict[Any, Any]) -> str:
        held = ", ".join(f"{name} {row[name]}" for name in factors if name != row["factor"])
        return f"{row['factor']} {row['over']} / {row['under']}" + f" ({held})" * bool(held)

    return [named(row) for row in rows.to_dict("records")]


def _more_repeats(row: dict[Any, Any]) -> str:
    if pd.isna(row["more_repeats"]):
        return "1 or more" if row["n"] < 2 else "over 1,000"
    return number(int(row["more_repeats"])) if row["more_repeats"] else ""


def _with_interval(row: dict[Any, Any]) -> str:
    """All three numbers in the unit that suits the value."""
    value, unit = row["value"], row["unit"]
    if unit not in ("J", "s", "W") or not value:
        return interval(value, row["low"], row["high"], 4)
    digits, prefixed = quantity(value, unit, 6).split()
    scale = 10.0 ** round(math.log10(float(digits) / value))
    return f"{interval(value * scale, row['low'] * scale, row['high'] * scale)} {prefixed}"


def _figure(height_in: float) -> Figure:
    return Figure(figsize=(style.WIDTH_IN, min(height_in, _PAGE_IN)))


def _intervals(axes: Axes, rows: pd.DataFrame, places: Sequence[float], colour: str) -> None:
    axes.hlines(places, rows["low"], rows["high"], color=colour, linewidth=1)
    axes.plot(rows["value"], places, "D", markersize=2.5, color=colour)


def _with_unit(axes: Axes, unit: str) -> None:
    axes.xaxis.set_major_locator(MaxNLocator(3))
    axes.xaxis.set_major_formatter(EngFormatter("" if unit == "frames" else unit))


def _text(level: str) -> str:
    """A user's words, which matplotlib must not read as mathematics."""
    return drawable(level).replace("$", r"\$")


LOOKS: dict[str, Any] = {
    "repeats": repeats,
    "ratios": ratios,
    "steps": steps,
    "example": example,
    "summary": summary_table,
    "ratio-table": ratio_table,
    "step-table": step_table,
    "recordings": recording_table,
}
