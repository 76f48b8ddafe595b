"""The gateway study's factors, and which cells each grid holds.

A cell's `test` is `load` (metered), `frames` (one captured transaction) or `baseline` (a long
metered window). A load without `requests_per_client` is sized to take about `aim_s` instead.
"""

from dataclasses import replace
from itertools import product

from cipherwatt.runs.plan import Cell, Equipment, Goal, Grid

SIDES = ("server", "client")
FACTORS = ["server", "security", "gzip", "payload_bytes", "clients"]
SERVERS = ("apache", "nginx")
SECURITIES = ("rsa", "ecdsa", "http")
CLIENTS = (2, 4, 8, 16, 32, 64, 128)
SIZES = tuple(2**power for power in range(5, 18))
"""Of the payload: 32 B to 128 KiB."""
SMALL, LARGE = 512, 131072
TYPICAL = {"gzip": False, "payload_bytes": SMALL, "clients": 32}
"""The load of the paper's Table 5."""

PAPER_REQUESTS_PER_CLIENT = 200
LOAD_S = 1.25
WITHIN = 1.1
"""A cell that a claim compares is repeated until its interval reaches no further either way."""
_FOR_A_FIGURE, FIRST_FOR_A_CLAIM, MOST_FOR_A_CLAIM = 3, 5, 10
_COUNTED_REQUESTS = {"http": 24, "rsa": 8, "ecdsa": 8}
"""Plain requests are so quick that the first few still share the server with the rig."""


def plan(grid: Grid, equipment: Equipment) -> list[Cell]:
    equipment.require(*SIDES)
    if not equipment.timed:
        return _counted(grid)
    return {"smoke": _smoke, "standard": _standard, "paper": _paper}[grid]()


def _paper() -> list[Cell]:
    loads = product(SERVERS, SECURITIES, (False, True), SIZES, CLIENTS)
    return [
        *(
            _cell(
                "load",
                *f,
                repeats=_paper_repeats(*f[1:]),
                requests_per_client=PAPER_REQUESTS_PER_CLIENT,
            )
            for f in loads
        ),
        *_frames(),
        *_baselines(aim_s=600, repeats=1),
    ]


def _paper_repeats(security: str, gzip: bool, size: int, clients: int) -> int:
    """A cell's repeats. The paper ran each once, but a verdict needs an interval."""
    return 3 if clients == 16 or _in_a_claim(security, gzip, size, clients) else 1


def _standard() -> list[Cell]:
    loads = product(SERVERS, SECURITIES, (False, True), SIZES, CLIENTS)
    return [
        *(_standard_load(*factors) for factors in loads if in_a_figure(*factors[1:])),
        *_frames(),
        *_baselines(aim_s=3, repeats=_FOR_A_FIGURE),
    ]


def _standard_load(server: str, security: str, gzip: bool, size: int, clients: int) -> Cell:
    cell = _cell("load", server, security, gzip, size, clients, repeats=_FOR_A_FIGURE, aim_s=LOAD_S)
    if not _in_a_claim(security, gzip, size, clients):
        return cell
    suites = "tls" if security != "http" and size in (SMALL, LARGE) else security
    goal = Goal((server, suites, size, clients), "requests", WITHIN, MOST_FOR_A_CLAIM)
    return replace(cell, repeats=FIRST_FOR_A_CLAIM, goal=goal)


def in_a_figure(security: str, gzip: bool, size: int, clients: int) -> bool:
    return clients == 16 or (not gzip and (size == SMALL or clients in (2, 128)))


def _in_a_claim(security: str, gzip: bool, size: int, clients: int) -> bool:
    if clients == 16:
        return size >= 256  # G5 and G10; G6 is a byte count
    return not gzip and security != "http" and (size == SMALL or (size, clients) == (LARGE, 128))


def _counted(grid: Grid) -> list[Cell]:
    """Where time means nothing, one client's requests are counted, and the others modelled."""
    if grid == "smoke":
        settings = [(*pair, False, SMALL) for pair in product(SERVERS, SECURITIES)]
        return [_cell("load", *own, 1, repeats=2, requests_per_client=4) for own in settings]
    times = 1 if grid == "standard" else 5
    return [
        _cell(
            "load",
            *(server, security, gzip, size, 1),
            repeats=FIRST_FOR_A_CLAIM if size == SMALL else _FOR_A_FIGURE,
            requests_per_client=times * _COUNTED_REQUESTS[security],
        )
        for server, security, gzip, size in product(SERVERS, SECURITIES, (False, True), SIZES)
    ]


def _smoke() -> list[Cell]:
    pairs = list(product(SERVERS, SECURITIES))
    return [
        *(
            _cell("load", *pair, False, SMALL, 32, repeats=2, requests_per_client=2)
            for pair in pairs
        ),
        *(_cell("load", *pair, True, 128, 16, repeats=1, requests_per_client=2) for pair in pairs),
        *(_cell("frames", *pair, False, SMALL, 1, repeats=1) for pair in pairs),
        *_baselines(aim_s=0.2, repeats=1),
    ]


def _frames() -> list[Cell]:
    return [
        _cell("frames", *pair, gzip, size, 1, repeats=_FOR_A_FIGURE if gzip else MOST_FOR_A_CLAIM)
        for *pair, gzip, size in product(SERVERS, SECURITIES, (False, True), (SMALL, LARGE))
    ]


def _baselines(aim_s: float, repeats: int) -> list[Cell]:
    return [
        _cell("baseline", "nginx", security, False, SMALL, clients, repeats=repeats, aim_s=aim_s)
        for security, clients in (("http", 0), ("http", 16), ("ecdsa", 16))
    ]


def _cell(test: str, *factors: object, repeats: int, **length: float) -> Cell:
    return Cell({"test": test, **dict(zip(FACTORS, factors, strict=True)), **length}, repeats)
