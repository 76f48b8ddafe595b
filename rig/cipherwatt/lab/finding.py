"""What one of the doctor's checks found."""

from collections.abc import Iterator
from typing import Literal, NamedTuple


class Finding(NamedTuple):
    check: str
    status: Literal["ok", "unknown", "warn", "fail"]
    """`fail` stops a recording or makes it wrong. `warn` makes it noisier, or needs thought."""
    message: str
    """With the fix, where there is something to fix."""


Findings = Iterator[Finding]
