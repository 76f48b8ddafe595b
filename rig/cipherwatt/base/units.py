"""Quantities as people type them: `30min`, `33 KiB`, `2,5Ah`. What has two readings is refused."""

import re
from collections.abc import Mapping

from cipherwatt.base.errors import InputError

DAY_S = 86_400
YEAR_S = 365.25 * DAY_S

_QUANTITY = re.compile(r"\s*\+?([0-9]*[.,]?[0-9]+(?:[eE][+-]?[0-9]{1,2})?)\s*([^\W\d]*|%)\s*")
_LIMIT = 1e12
"""Far beyond any device, and far enough from a float's limits for every result to be finite."""
_SECONDS = {
    spelling: size
    for size, spellings in {
        1e-3: "ms",
        1: "s sec secs second seconds",
        60: "min mins minute minutes",
        3600: "h hr hrs hour hours",
        DAY_S: "d day days",
        7 * DAY_S: "w week weeks",
        YEAR_S / 12: "month months",
        YEAR_S: "y yr year years",
    }.items()
    for spelling in spellings.split()
}
_BYTES = {"": 1, "b": 1, "byte": 1, "bytes": 1, "kb": 1e3, "kib": 2**10, "mb": 1e6, "mib": 2**20}
_AMBIGUOUS = {
    **dict.fromkeys(("m", "M"), "minutes or months"),
    **dict.fromkeys(("b", "kb", "Kb", "mb", "Mb"), "bits or bytes"),
    "KB": "1000 B (kB) or 1024 B (KiB)",
}


def seconds(flag: str, text: str) -> float:
    return _parse(flag, text, _SECONDS, "10s, 30min, 1.5h or 7d")


def size_bytes(flag: str, text: str) -> int:
    size = _parse(flag, text, _BYTES, "224B, 33kB or 4KiB")
    if abs(size - round(size)) > 1e-6 * size and size < 1000:
        raise InputError(f"{flag}: {text!r} is not a whole number of bytes")
    return round(size)


def volts(flag: str, text: str) -> float:
    return _parse(flag, text, {"": 1, "v": 1, "mv": 1e-3}, "3.6V")


def joules(flag: str, text: str, voltage_v: float) -> float:
    """A battery's energy, or its charge at `voltage_v`."""
    energies = {"j": 1, "kj": 1e3, "mwh": 3.6, "wh": 3600}
    charges = {"mah": 3.6 * voltage_v, "ah": 3600 * voltage_v}
    return _parse(flag, text, energies | charges, "2400mAh, 2.5Ah or 9Wh")


def share(flag: str, text: str, most: float = 1) -> float:
    return _parse(flag, text, {"%": 0.01}, "5%", least=0, most=most)


def _parse(
    flag: str,
    text: str,
    units: Mapping[str, float],
    examples: str,
    least: float = 1e-6,
    most: float = _LIMIT,
) -> float:
    def refusal(cause: str) -> InputError:
        return InputError(f"{flag}: {text!r} {cause}. Write it like {examples}")

    if not (match := _QUANTITY.fullmatch(text)):
        raise refusal("is not a positive number with a unit")
    digits, unit = match.groups()
    if unit in _AMBIGUOUS:
        raise refusal(f"could mean {_AMBIGUOUS[unit]}")
    if unit.lower() not in units:
        raise refusal("has a unit that does not fit here" if unit else "needs a unit")
    # Nobody gives thousandths of a byte or of a mAh, so there a point may group thousands too.
    groupers = ".," if unit.lower() in ("", "b", "mah", "mwh") else ","
    if re.fullmatch(rf"[1-9][0-9]{{0,2}}[{groupers}][0-9]{{3}}", digits):
        raise refusal("could have a decimal mark or a thousands separator")
    value = float(digits.replace(",", ".")) * units[unit.lower()]
    if not least <= value <= most:
        raise refusal("is too small" if value < least else "is too large")
    return value
