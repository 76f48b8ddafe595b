"""The accel study's cells: one for each device, algorithm and setting of its accelerator."""

from dataclasses import dataclass

from cipherwatt.base.errors import InputError
from cipherwatt.runs.plan import Cell, Equipment, Grid, TargetKind

DATABASE = "database"
"""The one role that is not a device: the host that runs InfluxDB."""
POSTS = ("http", "https")
ACCELERATOR = {
    "timer": "aes",
    "aes-128-cbc": "aes",
    "sha-256": "sha",
    "rsa-1024": "mpi",
    "rsa-2048": "mpi",
    "modexp": "mpi",
}
"""Only an algorithm's own accelerator is switched on for it, as the thesis advises."""
EVERY_ACCELERATOR = ("aes", "sha", "mpi")

LONGEST_BYTES = {"aes-128-cbc": 1600, "sha-256": 1600, "rsa-1024": 112, "rsa-2048": 240}


@dataclass(frozen=True)
class _Effort:
    repeats: int
    samples: int
    posts: int


_TIMED: dict[Grid, _Effort] = {
    "smoke": _Effort(2, 1, 2),
    "standard": _Effort(10, 5, 100),
    "paper": _Effort(10, 50, 100),
}
_EMULATED: dict[Grid, _Effort] = {
    "smoke": _Effort(1, 1, 1),
    "standard": _Effort(1, 1, 30),
    "paper": _Effort(1, 3, 1000),
}


@dataclass(frozen=True, kw_only=True)
class AccelCell(Cell):
    accelerators: tuple[str, ...]
    """Those that are switched on."""
    sizes: tuple[int, ...]
    """Of the message in bytes, or of the exponent in decimal digits."""
    samples: int
    """Of each size, in one repeat."""


def plan(grid: Grid, equipment: Equipment) -> list[Cell]:
    return [cell for cell in cells(grid, equipment) if not _too_slow_for_smoke(grid, cell)]


def cells(grid: Grid, equipment: Equipment) -> list[AccelCell]:
    kinds = {role: kind for role, kind in equipment.roles.items() if role != DATABASE}
    if not kinds:
        raise InputError(f"{equipment.place} needs a device")
    found = []
    for role, kind in kinds.items():
        effort = (_TIMED if kind.timed else _EMULATED)[grid]
        # A board on a serial line has no network, and an ESP32 cannot reach the loopback.
        posts = kind.stand_in or (kind.wifi and DATABASE in equipment.roles)
        for algorithm in [*ACCELERATOR, *(POSTS if posts else ())]:
            found += [
                AccelCell(
                    {"device": role, "algorithm": algorithm, "accelerated": bool(accelerators)},
                    effort.repeats,
                    kind.timed,
                    accelerators=accelerators,
                    sizes=_sizes(grid, algorithm, kind.timed),
                    samples=effort.posts if algorithm in POSTS else effort.samples,
                )
                for accelerators in _settings(kind, algorithm)
            ]
    return found


def _settings(kind: TargetKind, algorithm: str) -> list[tuple[str, ...]]:
    if algorithm in POSTS:
        # Without a peripheral to switch, the tls application always has its big-number assembly.
        return [(), EVERY_ACCELERATOR] if kind.accelerators == EVERY_ACCELERATOR else [("mpi",)]
    own = ACCELERATOR[algorithm]
    return [(), (own,)] if own in kind.accelerators else [()]


def _sizes(grid: Grid, algorithm: str, timed: bool) -> tuple[int, ...]:
    if algorithm == "modexp":
        step = 20 if grid == "standard" and not timed else 10  # The slowest cells to emulate.
        return (10, 100) if grid == "smoke" else (*range(10, 100, 10), *range(100, 1001, step))
    sizes = tuple(range(16, LONGEST_BYTES.get(algorithm, 0) + 1, 16))
    if grid != "smoke":
        return sizes
    return (sizes[0], sizes[-1]) if algorithm.startswith("rsa") else sizes[:9]


def _too_slow_for_smoke(grid: Grid, cell: AccelCell) -> bool:
    return grid == "smoke" and not cell.timed and cell.params["algorithm"] == "rsa-2048"
