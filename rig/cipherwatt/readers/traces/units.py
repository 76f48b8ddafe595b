"""Units, and what a column's name says about its quantity and unit."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache


@dataclass(frozen=True)
class Unit:
    quantity: str
    symbol: str
    per_si: float
    """Dividing by this keeps 300 ms exactly 0.3 s, which multiplying by 0.001 does not."""


_PREFIXES = {
    "": (1, [""]),
    "m": (1e3, ["m", "milli"]),
    "µ": (1e6, ["u", "μ", "âμ", "micro"]),
    "n": (1e9, ["n", "nano"]),
}
_BASES = {
    "s": ("time", ["s", "sec", "secs", "second", "seconds"]),
    "A": ("current", ["a", "amp", "amps", "ampere", "amperes"]),
    "V": ("voltage", ["v", "volt", "volts"]),
    "W": ("power", ["w", "watt", "watts"]),
}
# Meter files have no megawatts, so letter case never matters.
_UNITS = {
    prefix_word + base_word: Unit(quantity, prefix + base, per_si)
    for prefix, (per_si, prefix_words) in _PREFIXES.items()
    for base, (quantity, base_words) in _BASES.items()
    for prefix_word in prefix_words
    for base_word in base_words
}
_UNITS |= {"millis": _UNITS["ms"], "micros": _UNITS["us"], "kw": Unit("power", "kW", 1e-3)}
_UNITS |= dict.fromkeys(["min", "minute", "minutes"], Unit("time", "min", 1 / 60))
_UNITS |= dict.fromkeys(["h", "hr", "hour", "hours"], Unit("time", "h", 1 / 3600))
_UNITS |= dict.fromkeys(["day", "days"], Unit("time", "days", 1 / 86_400))

_ROLES = {
    "": r"delta|^dt\b|interval|period|duration|latency|limit|\bset|range|\b(min|max|std|peak)"
    r"|energy|charge|factor|\bohm|zone|^(note|comment|remark)s?$",
    "overflow": r"overflow|\bovf\b",
    "time": r"time|date|elapsed|epoch|clock|\b(t|ts|zeit|temps|tiempo|tempo)\b",
    "index": r"^(sample|index|idx|n|seq|sequence)( ?(no|number|index|id))?$",
    "current": r"curr|\b(i|strom|courant|corriente|corrente)\b|^i(bus|bat|load|out|in|shunt)\b",
    "power": r"power|pwr|\b(p|leistung|puissance|potencia|potenza)\b",
    "shunt": r"shunt|\bvsh\b",
    "voltage": r"volt|\b(u|spannung|tension)\b|\bv(bus|bat|batt|load|out|in|cc|dd)\b",
}
_BRACKETED = re.compile(r"(.*?)[(\[{<]([^()\[\]]+)[)\]}>](.*)", re.DOTALL)
# A µ lost in a conversion stays in its word as ? or U+FFFD, or microamps would pass for amps.
_WORD = re.compile(r"(?:[^\W_]|[?\ufffd])+")
_GLUED = re.compile(r"(.*(?:current|voltage|power|time))([mnuμ][savw]|[avw])")


def parse_unit(text: str) -> Unit | None:
    return _UNITS.get(folded(text).strip("()[]{}<> ").removesuffix(" dc"))


def si_unit(quantity: str) -> Unit:
    return next(unit for unit in _UNITS.values() if (unit.quantity, unit.per_si) == (quantity, 1))


def quantity_of(role: str) -> str:
    return "voltage" if role == "shunt" else role


def folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().strip()


@lru_cache(maxsize=4096)
def read_heading(name: str) -> tuple[str | None, Unit | None]:
    """The role that a name suggests ("" for one to pass over), and the unit that it states."""
    label, unit = _split_unit(folded(name[:200]))
    role = next((role for role, words in _ROLES.items() if re.search(words, label)), None)
    if unit is None or role in ("", "overflow"):
        return role, unit
    if label.startswith("time ") and unit.quantity != "time" and not _names_a_reading(label):
        return "time", None  # SmuView gives a signal's clock the unit of the signal.
    if role is None and re.search(r"\w[ _-][ash]$", folded(name)):
        return None, None  # "Channel A" need not be in amps.
    return ("shunt" if "shunt" in label and unit.quantity == "voltage" else unit.quantity), unit


def _names_a_reading(label: str) -> bool:
    return any(re.search(_ROLES[role], label) for role in ("current", "voltage", "power"))


def _split_unit(name: str) -> tuple[str, Unit | None]:
    if match := _BRACKETED.fullmatch(name):
        if unit := parse_unit(match[2]):
            return " ".join(_WORD.findall(f"{match[1]} {match[3]}")), unit
        if re.search(r"\d|[?\ufffd]", match[2]) and re.search(r"[avws]$", match[2]):
            return " ".join(_WORD.findall(match[1])), None
    words = _WORD.findall(name)
    if words and (glued := _GLUED.fullmatch(words[-1])):
        words[-1:] = glued.groups()
    if len(words) > 1 and words[-2] in ("milli", "micro", "nano", "m", "u", "μ"):
        words[-2:] = [words[-2] + words[-1]] if words[:-2] else words[-2:]
    if words and (unit := _UNITS.get(words[-1])):
        is_statistic = words[-1] == "min" and not re.search(_ROLES["time"], " ".join(words))
        if not is_statistic:
            return " ".join(words[:-1]), unit
    return " ".join(words), None
