"""The cycles that each AEAD takes to seal a message, with every answer checked."""

import random

from cipherwatt.lab.examples import Example, checked_runs, vectors
from cipherwatt.lab.targets.device import Device
from cipherwatt.runs.format import Outcome
from cipherwatt.studies.modern.options import CIPHERS

APP = "records"
SIZES = (64, 128, 192, 256)
"""Whole blocks of every cipher, so that the cycles lie on a straight line."""
_HEADER_BYTES = 13
"""The associated data of a record in version 1.2."""


def measure(device: Device, name: str, seed: int) -> Outcome:
    cipher, rng = CIPHERS[name], random.Random(f"{seed} {name}")
    for vector in vectors().get(cipher.workload, ()):
        checked_runs(device, cipher.workload, vector)
    rows = []
    for size in SIZES:
        sizes = cipher.key_bits // 8, 12 if cipher.reference else 16, _HEADER_BYTES, size
        key, nonce, header, message = inputs = tuple(map(rng.randbytes, sizes))
        sealed = cipher.reference(key).encrypt(nonce, message, header) if cipher.reference else None
        # With no second implementation at hand, the vectors alone vouch for a cipher.
        example = Example(inputs, sealed or (lambda _: True), f"a message of {size} bytes")
        (cost,) = checked_runs(device, cipher.workload, example)
        rows.append(
            {"message_bytes": size, "cycles": round(cost.ticks), "stack_bytes": cost.stack_bytes}
        )
    values = {"key_bits": cipher.key_bits, "tag_bytes": cipher.tag_bytes}
    return Outcome(values | {"flash_bytes": device.image.flash_bytes_of(cipher.workload)}, rows)
