"""The shunt monitors: their registers and error limits, from TI's SBOS448G and SBOS547B."""

from __future__ import annotations

from dataclasses import dataclass

CONFIG, BUS_VOLTAGE, POWER, CURRENT, CALIBRATION, MASK_ENABLE = 0, 2, 3, 4, 5, 6


@dataclass(frozen=True)
class Chip:
    configs: dict[float, int]
    """The configuration word for each full-scale shunt voltage."""
    config_after_reset: int
    conversion_s: float
    full_scale_count: int
    """Chosen so that the current register is a whole multiple of the shunt's: nothing is lost."""
    calibration_scale: float
    bus_shift: int
    bus_lsb_v: float
    status_register: int
    ready_bit: int
    overflow_bit: int
    clearing_register: int
    """Reading it clears the ready bit."""
    gain_error: float
    """At most, at 25 °C, for the shunt and the bus alike. So are the offsets."""
    shunt_offset_v: float
    bus_offset_v: float


CHIPS = {
    "ina219": Chip(
        # Continuous, 32 V, shunt and bus at 12 bits (532 µs each), and the gain in bits 12 and 11.
        configs={0.04: 0x219F, 0.08: 0x299F, 0.16: 0x319F, 0.32: 0x399F},
        config_after_reset=0x399F,
        conversion_s=1064e-6,
        full_scale_count=32000,
        calibration_scale=0.04096,
        bus_shift=3,
        bus_lsb_v=4e-3,
        status_register=BUS_VOLTAGE,
        ready_bit=1 << 1,
        overflow_bit=1 << 0,
        clearing_register=POWER,
        # Grade A in its widest range. No bus offset is given: one step stands for it.
        gain_error=0.005,
        shunt_offset_v=200e-6,
        bus_offset_v=4e-3,
    ),
    "ina226": Chip(
        # Continuous, the mean of four pairs of 204 µs: two chips on a bus then skip none.
        configs={0.08192: 0x424F},
        config_after_reset=0x4127,
        conversion_s=1632e-6,
        full_scale_count=32768,
        calibration_scale=0.00512,
        bus_shift=0,
        bus_lsb_v=1.25e-3,
        status_register=MASK_ENABLE,
        ready_bit=1 << 3,
        overflow_bit=1 << 2,
        clearing_register=MASK_ENABLE,
        gain_error=0.001,
        shunt_offset_v=10e-6,
        bus_offset_v=7.5e-3,
    ),
}
