"""Files to try an experiment on: the shipped run's emulated TLS server, with a modelled trace.

Each recording is one of its transactions. No noise is added, so repeats differ only as the
handshakes' random numbers make them.
"""

import gzip
import struct
from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from cipherwatt.base import catalog, project
from cipherwatt.lab.meters.base import header
from cipherwatt.lab.net.tls.frames import pcapng
from cipherwatt.readers.traces.model import Floats
from cipherwatt.runs.format import Trial
from cipherwatt.runs.store import Run

KEYS = ("secp256r1", "rsa2048")
CURVE_CODE = {"optimised": True, "generic": False}
"""Whether Mbed TLS was built with its fast reduction for NIST's curves."""
RATE_HZ, QUIET_S, VOLTAGE_V = 10_000, 0.25, 3.3
_CELL = {"pairing": "gateway-device", "ecdhe": "p256", "payload_bytes": 512}
_COMMENT = b"provenance: emulated. The times are virtual: cycles over clock, plus the link's time."
_PACKET_BLOCK, _SOURCE, _FLAGS, _SYN = 6, slice(26, 30), 47, 0x02
Frames = list[tuple[float, bytes]]


class Transaction(NamedTuple):
    trace: bytes
    capture: bytes
    offset_s: float
    """Of the first frame, on the trace's axis."""
    busy: list[tuple[float, float, float]]
    """From, to and the watts above idle of all that the device does, on the same axis."""


def example_files() -> dict[str, bytes]:
    """By their paths: a sheet, and the trace and the capture of each of its rows."""
    files: dict[str, bytes] = {}
    rows = ["trace,capture,key,curve code"]
    for key, code in product(KEYS, CURVE_CODE):
        for repeat, own in enumerate(transactions(key, CURVE_CODE[code]), 1):
            names = [f"{key}-{code}-{repeat}{suffix}" for suffix in (".csv.gz", ".pcapng")]
            files |= dict(zip(names, (gzip.compress(own.trace, mtime=0), own.capture), strict=True))
            rows.append(",".join([*names, key, code]))
    return files | {"sheet.csv": "\n".join([*rows, ""]).encode()}


def transactions(key: str, nist_optim: bool = True) -> Iterator[Transaction]:
    """Those after the first call."""
    run = Run(project.SOURCE / "data/raw/reference/mist-standard")
    wanted = _CELL | {"key": key, "nist_optim": nist_optim}
    trial = next(trial for trial in run.trials() if wanted.items() <= trial.cell.items())
    steps = run.rows(trial)
    began_s = 0.0
    for number, frames in enumerate(_connections(run.attachment(trial, "capture.pcapng"))):
        rows = zip(steps["transaction"], steps["start_s"], steps["end_s"], strict=True)
        computing = [(start_s, end_s) for own, start_s, end_s in rows if own == number]
        if number >= trial.values["first_calls"]:
            yield _transaction(trial, [(t - began_s, frame) for t, frame in frames], computing)
        began_s = frames[-1][0]


def _transaction(trial: Trial, frames: Frames, computing: list[tuple[float, float]]) -> Transaction:
    platform = catalog.platform(trial.values["server_platform"])
    radio = catalog.radio(trial.values["radio"])
    busy = [(start_s, end_s, platform.power_w) for start_s, end_s in computing]
    for arrived_s, frame in frames:
        received = frame[_SOURCE] == frames[0][1][_SOURCE]
        power_w = radio.rx_power_w if received else radio.tx_power_w
        busy.append((arrived_s - 8 * len(frame) / radio.throughput_bit_s, arrived_s, power_w))
    busy = [(start_s + QUIET_S, end_s + QUIET_S, power_w) for start_s, end_s, power_w in busy]
    time_s = np.arange(round((frames[-1][0] + 2 * QUIET_S) * RATE_HZ)) / RATE_HZ
    current_a = (radio.idle_power_w + _mean_power_w(busy, time_s)) / VOLTAGE_V
    offset_s = QUIET_S + frames[0][0]
    marker = (offset_s <= time_s) & (time_s < QUIET_S + frames[-1][0])
    fields: dict[str, Any] = {"provenance": "modelled", "sampling": "interval-mean"}
    fields["profile"] = f"{platform.name} with {radio.name}"
    lines = (
        f"{t:.4f},{i:.6g},{VOLTAGE_V},{m:d}\n"
        for t, i, m in zip(time_s, current_a, marker, strict=True)
    )
    trace = header(fields, "time_s,current_a,voltage_v,D0") + "".join(lines)
    return Transaction(trace.encode(), pcapng(frames, _COMMENT), offset_s, busy)


def _mean_power_w(busy: list[tuple[float, float, float]], time_s: Floats) -> Floats:
    """Over the interval that ends with each sample."""
    joules = sum(power_w * time_s.clip(start_s, end_s) for start_s, end_s, power_w in busy)
    return np.append(0, np.diff(joules) * RATE_HZ)


def _connections(capture: bytes) -> list[Frames]:
    """The frames of a file that `pcapng` wrote, whose connections follow one another."""
    found: list[Frames] = []
    at = 0
    while at < len(capture):
        kind, size = struct.unpack_from("<II", capture, at)
        if kind == _PACKET_BLOCK:
            high, low, length = struct.unpack_from("<III", capture, at + 12)
            if (frame := capture[at + 28 :][:length])[_FLAGS] == _SYN:
                found.append([])
            found[-1].append(((high << 32 | low) / 1e6, frame))
        at += size
    return found
