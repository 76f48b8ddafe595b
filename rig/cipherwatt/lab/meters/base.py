"""What a study may ask of any meter, and the sample format that every meter writes."""

from collections.abc import Mapping
from typing import Literal, NamedTuple, Protocol

COLUMNS = "time_s,current_a,voltage_v"


class MeterKind(NamedTuple):
    """What a driver says of itself, so that no other code has to know its name."""

    title: str
    """For the paper."""
    modelled: bool = False
    shared_reading: bool = False
    """Each target that it watches gets the whole of one reading."""
    reads_own_host: bool = False
    """It can see nothing but the machine that it runs on."""
    writes: Literal["samples", "counts"] = "samples"


class Meter(Protocol):
    def start(self) -> None:
        """Open a window. Returns once every channel has its first sample."""

    def stop(self) -> dict[str, bytes]:
        """Close the window with a last sample. Returns a sample file for each target it watches."""


def header(fields: Mapping[str, object], columns: str = COLUMNS) -> str:
    """The head of a sample file; docs/formats.md describes the fields."""
    lines = ["# cipherwatt-samples: 1", *(f"# {key}: {value}" for key, value in fields.items())]
    return "\n".join([*lines, columns, ""])
