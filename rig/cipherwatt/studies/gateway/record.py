"""Running one cell of the gateway study, and checking that it was the cell asked for."""

import math
import tempfile
import time
from collections import Counter
from pathlib import Path

from cipherwatt.base.errors import TrialError
from cipherwatt.lab.net.capture import CAPTURE, captured
from cipherwatt.lab.net.openssl import SUITES
from cipherwatt.lab.rig import Rig
from cipherwatt.lab.targets.host import Host, run
from cipherwatt.readers.captures import read_capture
from cipherwatt.runs.format import Outcome
from cipherwatt.runs.plan import Cell
from cipherwatt.studies.gateway.design import SIZES
from cipherwatt.studies.gateway.servers import (
    GROUP,
    PORTS,
    SMALLEST_COMPRESSED,
    TLS_VERSION,
    Response,
    Servers,
)
from cipherwatt.studies.gateway.siege import Siege

_FIRST_PILOT_REQUESTS = 32
_PILOT_SHARE = 0.08
"""Of a load's length. A pilot that is shorter says too little about the pace."""
_WARM_UP = 12, 3
"""Clients, and the requests of each."""
_FIRST_CALL_BYTES = 128
_SLOWEST_REQUEST_S = 0.5
_WIRESHARK_GROUP = "secp256r1"


class Recorder:
    def __init__(self, rig: Rig) -> None:
        self._rig, client = rig, rig.target("client", Host)
        self._servers = servers = Servers(rig.target("server", Host), rig.bench.seed, rig)
        self._siege = Siege(client, servers.host, TLS_VERSION, GROUP)
        self._requests_per_client: dict[tuple[str, int, float], int] = {}
        self.tools = servers.versions() | {
            "siege": self._siege.version(),
            "server openssl": run(servers.host, "openssl", "version").strip(),
            "client openssl": run(client, "openssl", "version").strip(),
            "dumpcap": run(servers.host, "dumpcap", "--version").split(" (Git")[0].split("\n")[0],
        }
        self.check_group()
        self._warm_up()

    def run(self, cell: Cell, repeat: int) -> Outcome:
        if cell.params["test"] == "frames":
            return self._frames(cell)
        if cell.params["clients"] == 0:
            return self._idle(cell.params["aim_s"])
        if "requests_per_client" in cell.params:
            return self._load(cell, cell.params["requests_per_client"])
        return self._load_for(cell, cell.params["aim_s"])

    def check_group(self) -> None:
        """Check each TLS port's group in a capture, since Apache cannot log it."""
        ports = [(server, security) for server in PORTS for security in SUITES]
        with captured(self._servers.host, *(PORTS[s][security] for s, security in ports)) as files:
            self._siege.fetch([self._servers.url(*port, False, SIZES[0]) for port in ports])
        self._servers.take_log(len(ports))
        with tempfile.NamedTemporaryFile() as file:
            Path(file.name).write_bytes(files[CAPTURE])
            groups = [connection.group for connection in read_capture(Path(file.name)).connections]
        if groups != [_WIRESHARK_GROUP] * len(ports):
            raise TrialError(f"asked for the group {_WIRESHARK_GROUP}, but captured {groups}")

    def _warm_up(self) -> None:
        """Each of Apache's processes prepares its key during its first handshakes."""
        for security in SUITES:
            url = self._servers.url("apache", security, False, SIZES[0])
            self._servers.take_log(self._siege.load(url, *_WARM_UP, timeout_s=120).requests)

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

    def _load_for(self, cell: Cell, aim_s: float) -> Outcome:
        """A load of about that long, which counts however fast it is. Siege's time limit hangs."""
        clients, pilots = cell.params["clients"], 0
        key = self._url(cell), clients, aim_s
        count = math.ceil(_FIRST_PILOT_REQUESTS / clients)
        while key not in self._requests_per_client:
            pilot, pilots = self._load(cell, count).values, pilots + 1
            took_s = pilot["end_epoch_s"] - pilot["start_epoch_s"]
            if took_s >= _PILOT_SHARE * aim_s:
                self._requests_per_client[key] = math.ceil(count * aim_s / took_s)
            count = math.ceil(count * 2 * _PILOT_SHARE * aim_s / max(took_s, 1e-3))
        outcome = self._load(cell, self._requests_per_client[key])
        outcome.values["pilot_loads"] = pilots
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
            **load.traffic,
        }
        return Outcome(values, attachments=samples | {"siege.txt": load.output.encode()})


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
