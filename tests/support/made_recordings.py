"""Made traces whose offset, noise and drift are known, with the captures that belong to them."""

from dataclasses import dataclass

import numpy as np

from cipherwatt.analysis.method import Method
from cipherwatt.analysis.recording import measure
from cipherwatt.base.labels import Provenance
from cipherwatt.readers.captures import Capture, Connection, Step
from cipherwatt.readers.captures.connection import FrameTimes
from cipherwatt.readers.traces import Source

IDLE_W, CPU_W, RADIO_W, BURST_S = 0.01, 0.05, 0.4, 0.003
EPOCH_S = 1_800_000_000
NAMES = ("SYN", "SYN-ACK", "ClientHello", "ServerHello", "Finished", "Finished", "request")
NAMES += ("last data", "close", None)
"""Of a connection's frames, which the client and the server send in turn."""


def connections(seed, count=3, period_s=None):
    """Each one's frame times. With a period they are all alike."""
    rng, found, start_s = np.random.default_rng(seed), [], 0.0
    for _ in range(count):
        if not (period_s and found):
            waits = rng.uniform(0.012, 0.09, len(NAMES) - 1)
            waits[3] += 0.1
            within = np.append(0, waits.cumsum())
        found.append(start_s + within)
        start_s += period_s or within[-1] + rng.uniform(0.2, 0.9)
    return found


def capture(times, client="10.0.0.2"):
    blank = dict.fromkeys(Connection.__annotations__, 0) | {"protocol": "TLS"}
    blank |= {"client_address": client, "server_address": "10.0.0.1", "tls_version": "TLS 1.2"}
    made = []
    for own in times:
        steps = [
            Step(name, time_s - own[0], ("client", "server")[place % 2], 100)
            for place, (name, time_s) in enumerate(zip(NAMES, own, strict=True))
            if name
        ]
        timing = {"start_epoch_s": EPOCH_S + own[0], "duration_s": own[-1] - own[0]}
        timing |= {"handshake_s": own[6] - own[0], "steps": tuple(steps), "frames": len(own)}
        made.append(Connection(**blank | timing))
    frame_times = [FrameTimes(own[0], list(own[::2]), list(own[1::2])) for own in times]
    return Capture(0, 0, made, [], Provenance.MEASURED, frame_times=frame_times)


@dataclass
class Device:
    """The client. It computes from the server's hello to its own answer, and sends in bursts."""

    times: list
    offset_s: float = 0.7
    noise_w: float = 0.0
    drift: float = 0.0
    lost: tuple = (0, 0)
    """Seconds on the trace's axis whose samples are missing, without a gap in the times."""
    rate_hz: int = 2000
    tail_s: float = 0.5
    radio_w: float = RADIO_W
    cpu_w: float = CPU_W

    def on_trace(self, capture_s):
        true_s = self.offset_s + np.asarray(capture_s) * (1 + self.drift)
        return true_s - (self.lost[1] - self.lost[0]) * (true_s >= self.lost[1])

    def joules(self, start_s, end_s):
        """Between two times of the trace, without the noise."""
        total = IDLE_W * (np.asarray(end_s) - start_s)
        for own in map(self.on_trace, self.times):
            busy = [
                (own[3], own[4], self.cpu_w),
                *((t, t + BURST_S, self.radio_w) for t in own[::2]),
            ]
            total += sum(w * (np.clip(end_s, a, b) - np.clip(start_s, a, b)) for a, b, w in busy)
        return total

    def trace(self, *fields, marked=None):
        end_s = self.on_trace(self.times[-1][-1]) + self.tail_s
        time_s = np.arange(round(end_s * self.rate_hz)) / self.rate_hz
        power_w = self.joules(time_s - 1 / self.rate_hz, time_s) * self.rate_hz
        power_w += np.random.default_rng(0).normal(0, self.noise_w, len(time_s))
        marker = np.zeros(len(time_s), int)
        for own in map(self.on_trace, self.times[:marked]):
            marker[(own[0] <= time_s) & (time_s < own[-1])] = 1
        head = ["cipherwatt-samples: 1", "provenance: modelled", "sampling: interval-mean", *fields]
        rows = (f"{t:.6f},{p:.7f},{m}\n" for t, p, m in zip(time_s, power_w, marker, strict=True))
        return "".join([*(f"# {line}\n" for line in head), "time_s,power_w,D0\n", *rows]).encode()


def measured(trace, frames, block_bytes=1 << 20, **asked):
    return measure(Source(trace, block_bytes=block_bytes), Method.of(asked), frames)
