"""Numbers as people read them, and CSV files in which text stays text."""

import math
import re
from pathlib import Path

import pandas as pd

_FORMULA = re.compile(r"[=+\-@\t\r]")


def number(value: object, digits: int = 3) -> str:
    """Three significant digits, with thousands separators instead of exponents."""
    if value is None or value is pd.NA or (isinstance(value, float) and math.isnan(value)):
        return "–"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int) or (isinstance(value, float) and abs(value) >= 10**digits):
        return f"{value:,.0f}"
    return f"{value:,.{digits}g}" if isinstance(value, float) else str(value)


def interval(value: float, low: float, high: float, digits: int = 3) -> str:
    """'1.52 [1.48, 1.57]', or the value alone where the interval adds nothing."""
    ends = number(low, digits), number(high, digits)
    return number(value, digits) + ("" if ends[0] == ends[1] else " [{}, {}]".format(*ends))


def write_csv(table: pd.DataFrame, path: Path) -> None:
    """A spreadsheet would run a text cell that starts like a formula, so it gets a quote first."""
    table = table.copy()
    for column in table.select_dtypes(exclude=["number", "bool"]):
        table[column] = [
            f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell
            for cell in table[column]
        ]
    path.parent.mkdir(parents=True, exist_ok=True)
    table.to_csv(path, index=False, float_format="%.9g", lineterminator="\n")
