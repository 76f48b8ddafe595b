"""Claims G1 to G10, each as the ratios that it asserts."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import combinations, product

import pandas as pd

from cipherwatt.analysis import claims
from cipherwatt.analysis.claims import Band, Comparison, Judgement, about, above, same
from cipherwatt.analysis.stats import product as product_of_means
from cipherwatt.analysis.stats import select
from cipherwatt.analysis.tables import contrast
from cipherwatt.base.labels import Basis
from cipherwatt.runs.platforms import Distance, Platform
from cipherwatt.runs.tables import Tables
from cipherwatt.studies.gateway.design import (
    CLIENTS,
    LARGE,
    SECURITIES,
    SERVERS,
    SIDES,
    SIZES,
    SMALL,
    TYPICAL,
)
from cipherwatt.studies.gateway.findings import busy_cores
from cipherwatt.studies.gateway.frames import transactions
from cipherwatt.studies.gateway.loads import per_request
from cipherwatt.studies.gateway.platforms import Loads, recorded_loads
from cipherwatt.studies.model_error import UNKNOWN

_GZIP_SIZES = [size for size in SIZES if size >= 256]
_NGINX_ALONE = "Judged on nginx alone, since Apache does not compress a body of 68 B or less."

Test = Callable[[pd.DataFrame], Iterator[Comparison]]


def judge(tables: Tables, errors: Mapping[str, float] | None = None) -> list[Judgement]:
    """Each claim on the nearest platform that has its data. `errors` are of other cores."""
    found: dict[str, list[Judgement]] = {f"G{number}": [] for number in range(1, 11)}
    for loads in recorded_loads(tables):
        captured = transactions(tables.read("connections", loads.platform.recording))
        for judgement in (*_on_loads(loads), *_on_traffic(loads, captured)):
            found[judgement.id].append(claims.on(loads.platform.name, judgement))
    return [claims.nearest(*on_each) for on_each in found.values()]


def judge_gateway(cells: pd.DataFrame, captured: pd.DataFrame, basis: Basis) -> list[Judgement]:
    """On one platform whose loads were measured."""
    loads = Loads(Platform("gateway", "", Distance.OWN_HARDWARE, basis), cells)
    found = [*_on_loads(loads), *_on_traffic(loads, captured)]
    return sorted(found, key=lambda judgement: int(judgement.id[1:]))


def _on_loads(loads: Loads) -> list[Judgement]:
    @cache
    def at(idle_w: float | None) -> pd.DataFrame:
        """The loads at an idle power. One meter for both sides gives only their total."""
        rates = per_request(loads.cells, idle_w)
        rates.loc[rates["shared_meter"], ["server_j", "client_j"]] = float("nan")
        return rates

    def compared(test: Test, idle_w: float | None = None) -> Iterator[Comparison]:
        # With gzip, a request is the plain one and more, so only that surplus is in doubt.
        for own in test(at(idle_w)):
            yield replace(own, ours=loads.allowing(own.ours, surplus=test is _gzip_costs))

    def on_energy(claim: str, test: Test) -> Judgement:
        labels = {label for side in SIDES for label in at(None)[f"{side}_provenance"].dropna()}
        found = claims.judge_energy(claim, partial(compared, test), labels, basis)
        return claims.assuming_equal_power(found)

    basis, doubles = (
        loads.platform.basis,
        _suites("requests_per_s", "ecdsa/rsa", above(2), SMALL, CLIENTS[2:]),
    )
    busy = busy_cores(at(None), **TYPICAL)
    limit = f"At 32 clients the busier side sets the pace. {busy}" if busy else ""
    found = [
        on_energy("G1", _suites("total_j", "ecdsa/rsa", about(0.5), SMALL, [32])),
        on_energy("G2", _suites("server_j", "rsa/ecdsa", about(2, 2.5), SMALL, CLIENTS)),
        on_energy("G3", _suites("client_j", "ecdsa/rsa", about(0.8, 0.85), SMALL, CLIENTS)),
        claims.judge("G4", compared(doubles), loads.rates_are, basis, limit),
        on_energy("G5", _gzip_costs),
        on_energy("G10", _suites("server_j", "ecdsa/rsa", about(0.6), LARGE, [16, 128])),
    ]
    unknown = loads.allowance is not None and math.isnan(loads.allowance.ratio)
    return [claims.settled_by(judgement, UNKNOWN) for judgement in found] if unknown else found


def _on_traffic(loads: Loads, captured: pd.DataFrame) -> list[Judgement]:
    """An emulated board's frames come at the emulator's pace, so it has no say in these."""

    def on_counts(claim: str, test: Test, trials: pd.DataFrame, note: str = "") -> Judgement:
        counted = trials.iloc[:0] if loads.platform.emulated else trials
        return claims.judge(claim, test(counted), "measured", loads.platform.basis, note)

    return [
        on_counts("G6", _gzip_enlarges, loads.requests, _NGINX_ALONE),
        on_counts("G7", _small_payload_bytes, captured),
        on_counts("G8", _large_payload_bytes, captured),
        on_counts("G9", _time_goes_to_handshake, captured),
    ]


def _gzip_costs(loads: pd.DataFrame) -> Iterator[Comparison]:
    """G5. To save is to need less than "the same", so that noise around 1 is no saving."""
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
    for size in (32, 64, 128):
        where = {"server": "nginx", "security": "http", "payload_bytes": size}
        ours = contrast(loads, "body_bytes", "gzip", True, False, **where)
        yield Comparison(f"gzip/plain body, {size} B", ours, above())


def _small_payload_bytes(captured: pd.DataFrame) -> Iterator[Comparison]:
    for pair, stated in (("rsa/ecdsa", 1.15), ("ecdsa/http", 2.3)):
        band = about(stated, factor=claims.ABOUT_BYTES)
        yield from _suites("wire_bytes", pair, band, SMALL)(captured)


def _large_payload_bytes(captured: pd.DataFrame) -> Iterator[Comparison]:
    for pair in combinations(SECURITIES, 2):
        yield from _suites("wire_bytes", "/".join(pair), same(), LARGE)(captured)


def _time_goes_to_handshake(captured: pd.DataFrame) -> Iterator[Comparison]:
    for server, size in product(SERVERS, (SMALL, LARGE)):
        trials = select(captured, server=server, payload_bytes=size, gzip=False)
        for phase, band in (("handshake", above()), ("payload", same())):
            if (phase, server, size) != ("handshake", "apache", SMALL):
                ours = contrast(trials, f"{phase}_s", "security", "rsa", "ecdsa")
                yield Comparison(f"rsa/ecdsa {phase} time, {server}, {size} B", ours, band)


def _suites(column: str, pair: str, band: Band, size: int, clients: Sequence[int] = (0,)) -> Test:
    """A column's ratio between two suites, such as `rsa/ecdsa`, on each server, without gzip."""

    def test(trials: pd.DataFrame) -> Iterator[Comparison]:
        plain, (over, under) = select(trials, gzip=False, payload_bytes=size), pair.split("/")
        for server, count in product(SERVERS, clients):
            where = {"server": server} | ({"clients": count} if count else {})
            what = f"{pair}, {server}" + (f", {count} clients" if count else "")
            yield Comparison(what, contrast(plain, column, "security", over, under, **where), band)

    return test
