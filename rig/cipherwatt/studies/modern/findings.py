"""The study's sentences. Each is None where the bench has not recorded what it needs."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from cipherwatt.analysis.modern.costs import PostQuantum
from cipherwatt.analysis.stats import Estimate, select

NAMES = {
    "tls1.2": "TLS 1.2",
    "tls1.3": "TLS 1.3",
    "dtls1.2": "DTLS 1.2",
    "cortex-m0plus": "Cortex-M0+",
    "cortex-m4": "Cortex-M4",
    "aes-128-gcm": "AES-128-GCM",
    "aes-256-gcm": "AES-256-GCM",
    "aes-128-ccm-8": "AES-128-CCM-8",
    "aes-256-ccm-8": "AES-256-CCM-8",
    "chacha20-poly1305": "ChaCha20-Poly1305",
    "ascon-aead128": "Ascon-AEAD128",
    "wifi": "Wi-Fi",
    "ble": "BLE",
    "lora-sf7": "LoRa SF7",
    "lora-sf12": "LoRa SF12",
    "server": "Server",
    "client": "Client",
}


def server_time(
    ratios: pd.DataFrame, lead: str, changes: Mapping[str, tuple[str, str]]
) -> str | None:
    """`lead` starts the sentence, and `changes` has a phrase for each change and protocol."""
    parts = [
        f"{Estimate(row['value'], row['low'], row['high'])} {phrase}"
        for phrase, (change, protocol) in changes.items()
        for row in _records(ratios, change=change, protocol=protocol, side="server")
    ]
    return f"{lead} {listed(parts)}." if parts else None


def post_quantum_bytes(wire: pd.DataFrame) -> str | None:
    sizes = {row["change"]: row["value"] for row in _records(wire, protocol="tls1.3")}
    if not {"Baseline", "Post-quantum"} <= sizes.keys():
        return None
    return (
        f"With X25519MLKEM768 and an ML-DSA-65 certificate, a connection grows from "
        f"{sizes['Baseline']:,.0f} to {sizes['Post-quantum']:,.0f} measured bytes on the wire."
    )


def device_cycles(table: pd.DataFrame) -> str | None:
    sentences = []
    for protocol in ("tls1.2", "tls1.3"):
        rows = _records(table, core="cortex-m4", security_bits=128, protocol=protocol)
        millions = {row["kind"]: f"{row['cycles'] / 1e6:.3g} million" for row in rows}
        if {"PSK", "Certificate", "Certificate, resumed"} <= millions.keys():
            sentences.append(
                f"In {NAMES[protocol]} a Cortex-M4 spends {millions['Certificate']} "
                f"{rows[0]['provenance']} cycles on a handshake with a P-256 certificate, "
                f"{millions['Certificate, resumed']} on resuming its session, and "
                f"{millions['PSK']} on a handshake with a PSK."
            )
    return " ".join(sentences) or None


def memory(table: pd.DataFrame) -> str | None:
    if table.empty:
        return None
    flash, ram = (_span(table[f"{name}_bytes"] / 1024) for name in ("flash", "ram"))
    return (
        f"With record buffers of 2 KiB and no network stack, the images take {flash} KiB of "
        f"flash, and {ram} KiB of stack and heap."
    )


def ciphers(table: pd.DataFrame) -> str | None:
    sentences = []
    for gcm in _records(table, name="aes-128-gcm"):
        best = min(_records(table, device=gcm["device"]), key=lambda row: row["cycles_per_byte"])
        against = f", against {gcm['cycles_per_byte']:.0f} for AES-128-GCM"
        sentences.append(
            f"On the {NAMES.get(gcm['core'], gcm['core'])}, {NAMES[best['name']]} seals a byte "
            f"in the fewest {gcm['provenance']} cycles: {best['cycles_per_byte']:.0f}"
            f"{against * (best['name'] != gcm['name'])}."
        )
    return " ".join(sentences) or None


def post_quantum_device(additions: Sequence[PostQuantum]) -> str | None:
    parts = [
        f"{a.scheme.upper()} takes {a.cycles['cortex-m4'] / 1e6:.2g} million published cycles "
        f"and adds {a.extra_sent_bytes + a.extra_received_bytes:,.0f} measured bytes"
        for a in additions
        if a.security_bits == 192 and not a.mutual
    ]
    return f"For a Cortex-M4 client, {'; '.join(parts)}." if parts else None


def estimate_error(compared: pd.DataFrame, kind: str, subject: str) -> str | None:
    rows = select(compared, kind=kind)
    if rows.empty:
        return None
    radios = rows.groupby("radio", sort=False)["value"]
    energies = [f"{_span(ratios)} on {NAMES.get(str(r), str(r))}" for r, ratios in radios]
    return (
        f"For {subject}, the real cost over the estimate is "
        f"{_span(rows['bytes'] / rows['estimated_bytes'])} in bytes and "
        f"{_span(rows['cycles'] / rows['estimated_cycles'])} in cycles, with the operations at "
        f"their {rows['estimate_inputs'].iloc[0]} costs. In modelled energy it is "
        f"{listed(energies)}."
    )


def listed(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


def _records(table: pd.DataFrame, **where: Any) -> list[dict[Any, Any]]:
    return select(table, **where).to_dict("records")


def _span(values: "pd.Series[float]") -> str:
    """Near 1 it takes two decimals to tell a ratio from none."""
    ends = (f"{end:.{(end < 10) + (end < 2)}f}" for end in map(float, (values.min(), values.max())))
    return " to ".join(dict.fromkeys(ends))
