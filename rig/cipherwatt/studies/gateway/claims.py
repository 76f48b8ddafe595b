"""Claims G1 to G10, each as the ratios that it asserts."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import combinations, product

import pandas as pd

from cipherwatt.analysis import claims
from cipherwatt.analysis.claims import Band, Comparison, Judgement, about, above, same
from cipherwatt.analysis.gateway.loads import per_request
from cipherwatt.analysis.stats import product as product_of_means
from cipherwatt.analysis.stats import select
from cipherwatt.analysis.tables import contrast
from cipherwatt.labels import Basis

SERVERS = ("apache", "nginx")
SECURITIES = ("rsa", "ecdsa", "http")
CLIENTS = (2, 4, 8, 16, 32, 64, 128)
SMALL, LARGE = 512, 131072
_GZIP_SIZES = tuple(2**power for power in range(8, 18))

Test = Callable[[pd.DataFrame], Iterator[Comparison]]


def judge_gateway(cells: pd.DataFrame, captured: pd.DataFrame, basis: Basis) -> list[Judgement]:
    @cache
    def loads_at(idle_w: float | None) -> pd.DataFrame:
        """One meter for both sides says nothing of either, so it judges only their total."""
        rates = per_request(cells, idle_w)
        rates.loc[rates["shared_meter"], ["server_j", "client_j"]] = float("nan")
        return rates

    loads = loads_at(None)
    labels = set(loads["server_provenance"].dropna()) | set(loads["client_provenance"].dropna())
    joules = "measured" if labels == {"measured"} else "modelled"

    def on_energy(claim: str, test: Test) -> Judgement:
        judgement = claims.judge(claim, list(test(loads)), joules, basis)
        return claims.across_idle_power(judgement, lambda idle_w: list(test(loads_at(idle_w))))

    def on_counts(claim: str, test: Test, trials: pd.DataFrame) -> Judgement:
        return claims.judge(claim, list(test(trials)), "measured", basis)

    return [
        on_energy("G1", _total_energy_halves),
        on_energy("G2", _server_energy_doubles),
        on_energy("G3", _client_saves),
        on_counts("G4", _throughput_doubles, loads),
        on_energy("G5", _gzip_costs),
        on_counts("G6", _gzip_enlarges, loads),
        on_counts("G7", _small_payload_bytes, captured),
        on_counts("G8", _large_payload_bytes, captured),
        on_counts("G9", _time_goes_to_handshake, captured),
        on_energy("G10", _large_payload_saving),
    ]


def _total_energy_halves(loads: pd.DataFrame) -> Iterator[Comparison]:
    return _suites(loads, "total_j", "ecdsa", "rsa", about(0.5), SMALL, [32])


def _server_energy_doubles(loads: pd.DataFrame) -> Iterator[Comparison]:
    return _suites(loads, "server_j", "rsa", "ecdsa", about(2, 2.5), SMALL, CLIENTS)


def _client_saves(loads: pd.DataFrame) -> Iterator[Comparison]:
    return _suites(loads, "client_j", "ecdsa", "rsa", about(0.8, 0.85), SMALL, CLIENTS)


def _throughput_doubles(loads: pd.DataFrame) -> Iterator[Comparison]:
    return _suites(loads, "requests_per_s", "ecdsa", "rsa", above(2), SMALL, CLIENTS[2:])


def _large_payload_saving(loads: pd.DataFrame) -> Iterator[Comparison]:
    return _suites(loads, "server_j", "ecdsa", "rsa", about(0.6), LARGE, [16, 128])


def _gzip_costs(loads: pd.DataFrame) -> Iterator[Comparison]:
    """To save is to need less than "the same", so that noise around 1 is no saving."""
    for server, security in product(SERVERS, SECURITIES):
        trials = select(loads, server=server, security=security, clients=16)
        for size in _GZIP_SIZES:
            ours = contrast(trials, "server_j", "gzip", True, False, payload_bytes=size)
            yield Comparison(f"gzip/plain, {server}, {security}, {size} B", ours, above(same().low))
        ends = select(trials, payload_bytes=[4096, LARGE])
        corners = product((LARGE, 4096), (True, False))
        groups = [select(ends, payload_bytes=s, gzip=g)["server_j"] for s, g in corners]
        growth = product_of_means(groups, [1, -1, -1, 1]) if ends["run"].nunique() == 1 else None
        yield Comparison(f"gzip's cost at 128 KiB/4 KiB, {server}, {security}", growth, above())


def _gzip_enlarges(loads: pd.DataFrame) -> Iterator[Comparison]:
    """On nginx, because Apache declines to compress the smallest bodies."""
    for size in (32, 64, 128):
        where = {"server": "nginx", "security": "http", "payload_bytes": size}
        ours = contrast(loads, "body_bytes", "gzip", True, False, **where)
        yield Comparison(f"gzip/plain body, {size} B", ours, above())


def _small_payload_bytes(captured: pd.DataFrame) -> Iterator[Comparison]:
    for over, under, stated in (("rsa", "ecdsa", 1.15), ("ecdsa", "http", 2.3)):
        band = about(stated, factor=claims.ABOUT_BYTES)
        yield from _suites(captured, "wire_bytes", over, under, band, SMALL)


def _large_payload_bytes(captured: pd.DataFrame) -> Iterator[Comparison]:
    for over, under in combinations(SECURITIES, 2):
        yield from _suites(captured, "wire_bytes", over, under, same(), LARGE)


def _time_goes_to_handshake(captured: pd.DataFrame) -> Iterator[Comparison]:
    for server, size in product(SERVERS, (SMALL, LARGE)):
        trials = select(captured, server=server, payload_bytes=size, gzip=False)
        for phase, band in (("handshake", above()), ("payload", same())):
            if (phase, server, size) != ("handshake", "apache", SMALL):
                ours = contrast(trials, f"{phase}_s", "security", "rsa", "ecdsa")
                yield Comparison(f"rsa/ecdsa {phase} time, {server}, {size} B", ours, band)


def _suites(
    trials: pd.DataFrame,
    column: str,
    over: str,
    under: str,
    band: Band,
    size: int,
    clients: Sequence[int | None] = (None,),
) -> Iterator[Comparison]:
    plain = select(trials, gzip=False, payload_bytes=size)
    for server, count in product(SERVERS, clients):
        where = {"server": server} | ({"clients": count} if count else {})
        what = f"{over}/{under}, {server}" + (f", {count} clients" if count else "")
        yield Comparison(what, contrast(plain, column, "security", over, under, **where), band)
