"""A key, its certificate and the authority that signed it, from a seed. For benchmarking only.

The DER is put together here because `cryptography` cannot hold a key on every curve that we need.
"""

import base64
import random
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, padding
from cryptography.hazmat.primitives.serialization import (
    Encoding,
    NoEncryption,
    PrivateFormat,
    PublicFormat,
)

from cipherwatt.lab.net import _koblitz
from cipherwatt.lab.net.certificates import HOSTNAME, PrivateKey, ec_key, rsa_key

_CURVES: dict[str, Callable[[], ec.EllipticCurve]] = {
    "secp192r1": ec.SECP192R1,
    "secp224r1": ec.SECP224R1,
    "secp256k1": ec.SECP256K1,
    "secp256r1": ec.SECP256R1,
    "brainpoolP256r1": ec.BrainpoolP256R1,
    "secp384r1": ec.SECP384R1,
    "secp521r1": ec.SECP521R1,
}
_BOOLEAN, _INTEGER, _BITS, _OCTETS, _NULL, _OID, _TIME, _SEQUENCE = 1, 2, 3, 4, 5, 6, 0x17, 0x30
_EXPLICIT = 0xA0
_RSA_SHA256 = "2a864886f70d01010b"
_EC, _ECDSA_SHA256 = "2a8648ce3d0201", "2a8648ce3d040302"
_BASIC_CONSTRAINTS, _ALTERNATIVE_NAME = "551d13", "551d11"
_AUTHORITY = "authority"


@dataclass(frozen=True)
class Identity:
    """All in DER. The authority has the same key under another name: a client pays the same to
    check its signature, and only one RSA key has to be found."""

    name: str
    """Such as rsa2048 or secp256r1."""
    key: bytes
    certificate: bytes
    authority: bytes

    @property
    def curve(self) -> str | None:
        return None if self.name.startswith("rsa") else self.name

    def pem(self) -> dict[str, bytes]:
        """The three files that OpenSSL wants, by name."""
        return {
            f"{self.name}.key": _pem("PRIVATE KEY", self.key),
            f"{self.name}.crt": _pem("CERTIFICATE", self.certificate),
            f"{self.name}.authority.crt": _pem("CERTIFICATE", self.authority),
        }


@dataclass(frozen=True)
class _Signer:
    private: bytes
    public: bytes
    algorithm: bytes
    sign: Callable[[bytes], bytes]


@cache
def identity(name: str, seed: int) -> Identity:
    """For `HOSTNAME`."""
    if name in _koblitz.CURVES:
        signer = _koblitz_signer(name, seed)
    elif name in _CURVES:
        signer = _signer(ec_key(_CURVES[name](), seed))
    else:
        signer = _signer(rsa_key(int(name.removeprefix("rsa")), seed))
    host = x509.SubjectAlternativeName([x509.DNSName(HOSTNAME)]).public_bytes()
    is_authority = x509.BasicConstraints(ca=True, path_length=None).public_bytes()
    return Identity(
        name,
        signer.private,
        _certificate(signer, 2, HOSTNAME, _oid(_ALTERNATIVE_NAME) + _der(_OCTETS, host)),
        _certificate(
            signer,
            1,
            _AUTHORITY,
            _oid(_BASIC_CONSTRAINTS) + _der(_BOOLEAN, b"\xff") + _der(_OCTETS, is_authority),
        ),
    )


def _signer(key: PrivateKey) -> _Signer:
    private = key.private_bytes(Encoding.DER, PrivateFormat.PKCS8, NoEncryption())
    public = key.public_key().public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)
    if isinstance(key, ec.EllipticCurvePrivateKey):
        ecdsa = ec.ECDSA(hashes.SHA256(), deterministic_signing=True)
        sign = partial(key.sign, signature_algorithm=ecdsa)
        return _Signer(private, public, _der(_SEQUENCE, _oid(_ECDSA_SHA256)), sign)
    sign = partial(key.sign, padding=padding.PKCS1v15(), algorithm=hashes.SHA256())
    return _Signer(private, public, _der(_SEQUENCE, _oid(_RSA_SHA256), _der(_NULL)), sign)


def _koblitz_signer(name: str, seed: int) -> _Signer:
    curve = _koblitz.CURVES[name]
    secret = random.Random(f"ec {seed} {name}").randrange(1, curve.order)
    kind = _der(_SEQUENCE, _oid(_EC), _oid(curve.oid))
    point = _der(_BITS, b"\0", curve.public_point(secret))
    scalar = _der(_OCTETS, secret.to_bytes((curve.order.bit_length() + 7) // 8))
    sec1 = _der(_SEQUENCE, _der(_INTEGER, b"\1"), scalar, _der(_EXPLICIT + 1, point))
    return _Signer(
        private=_der(_SEQUENCE, _der(_INTEGER, b"\0"), kind, _der(_OCTETS, sec1)),
        public=_der(_SEQUENCE, kind, point),
        algorithm=_der(_SEQUENCE, _oid(_ECDSA_SHA256)),
        sign=partial(curve.sign, secret),
    )


def _certificate(signer: _Signer, serial: int, subject: str, extension: bytes) -> bytes:
    """RFC 5280, section 4.1."""
    body = _der(
        _SEQUENCE,
        _der(_EXPLICIT, _der(_INTEGER, b"\2")),
        _der(_INTEGER, bytes([serial])),
        signer.algorithm,
        _name(_AUTHORITY),
        _der(_SEQUENCE, _der(_TIME, b"200101000000Z"), _der(_TIME, b"490101000000Z")),
        _name(subject),
        signer.public,
        _der(_EXPLICIT + 3, _der(_SEQUENCE, _der(_SEQUENCE, extension))),
    )
    return _der(_SEQUENCE, body, signer.algorithm, _der(_BITS, b"\0", signer.sign(body)))


def _name(common: str) -> bytes:
    return x509.Name.from_rfc4514_string(f"CN={common},O=cipherwatt benchmark").public_bytes()


def _oid(encoded: str) -> bytes:
    return _der(_OID, bytes.fromhex(encoded))


def _der(tag: int, *parts: bytes) -> bytes:
    content = b"".join(parts)
    length = len(content).to_bytes(1 if len(content) < 256 else 2)
    prefix = b"" if len(content) < 128 else bytes([0x80 + len(length)])
    return bytes([tag]) + prefix + length + content


def _pem(label: str, der: bytes) -> bytes:
    lines = textwrap.wrap(base64.b64encode(der).decode(), 64)
    return "\n".join([f"-----BEGIN {label}-----", *lines, f"-----END {label}-----\n"]).encode()
