"""JSON documents of an exact size, like those that sensors send, from a seed."""

import json
import random
import string
from typing import Any

_WORDS = """
air alarm battery boiler cabinet calibrated closed cold door drift east fan filter flow gate high
inlet level line low meter motor north normal open outlet panel pipe pressure pump replaced room
sensor service south stable steady supply tank valve warm water weekly west within zone
""".split()  # noqa: SIM905
_TOKEN_ALPHABET = string.ascii_letters + string.digits
_TOKEN_LENGTH = 256
"""Sets how well a document compresses: 128 KiB gzips to 0.58, as the gateway paper's did."""


def json_payload(size: int, seed: int) -> bytes:
    """As many readings as fit, then a token that fills the rest."""
    rng = random.Random(f"payload {seed} {size}")
    readings: list[dict[str, Any]] = []
    room = size - len(_document(readings, ""))
    while True:
        reading = _reading(rng, len(readings))
        comma = 1 if readings else 0
        # The last reading keeps only the fields that fit.
        while reading and len(_compact(reading)) + comma > room:
            reading.popitem()
        if not reading:
            return _document(readings, _token(rng, room))
        readings.append(reading)
        room -= len(_compact(reading)) + comma


def _reading(rng: random.Random, index: int) -> dict[str, Any]:
    return {
        "id": f"node-{rng.randrange(1000):03d}",
        "time": 1_500_000_000 + 60 * index + rng.randrange(60),
        "celsius": round(rng.gauss(21, 4), 2),
        "humidity": round(rng.uniform(20, 90), 1),
        "note": " ".join(rng.choices(_WORDS, k=rng.randint(6, 14))),
        "token": _token(rng, _TOKEN_LENGTH),
    }


def _token(rng: random.Random, length: int) -> str:
    return "".join(rng.choices(_TOKEN_ALPHABET, k=length))


def _document(readings: list[dict[str, Any]], token: str) -> bytes:
    return _compact({"readings": readings, "token": token}).encode()


def _compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))
