"""The cycle model's error on a bench, for every study that rests on emulated cycles."""

import math

from cipherwatt.analysis.model_error import Allowance, against_boards, allowance, model_error
from cipherwatt.analysis.stats import select
from cipherwatt.runs.tables import Tables

READS = ("tidy/silicon", "published/silicon")
A7_READS = ("tidy/silicon@a7", "published/silicon")
UNKNOWN = "The cycle model's error is unknown without the silicon study."


def model_errors(tables: Tables) -> dict[str, Allowance]:
    """The allowance of each core that the bench has checked against real chips."""
    nist = tables.published("nist-lwc-mbedtls", "silicon")
    outside = tables.published("cortex-m-outside-code", "silicon")
    return model_error(tables.rows_with_cells("silicon"), nist, outside)


def a7_allowance(tables: Tables) -> Allowance:
    """That of the emulated Cortex-A7. It is unknown, and NaN, on a bench without `silicon@a7`."""
    speeds = tables.published("cortex-a7", "silicon")
    compared = select(against_boards(tables.read("rows", "silicon@a7"), speeds), like_for_like=True)
    return allowance(compared) if len(compared) else Allowance.of(math.nan)
