"""The one look of every figure, and saving that gives the same bytes every time."""

import os
from pathlib import Path
from typing import Any

import matplotlib as mpl
import seaborn as sns
from matplotlib.figure import Figure

from cipherwatt.errors import InputError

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


def save(figure: Figure, path: os.PathLike[str] | str) -> None:
    suffix = Path(path).suffix.lower()
    if suffix not in _UNDATED:
        raise InputError(f"{path}: a plot's name must end in {', '.join(_UNDATED)}")
    figure.savefig(path, metadata=_UNDATED[suffix], bbox_inches="tight", pad_inches=0.04)
