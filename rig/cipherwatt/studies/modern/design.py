"""Which cells each grid holds.

The roles `server` and `client` get the tests `load` (metered) and `frames` (captured). Any other
role is a device, and gets `aead` and `handshake`.
"""

from dataclasses import asdict
from itertools import product

from cipherwatt.base.errors import InputError
from cipherwatt.runs.plan import Cell, Equipment, Grid
from cipherwatt.studies.modern.options import (
    CIPHERS,
    PROTOCOLS,
    SIGNATURES,
    HandshakeOption,
    Setting,
)

HOSTS = ("server", "client")

_VERSIONS = ("tls1.2", "tls1.3")
_POST_QUANTUM = Setting(group="X25519MLKEM768", certificate="ml-dsa-65")
_LOADS = [
    *(
        Setting(version, mode)
        for version in _VERSIONS
        for mode in ("full", "resumed", "keep-alive")
    ),
    *(Setting(version, mutual=True) for version in _VERSIONS),
    *(Setting(version, group="X25519") for version in _VERSIONS),
    Setting("tls1.2", certificate="rsa"),
    *(Setting(certificate=kind) for kind in SIGNATURES if kind != "ecdsa"),
    Setting(group="X25519MLKEM768"),
    _POST_QUANTUM,
    _POST_QUANTUM._replace(mode="resumed"),
]
_ONLY_CAPTURED = [
    *(Setting(group=group) for group in ("P-384", "SecP384r1MLKEM1024")),
    *(Setting(certificate=kind, mutual=True) for kind in SIGNATURES if kind.startswith("ml-dsa")),
]
_SMOKE = [Setting("tls1.2"), Setting(), Setting(mode="resumed"), _POST_QUANTUM]
_LOAD_SIZES = {"smoke": (2, 0.05), "standard": (10, 0.4), "paper": (20, 10.0)}
"""Repeats, and the seconds of each."""

_OPTIONS = [
    *(HandshakeOption(p, "psk", bits, True) for p, bits in product(PROTOCOLS, (128, 256))),
    *(HandshakeOption(p, "ecdhe-psk", 128, True) for p in PROTOCOLS),
    *(
        HandshakeOption(protocol, "ecdhe-ecdsa", bits, mutual)
        for protocol, bits, mutual in product(PROTOCOLS, (128, 192, 256), (False, True))
    ),
]
_HANDSHAKE_REPEATS = {"smoke": 1, "standard": 1, "paper": 20}
"""Each has other random numbers, which move a count only slightly."""


def plan(grid: Grid, equipment: Equipment) -> list[Cell]:
    hosts = [role for role in HOSTS if role in equipment.roles]
    if len(hosts) == 1:
        raise InputError(f"{equipment.place} needs both of the roles server and client, or neither")
    cells = _gateway(grid) if hosts else []
    for role, kind in equipment.roles.items():
        if role not in HOSTS:
            cells += _device(grid, role, kind.timed)
    return cells


def _gateway(grid: Grid) -> list[Cell]:
    repeats, least_s = _LOAD_SIZES[grid]
    loads, more = (_SMOKE, []) if grid == "smoke" else (_LOADS, _ONLY_CAPTURED)
    captures = [setting for setting in loads + more if setting.mode != "keep-alive"]
    return [
        *(Cell({"test": "load", **s._asdict(), "least_s": least_s}, repeats) for s in loads),
        *(Cell({"test": "frames", **s._asdict()}, timed=False) for s in captures),
    ]


def _device(grid: Grid, role: str, timed: bool) -> list[Cell]:
    options = [HandshakeOption("dtls1.2", "psk", 128, True)] if grid == "smoke" else _OPTIONS
    repeats = _HANDSHAKE_REPEATS[grid]
    return [
        *(Cell({"test": "aead", "device": role, "aead": name}, 1, timed) for name in CIPHERS),
        *(
            Cell({"test": "handshake", "device": role, **asdict(o)}, repeats, timed)
            for o in options
        ),
    ]
