"""Running the accel study's cells. Each boots its own image, since a board holds only one."""

from cipherwatt.base.errors import TrialError
from cipherwatt.lab.net.identities import Identity, identity
from cipherwatt.lab.net.tls import TlsNode
from cipherwatt.lab.net.tls.emulated import emulated_node, tracer
from cipherwatt.lab.rig import Rig
from cipherwatt.lab.targets.board import Board, tools
from cipherwatt.lab.targets.device import Device
from cipherwatt.lab.targets.emulator import Emulator
from cipherwatt.lab.targets.host import Host
from cipherwatt.runs.format import Outcome
from cipherwatt.runs.plan import Cell
from cipherwatt.studies.accel.design import (
    ACCELERATOR,
    DATABASE,
    EVERY_ACCELERATOR,
    POSTS,
    AccelCell,
    cells,
)
from cipherwatt.studies.accel.influxdb import influxdb, version
from cipherwatt.studies.accel.posts import private_link, time_posts, trace_posts
from cipherwatt.studies.accel.sweeps import known_answers, sweep
from cipherwatt.studies.accel.timing import time_sweep, time_timer


class Recorder:
    def __init__(self, rig: Rig) -> None:
        self.rig = rig
        images, databases = {}, {}
        for name, cell in {_build(cell): cell for cell in cells("smoke", rig.equipment)}.items():
            with self._boot(cell) as device:
                images[name] = device.image
            if cell.params["algorithm"] in POSTS:
                databases[f"{name} database"] = version(self._database_host(device))
        self.tools = tools(rig.bench.name, images) | databases

    def run(self, cell: Cell, repeat: int) -> Outcome:
        assert isinstance(cell, AccelCell)
        if cell.params["algorithm"] in POSTS and not cell.timed:
            return self._emulated_post(cell, repeat)
        measure = self._post if cell.params["algorithm"] in POSTS else self._sweep
        with self._boot(cell) as device:
            return _described(measure(device, cell, repeat), device)

    def _boot(self, cell: AccelCell) -> Device:
        board: Board = self.rig.target(cell.params["device"], Board)
        return board.boot(_app(cell), defines=_switches(cell))

    def _post(self, device: Device, cell: AccelCell, repeat: int) -> Outcome:
        with influxdb(self._database_host(device), self._server(cell)) as database:
            device.call("seed", repeat)
            outcome = time_posts(TlsNode(device), database, cell.samples)
        outcome.values["accelerator"] = _tls_path(device, cell)
        return outcome

    def _emulated_post(self, cell: AccelCell, repeat: int) -> Outcome:
        emulator = self.rig.target(cell.params["device"], Emulator)
        with (
            private_link(self.rig) as (near, far),
            influxdb(far, self._server(cell)) as database,
            emulated_node(emulator, near, _switches(cell)) as node,
            tracer(near) as capture,
        ):
            node.call("seed", repeat)
            outcome = trace_posts(node, database, cell.samples, capture)
        outcome.values["accelerator"] = _tls_path(node.device, cell)
        return _described(outcome, node.device)

    def _server(self, cell: AccelCell) -> Identity | None:
        secure = cell.params["algorithm"] == "https"
        return identity("rsa2048", self.rig.bench.seed) if secure else None

    def _database_host(self, device: Device) -> Host | None:
        """None for the loopback."""
        return self.rig.target(DATABASE, Host) if device.image.port == "esp32" else None

    def _sweep(self, device: Device, cell: AccelCell, repeat: int) -> Outcome:
        algorithm = cell.params["algorithm"]
        path = device.call("accelerators")[ACCELERATOR[algorithm]]
        if (path != "none") != cell.params["accelerated"]:
            raise TrialError(
                f"the switch for {ACCELERATOR[algorithm]} acceleration has no effect on "
                f"{cell.params['device']}, whose code path is {path!r}"
            )
        if algorithm == "timer":
            outcome = time_timer(device, cell.samples)
        else:
            wanted = sweep(algorithm, cell.sizes, self.rig.bench.seed)
            outcome = time_sweep(device, known_answers(algorithm), wanted, cell.samples, repeat)
        outcome.values["accelerator"] = path
        return outcome


def _described(outcome: Outcome, device: Device) -> Outcome:
    outcome.values |= device.labels
    outcome.values.setdefault("clock_hz", device.clock_hz)
    return outcome


def _switches(cell: AccelCell) -> dict[str, int]:
    return {f"ACCEL_{a.upper()}": int(a in cell.accelerators) for a in EVERY_ACCELERATOR}


def _tls_path(device: Device, cell: AccelCell) -> str:
    if not cell.accelerators:
        return "none"
    return "peripheral" if device.image.port == "esp32" else "assembly"


def _app(cell: AccelCell) -> str:
    return "tls" if cell.params["algorithm"] in POSTS else "accel"


def _build(cell: AccelCell) -> str:
    return " ".join([cell.params["device"], _app(cell), *cell.accelerators])
