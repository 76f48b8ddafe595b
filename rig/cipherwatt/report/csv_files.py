"""CSV files in which text stays text."""

import re
from pathlib import Path

import pandas as pd

_FORMULA = re.compile(r"[=+\-@\t\r]")


def write_csv(table: pd.DataFrame, path: Path) -> None:
    """Write a table, with a quote before text that a spreadsheet would run as a formula."""
    table = table.copy()
    for column in table.select_dtypes(exclude=["number", "bool"]):
        table[column] = [
            f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell
            for cell in table[column]
        ]
    table.to_csv(path, index=False, float_format="%.9g", lineterminator="\n")
