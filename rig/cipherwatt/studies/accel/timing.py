"""Timing a sweep, and the timer itself, on a device that runs the accel application."""

from collections.abc import Sequence
from typing import Any

from cipherwatt.lab.examples import checked_runs
from cipherwatt.lab.targets.device import Device
from cipherwatt.runs.format import Outcome
from cipherwatt.studies.accel.sweeps import Case, Sweep, sweep

HOST_SAMPLE_S = 20e-6
"""A host encrypts a block faster than it reads its clock, so there a sample is a short loop."""
TIMER_TEST_BYTES = 32


def time_sweep(device: Device, known: Sweep, wanted: Sweep, samples: int, seed: int) -> Outcome:
    """Known answers; then, after a reset, the first size twice over, and every size in turn."""
    _set_up(device, known, seed)
    for case in known.cases:
        _cycles(device, case)
    device.reset()
    _set_up(device, wanted, seed)
    opening = [case for case in wanted.cases if case.size == wanted.cases[0].size]
    first, second = (sum(_cycles(device, case)[0] for case in opening) for _ in range(2))
    sample_s = HOST_SAMPLE_S if device.image.port == "host" else 0
    rows = [
        _row(case.operation, case.size, sample, cycles)
        for case in wanted.cases
        for sample, cycles in enumerate(_cycles(device, case, samples, sample_s))
    ]
    return Outcome({"first_call_cycles": first, "second_call_cycles": second}, rows)


def time_timer(device: Device, samples: int) -> Outcome:
    """The thesis's check of its clock. Here alone, the overhead is left in."""
    aes = sweep("aes-128-cbc", [TIMER_TEST_BYTES], seed=0)
    _set_up(device, aes, seed=0)
    for case in aes.cases:
        _cycles(device, case)

    def raw(workloads: Sequence[str], argument: int) -> int:
        ticks = 0
        for workload in workloads:
            device.prepare(workload, argument)
            ticks += int(device.call("run", 0)["ticks"])
        return ticks

    tests = {
        "empty_pair": (["timer"], 0),
        "one_call": (["timer"], 1),
        "two_calls": (["timer"], 2),
        "aes_separately": (["aes-encrypt", "aes-decrypt"], TIMER_TEST_BYTES),
        "aes_together": (["aes-round-trip"], TIMER_TEST_BYTES),
    }
    return Outcome(
        rows=[_row(name, 0, n, raw(*test)) for n in range(samples) for name, test in tests.items()]
    )


def _set_up(device: Device, wanted: Sweep, seed: int) -> None:
    device.call("seed", seed)
    for verb, *arguments in wanted.setup:
        device.call(str(verb), *arguments)


def _cycles(device: Device, case: Case, samples: int = 1, sample_s: float = 0) -> list[float]:
    costs = checked_runs(device, case.workload, case.example, samples, sample_s)
    return [round(cost.ticks, 1) for cost in costs]


def _row(operation: str, size: int, sample: int, cycles: float) -> dict[str, Any]:
    return {"operation": operation, "size": size, "sample": sample, "cycles": float(cycles)}
