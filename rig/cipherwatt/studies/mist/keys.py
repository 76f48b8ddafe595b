"""The paper's 13 keys, by security level in bits. It puts RSA-4096 at roughly 150."""

LEVELS = {
    "rsa1024": 80,
    "secp192k1": 80,
    "secp192r1": 80,
    "rsa2048": 112,
    "secp224k1": 112,
    "secp224r1": 112,
    "rsa3072": 128,
    "secp256k1": 128,
    "secp256r1": 128,
    "brainpoolP256r1": 128,
    "rsa4096": 150,
    "secp384r1": 192,
    "secp521r1": 256,
}
TYPICAL_BYTES = 512
PAYLOADS = tuple(2**power for power in range(5, 14))
SWEPT = ("rsa1024", "secp192k1")
"""The keys of the paper's payload sweep."""
COMPARED = ("rsa2048", "secp256r1")
"""The keys with which it compares the pairings."""


def printed(key: str) -> str:
    """As the paper spells it."""
    return key.replace("rsa", "RSA-").replace("brainpoolP", "bp")


def matched_group(key: str) -> str:
    """A certificate's own curve, or for RSA the smallest r1 curve that is at least as strong."""
    if not key.startswith("rsa"):
        return key
    curves = (name for name in LEVELS if name.startswith("secp") and name.endswith("r1"))
    return next(curve for curve in curves if LEVELS[curve] >= LEVELS[key])
