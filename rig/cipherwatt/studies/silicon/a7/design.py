"""The `openssl speed` runs behind the published figures of real Cortex-A7 boards."""

from itertools import product

from cipherwatt.runs.plan import Cell, Equipment, Grid

AIM = 0.15
"""For the median error, set before any was known."""
_BLOCK_BYTES = (16, 64, 256, 1024, 8192, 16384)
_BEFORE_NEON = ("rsa1024", "rsa2048", "rsa4096", "ecdsap256", "ecdhp256")


def plan(grid: Grid, equipment: Equipment) -> list[Cell]:
    """NEON is off where the published figure comes from a release that had no NEON code."""
    equipment.require("board")
    runs = [
        *product(("aes-128-cbc", "aes-192-cbc", "aes-256-cbc"), _BLOCK_BYTES, [True]),
        *product(("md5", "sha1", "sha256", "aes-128-cbc"), [8192], [False]),
        *product(_BEFORE_NEON, [0], [False]),
        ("rsa2048", 0, True),
    ]
    if grid == "smoke":
        runs = [("aes-256-cbc", 1024, True), ("rsa2048", 0, False)]
    return [
        Cell({"algorithm": name, "bytes": size, "neon": neon}, 1 if grid == "smoke" else 3)
        for name, size, neon in runs
    ]
