"""INA219 and INA226 sensors on this machine's own I²C bus."""

from cipherwatt.lab.meters.base import MeterKind
from cipherwatt.lab.meters.ina_driver import Settings, open_sensors
from cipherwatt.lab.meters.local import connector

__all__ = ["KIND", "Settings", "connect"]

KIND = MeterKind("INA2xx")
connect = connector(open_sensors)
