"""Where things are. Data and results belong to the working project, sources to the checkout."""

import os
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
INSTALLED = (PACKAGE / "_shipped").is_dir()
SOURCE = PACKAGE / "_shipped" if INSTALLED else PACKAGE.parents[1]
"""The checkout, or a wheel's read-only copy of its firmware, data, notebooks, paper and rules."""
PUBLISHED = SOURCE / "data" / "published"


def root() -> Path:
    """$CIPHERWATT_PROJECT, or the nearest folder that holds bench files.

    Failing both it is the checkout, or for an installed package the current folder.
    """
    if chosen := os.environ.get("CIPHERWATT_PROJECT"):
        return Path(chosen).resolve()
    here = Path.cwd()
    projects = (folder for folder in (here, *here.parents) if (folder / "rig/benches").is_dir())
    return next(projects, here if INSTALLED else SOURCE)


def own_or_shipped(folder: str) -> Path:
    """The project's copy of a source folder, or else the shipped one."""
    return own if (own := root() / folder).is_dir() else SOURCE / folder


def raw_dir(bench: str) -> Path:
    return root() / "data" / "raw" / bench


def results_dir(bench: str) -> Path:
    return root() / "results" / bench


def cache_dir() -> Path:
    """Downloads and build products, shared by every project of this checkout or user."""
    if chosen := os.environ.get("CIPHERWATT_CACHE"):
        return Path(chosen)
    if INSTALLED:
        return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "cipherwatt"
    return SOURCE / ".cache"
