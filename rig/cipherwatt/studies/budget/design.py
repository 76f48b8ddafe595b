"""The budget study's cells: each basic operation on each device, over varied inputs."""

from dataclasses import dataclass

from cipherwatt.analysis.cost.model import Operation
from cipherwatt.runs.plan import Cell, Equipment, Grid

INPUTS: dict[Grid, int] = {"smoke": 3, "standard": 50, "paper": 50}
METERED_REPEATS = 5


@dataclass(frozen=True, kw_only=True)
class BudgetCell(Cell):
    inputs: int
    """In all: the repeats share them out."""


def plan(grid: Grid, equipment: Equipment) -> list[Cell]:
    inputs = INPUTS[grid]
    metered = min(METERED_REPEATS, inputs) if equipment.metered else 1
    return [
        BudgetCell(
            {"device": role, "operation": name.value},
            metered if kind.timed else 1,
            kind.timed,
            inputs=inputs,
        )
        for role, kind in equipment.roles.items()
        for name in Operation
    ]
