"""Claims A1 to A11, each as the ratios that it asserts, on the device nearest to an ESP32."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from cipherwatt.analysis import allowance, claims
from cipherwatt.analysis.accel.times import BOTH, CLOCKS_MHZ, once, throughputs
from cipherwatt.analysis.claims import Band, Comparison, Judgement, about, above, below, same
from cipherwatt.analysis.stats import Estimate, estimate, select
from cipherwatt.analysis.tables import contrast
from cipherwatt.labels import Basis, Provenance

AES, SHA, KEYS = "aes-128-cbc", "sha-256", ("rsa-1024", "rsa-2048")
_SHA_BLOCK_BYTES, _SHA_PADDING_BYTES = 64, 9
_ACCELERATOR = "Only an ESP32 has this accelerator."
_CLOCK = "Emulated time is cycles over the clock, so a stand-in agrees by construction."
_NETWORK = "A POST's time depends on the device's Wi-Fi and TCP."

Ratios = Iterator[Comparison]


def judge_accel(
    points: pd.DataFrame, first_calls: pd.DataFrame, errors: Mapping[str, float], basis: Basis
) -> list[Judgement]:
    """`errors` is the cycle model's relative error, by core."""
    device = _subject(points, first_calls, errors)
    remark = allowance.remark(device.error) if device.emulated else ""

    def judge(claim: str, found: Ratios, note: str = "") -> Judgement:
        return claims.judge(
            claim, list(found), device.provenance, basis, f"{remark} {note}".strip()
        )

    def on_esp32(claim: str, found: Ratios, why: str = _ACCELERATOR) -> Judgement:
        return claims.needs_hardware(judge(claim, found), why)

    cold = "AES is left out: the emulator has no cache to be cold." if device.emulated else ""
    return [
        on_esp32("A1", _gains(device, [AES], encrypt=about(3.11, 3.58), decrypt=about(3.11, 3.58))),
        on_esp32("A2", _gains(device, [SHA], hash=about(2.65, 2.81))),
        on_esp32("A3", _gains(device, KEYS, encrypt=about(0.28, 0.6), decrypt=about(2.49, 2.87))),
        on_esp32("A4", _long_exponents_win(device)),
        judge("A5", _shapes(device)),
        judge("A6", _size_hardly_matters(device)),
        judge("A7", _longer_key(device)),
        on_esp32("A8", _clock_scales(device), _CLOCK),
        on_esp32("A9", _https_costs(device), _NETWORK),
        on_esp32("A10", _accelerator_slows_https(device)),
        judge("A11", _first_call(device), cold),
    ]


@dataclass(frozen=True)
class _Device:
    provenance: str
    error: float
    points: pd.DataFrame
    throughput: pd.DataFrame
    first_calls: pd.DataFrame

    @property
    def emulated(self) -> bool:
        return self.provenance == Provenance.EMULATED

    def settings(self, algorithm: str) -> Iterator[tuple[str, dict[str, Any]]]:
        """Each one recorded, with its name."""
        rows = once(select(self.points, algorithm=algorithm))
        found = rows[["platform", "accelerated"]].drop_duplicates().to_numpy().tolist()
        for platform, on in found or [("no device", False)]:
            name = f"{platform}, {'accelerated' if on else 'plain C'}"
            yield name, {"platform": platform, "accelerated": on}

    def allowing(self, found: Estimate | None, *, surplus: bool = False) -> Estimate | None:
        """An emulated sweep is the same every time, so its one repeat is exact."""
        if found is None or not self.emulated:
            return found
        return allowance.allowing(Estimate.exact(found.value), self.error, surplus=surplus)


def _subject(points: pd.DataFrame, first: pd.DataFrame, errors: Mapping[str, float]) -> _Device:
    def distance(found: tuple[str, str]) -> tuple[bool, ...]:
        core, provenance = found
        return core != "esp32", core == "host", provenance != "measured", core != "cortex-m4"

    recorded = sorted(set(zip(points["core"], points["provenance"], strict=True)))
    core, provenance = min(recorded, key=distance, default=("", Provenance.MEASURED.value))
    points, first = (select(table, core=core, provenance=provenance) for table in (points, first))
    return _Device(provenance, errors.get(core, math.nan), points, throughputs(points), first)


def _gains(device: _Device, algorithms: Sequence[str], **bands: Band) -> Ratios:
    for algorithm, (operation, band), mhz in product(algorithms, bands.items(), CLOCKS_MHZ):
        rows = select(device.throughput, algorithm=algorithm, operation=operation, clock_mhz=mhz)
        ours = device.allowing(contrast(rows, "bytes_per_us", "accelerated", True, False))
        yield Comparison(f"throughput on/off, {algorithm} {operation}, {mhz} MHz", ours, band)


def _long_exponents_win(device: _Device) -> Ratios:
    for mhz, digits in product(CLOCKS_MHZ, (10, *range(100, 1001, 100))):
        rows = select(device.points, operation="growing", size=digits, clock_mhz=mhz)
        ours = device.allowing(contrast(rows, "time_s", "accelerated", False, True))
        band = above() if digits >= 100 else below()
        yield Comparison(f"time off/on, {digits} digits, {mhz} MHz", ours, band)


def _shapes(device: _Device) -> Ratios:
    for algorithm, operation, what, shape in (
        (AES, BOTH, "AES's slope, upper half/lower half", _bend),
        (SHA, "hash", "SHA-256's rise at new blocks/its whole rise", _share_in_steps),
    ):
        for name, where in device.settings(algorithm):
            rows = select(device.points, algorithm=algorithm, operation=operation, **where)
            curves = [curve.sort_values("size") for _, curve in rows.groupby("repeat")]
            shapes = [shape(c["size"].to_numpy(), c["time_s"].to_numpy()) for c in curves]
            ours = device.allowing(estimate(shapes), surplus=True)
            yield Comparison(f"{what}, {name}", ours, same())


def _bend(sizes: Any, times_s: Any) -> float:
    half = len(sizes) // 2
    parts = slice(None, half), slice(half, None)
    lower, upper = (np.polyfit(sizes[part], times_s[part], 1)[0] for part in parts)
    return float(upper / lower)


def _share_in_steps(sizes: Any, times_s: Any) -> float:
    """1 for a staircase, and a quarter for a straight line."""
    new_block = np.diff((sizes + _SHA_PADDING_BYTES - 1) // _SHA_BLOCK_BYTES) > 0
    return float(np.diff(times_s)[new_block].sum() / (times_s[-1] - times_s[0]))


def _size_hardly_matters(device: _Device) -> Ratios:
    for key, longest in zip(KEYS, (112, 240), strict=True):
        for name, where in device.settings(key):
            rows = select(device.points, algorithm=key, operation=BOTH, **where)
            ours = device.allowing(contrast(rows, "time_s", "size", longest, 16), surplus=True)
            yield Comparison(f"time at {longest} B/16 B, {key}, {name}", ours, same())


def _longer_key(device: _Device) -> Ratios:
    for name, where in device.settings(KEYS[0]):
        rows = select(device.throughput, operation=BOTH, **where)
        ours = device.allowing(contrast(rows, "time_s", "algorithm", KEYS[1], KEYS[0]))
        yield Comparison(f"time rsa-2048/rsa-1024, {name}", ours, about(6))


def _clock_scales(device: _Device) -> Ratios:
    whole = select(device.throughput, operation=[BOTH, "hash"])
    whole = whole.assign(per_cycle=whole["bytes_per_us"] / whole["clock_mhz"])
    for algorithm, on in product((AES, SHA, *KEYS), (False, True)):
        rows = select(whole, algorithm=algorithm, accelerated=on)
        ours = device.allowing(contrast(rows, "per_cycle", "clock_mhz", 240, 160))
        what = f"bytes a cycle at 240/160 MHz, {algorithm}, accelerator {'on' if on else 'off'}"
        yield Comparison(what, ours, same())


def _https_costs(device: _Device) -> Ratios:
    for mhz in CLOCKS_MHZ:
        rows = select(device.points, operation="post", clock_mhz=mhz, accelerated=False)
        ours = device.allowing(contrast(rows, "time_s", "algorithm", "https", "http"))
        yield Comparison(f"time https/http, {mhz} MHz", ours, about(27, 36))


def _accelerator_slows_https(device: _Device) -> Ratios:
    for mhz in CLOCKS_MHZ:
        rows = select(device.points, algorithm="https", clock_mhz=mhz)
        ours = device.allowing(contrast(rows, "time_s", "accelerated", True, False))
        yield Comparison(f"https time on/off, {mhz} MHz", ours, above())


def _first_call(device: _Device) -> Ratios:
    """The thesis sees the peak in its AES and RSA curves. An outlier is more than "the same"."""
    for algorithm in KEYS if device.emulated else (AES, *KEYS):
        for name, where in device.settings(algorithm):
            excess = select(device.first_calls, algorithm=algorithm, **where)["excess"]
            ours = device.allowing(estimate(excess), surplus=True)
            yield Comparison(f"first/second call, {algorithm}, {name}", ours, above(same().high))
