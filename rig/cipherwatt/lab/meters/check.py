"""Tries a meter for a moment, and says what is wrong with it and how to fix that."""

import time
from statistics import fmean

from cipherwatt.base.errors import InputError, TrialError
from cipherwatt.base.sensor_chips import CHIPS
from cipherwatt.lab.meters.base import Meter

LEAST_I2C_HZ = 400_000
LEAST_RATE_HZ = 500


def check(meter: Meter, seconds: float = 1.0) -> list[str]:
    """A line for each sensor if all are well, or else InputError."""
    try:
        meter.start()
        time.sleep(seconds)
        files = meter.stop()
    except TrialError as error:
        raise InputError(str(error)) from error
    return [judge(target, samples) for target, samples in files.items()]


def judge(target: str, samples: bytes) -> str:
    lines = samples.decode().splitlines()
    head = [line[2:].split(": ", 1) for line in lines if line.startswith("# ")]
    fields = {key: value.strip() for key, value in head}
    rows = [[float(cell) for cell in line.split(",")] for line in lines[len(head) + 1 :]]
    rate_hz = (len(rows) - 1) / (rows[-1][0] - rows[0][0])
    sensor = fields.get("sensor", fields["provenance"])
    if sensor in CHIPS:
        current_a, voltage_v = (fmean(row[column] for row in rows) for column in (1, 2))
        if faults := _wiring_faults(fields, current_a, voltage_v) + _bus_faults(fields, rate_hz):
            raise InputError(f"the {sensor} of {target}: {'. Also: '.join(faults)}")
        reading = f"{current_a:.4g} A at {voltage_v:.4g} V"
    else:
        power_w = fmean(row[1] * (row[2] if len(row) > 2 else 1) for row in rows[1:])
        if power_w <= 0:
            raise InputError(
                f"the {sensor} sensor of {target} reads {power_w:.4g} W; "
                "choose one that the device draws its power through"
            )
        reading = f"{power_w:.4g} W"
        if "shunt_ohms" in fields:
            reading += f" if the shunt is {fields['shunt_ohms']} Ω, as its driver assumes"
    return f"{target}: {sensor}, {rate_hz:.0f} samples/s, {reading}"


def _wiring_faults(fields: dict[str, str], current_a: float, voltage_v: float) -> list[str]:
    faults = []
    shunt_v = current_a * float(fields["shunt_ohms"])
    if abs(shunt_v) < CHIPS[fields["sensor"]].shunt_offset_v:
        faults.append(
            "no current beyond its own offset; power the device through the shunt alone "
            "(a USB cable bypasses it), or fit a larger shunt"
        )
    elif current_a < 0:
        faults.append("the current is negative; swap VIN+ and VIN-")
    if voltage_v < 0.5:
        faults.append(
            f"the supply reads {voltage_v:.2f} V; put the shunt in the positive lead, "
            "join the grounds, and on an INA226 connect VBUS"
        )
    if int(fields["overflows"]):
        faults.append(
            f"the current passed the range of {fields['range_a']} A; "
            "raise `max_current_a`, or fit a smaller shunt"
        )
    if int(fields["resets"]):
        faults.append("the chip reset itself; power it from the meter host, with short wires")
    return faults


def _bus_faults(fields: dict[str, str], rate_hz: float) -> list[str]:
    faults = []
    faster = "set the bus to 400 kHz (on a Raspberry Pi, dtparam=i2c_arm_baudrate=400000)"
    if int(fields["bus_errors"]):
        faults.append(f"{fields['bus_errors']} bus errors; shorten and reseat SDA, SCL and GND")
    if int(fields.get("i2c_hz", LEAST_I2C_HZ)) < LEAST_I2C_HZ:
        faults.append(f"I²C runs at {int(fields['i2c_hz']) // 1000} kHz; {faster}")
    elif rate_hz < LEAST_RATE_HZ:
        faults.append(
            f"{rate_hz:.0f} samples/s is below {LEAST_RATE_HZ}; {faster}, "
            "put at most two sensors on it, and keep the meter host idle"
        )
    return faults
