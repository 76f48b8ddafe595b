"""Inputs for the firmware's workloads, each with its right answer: published, or varied."""

import hashlib
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from random import Random

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.ciphers import Cipher, aead, algorithms, modes
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from cipherwatt.analysis.cost.model import BLOCK_BYTES, MODES, TAG_BYTES, Operation
from cipherwatt.base.errors import TrialError
from cipherwatt.base.project import PUBLISHED
from cipherwatt.lab.targets.device import Argument, Cost, Device

ORDER = 0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFEBAAEDCE6AF48A03BBFD25E8CD0364141
AES_BYTES = 256


Answer = bytes | Callable[[bytes], bool]
"""The right output, or a test of it."""


@dataclass(frozen=True)
class Example:
    arguments: tuple[Argument, ...]
    answer: Answer
    origin: str = "a varied input"

    def accepts(self, output: bytes) -> bool:
        return self.answer(output) if callable(self.answer) else output == self.answer


@cache
def vectors() -> dict[str, list[Example]]:
    """The published ones, by workload."""

    def example(
        origin: str, arguments: list[Argument], answer: str, answer_is_prefix: bool = False
    ) -> Example:
        right = bytes.fromhex(answer)
        given = tuple(bytes.fromhex(a) if isinstance(a, str) else a for a in arguments)
        return Example(
            given, (lambda o: o.startswith(right)) if answer_is_prefix else right, origin
        )

    entries = tomllib.loads((PUBLISHED / "vectors.toml").read_text())
    return {name: [example(**entry) for entry in own] for name, own in entries.items()}


def checked_runs(
    device: Device, workload: str, example: Example, count: int = 1, at_least_s: float = 0
) -> list[Cost]:
    """Time a workload, and fail the trial if its output is wrong."""
    device.prepare(workload, *example.arguments)
    costs = [device.run(at_least_s) for _ in range(count)]
    if not example.accepts(output := device.result()):
        raise TrialError(
            f"{workload} gave a wrong answer for {example.origin}: {output.hex()[:64]}"
        )
    return costs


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


def _hash(name: str, size: int, draw: Random) -> Example:
    message = draw.randbytes(size)
    return Example((message,), hashlib.new(name, message).digest())


VARIED: dict[str, Callable[[Random], Example]] = {
    "point-add": _add,
    "point-double": _double,
    "point-multiply": _multiply,
    "fixed-point-multiply": _fixed_multiply,
    "aes-ecb": partial(_plain_aes, lambda _: modes.ECB()),
    "aes-cbc": partial(_plain_aes, modes.CBC),
    "aes-ctr": partial(_plain_aes, modes.CTR),
    "aes-gcm": partial(_sealed_aes, aead.AESGCM),
    "aes-ccm": partial(_sealed_aes, partial(aead.AESCCM, tag_length=TAG_BYTES)),
    "sha256": partial(_hash, "sha256", BLOCK_BYTES[Operation.SHA256]),
    "sha3-256": partial(_hash, "sha3_256", BLOCK_BYTES[Operation.SHA3_256]),
}
"""For each basic operation, a way to draw an input, with OpenSSL's answer."""
MESSAGE_BYTES = dict.fromkeys(MODES, AES_BYTES) | BLOCK_BYTES
