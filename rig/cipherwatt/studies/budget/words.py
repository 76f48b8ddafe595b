"""Names and quantities as the budget study prints them."""

import math
from collections.abc import Callable, Iterable

from cipherwatt.analysis.budget import model
from cipherwatt.report.text import number

NAMES = {
    "radio": "Radio",
    "published": "Paper's costs",
    "emulated": "Emulated",
    "measured": "This bench's boards",
    # A profile is a clock and a power, whether the cycles are the board's or an emulator's.
    "nuc": "nuc: M0+, 32 MHz",
    "msp": "msp: M4, 48 MHz",
    "max": "max: M4, 96 MHz",
    "cortex-m0plus": "Cortex-M0+",
    "cortex-m4": "Cortex-M4",
    "healthcare": "Healthcare",
    "weather": "Weather station",
    **{way: way.upper() for way in model.PER_DIRECTION},
    "lora-sf12": "LoRa SF12",
    "lora-sf7": "LoRa SF7",
    "wifi": "Wi-Fi",
    "ble": "BLE",
    **{name: name.upper() for name in model.SETUPS},
    "schnorr": "Schnorr",
    "signcryption": "Signcryption",
    "point-add": "PA",
    "point-double": "PD",
    "point-multiply": "PM",
    "fixed-point-multiply": "PMG",
    **{mode.value: mode.upper() for mode in model.MODES},
    **{mode.removeprefix("aes-"): mode.removeprefix("aes-").upper() for mode in model.MODES},
    "sha256": "SHA-256",
    "sha3-256": "SHA3-256",
}


def duration(seconds: float) -> str:
    for unit, size, start in (("days", 86400, 2), ("h", 3600, 1)):
        if seconds >= start * size:
            return f"{number(seconds / size)} {unit}"
    return f"{number(seconds)} s"


def kilobytes(size_bytes: float) -> str:
    return "never" if size_bytes == math.inf else f"{number(size_bytes / 1000)} kB"


def percent(share: float) -> str:
    return f"{share:.1%}"


def span(values: Iterable[float], spell: Callable[[float], str] = number) -> str:
    """'2.38 to 3.39', or one value where both ends read the same."""
    least, *_, most = sorted([*values] * 2)
    return " to ".join(dict.fromkeys([spell(least), spell(most)]))
