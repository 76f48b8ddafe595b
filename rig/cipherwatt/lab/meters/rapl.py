"""The energy counters of Intel and AMD processors, through Linux's powercap files."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from cipherwatt.errors import InputError
from cipherwatt.meters.local import LocalMeter, require_targets
from cipherwatt.meters.sysfs import EnergyCounters, read_integer, require_readable

if TYPE_CHECKING:
    from cipherwatt.rig import Rig

POWERCAP = Path("/sys/class/powercap")


@dataclass(frozen=True)
class Settings:
    watches: tuple[str, ...]
    """The targets behind this one sensor. Each is given the whole reading."""
    zone: str = "package"
    """Zones of this name, or of this name and a number, are summed. They never overlap."""


def connect(settings: Settings, rig: "Rig") -> "closing[LocalMeter]":
    require_targets(settings.watches, rig)
    return closing(LocalMeter(lambda: open_sensors(settings)))


@contextmanager
def open_sensors(settings: Settings) -> Iterator[dict[str, EnergyCounters]]:
    wraps_at = {}
    for zone in _zones(settings.zone):
        require_readable(zone / "energy_uj")
        wraps_at[zone / "energy_uj"] = read_integer(zone / "max_energy_range_uj")
    fields = {"sensor": "rapl", "zone": settings.zone}
    yield {target: EnergyCounters(wraps_at, **fields) for target in settings.watches}


def _zones(wanted: str) -> list[Path]:
    # Not intel-rapl-mmio:*, which shows the same packages again.
    names = {zone: (zone / "name").read_text().strip() for zone in POWERCAP.glob("intel-rapl:*")}
    if not names:
        raise InputError(
            f"{POWERCAP}: no RAPL zone; try `sudo modprobe intel_rapl_msr`. "
            "ARM boards and most virtual machines have none, and need another kind of meter"
        )
    zones = [zone for zone, name in names.items() if f"{name}-".startswith(f"{wanted}-")]
    if not zones:
        known = ", ".join(sorted(set(names.values())))
        raise InputError(f"{POWERCAP}: no RAPL zone {wanted!r}; set `zone` to one of {known}")
    return sorted(zones)
