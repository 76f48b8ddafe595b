"""Which cells each grid holds.

A cell's `test` is `load` (metered), `frames` (one captured transaction) or `baseline` (a long
metered window). A load without `requests_per_client` runs for at least `least_s` instead.
"""

from itertools import product

from cipherwatt.bench import Bench
from cipherwatt.studies.base import Cell, Grid
from cipherwatt.studies.payloads import SIZES

SERVERS = ("apache", "nginx")
SECURITIES = ("rsa", "ecdsa", "http")
CLIENTS = (2, 4, 8, 16, 32, 64, 128)
SMALL, LARGE = 512, 131072

_FOR_A_FIGURE, _FOR_A_CLAIM = 3, 10


def plan(grid: Grid, bench: Bench) -> list[Cell]:
    return {"smoke": _smoke, "standard": _standard, "paper": _paper}[grid]()


def _paper() -> list[Cell]:
    loads = product(SERVERS, SECURITIES, (False, True), SIZES, CLIENTS)
    return [
        *(
            _cell("load", *f, repeats=_paper_repeats(*f[1:]), requests_per_client=200)
            for f in loads
        ),
        *_frames(),
        *_baselines(least_s=600, repeats=1),
    ]


def _paper_repeats(security: str, gzip: bool, size: int, clients: int) -> int:
    """The paper ran each cell once, but a verdict needs an interval."""
    judged = clients == 16 or _standard_repeats(security, gzip, size, clients) == _FOR_A_CLAIM
    return 3 if judged else 1


def _standard() -> list[Cell]:
    return [
        *(
            _cell("load", *factors, repeats=repeats, least_s=0.5)
            for factors in product(SERVERS, SECURITIES, (False, True), SIZES, CLIENTS)
            if (repeats := _standard_repeats(*factors[1:]))
        ),
        *_frames(),
        *_baselines(least_s=3, repeats=_FOR_A_FIGURE),
    ]


def _standard_repeats(security: str, gzip: bool, size: int, clients: int) -> int:
    if clients == 16:
        return _FOR_A_CLAIM if size >= 256 else _FOR_A_FIGURE  # G5 and G10; G6 is a byte count
    if gzip:
        return 0
    if security != "http" and (size == SMALL or (size, clients) == (LARGE, 128)):
        return _FOR_A_CLAIM  # G1 to G4, G10
    return _FOR_A_FIGURE if size == SMALL or clients in (2, 128) else 0


def _smoke() -> list[Cell]:
    pairs = list(product(SERVERS, SECURITIES))
    return [
        *(
            _cell("load", *pair, False, SMALL, 32, repeats=2, requests_per_client=2)
            for pair in pairs
        ),
        *(_cell("load", *pair, True, 128, 16, repeats=1, requests_per_client=2) for pair in pairs),
        *(_cell("frames", *pair, False, SMALL, 1, repeats=1) for pair in pairs),
        *_baselines(least_s=0.2, repeats=1),
    ]


def _frames() -> list[Cell]:
    return [
        _cell("frames", *pair, gzip, size, 1, repeats=_FOR_A_FIGURE if gzip else _FOR_A_CLAIM)
        for *pair, gzip, size in product(SERVERS, SECURITIES, (False, True), (SMALL, LARGE))
    ]


def _baselines(least_s: float, repeats: int) -> list[Cell]:
    return [
        _cell(
            "baseline", "nginx", security, False, SMALL, clients, repeats=repeats, least_s=least_s
        )
        for security, clients in (("http", 0), ("http", 16), ("ecdsa", 16))
    ]


def _cell(test: str, *factors: object, repeats: int, **length: float) -> Cell:
    names = ("server", "security", "gzip", "payload_bytes", "clients")
    return Cell({"test": test, **dict(zip(names, factors, strict=True)), **length}, repeats)
