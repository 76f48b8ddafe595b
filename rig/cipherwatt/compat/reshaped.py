"""What changed shape since 9355d17, with its old arguments."""

import re
from dataclasses import dataclass

import pandas as pd

from cipherwatt.advise.options import RecordedCosts
from cipherwatt.advise.recording import modern_costs
from cipherwatt.analysis.cost import solve
from cipherwatt.analysis.cost.devices import Node
from cipherwatt.analysis.cost.model import Operation
from cipherwatt.base.project import PUBLISHED
from cipherwatt.report.plots.shapes import Lines
from cipherwatt.runs.tables import Tables
from cipherwatt.studies.accel import findings as accel
from cipherwatt.studies.gateway import findings as gateway
from cipherwatt.studies.mist import findings as mist

HASHES = (Operation.SHA256, Operation.SHA3_256)


class _Given(Tables):
    """Published tables that the caller has read already."""

    def __init__(self, tables: dict[str, pd.DataFrame]) -> None:
        self._tables = tables

    def published(self, table: str, study: str | None = None) -> pd.DataFrame:
        return self._tables[table]


def accel_errata(printed: pd.DataFrame, post_times: pd.DataFrame) -> dict[str, str]:
    return accel.errata(_Given({"tables5-1_to_5-8": printed, "table6-1": post_times}))


def gateway_errata(table5: pd.DataFrame) -> dict[str, str]:
    given = _Given({"table5": table5})
    return gateway.errata(given) | gateway.remarks(given)


def mist_errata(table3: pd.DataFrame) -> dict[str, str]:
    tables = _Given({"table3": table3})
    return mist.errata(tables) | mist.remarks(tables)


def from_tables(cells: pd.DataFrame, rows: pd.DataFrame) -> RecordedCosts:
    return modern_costs(cells, rows, pd.read_csv(PUBLISHED / "silicon" / "pqm4.csv"))


def published_nodes() -> list[Node]:
    return solve.published_nodes(PUBLISHED / "budget")


@dataclass(frozen=True, kw_only=True)
class Sessions(Lines):
    dots: str | None = "shortest"


def spaced(quantity: str) -> str:
    """What was typed as `224B`, as prose has it."""
    return re.sub(r"(?<=\d)\s*(?=[^\W\d]+$)", " ", quantity.strip())
