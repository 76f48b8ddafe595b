"""Claims M1 to M9, each as the ratios that it asserts.

The paper does not name its ECDHE curve, so a claim about keys must hold with both choices.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import product
from typing import Any

import pandas as pd

from cipherwatt.analysis import allowance, claims
from cipherwatt.analysis.claims import Band, Comparison, Judgement, about, below, same
from cipherwatt.analysis.mist.keys import LEVELS, PAYLOADS, SWEPT, printed
from cipherwatt.analysis.mist.transactions import TYPICAL
from cipherwatt.analysis.stats import Estimate, estimate, select
from cipherwatt.analysis.tables import contrast
from cipherwatt.labels import Basis

STATED_EXCESS = 0.011e-2
_RSA = {LEVELS[key]: key for key in LEVELS if key.startswith("rsa")}
_SECP = [key for key in LEVELS if key.startswith("secp")]

KEY_CLAIMS: dict[str, tuple[Band, list[tuple[str, str]]]] = {
    "M1": (below(), [(key, _RSA[LEVELS[key]]) for key in _SECP if LEVELS[key] in _RSA]),
    "M2": (about(2), [("rsa3072", "secp256r1"), ("rsa3072", "secp256k1")]),
    "M3": (below(), [("secp256r1", "secp224r1")]),
    "M4": (about(2), [("brainpoolP256r1", "rsa3072")]),
    "M5": (below(), [("secp521r1", "rsa3072")]),
    "M8": (same(), [(f"secp{bits}r1", f"secp{bits}k1") for bits in (192, 224, 256)]),
}
"""The band, and the pairs of keys whose energies must have a ratio in it."""


@dataclass(frozen=True)
class Requests:
    """`transactions.per_request`, and the cycle model's relative error: NaN if it is unknown."""

    table: pd.DataFrame
    model_error: float

    @property
    def error(self) -> float:
        return self.model_error if (self.table["time_provenance"] == "emulated").any() else 0.0

    def ratio(
        self, column: str, factor: str, over: Any, under: Any, **where: Any
    ) -> Estimate | None:
        """Two payloads have the same handshake, so only what the larger adds can be in error."""
        fixed = {"pairing": "gateway-device"} | TYPICAL | where
        fixed.pop(factor, None)
        found = contrast(self.table, column, factor, over, under, **fixed)
        return allowance.allowing(found, self.error, surplus=factor == "payload_bytes")


Test = Callable[[Requests], Iterator[Comparison]]


def judge_mist(
    at_idle_w: Callable[[float | None], pd.DataFrame],
    cells: pd.DataFrame,
    model_error: float,
    basis: Basis,
) -> list[Judgement]:
    """`at_idle_w` is `per_request` at the gateway's own idle power (None) or at another."""
    requests_at = cache(lambda idle_w: Requests(at_idle_w(idle_w), model_error))
    requests = requests_at(None)
    labels = set(select(requests.table, pairing="gateway-device")["energy_provenance"])
    joules = "measured" if labels == {"measured"} else "modelled"
    note = allowance.remark(requests.error)

    def on_energy(claim: str, test: Test) -> Judgement:
        found = claims.judge(claim, list(test(requests)), joules, basis, note)
        return claims.across_idle_power(found, lambda idle_w: list(test(requests_at(idle_w))))

    tests: dict[str, Test] = {claim: partial(_between_keys, claim) for claim in KEY_CLAIMS}
    tests |= {"M6": _payload_hardly_matters, "M7": _device_to_device}
    return [*(on_energy(claim, tests[claim]) for claim in sorted(tests)), _window(cells, basis)]


def key_ratios(requests: Requests) -> pd.DataFrame:
    """The ratios of `KEY_CLAIMS` for both sides and for the device alone, under each condition."""
    rows = [
        {"claim": claim, "ratio": f"{printed(over)}/{printed(under)}", "quantity": column}
        | {"ecdhe": ecdhe, "nist_optim": nist_optim, **vars(found)}
        for claim, (_, pairs) in KEY_CLAIMS.items()
        for (over, under), column in product(pairs, ("total_j", "server_j"))
        for nist_optim, ecdhe in product((True, False), ("p256", "matched"))
        if (found := requests.ratio(column, "key", over, under, ecdhe=ecdhe, nist_optim=nist_optim))
    ]
    if not rows:
        return pd.DataFrame()
    first = select(requests.table, pairing="gateway-device").iloc[0]
    return pd.DataFrame(rows).assign(
        provenance=first["energy_provenance"], profile=first["profile"]
    )


def _between_keys(claim: str, requests: Requests) -> Iterator[Comparison]:
    band, pairs = KEY_CLAIMS[claim]
    for (over, under), ecdhe in product(pairs, ("p256", "matched")):
        ours = requests.ratio("total_j", "key", over, under, ecdhe=ecdhe)
        yield Comparison(f"{over}/{under}, ECDHE {ecdhe}", ours, band)


def _payload_hardly_matters(requests: Requests) -> Iterator[Comparison]:
    smallest = PAYLOADS[0]
    for key, size in product(SWEPT, PAYLOADS[1:-1]):
        ours = requests.ratio("total_j", "payload_bytes", size, smallest, key=key)
        yield Comparison(f"{size} B/{smallest} B, {key}", ours, same())


def _device_to_device(requests: Requests) -> Iterator[Comparison]:
    """ "Up to" and "as little as" speak of the most extreme key."""
    for column, extreme, band in (("total_j", max, about(3)), ("requests_per_s", min, about(0.2))):
        found = {
            key: requests.ratio(column, "pairing", "device-device", "gateway-device", key=key)
            for key in LEVELS
        }
        known = {key: ours for key, ours in found.items() if ours}
        what = f"device-device/gateway-device {'energy' if column == 'total_j' else 'throughput'}"
        if len(known) < len(found):
            yield Comparison(what, None, band)
        else:
            key = extreme(known, key=lambda key: known[key].value)
            yield Comparison(f"{what}, {key}", known[key], band)


def _window(cells: pd.DataFrame, basis: Basis) -> Judgement:
    trials = select(cells, pairing="gateway-device", test="load", device_provenance="measured")
    excess = trials["device_window_excess"] if len(trials) else pd.Series([], dtype=float)
    # The paper takes the arithmetic mean over its keys, so each repeat gives one such mean.
    means = excess.groupby(trials["repeat"]).mean() if len(trials) else excess
    ours = Comparison(
        "window excess/0.011%", estimate(means.astype(float) / STATED_EXCESS), about(1)
    )
    return claims.needs_hardware(
        claims.judge("M9", [ours], "measured", basis),
        "It depends on the meter's service, and on how long a real device takes for 100 requests.",
    )
