"""A stand-in meter: each target's real CPU activity, turned into current by a power profile.

The kernel's task clock counts, to the microsecond, the time that a target's processes are on a
core. Each sample is the mean since the one before it, so a late sample loses nothing.
"""

import ctypes
import math
import os
import struct
import sysconfig
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

from cipherwatt.base.errors import InputError
from cipherwatt.base.schema import Positive
from cipherwatt.lab.meters.base import MeterKind, header

if TYPE_CHECKING:
    from cipherwatt.lab.rig import Rig

RATE_HZ = 500
_PERF_EVENT_OPEN = {"x86_64": 298, "aarch64": 241, "riscv64": 241, "arm": 364, "i386": 336}
"""By Python's own instruction set: a 32-bit Raspberry Pi OS may run on a 64-bit kernel."""


KIND = MeterKind("CPU time", modelled=True)


@dataclass(frozen=True)
class PowerProfile:
    """The default profile is a stated assumption, not any board's data."""

    watches: tuple[str, ...]
    profile: str = "default"
    voltage_v: Positive = 5.0
    idle_w: float = 1.0
    busy_core_w: Positive = 0.5

    def __post_init__(self) -> None:
        if not 0 <= self.idle_w < math.inf:
            raise ValueError("idle_w must be a finite number, 0 or more")
        if not self.profile.isprintable():
            raise ValueError("profile must be one line of text")


Settings = PowerProfile


class CpuMeter:
    def __init__(self, settings: Settings, counters: dict[str, int]) -> None:
        self._settings = settings
        self._counters = counters
        self._readings: dict[str, list[tuple[int, int]]] = {}
        self._stopping = threading.Event()

    def start(self) -> None:
        self._readings = {target: [] for target in self._counters}
        self._epoch_s, self._origin_ns = time.time(), time.monotonic_ns()
        self._sample()
        self._stopping.clear()
        self._sampler = threading.Thread(target=self._sample_until_stopped, daemon=True)
        self._sampler.start()

    def stop(self) -> dict[str, bytes]:
        self._stopping.set()
        self._sampler.join()
        return {target: self._file(readings) for target, readings in self._readings.items()}

    def _sample_until_stopped(self) -> None:
        with suppress(PermissionError):  # Or it waits its turn among 128 clients on one core.
            os.sched_setscheduler(0, os.SCHED_FIFO, os.sched_param(1))
        period_ns = 10**9 // RATE_HZ
        stopping = False
        while not stopping:
            stopping = self._stopping.is_set()
            time.sleep((period_ns - (time.monotonic_ns() - self._origin_ns) % period_ns) / 1e9)
            self._sample()

    def _sample(self) -> None:
        for target, counter in self._counters.items():
            busy_ns = int.from_bytes(os.read(counter, 8), "little")
            self._readings[target].append((time.monotonic_ns() - self._origin_ns, busy_ns))

    def _file(self, readings: list[tuple[int, int]]) -> bytes:
        profile = self._settings
        fields = {
            "provenance": "modelled",
            "sampling": "interval-mean",
            "epoch_s": f"{self._epoch_s:.6f}",
            "profile": profile.profile,
            "idle_w": profile.idle_w,
            "busy_core_w": profile.busy_core_w,
        }
        # Times are rounded before the means are taken, which keeps the integral exact.
        rounded = [(round(time_ns, -4), busy_ns) for time_ns, busy_ns in readings]
        loads = [(rounded[0][0], 0.0)] + [
            (end, (busy_after - busy_before) / (end - start))
            for (start, busy_before), (end, busy_after) in pairwise(rounded)
            if end > start
        ]
        rows = (
            f"{time_ns / 1e9:.5f},"
            f"{(profile.idle_w + profile.busy_core_w * cores) / profile.voltage_v:.4f},"
            f"{profile.voltage_v:g}\n"
            for time_ns, cores in loads
        )
        return (header(fields) + "".join(rows)).encode()


@contextmanager
def connect(settings: Settings, rig: "Rig") -> Iterator[CpuMeter]:
    """Connect before the targets start their servers: only later processes are counted."""
    with ExitStack() as stack:
        counters = {}
        for name in settings.watches:
            thread_id = getattr(rig.part("targets", name), "launcher_id", None)
            if thread_id is None:
                raise InputError(f"a cpu meter cannot watch {name!r}: it is not on this machine")
            counters[name] = open_task_clock(thread_id)
            stack.callback(os.close, counters[name])
        yield CpuMeter(settings, counters)


def open_task_clock(thread_id: int) -> int:
    """A counter of the nanoseconds on a core of this thread and all that it goes on to start."""
    software, task_clock, size = 1, 1, 64
    # Leaving out the kernel is what an unprivileged user must ask for; this clock ignores it.
    inherit, exclude_kernel, exclude_hypervisor = 1 << 1, 1 << 5, 1 << 6
    flags = inherit | exclude_kernel | exclude_hypervisor
    attributes = struct.pack("IIQ24xQ16x", software, size, task_clock, flags)
    any_core, no_group, close_on_exec = -1, -1, 8
    libc = ctypes.CDLL(None, use_errno=True)
    abi = sysconfig.get_config_var("SOABI")  # Such as cpython-311-arm-linux-gnueabihf.
    call = next((n for name, n in _PERF_EVENT_OPEN.items() if f"-{name}-linux" in abi), None)
    if call is None:
        raise InputError(f"a cpu meter cannot count CPU time on {abi}; use another kind of meter")
    counter: int = libc.syscall(call, attributes, thread_id, any_core, no_group, close_on_exec)
    if counter < 0:
        raise InputError(
            f"cannot count CPU time (perf_event_open: {os.strerror(ctypes.get_errno())}). "
            "Run as root, or allow it with: sysctl kernel.perf_event_paranoid=2"
        )
    return counter
