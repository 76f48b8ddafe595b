"""How often `--align auto` is right, on made signals with other seeds than the tests'."""

import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

from cipherwatt.base.errors import InputError
from cipherwatt.base.text import quantity

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from tests.support.made_recordings import Device, capture, connections, measured

SEEDS = range(50_000, 50_030)
Case = Callable[[int], tuple[Any, Any]]
"""From a seed to a device, and the frames that are to be aligned with its trace."""


def matching(count: int, **faults: Any) -> Case:
    def case(seed: int) -> tuple[Any, Any]:
        times = connections(seed, count)
        return Device(times, 0.3 + seed % 97 / 71, **{"noise_w": 0.01} | faults), times

    return case


def with_a_loss(seed: int) -> tuple[Any, Any]:
    times = connections(seed, 8)
    at_s = 0.75 + times[seed % 7][-1]
    return Device(times, noise_w=0.01, lost=(at_s, at_s + 0.1)), times


def periodic(seed: int) -> tuple[Any, Any]:
    times = connections(seed, 10, period_s=1)
    return Device(times, noise_w=0.01), times[: 3 + seed % 8]


def wrong(seed: int) -> tuple[Any, Any]:
    return matching(4)(seed)[0], connections(seed + 1000, 1 + seed % 4)


CASES = {
    "One connection": matching(1),
    "Three, with noise of 38% of a burst": matching(3, noise_w=0.15),
    "Five, with no radio in the trace": matching(5, noise_w=0.002, radio_w=0),
    "Twelve, with a drift of 0.1%": matching(12, drift=1e-3),
    "Twelve, with a drift of 1%": matching(12, drift=1e-2),
    "Eight, with 100 ms of samples lost": with_a_loss,
    "A periodic signal": periodic,
    "A flat trace": matching(3, radio_w=0, cpu_w=0),
    "The wrong capture": wrong,
}


def main() -> None:
    print("| Case | Within its uncertainty | Outside it | Refused | Median uncertainty |")
    print("|---|--:|--:|--:|--:|")
    for name, case in CASES.items():
        counts: Counter[str] = Counter()
        stated = []
        for device, times in map(case, SEEDS):
            try:
                found = measured(device.trace(), capture(times), align="auto").figures
            except InputError:
                counts["refused"] += 1
                continue
            stated.append(found["alignment"]["uncertainty_s"])
            pairs = zip(found["connections"], times, strict=True)
            error_s = max(abs(own["start_s"] - device.on_trace(t[0])) for own, t in pairs)
            counts["within" if error_s <= stated[-1] and case is not wrong else "outside"] += 1
        usual = quantity(median(stated), "s", 2) if stated else ""
        print(
            f"| {name} | {counts['within']} | {counts['outside']} | {counts['refused']} | {usual} |"
        )


if __name__ == "__main__":
    main()
