"""TI's INA219 and INA226 current sensors on a Linux I²C bus."""

from __future__ import annotations

import errno
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, TypeVar

from smbus2 import SMBus

from cipherwatt.base.errors import InputError
from cipherwatt.base.sensor_chips import BUS_VOLTAGE, CALIBRATION, CHIPS, CONFIG, CURRENT
from cipherwatt.lab.meters.base import COLUMNS

ADAPTERS = Path("/sys/bus/i2c/devices")

RESET = 0x8000
_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Shunt:
    """One sensor, as the bench file describes it."""

    __pydantic_config__: ClassVar = {"extra": "forbid"}  # Or a misspelt key is passed over.

    chip: str
    shunt_ohms: float
    max_current_a: float
    address: int = 0x40

    def __post_init__(self) -> None:
        if self.chip not in CHIPS:
            raise ValueError(f"chip must be {' or '.join(CHIPS)}")
        if not isinstance(self.address, int) or not 0x40 <= self.address <= 0x4F:
            raise ValueError("address must be from 0x40 to 0x4f, written with its 0x")
        for key in ("shunt_ohms", "max_current_a"):  # By hand: a meter host has no pydantic.
            if not 0 < getattr(self, key) < math.inf:
                raise ValueError(f"{key} must be a finite number above 0")
        if not self._ranges_v():
            widest_v = max(CHIPS[self.chip].configs)
            raise ValueError(
                f"max_current_a: an {self.chip} reads at most {widest_v / self.shunt_ohms:g} A "
                f"through {self.shunt_ohms:g} Ω; fit a shunt of at most "
                f"{widest_v / self.max_current_a:g} Ω"
            )

    @property
    def range_v(self) -> float:
        return min(self._ranges_v())

    def _ranges_v(self) -> list[float]:
        drop_v = round(self.shunt_ohms * self.max_current_a, 9)
        return [range_v for range_v in CHIPS[self.chip].configs if range_v >= drop_v]


@dataclass(frozen=True)
class Settings:
    bus: int
    """N in /dev/i2c-N."""
    sensors: dict[str, Shunt]
    """By the target that each one watches."""

    @property
    def watches(self) -> tuple[str, ...]:
        return tuple(self.sensors)

    def __post_init__(self) -> None:
        if not isinstance(self.bus, int) or self.bus < 0:
            raise ValueError("bus must be the N of /dev/i2c-N")
        if not self.sensors:
            raise ValueError("sensors must name at least one target")
        if len({shunt.address for shunt in self.sensors.values()}) < len(self.sensors):
            raise ValueError("sensors: two have one address; bridge A0 on one, and give it 0x41")


class Ina2xx:
    columns = f"{COLUMNS},overflow"
    patience_s = 0.5

    def __init__(self, bus: SMBus, shunt: Shunt) -> None:
        self._bus, self._address, self._chip = bus, shunt.address, CHIPS[shunt.chip]
        range_a = shunt.range_v / shunt.shunt_ohms
        self._lsb_a = range_a / self._chip.full_scale_count
        self._calibration = round(self._chip.calibration_scale / (self._lsb_a * shunt.shunt_ohms))
        self._config = self._chip.configs[shunt.range_v]
        self._configured = False
        # A little early, so that polling keeps step with the chip's own oscillator.
        self.period_s = 0.9 * self._chip.conversion_s
        self.counts = {"bus_errors": 0, "resets": 0, "overflows": 0}
        self.fields: dict[str, object] = {
            "sampling": "instant",
            "sensor": shunt.chip,
            "shunt_ohms": shunt.shunt_ohms,
            "range_a": f"{range_a:g}",
        }

    def identify(self) -> int:
        """Returns what `reset` would, but disturbs no chip that a window is reading."""
        config = self._read(CONFIG)
        ours = (chip for chip in CHIPS.values() if config in chip.configs.values())
        return next((chip.config_after_reset for chip in ours), None) or self.reset()

    def reset(self) -> int:
        """Returns the configuration that the chip wakes with: an INA219 has no other identity."""
        self._write(CONFIG, RESET)
        return self._read(CONFIG)

    def read(self, time_s: float) -> tuple[float, float, bool] | None:
        with suppress(OSError):  # The next poll tries again, until patience runs out.
            if self._configured:
                return self._conversion()
            # In this order: the configuration restarts the conversion, now calibrated.
            self._write(CALIBRATION, self._calibration)
            self._write(CONFIG, self._config)
            # An INA219 may still flag the one before, since its mode has not changed.
            self._read(self._chip.clearing_register)
            self._configured = True
        return None

    def _conversion(self) -> tuple[float, float, bool] | None:
        chip = self._chip
        status = self._read(chip.status_register)
        if not status & chip.ready_bit:
            return None
        current = (self._read(CURRENT) ^ 0x8000) - 0x8000
        bus = status if chip.status_register == BUS_VOLTAGE else self._read(BUS_VOLTAGE)
        # Last, so that a conversion that ends during these reads is never taken twice.
        self._read(chip.clearing_register)
        if 0 in (current, bus) and self._read(CALIBRATION) != self._calibration:
            self.counts["resets"] += 1
            self._configured = False
            return None
        # The chip flags only its arithmetic. A shunt voltage beyond the range just clips.
        overflow = bool(status & chip.overflow_bit) or abs(current) >= chip.full_scale_count - 1
        self.counts["overflows"] += overflow
        return current * self._lsb_a, (bus >> chip.bus_shift) * chip.bus_lsb_v, overflow

    def _read(self, register: int) -> int:
        return _swapped(self._retried(lambda: self._bus.read_word_data(self._address, register)))

    def _write(self, register: int, value: int) -> None:
        self._retried(lambda: self._bus.write_word_data(self._address, register, _swapped(value)))

    def _retried(self, transfer: Callable[[], _Result], retries: int = 2) -> _Result:
        try:
            return transfer()
        except OSError:
            self.counts["bus_errors"] += 1
            if not retries:
                raise
        return self._retried(transfer, retries - 1)


def _swapped(word: int) -> int:
    """SMBus sends a word's low byte first, and these chips the high one."""
    return (word & 0xFF) << 8 | word >> 8


@contextmanager
def open_sensors(settings: Settings) -> Iterator[dict[str, Ina2xx]]:
    with _open_bus(settings.bus) as bus:
        yield {
            target: _find(bus, settings.bus, target, shunt)
            for target, shunt in settings.sensors.items()
        }


def _open_bus(number: int) -> SMBus:
    try:
        return SMBus(number)
    except OSError as error:
        fix = (
            "add this user to the group i2c, then log in again"
            if isinstance(error, PermissionError)
            else "enable I²C (raspi-config or armbian-config), and find `bus` with `i2cdetect -l`"
        )
        raise InputError(f"/dev/i2c-{number}: {error.strerror}; {fix}") from error


def _find(bus: SMBus, number: int, target: str, shunt: Shunt) -> Ina2xx:
    sensor = Ina2xx(bus, shunt)
    place = f"/dev/i2c-{number}, address {shunt.address:#x} ({target})"
    try:
        config = sensor.identify()
    except OSError as error:
        fix = (
            "a kernel driver holds this chip: unbind it, or use the meter kind hwmon"
            if error.errno == errno.EBUSY
            else f"check its power, SDA and SCL, and its address with `i2cdetect -y {number}`"
        )
        raise InputError(f"{place}: no answer ({error.strerror}); {fix}") from error
    if config != CHIPS[shunt.chip].config_after_reset:
        like = [name for name, chip in CHIPS.items() if chip.config_after_reset == config]
        fix = f"set `chip: {like[0]}`" if like else "correct `address`"
        raise InputError(f"{place}: not an {shunt.chip}, for it resets to {config:#06x}; {fix}")
    # Only a device tree states the speed, and it need not.
    speed = ADAPTERS / f"i2c-{number}" / "of_node" / "clock-frequency"
    if speed.exists():
        sensor.fields["i2c_hz"] = int.from_bytes(speed.read_bytes(), "big")
    return sensor
