"""What a parser of whole blocks is told about their rows."""

from typing import NamedTuple


class Stamps(NamedTuple):
    """A column of ISO 8601 times, to be read as seconds since the origin."""

    column: int
    origin_ns: int
    zoned: bool


class RowShape(NamedTuple):
    separator: str
    decimal: str
    width: int
    wanted: set[int]
    """The columns to parse, from 0. The others may hold anything."""
    stamps: Stamps | None = None
