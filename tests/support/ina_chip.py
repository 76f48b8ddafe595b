"""Simulated INA219 and INA226 chips, written from the datasheets, behind /dev/i2c's ioctl.

The real smbus2 and the real driver run above it, and it shares no constant with them. It keeps to
Python 3.9, to run under the bundle as well.
"""

from __future__ import annotations

import errno
import itertools
import math
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any, Protocol
from unittest.mock import patch

I2C_SLAVE, I2C_SMBUS, SMBUS_READ, SMBUS_WORD = 0x0703, 0x0720, 1, 3


class Time(Protocol):
    def now(self) -> float: ...
    def sleep(self, seconds: float) -> None: ...


class RealTime:
    now = staticmethod(time.time)
    sleep = staticmethod(time.sleep)


class VirtualTime:
    """Passes only in sleeps and on the bus, so that counts do not depend on the machine."""

    def __init__(self) -> None:
        self.time_s = 0.0

    def now(self) -> float:
        return self.time_s

    def sleep(self, seconds: float) -> None:
        self.time_s += seconds


Charge = Callable[[float], float]
"""A waveform, as the integral of its current up to a time: means and answers are then exact."""


def steady(current_a: float) -> Charge:
    return lambda t: current_a * t


def sine(mean_a: float, swing_a: float, hz: float) -> Charge:
    omega = 2 * math.pi * hz
    return lambda t: mean_a * t - swing_a * math.cos(omega * t) / omega


def bursts(low_a: float, high_a: float, on_s: float, period_s: float) -> Charge:
    return lambda t: low_a * t + (high_a - low_a) * (t // period_s * on_s + min(t % period_s, on_s))


@dataclass
class Chip:
    """Converts the shunt and then the bus, each a mean over its conversion time, without end."""

    charge: Charge
    voltage_v: float = 5.0
    shunt_ohms: float = 0.1

    POWER_ON_CONFIG = 0
    CALIBRATION_BITS = 0
    CURRENT_DIVISOR = POWER_DIVISOR = 1
    READY_OUTLASTS_CONFIG = False

    def __post_init__(self) -> None:
        self.repeated_reads = 0
        """How often the current register was read with no conversion since the last time."""
        self._unread = False
        self.reset(0.0)

    def reset(self, time_s: float) -> None:
        self.calibration = self.shunt = self.bus = self.current = self.power = 0
        self.overflow = self.ready = False
        self._configure(self.POWER_ON_CONFIG, time_s)

    def write(self, register: int, value: int, time_s: float) -> None:
        self._catch_up(time_s)
        if register == 0 and value & 0x8000:
            self.reset(time_s)
        elif register == 0:
            self._configure(value, time_s)
        elif register == 5:
            self.calibration = value & self.CALIBRATION_BITS

    def read(self, register: int, time_s: float) -> int:
        self._catch_up(time_s)
        if register == 4:
            self.repeated_reads += not self._unread
            self._unread = False
        shared = [self.config, self.shunt, self.bus, self.power, self.current, self.calibration]
        return self._read(register, shared[register] if register < 6 else 0) & 0xFFFF

    def _configure(self, config: int, time_s: float) -> None:
        assert config & 7 == 7, "only the continuous mode is simulated"
        self.config, self._since_s, self.conversions = config, time_s, 0
        self.ready &= self.READY_OUTLASTS_CONFIG

    def _catch_up(self, time_s: float) -> None:
        shunt_s, bus_s = self._conversion_times()
        pair_s, averages = shunt_s + bus_s, self._averages()
        done = int((time_s - self._since_s) / (pair_s * averages))
        if done <= self.conversions:
            return
        self.conversions, self.ready, self._unread = done, True, True
        begins_s = (self._since_s + ((done - 1) * averages + n) * pair_s for n in range(averages))
        charge_c = sum(self.charge(t + shunt_s) - self.charge(t) for t in begins_s)
        current_a = charge_c / (shunt_s * averages)
        self.shunt, self.bus = self._quantise(current_a * self.shunt_ohms)
        self.current = int(self.shunt * self.calibration / self.CURRENT_DIVISOR)
        self.power = abs(self.current) * self.bus // self.POWER_DIVISOR
        self.overflow = not -32768 <= self.current <= 32767 or self.power > 0xFFFF

    def _averages(self) -> int:
        return 1

    def _conversion_times(self) -> tuple[float, float]:
        raise NotImplementedError

    def _quantise(self, shunt_v: float) -> tuple[int, int]:
        raise NotImplementedError

    def _read(self, register: int, value: int) -> int:
        raise NotImplementedError


class Ina219(Chip):
    POWER_ON_CONFIG = 0x399F
    CALIBRATION_BITS = 0xFFFE
    CURRENT_DIVISOR, POWER_DIVISOR = 4096, 5000
    READY_OUTLASTS_CONFIG = True  # Only "a new mode" clears it, and the mode stays continuous.
    clearing_register = 3
    """By the datasheet. TI's forum reports chips on which it is 2."""
    _ADC_US = (84, 148, 276, 532) * 2 + (532, 1060, 2130, 4260, 8510, 17020, 34050, 68100)

    def _conversion_times(self) -> tuple[float, float]:
        return self._ADC_US[self.config >> 3 & 15] / 1e6, self._ADC_US[self.config >> 7 & 15] / 1e6

    def _quantise(self, shunt_v: float) -> tuple[int, int]:
        assert self.config & 0x7F8 == 0x198, "only 12-bit conversions are simulated"
        limit = 4000 << (self.config >> 11 & 3)
        bus_limit = 8000 if self.config & 0x2000 else 4000
        shunt = max(-limit, min(round(shunt_v / 10e-6), limit))
        return shunt, min(round(self.voltage_v / 4e-3), bus_limit)

    def _read(self, register: int, value: int) -> int:
        if register == 2:
            value = value << 3 | self.ready << 1 | self.overflow
        if register == self.clearing_register:
            self.ready = False
        return value


class Ina226(Chip):
    POWER_ON_CONFIG = 0x4127
    CALIBRATION_BITS = 0x7FFF
    CURRENT_DIVISOR, POWER_DIVISOR = 2048, 20000
    _ADC_US = (140, 204, 332, 588, 1100, 2116, 4156, 8244)

    def _averages(self) -> int:
        return (1, 4, 16, 64, 128, 256, 512, 1024)[self.config >> 9 & 7]

    def _conversion_times(self) -> tuple[float, float]:
        return self._ADC_US[self.config >> 3 & 7] / 1e6, self._ADC_US[self.config >> 6 & 7] / 1e6

    def _quantise(self, shunt_v: float) -> tuple[int, int]:
        return max(-32768, min(round(shunt_v / 2.5e-6), 32767)), round(self.voltage_v / 1.25e-3)

    def _read(self, register: int, value: int) -> int:
        if register == 6:
            value, self.ready = self.ready << 3 | self.overflow << 2, False
        return value


class Bus:
    """/dev/i2c-1. Waveforms start when it is made."""

    def __init__(self, chips: dict[int, Chip], clock: Time | None = None, hz: int = 400_000):
        self.chips, self.clock, self.hz = chips, clock or RealTime(), hz
        self.epoch_s = self.clock.now()
        self.transfers = 0
        self.fails: Callable[[int], bool] = lambda transfer: False
        self._descriptors = itertools.count(3)
        self._addresses: dict[int, int] = {}
        self._wire = threading.Lock()

    def time_s(self) -> float:
        return self.clock.now() - self.epoch_s

    @contextmanager
    def plugged_in(self) -> Iterator[Bus]:
        device = SimpleNamespace(open=self._open, close=lambda fd: None, O_RDWR=os.O_RDWR)
        with patch("smbus2.smbus2.os", device), patch("smbus2.smbus2.ioctl", self._ioctl):
            yield self

    def _open(self, path: str, flags: int) -> int:
        if path != "/dev/i2c-1":
            raise OSError(errno.ENOENT, os.strerror(errno.ENOENT), path)
        return next(self._descriptors)

    def _ioctl(self, fd: int, request: int, argument: Any) -> None:
        if request == I2C_SLAVE:
            self._addresses[fd] = argument
        elif request == I2C_SMBUS:
            assert argument.size == SMBUS_WORD
            reading = argument.read_write == SMBUS_READ
            with self._wire:
                self._transfer(self._addresses[fd], reading, argument.command, argument.data[0])

    def _transfer(self, address: int, reading: bool, register: int, data: Any) -> None:
        # Nine clocks a byte, and one for each start and stop. A read sends the address twice.
        self.clock.sleep((5 * 9 + 3 if reading else 4 * 9 + 2) / self.hz)
        self.transfers += 1
        if address not in self.chips or self.fails(self.transfers):
            raise OSError(errno.EREMOTEIO, os.strerror(errno.EREMOTEIO))
        # The chip's first byte is its high one, and SMBus calls the first byte low.
        chip = self.chips[address]
        if reading:
            wire = chip.read(register, self.time_s()).to_bytes(2, "big")
            data.word = int.from_bytes(wire, "little")
        else:
            wire = data.word.to_bytes(2, "little")
            chip.write(register, int.from_bytes(wire, "big"), self.time_s())
