"""Certificates of every kind that the gateway serves. The keys come from the seed."""

import random

from cryptography.hazmat.primitives.asymmetric.ec import SECP256R1

from cipherwatt.lab.net.certificates import HOSTNAME, ec_key, key_pem, rsa_key
from cipherwatt.lab.targets.host import Host, run
from cipherwatt.studies.modern.options import SIGNATURES

_ED25519_PKCS8 = bytes.fromhex("302e020100300506032b657004220420")
"""What comes before the key's 32 bytes (RFC 8410)."""

# As in identities.py, the authority has the same key under another name.
_ISSUE = f"""
issue() {{ "$0" req -x509 -config /dev/null -key "$kind.key" -set_serial 1 \
  -not_before 20200101000000Z -not_after 20490101000000Z "$@"; }}
kind=$1
issue -subj /CN=authority -addext basicConstraints=critical,CA:TRUE -out "$kind.authority.crt" &&
issue -subj /CN={HOSTNAME} -CA "$kind.authority.crt" -CAkey "$kind.key" -out "$kind.crt"
"""


def issue(host: Host, openssl: str, seed: int) -> dict[str, bytes]:
    """Makes `KIND.key`, `KIND.crt` and `KIND.authority.crt` on the host, and returns them too."""
    secret = random.Random(f"signature {seed}").randbytes(32)
    keys = {
        "rsa.key": key_pem(rsa_key(2048, seed)),
        "ecdsa.key": key_pem(ec_key(SECP256R1(), seed)),
    }
    host.put(keys | {"ed25519.der": _ED25519_PKCS8 + secret})
    run(host, openssl, "pkey", "-in", "ed25519.der", "-out", "ed25519.key")
    for kind in SIGNATURES:
        if kind.startswith("ml-dsa"):
            seeded = "-algorithm", kind, "-pkeyopt", f"hexseed:{secret.hex()}"
            run(host, openssl, "genpkey", *seeded, "-out", f"{kind}.key")
        run(host, "sh", "-c", _ISSUE, openssl, kind)
    names = [f"{kind}.{end}" for kind in SIGNATURES for end in ("key", "crt", "authority.crt")]
    return {name: host.get(name) for name in names}
