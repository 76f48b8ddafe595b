"""Running one cell of the gateway study, and checking that it was the cell asked for."""

import math
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cipherwatt.errors import TrialError
from cipherwatt.readers.captures import read_capture
from cipherwatt.rig import Rig
from cipherwatt.runs.format import Outcome
from cipherwatt.studies.base import Cell
from cipherwatt.studies.capture import CAPTURE, captured
from cipherwatt.studies.gateway.servers import (
    GROUP,
    PORTS,
    SMALLEST_COMPRESSED,
    SUITES,
    TLS_VERSION,
    Response,
    Servers,
)
from cipherwatt.studies.gateway.siege import Siege
from cipherwatt.studies.payloads import SIZES
from cipherwatt.targets.host import Host, run

_MARGIN = 1.12
"""A load aims this far above its least duration, so that few fall short and run again."""
_MARGIN_FROM_SHORT_LOAD = 1.4
_TRIAL_REQUESTS = 32
_FIRST_CALL_BYTES = 128
_SLOWEST_REQUEST_S = 0.5
_WIRESHARK_GROUP = "secp256r1"


class GatewaySession:
    def __init__(self, rig: Rig, servers: Servers, client: Host) -> None:
        self._rig, self._servers = rig, servers
        self._siege = Siege(client, servers.host, TLS_VERSION, GROUP)
        self._enough: dict[tuple[str, int, float], float] = {}
        self.tools = servers.versions() | {
            "siege": self._siege.version(),
            "server openssl": run(servers.host, "openssl", "version").strip(),
            "client openssl": run(client, "openssl", "version").strip(),
            "dumpcap": run(servers.host, "dumpcap", "--version").split(" (Git")[0].split("\n")[0],
        }

    def run(self, cell: Cell, repeat: int) -> Outcome:
        if cell.params["test"] == "frames":
            return self._frames(cell)
        if cell.params["clients"] == 0:
            return self._idle(cell.params["least_s"])
        if "requests_per_client" in cell.params:
            return self._load(cell, cell.params["requests_per_client"])
        return self._load_for(cell, cell.params["least_s"])

    def check_group(self) -> None:
        """Apache cannot log a handshake's group, so a capture shows it for each TLS port."""
        ports = [(server, security) for server in PORTS for security in SUITES]
        with captured(self._servers.host, *(PORTS[s][security] for s, security in ports)) as files:
            self._siege.fetch([self._servers.url(*port, False, SIZES[0]) for port in ports])
        self._servers.take_log(len(ports))
        with tempfile.NamedTemporaryFile() as file:
            Path(file.name).write_bytes(files[CAPTURE])
            groups = [connection.group for connection in read_capture(Path(file.name)).connections]
        if groups != [_WIRESHARK_GROUP] * len(ports):
            raise TrialError(f"asked for the group {_WIRESHARK_GROUP}, but captured {groups}")

    def _url(self, cell: Cell, size: int | None = None) -> str:
        p = cell.params
        return self._servers.url(p["server"], p["security"], p["gzip"], size or p["payload_bytes"])

    def _frames(self, cell: Cell) -> Outcome:
        """Two transactions: the first pays for Siege's one-time set-up, and is reported apart."""
        port = PORTS[cell.params["server"]][cell.params["security"]]
        with captured(self._servers.host, port) as attachments:
            self._siege.fetch([self._url(cell, _FIRST_CALL_BYTES), self._url(cell)])
        _check(cell, self._servers.take_log(2), 2)
        return Outcome({"first_calls": 1}, attachments=attachments)

    def _idle(self, seconds: float) -> Outcome:
        with self._rig.metered() as samples:
            start_s = time.time()
            time.sleep(seconds)
            span = {"start_epoch_s": start_s, "end_epoch_s": time.time()}
        run(self._servers.host, "true")  # A board that went away meanwhile was not idle.
        return Outcome(span, attachments=samples)

    def _load_for(self, cell: Cell, least_s: float) -> Outcome:
        """Siege's time limit hangs, so the number of requests comes from the pace seen so far."""
        clients = cell.params["clients"]
        key = self._url(cell), clients, least_s
        while True:
            outcome = self._load(cell, math.ceil(self._enough.get(key, _TRIAL_REQUESTS) / clients))
            duration_s = outcome.values["end_epoch_s"] - outcome.values["start_epoch_s"]
            margin = _MARGIN if duration_s > least_s / 2 else _MARGIN_FROM_SHORT_LOAD
            self._enough[key] = (
                outcome.values["requests"] * margin * least_s / max(duration_s, 1e-3)
            )
            if duration_s >= least_s:
                return outcome

    def _load(self, cell: Cell, requests_per_client: int) -> Outcome:
        clients = cell.params["clients"]
        timeout_s = 30 + min(clients * requests_per_client * _SLOWEST_REQUEST_S, 3600)
        with self._rig.metered() as samples:
            load = self._siege.load(self._url(cell), clients, requests_per_client, timeout_s)
        responses = self._servers.take_log(load.requests)
        _check(cell, responses, load.requests)
        if len(responses) != 1:
            raise TrialError(f"the responses differ in size: {dict(responses)}")
        (response,) = responses
        values = {
            "start_epoch_s": round(load.start_epoch_s, 6),
            "end_epoch_s": round(load.end_epoch_s, 6),
            "requests": load.requests,
            "body_bytes": int(response.body_bytes),
            "compressed": response.encoding == "gzip",
        }
        return Outcome(values, attachments=samples | {"siege.txt": load.output.encode()})


@contextmanager
def session(rig: Rig) -> Iterator[GatewaySession]:
    servers = Servers(rig.target("server", Host), rig.bench.seed)
    client = rig.target("client", Host)
    try:
        servers.start()
        gateway = GatewaySession(rig, servers, client)
        gateway.check_group()
        yield gateway
    finally:
        servers.stop()


def _check(cell: Cell, responses: Counter[Response], requests: int) -> None:
    """Every request was served as asked, on a connection and a full handshake of its own."""
    p = cell.params
    suite = SUITES.get(p["security"])
    compressed = p["gzip"] and p["payload_bytes"] >= SMALLEST_COMPRESSED[p["server"]]
    asked = {
        "status": "200",
        "encoding": "gzip" if compressed else "-",
        "version": TLS_VERSION if suite else "-",
        "suite": suite or "-",
        "session": "Initial" if suite else "-",
        "requests_before": "0",
    }
    if responses.total() != requests:
        raise TrialError(f"the server logged {responses.total()} of {requests} requests")
    for response, count in responses.items():
        for field, wanted in asked.items():
            if (got := getattr(response, field)) != wanted:
                raise TrialError(f"{count} requests had the {field} {got}, not {wanted}")
