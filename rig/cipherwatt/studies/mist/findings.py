"""Sentences built from the data, for the notebook and the paper. Each is None without its data."""

import pandas as pd

from cipherwatt.analysis.mist.claims import STATED_EXCESS, Requests
from cipherwatt.analysis.mist.keys import PAYLOADS, SWEPT, printed
from cipherwatt.analysis.mist.transactions import TYPICAL
from cipherwatt.analysis.stats import select


def keys(requests: Requests) -> str | None:
    both, device = (
        requests.ratio(column, "key", "rsa3072", "secp256r1") for column in ("total_j", "server_j")
    )
    return (
        f"At 128 bits, with ECDHE on P-256, RSA costs {both} times the energy of secp256r1 for "
        f"gateway and device together, and {device} times for the device alone."
        if both and device
        else None
    )


def device_share(requests: Requests) -> str | None:
    typical = select(requests.table, pairing="gateway-device", key="secp256r1", **TYPICAL)
    shares = (typical["server_j"] / typical["total_j"]).dropna()
    if shares.empty:
        return None
    return (
        "The gateway's energy includes its idle power while it waits, and with secp256r1 the "
        f"device accounts for {shares.mean():.1%} of the sum."
    )


def ecdhe(requests: Requests) -> str | None:
    fixed, matched = (
        requests.ratio("total_j", "key", "brainpoolP256r1", "rsa3072", ecdhe=choice)
        for choice in ("p256", "matched")
    )
    return (
        f"The Brainpool curve bp256r1 costs {fixed} times the energy of RSA-3072 with ECDHE on "
        f"P-256, and {matched} times with ECDHE matched to the key."
        if fixed and matched
        else None
    )


def nist_optimisation(requests: Requests) -> str | None:
    on, off = (
        requests.ratio("server_j", "key", "secp256r1", "secp224r1", ecdhe="matched", nist_optim=n)
        for n in (True, False)
    )
    gain = requests.ratio("server_j", "nist_optim", False, True, key="secp256r1")
    return (
        f"With secp256r1, turning the NIST optimisation off multiplies the device's energy by "
        f"{gain}. With ECDHE on each key's own curve, secp256r1 costs {on} times as much as "
        f"secp224r1 with the optimisation, and {off} times without it."
        if on and off and gain
        else None
    )


def payload(requests: Requests) -> str | None:
    both, device = (
        requests.ratio(column, "payload_bytes", PAYLOADS[-1], PAYLOADS[0], key=SWEPT[1])
        for column in ("total_j", "server_j")
    )
    return (
        f"With {SWEPT[1]}, a payload of 8 KiB costs {both} times the energy of one of 32 B for "
        f"gateway and device together, and {device} times for the device alone."
        if both and device
        else None
    )


def pairings(requests: Requests) -> str | None:
    rsa, ecdsa = (
        requests.ratio("request_s", "pairing", "device-device", "gateway-device", key=key)
        for key in ("rsa2048", "secp256r1")
    )
    return (
        f"A request from a second device takes {rsa} times as long as one from the gateway with "
        f"RSA-2048, and {ecdsa} times with secp256r1."
        if rsa and ecdsa
        else None
    )


def dearest_messages(lined_up: pd.DataFrame) -> str | None:
    counted = select(lined_up, provenance="emulated")
    if counted.empty:
        return None
    return " ".join(
        f"With {printed(str(key))}, the dearest message is {_dearest(steps, 'client')} and "
        f"{_dearest(steps, 'server')}."
        for key, steps in counted.groupby("key", observed=True)
    )


def _dearest(steps: pd.DataFrame, side: str) -> str:
    own = select(steps, side=side)
    top = own.nlargest(1, "cycles").iloc[0]
    share = top["cycles"] / own["cycles"].sum()
    return f"{top['message']} for the {side} ({share:.0%} of its cycles)"


def first_call(steps: pd.DataFrame) -> str | None:
    chosen = select(steps, test="load", key="rsa2048", side="server", nist_optim=True, ecdhe="p256")
    if chosen.empty:
        return None
    totals = chosen.groupby(["first_call", "trial", "transaction"])["cycles"].sum()
    later, first = totals.groupby("first_call").mean()
    return (
        f"A server's first RSA-2048 transaction takes {first / later - 1:.0%} more cycles than "
        "later ones, because it also makes the key's blinding values."
    )


def errata(table3: pd.DataFrame) -> dict[str, str]:
    excess = table3["window_excess_percent"]
    return {
        "Section 5": (
            "The conclusion names two AES-128-CBC suites, but section 3.3 chose the GCM ones and "
            "gave its reason. We follow section 3.3."
        ),
        "Section 4.1": (
            "The server's big-number accelerator was on for RSA-1024 and RSA-2048, and off for "
            "RSA-3072, RSA-4096 and every curve. Comparisons across key sizes, and of RSA with "
            "the curves at 80 and 112 bits, therefore mix the key with the accelerator."
        ),
        "Table 3": (
            f"Its {len(excess)} values add up to {excess.sum():.3f}%, a mean of "
            f"{excess.mean():.4f}%, where the text gives {STATED_EXCESS:.3%}. Rounding in the "
            "table could explain that, and no conclusion changes."
        ),
        "Table 4": (
            "Its caption says device to device, but section 4.4.2 measured each device against a "
            "Python peer. Two of its four delays are that peer's."
        ),
    }
