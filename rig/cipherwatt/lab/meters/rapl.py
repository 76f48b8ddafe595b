"""The energy counters of Intel and AMD processors, through Linux's powercap files."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from cipherwatt.base.errors import InputError
from cipherwatt.lab.meters.base import MeterKind
from cipherwatt.lab.meters.local import connector
from cipherwatt.lab.meters.sysfs import EnergyCounters, read_integer, require_readable

POWERCAP = Path("/sys/class/powercap")
CPUINFO = Path("/proc/cpuinfo")
_AMD = re.compile(r"^vendor_id\s*: (AuthenticAMD|HygonGenuine)$", re.MULTILINE)


KIND = MeterKind("RAPL", shared_reading=True, reads_own_host=True)


@dataclass(frozen=True)
class Settings:
    watches: tuple[str, ...]
    """The targets behind this one sensor. Each is given the whole reading."""
    zone: str = "package"
    """Zones of this name, or of this name and a number, are summed, each counter once."""


@contextmanager
def open_sensors(settings: Settings) -> Iterator[dict[str, EnergyCounters]]:
    wraps_at = {}
    for zone in _zones(settings.zone):
        require_readable(zone / "energy_uj")
        wraps_at[zone / "energy_uj"] = read_integer(zone / "max_energy_range_uj")
    fields = {"sensor": "rapl", "zone": settings.zone}
    yield {target: EnergyCounters(wraps_at, **fields) for target in settings.watches}


connect = connector(open_sensors)


def _zones(wanted: str) -> list[Path]:
    # Not intel-rapl-mmio:*, which shows the same packages again.
    names = {zone: (zone / "name").read_text().strip() for zone in POWERCAP.glob("intel-rapl:*")}
    if not names:
        raise InputError(
            f"{POWERCAP}: no RAPL zone; try `sudo modprobe intel_rapl_msr`. "
            "ARM boards and most virtual machines have none, and need another kind of meter"
        )
    amd = _AMD.search(CPUINFO.read_text())
    if amd and wanted == "core":
        raise InputError(
            f"{POWERCAP}: on an AMD processor the RAPL zone 'core' counts one core only, and "
            "misses work on the others; set `zone` to package"
        )
    zones = sorted(zone for zone, name in names.items() if f"{name}-".startswith(f"{wanted}-"))
    if not zones:
        known = ", ".join(sorted(set(names.values()) - ({"core"} if amd else set())))
        raise InputError(f"{POWERCAP}: no RAPL zone {wanted!r}; set `zone` to one of {known}")
    if amd:  # It has one counter a package, which some kernels show again for each die.
        return list({names[zone].partition("-die-")[0]: zone for zone in zones}.values())
    return zones
