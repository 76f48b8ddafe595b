"""What can be chosen: a gateway's settings, and a device's handshakes and ciphers."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from cryptography.hazmat.primitives.ciphers.aead import AESCCM, AESGCM, ChaCha20Poly1305

PROTOCOLS = ("tls1.2", "dtls1.2", "tls1.3")
SIGNATURES = {
    "rsa": "rsa_pss_rsae_sha256",
    "ecdsa": "ecdsa_secp256r1_sha256",
    "ed25519": "ed25519",
    "ml-dsa-44": "mldsa44",
    "ml-dsa-65": "mldsa65",
    "ml-dsa-87": "mldsa87",
}
"""The scheme with which each kind signs a handshake, as IANA names it."""
_CURVE_BITS = {128: 256, 192: 384, 256: 521}
_PROTOCOL_DEFINES = {"dtls1.2": "DTLS", "tls1.3": "TLS13"}


class Setting(NamedTuple):
    protocol: str = "tls1.3"
    mode: str = "full"
    """A handshake that is `full` or `resumed` for each request, or `keep-alive` for none."""
    group: str = "P-256"
    certificate: str = "ecdsa"
    mutual: bool = False

    @property
    def version(self) -> str:
        return self.protocol.replace("tls", "TLSv")


class AeadOption(NamedTuple):
    workload: str
    key_bits: int
    tag_bytes: int
    reference: Callable[[bytes], AESGCM | AESCCM | ChaCha20Poly1305] | None


CIPHERS = {
    "aes-128-gcm": AeadOption("aes_gcm", 128, 16, AESGCM),
    "aes-256-gcm": AeadOption("aes_gcm", 256, 16, AESGCM),
    "aes-128-ccm-8": AeadOption("aes_ccm_8", 128, 8, partial(AESCCM, tag_length=8)),
    "aes-256-ccm-8": AeadOption("aes_ccm_8", 256, 8, partial(AESCCM, tag_length=8)),
    "chacha20-poly1305": AeadOption("chacha", 256, 16, ChaCha20Poly1305),
    "ascon-aead128": AeadOption("ascon", 128, 16, None),
}


@dataclass(frozen=True)
class HandshakeOption:
    """With what Mbed TLS and OpenSSL each call it."""

    protocol: str
    keying: str
    """`psk`, `ecdhe-psk` or `ecdhe-ecdsa`."""
    security_bits: int
    mutual: bool

    @property
    def certificates(self) -> bool:
        return self.keying == "ecdhe-ecdsa"

    @property
    def curve_bits(self) -> int | None:
        return None if self.keying == "psk" else _CURVE_BITS[self.security_bits]

    @property
    def aead(self) -> str:
        """AES-GCM, unless OpenSSL lacks it: for ECDHE-PSK in 1.2, and with a long PSK in 1.3."""
        long_psk = not self.certificates and self.security_bits > 128
        if long_psk if self.protocol == "tls1.3" else self.keying == "ecdhe-psk":
            return "chacha20-poly1305"
        return "aes-128-gcm" if self.security_bits == 128 else "aes-256-gcm"

    @property
    def suite(self) -> str:
        """IANA's name."""
        keying = "" if self.protocol == "tls1.3" else f"{self.keying}-with-"
        digest = "sha384" if self.aead == "aes-256-gcm" else "sha256"
        return f"tls-{keying}{self.aead}-{digest}".upper().replace("-", "_")

    @property
    def openssl_suite(self) -> str:
        if self.protocol == "tls1.3":
            return self.suite
        name = self.suite.removeprefix("TLS_").replace("WITH_", "").replace("AES_", "AES")
        return name.replace("POLY1305_SHA256", "POLY1305").replace("_", "-")

    @property
    def defines(self) -> dict[str, str | int]:
        """For firmware/apps/handshake/config.h."""
        suite = self.suite.replace("TLS", "TLS1_3") if self.protocol == "tls1.3" else self.suite
        wanted = {
            "CURVE": self.curve_bits,
            "CERTIFICATES": self.certificates,
            "CHACHA": "CHACHA" in suite,
            "SHA384": "SHA384" in suite,
            **{define: self.protocol == name for name, define in _PROTOCOL_DEFINES.items()},
        }
        chosen = {define: int(value) for define, value in wanted.items() if value}
        return {**chosen, "MBEDTLS_SSL_CIPHERSUITES": f"MBEDTLS_{suite}"}

    def key_exchange(self, resumed: bool) -> str:
        fresh = self.curve_bits and (self.protocol == "tls1.3" or not resumed)
        return f"P-{self.curve_bits}" if fresh else "none"
