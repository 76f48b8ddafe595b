"""What a captured connection must show, to be a transaction of one of this study's cells."""

from collections.abc import Iterator, Mapping
from typing import Any

from cipherwatt.base.text import binary_size

Fields = Mapping[Any, Any]

_KEYS = {"rsa": "RSA-2048", "ecdsa": "P-256"}
_KEY_EXCHANGE_BYTES = {"rsa": range(329, 334), "ecdsa": range(139, 150)}
"""Of a ServerKeyExchange on P-256, whose signature gives the size of the certificate's key."""
_HEADERS_BYTES, _FRAMING = 2000, 1.25
"""Generous bounds on a request and a response's headers, and on the frames around a payload."""
_GZIP_SHOWS_FROM = 4096


def negotiation(security: str) -> dict[str, str]:
    """What the study's connections agree on, by the fields of a `Connection`."""
    suite = f"TLS_ECDHE_{security.upper()}_WITH_AES_128_GCM_SHA256"
    return {"tls_version": "TLS 1.2", "cipher_suite": suite, "group": "secp256r1"}


def contradictions(cell: Fields, connection: Fields) -> Iterator[str]:
    """What the connection used that the cell does not."""
    protocol, version = connection["protocol"], connection["tls_version"]
    if cell["security"] == "http":
        yield from [version or protocol] * (protocol not in ("HTTP", "TCP"))
        return
    if protocol not in ("TLS", "TCP"):
        yield version or protocol
        return
    if connection["resumed"]:
        yield "a resumed session"
    for field, wanted in negotiation(cell["security"]).items():
        if connection[field] not in (None, wanted):
            yield connection[field]


def other_credentials(cell: Fields, steps: Mapping[str, int | None]) -> Iterator[str]:
    """From the size of each handshake message, once suite and group are known to be right."""
    if "CertificateVerify" in steps:
        yield "a client's certificate"
    if (size := steps.get("ServerKeyExchange")) and size not in _KEY_EXCHANGE_BYTES[
        cell["security"]
    ]:
        yield f"a key other than {_KEYS[cell['security']]} (a ServerKeyExchange of {size} B)"


def unseen(cell: Fields, connection: Fields) -> list[str]:
    """What the cell asks for, and the connection does not show."""
    if cell["security"] == "http":
        return ["HTTP"] * (connection["protocol"] != "HTTP")
    names = {"tls_version": "the TLS version", "cipher_suite": "the suite", "group": "the group"}
    names |= {"resumed": "a full handshake"}
    return [name for field, name in names.items() if connection[field] is None]


def too_short(cell: Fields, server_bytes: float) -> str | None:
    if cell["gzip"] or server_bytes >= cell["payload_bytes"]:
        return None
    return (
        f"the server sends at most {server_bytes:,.0f} B a connection, which cannot hold "
        f"{binary_size(cell['payload_bytes'])} without gzip"
    )


def too_long(cell: Fields, payload_bytes: float) -> str | None:
    """Only a doubt: headers have no limit, and some data does not compress."""
    size = cell["payload_bytes"]
    said = f"a connection's payload frames have {payload_bytes:,.0f} B in the median"
    if payload_bytes > _FRAMING * size + _HEADERS_BYTES:
        return f"{said}, too many for one request of {binary_size(size)}"
    if cell["gzip"] and size >= _GZIP_SHOWS_FROM and payload_bytes > size:
        return f"{said}, too many for {binary_size(size)} with gzip"
    return None
