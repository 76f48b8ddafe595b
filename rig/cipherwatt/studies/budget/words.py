"""Names and quantities as the budget study prints them."""

import math
from functools import partial

from cipherwatt.analysis.cost import model
from cipherwatt.base import display, text
from cipherwatt.base.text import number

NAMES = display.NAMES | {
    "radio": "Radio",
    "published": "Paper's costs",
    "emulated": "Emulated",
    "measured": "This bench's boards",
    # A profile is a clock and a power, whether the cycles are the board's or an emulator's.
    "nuc": "nuc: M0+, 32 MHz",
    "msp": "msp: M4, 48 MHz",
    "max": "max: M4, 96 MHz",
    "healthcare": "Healthcare",
    "weather": "Weather station",
    **{way: way.upper() for way in model.PER_DIRECTION},
    **{name: name.upper() for name in model.SETUPS},
    "schnorr": "Schnorr",
    "signcryption": "Signcryption",
    "point-add": "PA",
    "point-double": "PD",
    "point-multiply": "PM",
    "fixed-point-multiply": "PMG",
    **{mode.removeprefix("aes-"): mode.removeprefix("aes-").upper() for mode in model.MODES},
}

duration = partial(text.duration, among=("days", "h"))
"""In the paper's own units."""


def kilobytes(size_bytes: float) -> str:
    return "never" if size_bytes == math.inf else f"{number(size_bytes / 1000)} kB"
