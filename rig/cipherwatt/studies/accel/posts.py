"""The case study: a device POSTs points to InfluxDB, and they are read back and counted."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from cipherwatt.base import catalog
from cipherwatt.base.errors import TrialError
from cipherwatt.lab.net.tls import Tls, TlsNode
from cipherwatt.lab.net.tls.emulated import Tracer
from cipherwatt.lab.rig import Rig
from cipherwatt.lab.targets.namespace import Namespace
from cipherwatt.runs.format import Outcome
from cipherwatt.studies.accel.influxdb import NAME, Database

POINT = b"MT,one=1 two=0"
"""The thesis prints a space after the comma, which InfluxDB refuses."""


def time_posts(node: TlsNode, database: Database, count: int, point: bytes = POINT) -> Outcome:
    """Time POSTs by the device's own clock. Each has a connection of its own."""
    _aim(node, database, point)
    rows = []
    for sample in range(count):
        ticks = node.fetch(1)["ticks"]
        node.check_response(None)
        rows.append(_row(sample, ticks, [step.row() for step in node.steps()]))
    return Outcome(_read_back(database, count), rows)


def trace_posts(node: TlsNode, database: Database, count: int, tracer: Tracer) -> Outcome:
    """Capture an emulator's POSTs, for their times: its cycles leave out every wait."""
    _aim(node, database, POINT)
    traced = tracer.trace(node, None, count)
    node.check_response(None)
    rows = []
    for sample in range(count):
        steps = [row for row in traced.rows if row["transaction"] == sample]
        rows.append(_row(sample, sum(step["cycles"] for step in steps), steps))
    clock = {"clock_hz": round(catalog.platform(traced.values["client_platform"]).clock_hz)}
    return Outcome(traced.values | clock | _read_back(database, count), rows, traced.attachments)


@contextmanager
def private_link(rig: Rig) -> Iterator[tuple[Namespace, Namespace]]:
    """The two ends, for an emulator and its database. Nothing is timed, so one core will do."""
    near, far = {"kind": "namespace", "core": 0}, {"kind": "namespace", "core": 0, "peer": "near"}
    bench = rig.bench.model_copy(update={"targets": {"near": near, "far": far}})
    with Rig(bench, rig.study) as link:
        yield link.part("targets", "near"), link.part("targets", "far")


def _aim(node: TlsNode, database: Database, point: bytes) -> None:
    tls = Tls(database.identity) if database.identity else None
    node.aim(tls, database.address, f"/write?db={NAME}", point)


def _row(sample: int, cycles: float, steps: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    size = sum(step["sent_bytes"] + step["received_bytes"] for step in steps)
    return {"operation": "post", "size": size, "sample": sample, "cycles": float(cycles)}


def _read_back(database: Database, count: int) -> dict[str, Any]:
    stored = [(row["one"], row["two"]) for row in database.query("SELECT * FROM MT")]
    if stored != [("1", 0)] * count:
        raise TrialError(f"after {count} POSTs, InfluxDB holds {len(stored)} points: {stored[:3]}")
    return {"stored_points": len(stored)}
