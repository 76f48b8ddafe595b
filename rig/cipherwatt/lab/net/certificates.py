"""Keys and self-signed certificates from a seed, so that every run sends the same bytes.

Anyone who knows the seed knows the keys: they are for benchmarking only.
"""

import math
import random
from datetime import UTC, datetime
from functools import cache

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from cryptography.x509.oid import NameOID

HOSTNAME = "device.example"
PrivateKey = rsa.RSAPrivateKey | ec.EllipticCurvePrivateKey

_EXPONENT = 65537
_SMALL_PRIMES = math.prod(n for n in range(2, 2000) if all(n % d for d in range(2, n)))


@cache
def rsa_key(bits: int, seed: int) -> rsa.RSAPrivateKey:
    """OpenSSL's own generator takes no seed. It does check the primes when it loads the key."""
    rng = random.Random(f"rsa {seed} {bits}")
    q, p = sorted(_prime(rng, bits // 2) for _ in range(2))
    d = pow(_EXPONENT, -1, math.lcm(p - 1, q - 1))
    crt = rsa.rsa_crt_dmp1(d, p), rsa.rsa_crt_dmq1(d, q), rsa.rsa_crt_iqmp(p, q)
    return rsa.RSAPrivateNumbers(
        p, q, d, *crt, rsa.RSAPublicNumbers(_EXPONENT, p * q)
    ).private_key()


def ec_key(curve: ec.EllipticCurve, seed: int) -> ec.EllipticCurvePrivateKey:
    rng = random.Random(f"ec {seed} {curve.name}")
    return ec.derive_private_key(rng.randrange(1, curve.group_order), curve)


def certificate_pem(key: PrivateKey) -> bytes:
    name = x509.Name(
        [
            x509.NameAttribute(NameOID.ORGANIZATION_NAME, "cipherwatt benchmark"),
            x509.NameAttribute(NameOID.COMMON_NAME, HOSTNAME),
        ]
    )
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), serial_number=1)
        .not_valid_before(datetime(2020, 1, 1, tzinfo=UTC))
        .not_valid_after(datetime(2049, 1, 1, tzinfo=UTC))
        .add_extension(x509.BasicConstraints(ca=True, path_length=None), critical=True)
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), critical=False)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName(HOSTNAME)]), critical=False)
    )
    deterministic = True if isinstance(key, ec.EllipticCurvePrivateKey) else None
    signed = certificate.sign(key, hashes.SHA256(), ecdsa_deterministic=deterministic)
    return signed.public_bytes(serialization.Encoding.PEM)


def key_pem(key: PrivateKey) -> bytes:
    return key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )


def _prime(rng: random.Random, bits: int) -> int:
    while True:
        # With the two top bits set, the product of two such primes has its full length.
        n = rng.getrandbits(bits) | 0b11 << (bits - 2) | 1
        if math.gcd(n, _SMALL_PRIMES) == 1 and n % _EXPONENT != 1 and pow(2, n - 1, n) == 1:
            return n
