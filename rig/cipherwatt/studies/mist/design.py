"""Which cells each grid holds.

A cell's `test` is `load` (metered, or emulated) or `frames` (captured, for the delays). A pairing
names the client and then the server. A bench gets the pairings for which it has both roles.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from cipherwatt.base.errors import InputError
from cipherwatt.base.names import unknown
from cipherwatt.runs.plan import Cell, Equipment, Grid
from cipherwatt.studies.mist.keys import COMPARED, LEVELS, PAYLOADS, SWEPT, TYPICAL_BYTES

PAIRINGS = {
    "gateway-device": ("gateway", "device"),
    "device-device": ("second_device", "device"),
    "gateway-gateway": ("gateway", "second_gateway"),
    "device-gateway": ("device", "gateway"),
}
SIDES = ("client", "server")
DEVICES, GATEWAYS = ("device", "second_device"), ("gateway", "second_gateway")
ECDHE = ("p256", "matched")
_REPEATS = {"smoke": 2, "standard": 3, "paper": 3}
_BOARD_REQUESTS = {"smoke": 2, "standard": 5, "paper": 100}
_GATEWAY_REQUESTS = {"smoke": 5, "standard": 25, "paper": 100}


class Factors(NamedTuple):
    pairing: str
    key: str
    ecdhe: str = "p256"
    nist_optim: bool = True
    payload_bytes: int = TYPICAL_BYTES
    test: str = "load"


@dataclass(frozen=True, kw_only=True)
class MistCell(Cell):
    requests: int
    """In one trial, after any first call."""


def plan(grid: Grid, equipment: Equipment) -> list[Cell]:
    roles, emulated = equipment.roles, _is_emulated(equipment)
    for role in roles.keys() - {*DEVICES, *GATEWAYS}:
        raise InputError(f"{equipment.place}: {unknown('role', role, [*DEVICES, *GATEWAYS])}")
    equipment.require("device", "gateway", *(["second_gateway"] if emulated else []))
    wanted = dict.fromkeys({"smoke": _smoke, "standard": _standard, "paper": _paper}[grid]())
    return [_cell(f, grid, emulated) for f in wanted if set(PAIRINGS[f.pairing]) <= set(roles)]


def _cell(factors: Factors, grid: Grid, emulated: bool) -> Cell:
    params, repeats = factors._asdict(), _REPEATS[grid]
    if emulated and "device" in factors.pairing:
        # Only the nonces vary, so each transaction is a repeat. The slowest cells have one less.
        slow = grid == "standard" and (factors.key == "rsa4096" or not factors.nist_optim)
        return MistCell(params, timed=False, requests=repeats - slow)
    if factors.test == "frames":
        return MistCell(params, requests=repeats)
    requests = _BOARD_REQUESTS if "device" in factors.pairing else _GATEWAY_REQUESTS
    return MistCell(params, repeats, requests=requests[grid])


def _paper() -> Iterator[Factors]:
    for key, ecdhe, size in product(LEVELS, ECDHE, PAYLOADS):
        yield Factors("gateway-gateway", key, ecdhe, True, size)
        for pairing, nist_optim in product(("gateway-device", "device-device"), (True, False)):
            yield Factors(pairing, key, ecdhe, nist_optim, size)
    yield from _frames()


def _standard() -> Iterator[Factors]:
    for pairing in ("gateway-device", "gateway-gateway"):
        yield from (Factors(pairing, key, ecdhe) for key, ecdhe in product(LEVELS, ECDHE))
        yield from (Factors(pairing, k, payload_bytes=size) for k, size in product(SWEPT, PAYLOADS))
    for key in LEVELS:
        yield Factors("device-device", key)
        yield Factors("gateway-device", key, nist_optim=False)
    for key in ("secp224r1", "secp256r1"):  # M3, with nothing of the other curve in a handshake
        yield Factors("gateway-device", key, "matched", nist_optim=False)
    yield from _frames()


def _smoke() -> Iterator[Factors]:
    for pairing in ("gateway-device", "device-device", "gateway-gateway"):
        yield Factors(pairing, "secp256r1")
    yield Factors("device-gateway", "rsa1024", test="frames")


def _frames() -> Iterator[Factors]:
    for pairing, key in product(("gateway-device", "device-gateway", "gateway-gateway"), COMPARED):
        yield Factors(pairing, key, test="frames")


def _is_emulated(equipment: Equipment) -> bool:
    timed = {kind.timed for role, kind in equipment.roles.items() if role in DEVICES}
    if len(timed) > 1:
        cause = "an emulator and a board share no timeline. Use two of a kind"
        raise InputError(f"{equipment.place}: {cause}")
    return False in timed
