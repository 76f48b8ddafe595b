"""The silicon study's cells, and the real chip that each core is held against."""

from itertools import product
from typing import NamedTuple

from cipherwatt.analysis.cost.model import Operation
from cipherwatt.runs.plan import Cell, Equipment, Grid

SIZES = (16, 64, 128, 256, 512, 1024)
LEVELS = ("-O1", "-O2", "-O3", "-Os")
BUILDS = ("as-nist", "current", "p256-m", "budget")
"""The silicon application on the older library, ours and p256-m, and the budget study's image."""
PAPER_OPERATIONS = (Operation.AES_ECB, Operation.SHA256, Operation.SHA3_256)


class NistChip(NamedTuple):
    """docs/emulator.md gives the sources of the wait states."""

    name: str
    wait_states: int
    cache_lines: int
    aim: float
    """For the median error, set before any was known."""


CHIPS = {
    "cortex-m0plus": NistChip("SAMD21", 1, 8, 0.10),
    "cortex-m4": NistChip("nRF52840", 2, 0, 0.15),
}
P256_M_CHIPS = {"cortex-m4": ("STM32F411", 3)}
"""Where p256-m's author timed it, and the wait states that the chip needs at that clock."""


def plan(grid: Grid, equipment: Equipment) -> list[Cell]:
    """The flash is the published chip's, the bench's as the other studies have it, or ideal."""
    levels = LEVELS[-1:] if grid == "smoke" else LEVELS
    variants = [
        *product(["as-nist"], levels, ["chip", "bench", "ideal"]),
        *product(["current"], levels, ["chip", "bench"]),
        *product(["p256-m"], ["-Os"], ["chip", "ideal"]),
        ("budget", "-Os", "chip"),
    ]
    return [
        Cell({"device": role, "build": build, "optimisation": level, "flash": flash}, timed=False)
        for role in equipment.roles
        for build, level, flash in variants
    ]
