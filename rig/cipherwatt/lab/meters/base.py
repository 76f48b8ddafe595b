"""What a study may ask of any meter, and the sample format that every meter writes."""

from collections.abc import Mapping
from typing import Protocol

COLUMNS = "time_s,current_a,voltage_v"


class Meter(Protocol):
    def start(self) -> None:
        """Open a window. Returns once every channel has its first sample."""

    def stop(self) -> dict[str, bytes]:
        """Close the window with a last sample. Returns a sample file for each target it watches."""


def header(fields: Mapping[str, object], columns: str = COLUMNS) -> str:
    """The head of a sample file; docs/formats.md describes the fields."""
    lines = ["# cipherwatt-samples: 1", *(f"# {key}: {value}" for key, value in fields.items())]
    return "\n".join([*lines, columns, ""])
