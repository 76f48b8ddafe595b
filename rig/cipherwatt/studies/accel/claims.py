"""Claims A1 to A11, each as the ratios that it asserts, on the device nearest to an ESP32."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from cipherwatt.analysis import claims
from cipherwatt.analysis.claims import Band, Comparison, Judgement, about, above, below, same
from cipherwatt.analysis.model_error import Allowance
from cipherwatt.analysis.stats import Estimate, estimate, select
from cipherwatt.analysis.tables import contrast
from cipherwatt.base.labels import Basis, Provenance
from cipherwatt.runs.tables import Tables
from cipherwatt.studies.accel import times
from cipherwatt.studies.accel.design import LONGEST_BYTES
from cipherwatt.studies.accel.times import BOTH, CLOCKS_MHZ, CODE_PATHS, once, throughputs
from cipherwatt.studies.model_error import UNKNOWN

AES, SHA, KEYS = "aes-128-cbc", "sha-256", ("rsa-1024", "rsa-2048")
_SHA_BLOCK_BYTES, _SHA_PADDING_BYTES = 64, 9
_ACCELERATOR = "Only an ESP32 has this accelerator."
_CLOCK = "Emulated time is cycles over the clock, so a stand-in agrees by construction."
_NETWORK = "A POST's time depends on the device's Wi-Fi and TCP."
_COLD_AES = "AES, since an emulator has no cache to be cold"

Ratios = Iterator[Comparison]


def judge(tables: Tables, errors: Mapping[str, float]) -> list[Judgement]:
    cells = tables.read("cells")
    samples = times.samples(cells, tables.read("rows"), tables.read("connections"))
    return judge_accel(times.per_repeat(samples), times.first_calls(cells), errors, tables.basis)


def judge_accel(
    points: pd.DataFrame, first_calls: pd.DataFrame, errors: Mapping[str, float], basis: Basis
) -> list[Judgement]:
    """The verdicts, allowing for `errors`, the cycle model's `Allowance` by core."""
    device, *others = _subjects(points, first_calls, errors)

    def on_any(claim: str, test: Callable[[_Subject], Ratios]) -> Judgement:
        beside = (other.judge(claim, test(other), Basis.STAND_IN) for other in others)
        return claims.nearest(device.judge(claim, test(device), basis), *beside)

    def on_esp32(claim: str, found: Ratios, why: str = _ACCELERATOR) -> Judgement:
        judgement = claims.needs_hardware(device.judge(claim, found, basis), why)
        return judgement if judgement.deciding.ours else claims.on("", judgement)

    first_call = on_any("A11", _first_call)
    if first_call.provenance == Provenance.EMULATED:
        first_call = claims.partly_needs_hardware(first_call, _COLD_AES)
    return [
        on_esp32("A1", _gains(device, [AES], encrypt=about(3.11, 3.58), decrypt=about(3.11, 3.58))),
        on_esp32("A2", _gains(device, [SHA], hash=about(2.65, 2.81))),
        on_esp32("A3", _gains(device, KEYS, encrypt=about(0.28, 0.6), decrypt=about(2.49, 2.87))),
        on_esp32("A4", _long_exponents_win(device)),
        on_any("A5", _shapes),
        on_any("A6", _size_hardly_matters),
        on_any("A7", _longer_key),
        on_esp32("A8", _clock_scales(device), _CLOCK),
        on_esp32("A9", _https_costs(device), _NETWORK),
        on_esp32("A10", _accelerator_slows_https(device)),
        first_call,
    ]


@dataclass(frozen=True)
class _Subject:
    core: str
    provenance: str
    error: Allowance
    points: pd.DataFrame
    throughput: pd.DataFrame
    first_calls: pd.DataFrame

    @property
    def emulated(self) -> bool:
        return self.provenance == Provenance.EMULATED

    def judge(self, claim: str, found: Ratios, basis: Basis) -> Judgement:
        note = UNKNOWN if self.emulated and math.isnan(self.error) else ""
        judgement = claims.judge(claim, found, self.provenance, basis, note)
        if self.core == "host":  # The report names it, by the recording machine's architecture.
            return judgement
        return claims.on(f"emulated {self.core}" if self.emulated else self.core, judgement)

    def settings(self, algorithm: str) -> Iterator[tuple[str, dict[str, Any]]]:
        """Each one recorded, with its name."""
        rows = once(select(self.points, algorithm=algorithm))
        found = rows[["platform", "accelerated", "accelerator"]].drop_duplicates()
        for platform, on, path in found.to_numpy().tolist() or [("no device", False, "none")]:
            name = f"{platform}, {CODE_PATHS.get(path, path)}"
            yield name, {"platform": platform, "accelerated": on}

    def widened(self, found: Estimate | None, *, surplus: bool = False) -> Estimate | None:
        """A ratio with its allowance. An emulated sweep never varies, so one is exact."""
        if found is None or not self.emulated:
            return found
        return self.error.on_ratio(Estimate.exact(found.value), surplus=surplus)


def _subjects(
    points: pd.DataFrame, first: pd.DataFrame, errors: Mapping[str, float]
) -> Iterator[_Subject]:
    """Each recorded device, the nearest to an ESP32 first. Without any, one that has no data."""

    def distance(found: tuple[str, str]) -> tuple[bool, ...]:
        core, provenance = found
        return core != "esp32", core == "host", provenance != "measured", core != "cortex-m4"

    recorded = sorted(set(zip(points["core"], points["provenance"], strict=True)))
    for core, provenance in sorted(recorded, key=distance) or [("", Provenance.MEASURED.value)]:
        own, calls = (select(table, core=core, provenance=provenance) for table in (points, first))
        error = Allowance.of(errors.get(core, math.nan))
        yield _Subject(core, provenance, error, own, throughputs(own), calls)


def _gains(device: _Subject, algorithms: Sequence[str], **bands: Band) -> Ratios:
    for algorithm, (operation, band), mhz in product(algorithms, bands.items(), CLOCKS_MHZ):
        rows = select(device.throughput, algorithm=algorithm, operation=operation, clock_mhz=mhz)
        ours = device.widened(contrast(rows, "bytes_per_us", "accelerated", True, False))
        yield Comparison(f"throughput on/off, {algorithm} {operation}, {mhz} MHz", ours, band)


def _long_exponents_win(device: _Subject) -> Ratios:
    for mhz, digits in product(CLOCKS_MHZ, (10, *range(100, 1001, 100))):
        rows = select(device.points, operation="growing", size=digits, clock_mhz=mhz)
        ours = device.widened(contrast(rows, "time_s", "accelerated", False, True))
        band = above() if digits >= 100 else below()
        yield Comparison(f"time off/on, {digits} digits, {mhz} MHz", ours, band)


def _shapes(device: _Subject) -> Ratios:
    for algorithm, operation, what, shape in (
        (AES, BOTH, "AES's slope, upper half/lower half", _bend),
        (SHA, "hash", "SHA-256's rise at new blocks/its whole rise", _share_in_steps),
    ):
        for name, where in device.settings(algorithm):
            rows = select(device.points, algorithm=algorithm, operation=operation, **where)
            curves = [curve.sort_values("size") for _, curve in rows.groupby("repeat")]
            shapes = [shape(c["size"].to_numpy(), c["time_s"].to_numpy()) for c in curves]
            ours = device.widened(estimate(shapes), surplus=True)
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


def _size_hardly_matters(device: _Subject) -> Ratios:
    for key in KEYS:
        longest = LONGEST_BYTES[key]
        for name, where in device.settings(key):
            rows = select(device.points, algorithm=key, operation=BOTH, **where)
            ours = device.widened(contrast(rows, "time_s", "size", longest, 16), surplus=True)
            yield Comparison(f"time at {longest} B/16 B, {key}, {name}", ours, same())


def _longer_key(device: _Subject) -> Ratios:
    for name, where in device.settings(KEYS[0]):
        rows = select(device.throughput, operation=BOTH, **where)
        ours = device.widened(contrast(rows, "time_s", "algorithm", KEYS[1], KEYS[0]))
        yield Comparison(f"time rsa-2048/rsa-1024, {name}", ours, about(6))


def _clock_scales(device: _Subject) -> Ratios:
    whole = select(device.throughput, operation=[BOTH, "hash"])
    whole = whole.assign(per_cycle=whole["bytes_per_us"] / whole["clock_mhz"])
    for algorithm, on in product((AES, SHA, *KEYS), (False, True)):
        rows = select(whole, algorithm=algorithm, accelerated=on)
        ours = device.widened(contrast(rows, "per_cycle", "clock_mhz", 240, 160))
        what = f"bytes a cycle at 240/160 MHz, {algorithm}, accelerator {'on' if on else 'off'}"
        yield Comparison(what, ours, same())


def _https_costs(device: _Subject) -> Ratios:
    for mhz in CLOCKS_MHZ:
        rows = select(device.points, operation="post", clock_mhz=mhz, accelerated=False)
        ours = device.widened(contrast(rows, "time_s", "algorithm", "https", "http"))
        yield Comparison(f"time https/http, {mhz} MHz", ours, about(27, 36))


def _accelerator_slows_https(device: _Subject) -> Ratios:
    for mhz in CLOCKS_MHZ:
        rows = select(device.points, algorithm="https", clock_mhz=mhz)
        ours = device.widened(contrast(rows, "time_s", "accelerated", True, False))
        yield Comparison(f"https time on/off, {mhz} MHz", ours, above())


def _first_call(device: _Subject) -> Ratios:
    """The thesis sees the peak in its AES and RSA curves. An outlier is more than "the same"."""
    for algorithm in KEYS if device.emulated else (AES, *KEYS):
        for name, where in device.settings(algorithm):
            excess = select(device.first_calls, algorithm=algorithm, **where)["excess"]
            ours = device.widened(estimate(excess), surplus=True)
            yield Comparison(f"first/second call, {algorithm}, {name}", ours, above(same().high))
