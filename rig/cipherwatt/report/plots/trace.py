"""Current or power against time, with the window, the pulses and the messages marked on it."""

import re
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from cipherwatt.analysis.energy import WHOLE, Window
from cipherwatt.analysis.energy.envelope import Envelope, Picture
from cipherwatt.base.text import quantity
from cipherwatt.readers.traces.model import Floats
from cipherwatt.report.plots.style import PALETTE, WIDTH_IN

_MOST_STEPS = 12
_BURST_FACTOR = 30
_SENDERS = {"client": PALETTE[2], "server": PALETTE[4], "both": PALETTE[6]}
Part = Mapping[Any, Any]


def draw(
    picture: Picture, title: str, figures: Part, window: Window, idle: Window | None
) -> Figure:
    """The whole trace, and below it the first connection or else the window."""
    panels = 1 + bool(len(picture.detail.values))
    figure = Figure(figsize=(WIDTH_IN, 0.6 + 2.4 * panels))
    whole, *others = figure.subplots(panels, squeeze=False)[:, 0]
    _line(whole, picture.whole)
    whole.set_title(drawable(title), loc="left", parse_math=False)
    connections = figures.get("connections", [])
    stretches = {
        "window": ([] if window == WHOLE else [window], PALETTE[6]),
        "idle": ([idle] if idle else [], PALETTE[5]),
        "pulses": (_ends(figures.get("pulses", [])), PALETTE[3]),
        "connections": (_ends(connections), PALETTE[2]),
    }
    for label, (ends, colour) in stretches.items():
        _shade(whole, ends, label, colour)
    key, unit = ("mean_current_a", "A") if picture.whole.is_current else ("mean_power_w", "W")
    label = f"mean {EngFormatter(unit, places=1)(figures[key])}"
    whole.axhline(figures[key], color=PALETTE[1], linestyle="--", linewidth=0.9, label=label)
    for axes in others:
        _line(axes, picture.detail)
        _shade(axes, stretches["pulses"][0] * (not connections), "", PALETTE[3])
        if shown := next((c for c in connections if c["energy_j"] is not None), None):
            mark_steps(axes, shown["steps"])
    figure.legend(loc="outside lower center", ncols=7, columnspacing=1, handlelength=1.4)
    return figure


def mark_steps(axes: Axes, steps: Sequence[Part]) -> None:
    """The labels are evenly spaced, since most steps are far too short for theirs."""
    shown, keyed = steps[:_MOST_STEPS], {"both"}
    for place, step in enumerate(shown):
        end_s, colour = step["start_s"] + step["duration_s"], _SENDERS[step["sender"]]
        key = f"sent by the {step['sender']}" * (step["sender"] not in keyed)
        keyed.add(step["sender"])
        axes.axvline(end_s, color=colour, linewidth=0.7, linestyle=":", label=key)
        first, *more = step["name"].split(", ")
        words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", first) + f" +{len(more)}" * bool(more)
        axes.annotate(
            f"{textwrap.fill(words, 11)}\n{quantity(step['energy_j'], 'J', 3)}",
            (end_s, 1),
            ((place + 0.5) / len(shown), 1.15),
            xycoords=axes.get_xaxis_transform(),
            textcoords=axes.transAxes,
            ha="center",
            va="bottom",
            size=6,
            color=colour,
            arrowprops={
                "arrowstyle": "-",
                "color": colour,
                "lw": 0.5,
                "relpos": (0.5, 0),
                "shrinkB": 0,
            },
        )


def draw_line(axes: Axes, time_s: Floats, values: Floats, is_current: bool) -> None:
    name, unit = ("Current", "A") if is_current else ("Power", "W")
    axes.plot(time_s, values, color=PALETTE[0], linewidth=0.6, zorder=3)
    # A radio's bursts would otherwise flatten all that the processor does.
    if 0 < _BURST_FACTOR * np.median(values) < np.max(values) and np.min(values) > 0:
        axes.set_yscale("log")
    axes.set(xlabel="Time (s)", ylabel=name, xmargin=0.005)
    axes.set_xlim(axes.get_xlim())  # Shading must not widen it.
    axes.yaxis.set_major_formatter(EngFormatter(unit))


def _line(axes: Axes, envelope: Envelope) -> None:
    draw_line(axes, envelope.time_s, envelope.values, envelope.is_current)


def _ends(parts: Iterable[Part]) -> list[Window]:
    return [(part["start_s"], part["start_s"] + part["duration_s"]) for part in parts]


def _shade(axes: Axes, ends: Sequence[Window], label: str, colour: str) -> None:
    left, right = axes.get_xlim()
    if bars := [
        (max(a, left), min(b, right) - max(a, left)) for a, b in ends if a < right and b > left
    ]:
        look: dict[str, Any] = {"color": colour, "alpha": 0.2, "linewidth": 0, "label": label}
        axes.broken_barh(bars, (0, 1), transform=axes.get_xaxis_transform(), **look)


def drawable(text: str) -> str:
    """With an escape for each character that the font would draw as an empty box."""
    font = font_manager.get_font(font_manager.findfont(font_manager.FontProperties()))
    return "".join(c if font.get_char_index(ord(c)) else ascii(c)[1:-1] for c in text)
