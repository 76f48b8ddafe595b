"""The cell that `--cell` names."""

from collections.abc import Mapping
from typing import Any

from cipherwatt.base.errors import InputError
from cipherwatt.base.names import unknown
from cipherwatt.studies.across.recording import STAND_IN_BENCH, load_bench, study_module


def find_cell(study: str, given: Mapping[str, str]) -> dict[str, Any]:
    """The one cell of the study's grids that the given parameters pick out, properly typed."""
    plan = study_module(study, "design").plan
    equipment = load_bench(STAND_IN_BENCH).equipment(study)
    cells = [cell.params for grid in ("standard", "paper") for cell in plan(grid, equipment)]
    for key, text in given.items():
        if not (levels := _levels(cells, key)):
            raise InputError(f"--cell: {unknown('parameter', key, {k for c in cells for k in c})}")
        cells = [cell for cell in cells if _spelt(cell.get(key)) == text.lower()]
        if not cells:
            raise InputError(f"--cell: {unknown(key, text, levels)}")
    shared = [key for key in cells[0] if all(key in cell for cell in cells)]
    for key in shared:
        if len(levels := _levels(cells, key)) > 1:
            raise InputError(f"--cell: also give {key}, one of {', '.join(levels)}")
    return {key: cells[0][key] for key in shared}


def _levels(cells: list[Mapping[str, Any]], key: str) -> list[str]:
    return list(dict.fromkeys(_spelt(cell[key]) for cell in cells if key in cell))


def _spelt(value: object) -> str:
    return str(value).lower()
