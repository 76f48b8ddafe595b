"""Worst-case error of a shunt monitor, from its datasheet's limits at 25 °C."""

import math
from dataclasses import dataclass

from cipherwatt.base.errors import InputError
from cipherwatt.base.sensor_chips import CHIPS, Chip
from cipherwatt.readers.traces.model import Trace


@dataclass(frozen=True)
class Monitor:
    sensor: Chip
    shunt_ohms: float
    shunt_tolerance: float

    def errors(self, duration_s: float, charge_c: float, energy_j: float) -> tuple[float, float]:
        """Of the charge and of the energy. They are systematic, so their parts add linearly."""
        sensor, charge = self.sensor, abs(charge_c)
        offset_c = sensor.shunt_offset_v / self.shunt_ohms * duration_s
        charge_error = charge * (sensor.gain_error + self.shunt_tolerance) + offset_c
        volts = abs(energy_j) / charge if charge else math.nan
        volts_error = volts * sensor.gain_error + sensor.bus_offset_v
        return charge_error, volts * charge_error + charge * volts_error


def named_sensor(
    trace: Trace, name: str | None, shunt_ohms: float | None, shunt_tolerance: float
) -> Monitor | None:
    """The sensor that the user names, or else the one that the file names."""
    sensor = CHIPS.get((name or trace.metadata.get("sensor", "")).lower())
    try:
        ohms = shunt_ohms or float(trace.metadata["shunt_ohms"])
    except (KeyError, ValueError):
        ohms = math.nan
    if sensor and ohms > 0:
        return Monitor(sensor, ohms, shunt_tolerance)
    if name and not sensor:
        raise InputError(f"no error limits for sensor {name!r}. Pass {' or '.join(CHIPS)}.")
    if name:
        raise InputError(
            f"{trace.name}: the error of {name} depends on its shunt. Pass --shunt OHMS."
        )
    return None
