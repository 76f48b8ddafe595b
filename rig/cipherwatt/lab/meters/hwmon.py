"""Any sensor of energy, power or current that has a Linux hwmon driver."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from cipherwatt.base.errors import InputError
from cipherwatt.lab.meters.base import COLUMNS, MeterKind
from cipherwatt.lab.meters.local import connector
from cipherwatt.lab.meters.sysfs import EnergyCounters, Gauges, read_integer, require_readable

HWMON = Path("/sys/class/hwmon")
_READING = re.compile(r"(energy|power|curr)\d+_input|power\d+_average")
_VOLTAGE = re.compile(r"in\d+_input")


KIND = MeterKind("hwmon sensor", shared_reading=True)


@dataclass(frozen=True)
class Settings:
    watches: tuple[str, ...]
    """The targets behind this one sensor. Each is given the whole reading."""
    chip: str
    """Its `name`, or its device (such as 1-0040). The N of hwmonN changes between boots."""
    reading: str = "power1_input"
    voltage: str | None = None

    def __post_init__(self) -> None:
        if not _READING.fullmatch(self.reading):
            raise ValueError(
                "reading must be like energy1_input, power1_input, power1_average or curr1_input"
            )
        if self.reading.startswith("curr") != (self.voltage is not None):
            raise ValueError("voltage is needed when reading is a current, and only then")
        if self.voltage is not None and not _VOLTAGE.fullmatch(self.voltage):
            raise ValueError("voltage must be like in1_input")


@contextmanager
def open_sensors(settings: Settings) -> Iterator[dict[str, EnergyCounters | Gauges]]:
    yield {target: _sensor(settings) for target in settings.watches}


connect = connector(open_sensors)


def _sensor(settings: Settings) -> EnergyCounters | Gauges:
    chip = _chip(settings.chip)
    reading = _file(chip, settings.reading, _READING)
    fields = {"sensor": "hwmon", "chip": settings.chip, "reading": settings.reading}
    fields |= _assumed_shunt(reading)
    if settings.voltage:
        scales = {reading: 1e-3, _file(chip, settings.voltage, _VOLTAGE): 1e-3}
        return Gauges(scales, COLUMNS, **fields)
    if settings.reading.startswith("power"):
        return Gauges({reading: 1e-6}, "time_s,power_w", **fields)
    return EnergyCounters({reading: None}, **fields)


def _assumed_shunt(reading: Path) -> dict[str, str]:
    """Linux's INA drivers assume 10 mΩ unless they are told, and most breakouts have 100."""
    channel = re.sub(r"\D", "", reading.name)
    for name in ("shunt_resistor", f"shunt{channel}_resistor"):
        if (file := reading.with_name(name)).exists():
            return {"shunt_ohms": f"{read_integer(file) / 1e6:g}"}
    return {}


def _chip(wanted: str) -> Path:
    chips = {}
    for entry in sorted(HWMON.glob("hwmon*")):
        # An older driver, such as ACPI's power_meter, keeps its files with the device.
        chip = entry if (entry / "name").exists() else entry / "device"
        if (chip / "name").exists():
            chips[chip] = (chip / "name").read_text().strip(), (entry / "device").resolve().name
    found = [chip for chip, names in chips.items() if wanted in names]
    if len(found) == 1:
        return found[0]
    if found:
        devices = ", ".join(chips[chip][1] for chip in found)
        raise InputError(
            f"{HWMON}: {len(found)} chips are {wanted}; set `chip` to one of {devices}"
        )
    known = ", ".join(sorted({name for name, _ in chips.values()})) or "none"
    raise InputError(
        f"{HWMON}: no chip {wanted!r}; load its driver, or set `chip` to one that is here ({known})"
    )


def _file(chip: Path, name: str, like: re.Pattern[str]) -> Path:
    if not (chip / name).exists():
        known = ", ".join(sorted(f.name for f in chip.iterdir() if like.fullmatch(f.name)))
        raise InputError(f"{chip}: no {name}; name a file that it has ({known or 'none fits'})")
    require_readable(chip / name)
    return chip / name
