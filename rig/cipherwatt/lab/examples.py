"""The budget study's operations: a published vector for each, and inputs with OpenSSL's answers.

firmware/apps/budget says what the arguments are.
"""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from random import Random

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.ciphers import Cipher, aead, algorithms, modes
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from cipherwatt.targets.device import Argument

ORDER = 0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFEBAAEDCE6AF48A03BBFD25E8CD0364141
AES_BYTES = 256
TAG_BYTES = 12
"""As in the paper's runtime phase."""


@dataclass(frozen=True)
class Example:
    arguments: tuple[Argument, ...]
    answer: bytes
    origin: str = "a varied input"

    def accepts(self, output: bytes) -> bool:
        """The answer may be the start of the output: an ECDH vector gives x without y."""
        return output.startswith(self.answer)


@dataclass(frozen=True)
class Operation:
    message_bytes: int | None
    draw: Callable[[Random], Example]
    known_answer: Example


def _times_g(scalar: int) -> bytes:
    key = ec.derive_private_key(scalar % ORDER, ec.SECP256K1()).public_key()
    return key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)


def _add(draw: Random) -> Example:
    a, b = draw.randrange(1, ORDER), draw.randrange(1, ORDER)
    return Example((_times_g(a), _times_g(b)), _times_g(a + b))


def _double(draw: Random) -> Example:
    a = draw.randrange(1, ORDER)
    return Example((_times_g(a),), _times_g(2 * a))


def _multiply(draw: Random) -> Example:
    scalar, a = draw.randrange(1, ORDER), draw.randrange(1, ORDER)
    return Example((scalar.to_bytes(32), _times_g(a)), _times_g(scalar * a))


def _fixed_multiply(draw: Random) -> Example:
    scalar = draw.randrange(1, ORDER)
    return Example((scalar.to_bytes(32),), _times_g(scalar))


def _plain_aes(mode: Callable[[bytes], modes.ECB | modes.CBC | modes.CTR], draw: Random) -> Example:
    key, iv, message = draw.randbytes(16), draw.randbytes(16), draw.randbytes(AES_BYTES)
    answer = Cipher(algorithms.AES(key), mode(iv)).encryptor().update(message)
    return Example((key, iv, b"", 0, message), answer)


def _sealed_aes(cipher: Callable[[bytes], aead.AESGCM | aead.AESCCM], draw: Random) -> Example:
    key, nonce, message = draw.randbytes(16), draw.randbytes(12), draw.randbytes(AES_BYTES)
    answer = cipher(key).encrypt(nonce, message, None)[: AES_BYTES + TAG_BYTES]
    return Example((key, nonce, b"", TAG_BYTES, message), answer)


def _hash(name: str, message_bytes: int, known_answer: Example) -> Operation:
    def example(draw: Random) -> Example:
        message = draw.randbytes(message_bytes)
        return Example((message,), hashlib.new(name, message).digest())

    return Operation(message_bytes, example, known_answer)


def _published(origin: str, *arguments: str | int, answer: str) -> Example:
    decoded = tuple(bytes.fromhex(a) if isinstance(a, str) else a for a in arguments)
    return Example(decoded, bytes.fromhex(answer), origin)


def _sp800_38a(section: str, iv: str, answer: str) -> Example:
    key = "2b7e151628aed2a6abf7158809cf4f3c"
    message = "6bc1bee22e409f96e93d7e117393172a ae2d8a571e03ac9c9eb76fac45af8e51"
    return _published(f"NIST SP 800-38A, {section}", key, iv, "", 0, message, answer=answer)


_MULTIPLES = "Chuck Batson's multiples of secp256k1's generator"
_G = """04 79be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798
           483ada7726a3c4655da4fbfc0e1108a8fd17b448a68554199c47d08ffb10d4b8"""
_2G = """04 c6047f9441ed7d6d3045406e95c07cd85c778e4b8cef3ca7abac09b95c709ee5
            1ae168fea63dc339a3c58419466ceaeef7f632653266d0e1236431a950cfe52a"""
_3G = """04 f9308a019258c31049344f85f89d5229b531c845836f99b08601f113bce036f9
            388f7b0f632de8140fe337e62a37f3566500a99934c2231b6cb9fd7584b8e672"""

OPERATIONS = {
    "point-add": Operation(None, _add, _published(_MULTIPLES, _2G, _G, answer=_3G)),
    "point-double": Operation(None, _double, _published(_MULTIPLES, _G, answer=_2G)),
    "point-multiply": Operation(
        None,
        _multiply,
        _published(
            "Wycheproof's ECDH test 1 on secp256k1",
            "f4b7ff7cccc98813a69fae3df222bfe3f4e28f764bf91b4a10d8096ce446b254",
            """04 d8096af8a11e0b80037e1ee68246b5dcbb0aeb1cf1244fd767db80f3fa27da2b
                  396812ea1686e7472e9692eaf3e958e50e9500d3b4c77243db1f2acd67ba9cc4""",
            answer="04 544dfae22af6af939042b1d85b71a1e49e9a5614123c4d6ad0c8af65baf87d65",
        ),
    ),
    "fixed-point-multiply": Operation(
        None,
        _fixed_multiply,
        _published(
            "the secp256k1 vectors of Cryptography Stack Exchange's answer 787",
            "aa5e28d6a97a2479a65527f7290311a3624d4cc0fa1578598ee3c2613bf99522",
            answer="""04 34f9460f0e4f08393d192b3c5133a6ba099aa0ad9fd54ebccfacdfa239ff49c6
                         0b71ea9bd730fd8923f6d25a7a91e7dd7728a960686cb5a901bb419e0f2ca232""",
        ),
    ),
    "aes-ecb": Operation(
        AES_BYTES,
        partial(_plain_aes, lambda _: modes.ECB()),
        _sp800_38a(
            "F.1.1", "", "3ad77bb40d7a3660a89ecaf32466ef97 f5d3d58503b9699de785895a96fdbaaf"
        ),
    ),
    "aes-cbc": Operation(
        AES_BYTES,
        partial(_plain_aes, modes.CBC),
        _sp800_38a(
            "F.2.1",
            "000102030405060708090a0b0c0d0e0f",
            "7649abac8119b246cee98e9b12e9197d 5086cb9b507219ee95db113a917678b2",
        ),
    ),
    "aes-ctr": Operation(
        AES_BYTES,
        partial(_plain_aes, modes.CTR),
        _sp800_38a(
            "F.5.1",
            "f0f1f2f3f4f5f6f7f8f9fafbfcfdfeff",
            "874d6191b620e3261bef6864990db6ce 9806f66b7970fdff8617187bb9fffdff",
        ),
    ),
    "aes-gcm": Operation(
        AES_BYTES,
        partial(_sealed_aes, aead.AESGCM),
        _published(
            "the GCM specification's test case 4",
            "feffe9928665731c6d6a8f9467308308",
            "cafebabefacedbaddecaf888",
            "feedfacedeadbeeffeedfacedeadbeefabaddad2",
            16,
            """d9313225f88406e5a55909c5aff5269a 86a7a9531534f7da2e4c303d8a318a72
               1c3c0c95956809532fcf0e2449a6b525 b16aedf5aa0de657ba637b39""",
            answer="""42831ec2217774244b7221b784d0d49c e3aa212f2c02a4e035c17e2329aca12e
                      21d514b25466931c7d8f6a5aac84aa05 1ba30b396a0aac973d58e091
                      5bc94fbc3221a5db94fae95ae7121a47""",
        ),
    ),
    "aes-ccm": Operation(
        AES_BYTES,
        partial(_sealed_aes, partial(aead.AESCCM, tag_length=TAG_BYTES)),
        _published(
            "NIST SP 800-38C, example 3",
            "404142434445464748494a4b4c4d4e4f",
            "101112131415161718191a1b",
            "000102030405060708090a0b0c0d0e0f10111213",
            8,
            "202122232425262728292a2b2c2d2e2f3031323334353637",
            answer="e3b201a9f5b71a7a9b1ceaeccd97e70b6176aad9a4428aa5 484392fbc1b09951",
        ),
    ),
    "sha256": _hash(
        "sha256",
        55,
        _published(
            "NIST's one-block SHA-256 example",
            b"abc".hex(),
            answer="ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad",
        ),
    ),
    "sha3-256": _hash(
        "sha3_256",
        135,
        _published(
            "NIST's 1600-bit SHA3-256 example",
            "a3" * 200,
            answer="79f38adec5c20307a98ef76e8324afbfd46cfd81b22e3973c65fa1bd9de31787",
        ),
    ),
}
