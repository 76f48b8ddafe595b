"""A connection's steps on a time axis, with the wait before each step drawn as a bar."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from cipherwatt.readers.captures import Connection, Step
from cipherwatt.report.plots.style import PALETTE, WIDTH_IN

_COLOUR = {"client": PALETTE[0], "server": PALETTE[1]}
_ROW_IN, _MARGIN_IN = 0.15, 0.7
_IDLE_RATIO = 10
_AFTER_HANDSHAKE = ("request", "first data", "last data", "close")


def draw(connections: Mapping[int, Connection]) -> Figure:
    """One panel for each connection, titled with its number."""
    heights = [len(c.steps) * _ROW_IN + _MARGIN_IN for c in connections.values()]
    figure = Figure(figsize=(WIDTH_IN, sum(heights) + 0.3))
    panels = figure.subplots(len(heights), squeeze=False, height_ratios=heights)[:, 0]
    for axes, (number, c) in zip(panels, connections.items(), strict=True):
        title = f"{number}. {c.client} to {c.server}, {c.tls_version or c.protocol}"
        axes.set_title(title, loc="left", parse_math=False)
        draw_steps(axes, c)
    keys = [Patch(color=colour, label=f"sent by the {side}") for side, colour in _COLOUR.items()]
    figure.legend(handles=keys, loc="outside lower center", ncols=2)
    return figure


def draw_steps(axes: Axes, connection: Connection) -> None:
    steps = connection.steps
    times = [step.time_s * 1e3 for step in steps]
    starts = [times[0], *times[:-1]]
    waits = [time - start for time, start in zip(times, starts, strict=True)]
    colours = [_COLOUR[step.sender] for step in steps]
    rows = range(len(steps))
    axes.barh(rows, waits, left=starts, height=0.55, color=colours, alpha=0.45, linewidth=0)
    axes.scatter(times, rows, s=12, color=colours, zorder=3, clip_on=False)
    labels = [s.name if s.size_bytes is None else f"{s.name} ({s.size_bytes:,} B)" for s in steps]
    axes.set_yticks(rows, labels)
    axes.set_ylim(len(steps) - 0.4, -0.6)
    axes.grid(False, axis="y")
    axes.set_xlabel("Time since the first frame (ms, measured)")
    for row, (time, wait) in enumerate(zip(times, waits, strict=True)):
        if wait > 0:
            label = f"+{wait:.3g} ms" if wait < 999.5 else f"+{wait / 1e3:,.1f} s"
            axes.annotate(label, (time, row), (5, -2), textcoords="offset points", fontsize=6)
    if knee := _end_of_activity(steps):
        axes.set_xscale("symlog", linthresh=knee * 1e3, linscale=4)
        axes.set_xlabel(f"{axes.get_xlabel()}; logarithmic from {knee * 1e3:,.4g} ms")
    axes.margins(x=0.1)
    axes.set_xlim(left=0)


def _end_of_activity(steps: Sequence[Step]) -> float | None:
    """When the first long silence after the handshake begins, which would flatten the rest."""
    for before, step in pairwise(steps):
        if step.name in _AFTER_HANDSHAKE and 0 < before.time_s < step.time_s / _IDLE_RATIO:
            return before.time_s
    return None
