"""Numbers, ranges and lists as people read them."""

import math
from collections.abc import Callable, Collection, Iterable, Sequence

from cipherwatt.base.units import DAY_S, YEAR_S

_PREFIXES = {-4: "p", -3: "n", -2: "µ", -1: "m", 0: "", 1: "k", 2: "M", 3: "G"}
_TIMES = {"years": (YEAR_S, 2), "days": (DAY_S, 2), "h": (3600, 1), "min": (60, 2)}
"""Each unit's seconds, and how many of it a time must have to be given in it."""


def number(value: object, digits: int = 3) -> str:
    """Three significant digits, with thousands separators instead of exponents."""
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return "–"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int) or (isinstance(value, float) and abs(value) >= 10**digits - 0.5):
        return f"{value:,.0f}"
    return f"{value:,.{digits}g}" if isinstance(value, float) else str(value)


def interval(value: float, low: float, high: float, digits: int = 3) -> str:
    """'1.52 [1.48, 1.57]', or the value alone where the interval adds nothing."""
    ends = number(low, digits), number(high, digits)
    return number(value, digits) + ("" if ends[0] == ends[1] else " [{}, {}]".format(*ends))


def quantity(value: float | None, unit: str, digits: int = 4) -> str:
    """With an SI prefix: 0.0123 J is '12.3 mJ'."""
    if value is None or not math.isfinite(value):
        return "unknown"
    value = float(f"{value:.{digits}g}")
    thousands = math.floor(math.log10(abs(value)) / 3) if value else 0
    thousands = max(-4, min(thousands, 0 if unit == "s" else 3))
    return f"{value / 1000.0**thousands:g} {_PREFIXES[thousands]}{unit}"


def time_unit(seconds: float, among: Collection[str] = _TIMES) -> tuple[float, str]:
    """The seconds and the name of the largest unit that suits a time."""
    units = ((*_TIMES[unit], unit) for unit in among)
    return next(((size, unit) for size, least, unit in units if seconds >= size * least), (1, "s"))


def duration(seconds: float, among: Collection[str] = _TIMES) -> str:
    size, unit = time_unit(seconds, among)
    return "unknown" if math.isnan(seconds) else f"{number(seconds / size)} {unit}"


def binary_size(size_bytes: float) -> str:
    units = (("MiB", 2**20), ("KiB", 2**10))
    unit, size = next((found for found in units if size_bytes >= found[1]), ("B", 1))
    return f"{size_bytes / size:g} {unit}"


def percent(share: float) -> str:
    return f"{share:.1%}"


def signed(share: float) -> str:
    return f"{share:+z.0%}".replace("-", "−").replace("+0%", "0%")


def span(values: Iterable[float], spell: Callable[[float], str] = number) -> str:
    """'2.38 to 3.39', or one value where both ends read the same."""
    least, *_, most = sorted([*values] * 2)
    return " to ".join(dict.fromkeys([spell(least), spell(most)]))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(parts: Sequence[str]) -> str:
    """'a, b and c'."""
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def sentence(template: str, parts: Sequence[str]) -> str | None:
    """`template` with the list of `parts` in place of its `{}`. None without parts."""
    return template.replace("{}", listed(parts)) if parts else None
