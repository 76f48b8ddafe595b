"""The thesis's algorithms as the firmware runs them, each with a check of its output.

firmware/apps/accel says what the commands and their arguments are.
"""

import hashlib
import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

from cryptography.hazmat.primitives.asymmetric.padding import PKCS1v15
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from cipherwatt.lab.examples import Answer, Example, vectors
from cipherwatt.lab.net.certificates import rsa_key
from cipherwatt.lab.targets.device import Argument

ALPHABET = b"0123456789abcdefghijklmnopqrstuvwxyz"
MESSAGE_SEED = 128
BASE_DIGITS = 500

Command = tuple[Argument, ...]


@dataclass(frozen=True)
class Case:
    operation: str
    size: int
    workload: str
    example: Example


@dataclass(frozen=True)
class Sweep:
    setup: Sequence[Command]
    cases: Sequence[Case]
    """In order: a decryption undoes the encryption before it, which is the round-trip check."""


def message(length: int) -> bytes:
    """The thesis's generator, on newlib's rand(), which is the one that ESP-IDF has."""
    state, text = MESSAGE_SEED, bytearray()
    for _ in range(length):
        state = (state * 6364136223846793005 + 1) % 2**64
        text.append(ALPHABET[(state >> 32 & 0x7FFFFFFF) % len(ALPHABET)])
    return bytes(text)


def sweep(algorithm: str, sizes: Sequence[int], seed: int) -> Sweep:
    if algorithm == "modexp":
        return _modexp(sizes, seed)
    text = message(max(sizes))
    if algorithm == "sha-256":
        cases = [
            _case("hash", size, "sha256", hashlib.sha256(text[:size]).digest()) for size in sizes
        ]
        return Sweep([("message", text)], cases)
    if algorithm == "aes-128-cbc":
        key, iv = message(16), bytes(16)
        encrypted = Cipher(algorithms.AES(key), modes.CBC(iv)).encryptor().update(text)
        return _aes(key, iv, text, encrypted, sizes)
    return _rsa(int(algorithm.removeprefix("rsa-")), text, sizes, seed)


def known_answers(algorithm: str) -> Sweep:
    """NIST's vectors, and for RSA its one primitive."""
    if algorithm == "aes-128-cbc":
        vector = vectors()["aes-cbc"][0]
        key, iv, *_, text = cast(tuple[bytes, ...], vector.arguments)
        return _aes(key, iv, text, cast(bytes, vector.answer), [len(text)])
    if algorithm == "sha-256":
        vector = vectors()["sha256"][0]
        return Sweep([("message", *vector.arguments)], [_case("hash", 3, "sha256", vector.answer)])
    mersenne = 2**521 - 1  # A prime, so Fermat's little theorem gives the answer.
    return Sweep([], [_power("fermat", 3, mersenne - 1, mersenne, answer=1)])


def _case(operation: str, size: int, workload: str, answer: Answer) -> Case:
    return Case(operation, size, workload, Example((size,), answer, f"size {size}"))


def _aes(key: bytes, iv: bytes, text: bytes, encrypted: bytes, sizes: Sequence[int]) -> Sweep:
    cases = [
        _case(operation, size, f"aes-{operation}", answer[:size])
        for size in sizes
        for operation, answer in (("encrypt", encrypted), ("decrypt", text))
    ]
    return Sweep([("message", text), ("aes-key", key, iv)], cases)


def _rsa(bits: int, text: bytes, sizes: Sequence[int], seed: int) -> Sweep:
    key = rsa_key(bits, seed)
    numbers = key.private_numbers()

    def round_trip(size: int) -> list[Case]:
        def openssl_decrypts(output: bytes) -> bool:
            try:
                return key.decrypt(output, PKCS1v15()) == text[:size]
            except ValueError:
                return False

        return [
            _case("encrypt", size, "rsa-encrypt", openssl_decrypts),
            _case("decrypt", size, "rsa-decrypt", text[:size]),
        ]

    load: Command = ("rsa-key", *map(_big_endian, (numbers.p, numbers.q, numbers.public_numbers.e)))
    return Sweep([("message", text), load], [case for s in sizes for case in round_trip(s)])


def _modexp(digits: Sequence[int], seed: int) -> Sweep:
    """5 to an RSA-1024 key's public exponent and back, then a long base to growing exponents."""
    numbers = rsa_key(1024, seed).private_numbers()
    n, e = numbers.public_numbers.n, numbers.public_numbers.e

    def drawn(count: int) -> int:
        return random.Random(f"{seed} {count}").randrange(10 ** (count - 1), 10**count)

    base = drawn(BASE_DIGITS)
    cases = [_power("public", 5, e, n), _power("private", pow(5, e, n), numbers.d, n, answer=5)]
    return Sweep([], cases + [_power("growing", base, drawn(count), n) for count in digits])


def _power(
    operation: str, base: int, exponent: int, modulus: int, answer: int | None = None
) -> Case:
    expected = pow(base, exponent, modulus) if answer is None else answer
    digits, arguments = len(str(exponent)), tuple(map(_big_endian, (base, exponent, modulus)))
    example = Example(arguments, lambda o: int.from_bytes(o) == expected, f"size {digits}")
    return Case(operation, digits, "exponentiate", example)


def _big_endian(number: int) -> bytes:
    return number.to_bytes((number.bit_length() + 7) // 8)
