"""ECDSA on the two curves of SEC 2 that `cryptography` lacks. Slow and leaky: for test keys."""

import hashlib
import random
from dataclasses import dataclass

from cryptography.hazmat.primitives.asymmetric.utils import encode_dss_signature

Point = tuple[int, int]


@dataclass(frozen=True)
class Curve:
    """y² = x³ + b over the integers modulo `prime`. Adding points never needs b."""

    oid: str
    prime: int
    generator: Point
    order: int

    def multiply(self, scalar: int) -> Point:
        """The generator times a scalar from 1 to the order less one."""
        point = self.generator
        for bit in bin(scalar)[3:]:
            point = self._add(point, point)
            if bit == "1":
                point = self._add(point, self.generator)
        return point

    def public_point(self, secret: int) -> bytes:
        size = self.prime.bit_length() // 8
        return b"\4" + b"".join(part.to_bytes(size) for part in self.multiply(secret))

    def sign(self, secret: int, message: bytes) -> bytes:
        digest = hashlib.sha256(message).digest()
        nonce = random.Random(f"{secret} {digest.hex()}").randrange(1, self.order)
        truncated = int.from_bytes(digest) >> (256 - self.order.bit_length())
        r = self.multiply(nonce)[0] % self.order
        s = (truncated + r * secret) * pow(nonce, -1, self.order) % self.order
        return encode_dss_signature(r, s)

    def _add(self, first: Point, second: Point) -> Point:
        (x1, y1), (x2, y2) = first, second
        rise, run = (3 * x1 * x1, 2 * y1) if first == second else (y2 - y1, x2 - x1)
        slope = rise * pow(run, -1, self.prime)
        x = (slope * slope - x1 - x2) % self.prime
        return x, (slope * (x1 - x) - y1) % self.prime


CURVES = {
    "secp192k1": Curve(
        oid="2b8104001f",
        prime=0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFEFFFFEE37,
        generator=(
            0xDB4FF10EC057E9AE26B07D0280B7F4341DA5D1B1EAE06C7D,
            0x9B2F2F6D9C5628A7844163D015BE86344082AA88D95E2F9D,
        ),
        order=0xFFFFFFFFFFFFFFFFFFFFFFFE26F2FC170F69466A74DEFD8D,
    ),
    "secp224k1": Curve(
        oid="2b81040020",
        prime=0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFEFFFFE56D,
        generator=(
            0xA1455B334DF099DF30FC28A169A467E9E47075A90F7E650EB6B7A45C,
            0x7E089FED7FBA344282CAFBD6F7E319F7C0B0BD59E2CA4BDB556D61A5,
        ),
        order=0x010000000000000000000000000001DCE8D2EC6184CAF0A971769FB1F7,
    ),
}
