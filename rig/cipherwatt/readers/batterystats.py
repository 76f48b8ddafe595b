"""`adb shell dumpsys batterystats`: Android's estimate of what drained the battery.

Android multiplies usage counters by the maker's power profile, so every figure is modelled,
except the battery gauge's.
"""

import re
from dataclasses import dataclass

from cipherwatt.base.errors import InputError

COULOMBS_PER_MAH = 3.6

_SECTION = re.compile(r"^([ \t]*)Estimated power use \(mAh\):.*\n?", re.MULTILINE)
_SIGNATURE = re.compile(
    r"^[ \t]*(Battery History.*\(|Statistics since last charge:|Estimated power use \(mAh\))",
    re.MULTILINE,
)
# The phone's locale decides the decimal mark.
_NUMBER = r"-?\d+(?:[.,]\d+)?(?:E-?\d+)?"
_UID = re.compile(rf"uid (\w+): ({_NUMBER})(.*)", re.IGNORECASE)
_COMPONENT = re.compile(rf"([A-Za-z][\w -]*): ({_NUMBER})")
_PART = re.compile(rf"(?<![\w:])(\w+)=({_NUMBER})")
_GAUGE = re.compile(rf"actual drain: ({_NUMBER})(?:-({_NUMBER}))?")
_SECONDS = {"d": 86_400, "h": 3_600, "m": 60, "s": 1, "ms": 1e-3}


@dataclass(frozen=True)
class Drain:
    charge_c: float
    parts_c: dict[str, float]
    """By cause, such as cpu or wifi."""


@dataclass(frozen=True)
class BatteryStats:
    duration_s: float | None
    """Time on battery."""
    capacity_c: float | None
    charge_c: float
    """Android's computed drain."""
    uids: dict[str, Drain]
    """By UID as Android prints it: 1000, or u0a248 for UID 10248."""
    components_c: dict[str, float]
    """In the old layout these add to the UIDs. In the new one they include them."""
    gauge_c: tuple[float, float] | None = None
    """The least and the most drain by the battery's gauge, which counts whole percent."""

    def contradicts_gauge(self) -> bool:
        """Whether the computed drain lies more than one of the gauge's steps outside its range."""
        if self.gauge_c is None:
            return False
        (low, high), step = self.gauge_c, (self.capacity_c or 0) / 100
        return not low - step <= self.charge_c <= high + step


def is_batterystats(text: str) -> bool:
    return bool(_SIGNATURE.search(text))


def parse_batterystats(text: str, name: str = "dumpsys batterystats") -> BatteryStats:
    """Reads the first estimate, which is the one since the last charge or reset."""
    text = text.replace("\r", "")
    section = _SECTION.search(text)
    lines = _indented(text[section.end() :], len(section[1])) if section else []
    drain = _charge("Computed drain", lines)
    if not section or drain is None:
        raise InputError(
            f"{name}: no computed drain under 'Estimated power use (mAh)'. Android counts only "
            "on battery: run `adb shell dumpsys battery unplug`, then the workload, then dump."
        )
    uids: dict[str, Drain] = {}
    components: dict[str, float] = {}
    for line in lines:
        if uid := _UID.match(line):
            # Newer versions repeat the causes for each screen and power state.
            causes = _PART.findall(uid[3].partition("Including smearing")[0])
            parts = {cause: _coulombs(mah) for cause, mah in reversed(causes)}
            uids.setdefault(uid[1], Drain(_coulombs(uid[2]), dict(sorted(parts.items()))))
        elif (component := _COMPONENT.match(line)) and "Computed drain" not in line:
            components.setdefault(component[1], _coulombs(component[2]))
    duration = _time_on_battery(text[: section.start()])
    capacity = _charge("Capacity", lines)
    return BatteryStats(duration, capacity, drain, uids, components, _gauge(lines))


def _indented(text: str, depth: int) -> list[str]:
    lines = []
    for line in filter(str.strip, text.split("\n")):
        if len(line) - len(line.lstrip()) <= depth and not _UID.match(line.strip()):
            break
        lines.append(line.strip())
    return lines


def _charge(label: str, lines: list[str]) -> float | None:
    match = re.search(rf"{label}: ({_NUMBER})", "\n".join(lines))
    return _coulombs(match[1]) if match else None


def _gauge(lines: list[str]) -> tuple[float, float] | None:
    """Android prints one number if both bounds are equal."""
    match = _GAUGE.search("\n".join(lines))
    return (_coulombs(match[1]), _coulombs(match[2] or match[1])) if match else None


def _coulombs(mah: str) -> float:
    return float(mah.replace(",", ".")) * COULOMBS_PER_MAH


def _time_on_battery(text: str) -> float | None:
    spans = re.findall(r"Time on battery: ((?:\d+[dhms]+ )+)", text)
    return seconds(spans[-1]) if spans else None


def seconds(text: str) -> float:
    """Of a time as Android writes it: `1m 2s 500ms`."""
    return sum(int(n) * _SECONDS[unit] for n, unit in re.findall(r"(\d+)(ms|[dhms])\b", text))
