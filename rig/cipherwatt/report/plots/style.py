"""The one look of every figure, and saving that gives the same bytes every time."""

import io
from pathlib import Path
from typing import Any

import matplotlib as mpl
import seaborn as sns
from matplotlib.figure import Figure

from cipherwatt.base.errors import InputError

WIDTH_IN = 6.5
"""The paper's text width, so that type in a figure prints at its nominal size."""
PALETTE = ["#0173b2", "#de8f05", "#029e73", "#cc78bc", "#d55e00", "#56b4e9", "#949494", "#ca9161"]
"""Seaborn's colour-blind palette, with the most distinct colours first."""

_UNDATED: dict[str, dict[str, Any]] = {
    ".svg": {"Date": None},
    ".pdf": {"CreationDate": None},
    ".png": {},
}


def use() -> None:
    sns.set_theme(context="paper", style="whitegrid", palette=PALETTE, font="DejaVu Sans")
    mpl.rcParams.update(
        {
            "axes.labelsize": 8,
            "axes.titlesize": 8.5,
            "figure.constrained_layout.use": True,
            "figure.figsize": (WIDTH_IN, 3),
            "figure.labelsize": 8,
            "font.size": 8,
            "grid.color": "0.9",
            "legend.fontsize": 7.5,
            "legend.frameon": False,
            "legend.title_fontsize": 7.5,
            "savefig.dpi": 160,
            "svg.hashsalt": "cipherwatt",
            "xtick.labelsize": 7,
            "ytick.labelsize": 7,
        }
    )


def render(figure: Figure, suffix: str = ".svg") -> bytes:
    image = io.BytesIO()
    options: dict[str, Any] = {"bbox_inches": "tight", "pad_inches": 0.04}
    figure.savefig(image, format=suffix[1:], metadata=_UNDATED[suffix], **options)
    return image.getvalue()


def save(figure: Figure, path: Path) -> None:
    if path.suffix.lower() not in _UNDATED:
        raise InputError(f"{path}: a plot's name must end in {', '.join(_UNDATED)}")
    path.write_bytes(render(figure, path.suffix.lower()))
