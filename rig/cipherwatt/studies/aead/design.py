"""The cipher study's factors, and which cells each grid holds."""

from collections.abc import Iterator
from itertools import product

from cipherwatt.runs.plan import Cell, Equipment, Grid

CHACHA = "chacha20-poly1305"
KEY_BITS = (128, 192, 256)
PACKET_MIB = (1, 5, 10)
PATHS = {
    "aes": ("portable", "native"),
    "rc6": ("portable",),
    "twofish": ("portable",),
    "speck128": ("portable", "native"),
    "lea": ("portable", "native"),
    CHACHA: ("portable", "native"),
}
OPERATIONS = ("encrypt", "decrypt")
STEPS = ("prepare", *OPERATIONS)
"""Without a clock, a step costs what a process that ends after it adds to one that ends before."""
MACHINES = {"armv7": ("armv7l", "armv8l", "armeabi-v7a"), "armv8": ("aarch64", "arm64-v8a")}
"""What Linux and Android call the processors of each ARM instruction set."""
_REPEATS_AND_RUNS = {"smoke": (2, 1), "standard": (5, 20), "paper": (3, 100)}
_COUNTED_KIB = {"smoke": (4, 16), "standard": (64, 1024), "paper": (1024, 5120, 10240)}


def plan(grid: Grid, equipment: Equipment) -> list[Cell]:
    equipment.require("device")
    return list(_timed(grid) if equipment.timed else _counted(grid))


def _timed(grid: Grid) -> Iterator[Cell]:
    repeats, runs = _REPEATS_AND_RUNS[grid]
    for code in _codes():
        cipher, path = code["cipher"], code["path"]
        # The vector code is an extra beside the portable code, which has the 100 runs.
        brief = grid == "standard" and path == "native" and cipher in ("speck128", "lea")
        if (cipher, path) != (CHACHA, "portable"):  # ARMv8 cannot hide NEON from ChaCha20.
            yield Cell(code | {"runs": runs // 10 if brief else runs}, repeats)


def _counted(grid: Grid) -> Iterator[Cell]:
    for code, size, step in product(_codes(), _COUNTED_KIB[grid], STEPS):
        params = code | {"packet_bytes": size << 10, "until": step}
        yield Cell(params, 1 if grid == "smoke" else 3)


def _codes() -> Iterator[dict[str, str | int]]:
    for cipher, paths in PATHS.items():
        for key_bits, path in product((256,) if cipher == CHACHA else KEY_BITS, paths):
            yield {"cipher": cipher, "key_bits": key_bits, "path": path}
