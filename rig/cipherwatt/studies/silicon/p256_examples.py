"""Inputs for p256-m's workloads, with OpenSSL as the judge of each answer."""

from random import Random

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric import ec, utils
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from cipherwatt.lab.examples import Example

_BYTES = 32


def drawn(draw: Random) -> dict[tuple[str, int], Example]:
    """By workload and size. One input is enough: the code's time does not depend on secrets."""
    scalars = [draw.randrange(1, 2**255) for _ in range(2)]
    ours, theirs = (ec.derive_private_key(scalar, ec.SECP256R1()) for scalar in scalars)
    private, digest = scalars[0].to_bytes(_BYTES), draw.randbytes(_BYTES)
    point = theirs.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)[1:]
    ecdsa = ec.ECDSA(utils.Prehashed(SHA256()), deterministic_signing=True)
    halves = utils.decode_dss_signature(theirs.sign(digest, ecdsa))
    signature = b"".join(half.to_bytes(_BYTES) for half in halves)

    def verifies(output: bytes) -> bool:
        r, s = int.from_bytes(output[:_BYTES]), int.from_bytes(output[_BYTES:])
        try:
            ours.public_key().verify(utils.encode_dss_signature(r, s), digest, ecdsa)
        except InvalidSignature:
            return False
        return True

    return {
        ("ecdh", _BYTES): Example((private, point), ours.exchange(ec.ECDH(), theirs.public_key())),
        ("sign", _BYTES): Example((private, digest), verifies),
        ("verify", _BYTES): Example((point, digest, signature), signature),
    }
