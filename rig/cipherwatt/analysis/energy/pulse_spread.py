"""Each pulse of a marker, and the spread of all but the first, which often pays for a set-up."""

import math
from typing import Any

from cipherwatt.analysis.energy import Energy
from cipherwatt.analysis.energy.totals import MOST_LISTED
from cipherwatt.analysis.stats import describe

_APART = 1.25
"""A first pulse that lies beyond all the others by this factor makes their mean misleading."""


def describe_pulses(energy: Energy, idle_power_w: float | None) -> tuple[dict[str, Any], list[str]]:
    """The figures `pulses` and `pulse_spread`, and warnings."""
    pulses = []
    for start_s, _, duration_s, charge_c, energy_j in energy.each_pulse.tolist():
        idle_j = math.nan if idle_power_w is None else idle_power_w * duration_s
        own = {"start_s": start_s, "duration_s": duration_s, "charge_c": charge_c}
        own |= {"energy_j": energy_j, "net_energy_j": energy_j - idle_j}
        pulses.append({key: None if math.isnan(value) else value for key, value in own.items()})
    name = "charge_c" if energy.energy_j is None else "energy_j"
    first, *later = (pulse[name] or 0.0 for pulse in pulses)
    spread = {"quantity": name, "first": first, "later": describe(later) if later else None}
    warnings = []
    if len(later) > 1 and min(later) > 0 and not min(later) / _APART < first < max(later) * _APART:
        usual = sum(later) / len(later)
        warnings.append(
            f"the first pulse takes {first / usual:.3g} times what a later one does, and so moves "
            f"the mean of all by {(first + sum(later)) / len(pulses) / usual - 1:+.0%}"
        )
    if (energy.pulses or 0) > MOST_LISTED:
        warnings.append(f"only the first {MOST_LISTED:,} pulses are listed and in the spread")
    return {"pulses": pulses, "pulse_spread": spread}, warnings
