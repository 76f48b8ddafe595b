"""Current or power against time."""

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from cipherwatt.analysis.energy.envelope import Envelope
from cipherwatt.report.plots.style import PALETTE


def draw(envelope: Envelope, title: str, mean: float | None) -> Figure:
    quantity, unit = ("Current", "A") if envelope.is_current else ("Power", "W")
    figure = Figure()
    axes = figure.subplots()
    axes.plot(envelope.time_s, envelope.values, color=PALETTE[0], linewidth=0.6)
    if mean is not None:
        label = f"mean {EngFormatter(unit, places=1)(mean)}"
        axes.axhline(mean, color=PALETTE[1], linestyle="--", linewidth=0.9, label=label)
        figure.legend(loc="outside lower right")
    axes.set(xlabel="Time (s)", ylabel=quantity, xmargin=0.005)
    axes.yaxis.set_major_formatter(EngFormatter(unit))
    axes.set_title(_drawable(title), loc="left", parse_math=False)
    return figure


def _drawable(text: str) -> str:
    """With an escape for each character that the font would draw as an empty box."""
    font = font_manager.get_font(font_manager.findfont(font_manager.FontProperties()))
    return "".join(c if font.get_char_index(ord(c)) else ascii(c)[1:-1] for c in text)
