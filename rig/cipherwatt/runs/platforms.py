"""What each recording of a study ran on, and which of them is nearest to the paper's hardware."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

from cipherwatt.base.labels import Basis
from cipherwatt.runs.tables import Tables

CORTEX_A7 = "emulated cortex-a7"


class Distance(IntEnum):
    OWN_HARDWARE = 0
    EMULATED_BOARD = 1
    THIS_MACHINE = 2


@dataclass(frozen=True)
class Platform:
    recording: str
    """The study or variant, as `Tables.read` takes it."""
    name: str
    distance: Distance
    basis: Basis

    @property
    def emulated(self) -> bool:
        return self.distance == Distance.EMULATED_BOARD


def platform_of(tables: Tables, recording: str) -> Platform:
    manifest: Mapping[str, Any] = tables.manifest(recording)
    targets = manifest.get("setup", {}).get("targets", {}).values()
    kinds = {target.get("kind") for target in targets}
    architecture = manifest.get("machine", {}).get("architecture")
    if "qemu" in kinds:
        name, distance = CORTEX_A7, Distance.EMULATED_BOARD
    elif kinds and kinds <= {"namespace", "native", "emulator"} and architecture:
        name, distance = architecture, Distance.THIS_MACHINE
    else:
        name, distance = f"bench {tables.bench}", Distance.OWN_HARDWARE
    return Platform(recording, name, distance, Basis(manifest.get("basis", Basis.STAND_IN)))


def nearest_first(tables: Tables, *recordings: str) -> list[Platform]:
    """Those that the bench has, or else the first, so that each claim still gets its verdict."""
    recorded = [name for name in recordings if tables.manifest(name)] or recordings[:1]
    found = [platform_of(tables, name) for name in recorded]
    return sorted(found, key=lambda platform: platform.distance)
