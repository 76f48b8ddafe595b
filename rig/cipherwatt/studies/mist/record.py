"""Running one cell of the mist study, on boards or in the emulator."""

import time
import zlib
from typing import Any

from cipherwatt.lab.net.capture import captured
from cipherwatt.lab.net.identities import identity
from cipherwatt.lab.net.payloads import json_payload
from cipherwatt.lab.net.tls import Gateway, Party, Tls, TlsNode, exchange
from cipherwatt.lab.rig import Rig
from cipherwatt.lab.targets.board import tools
from cipherwatt.lab.targets.host import Host
from cipherwatt.runs.format import Outcome
from cipherwatt.runs.plan import Cell
from cipherwatt.studies.mist.design import DEVICES, GATEWAYS, PAIRINGS, SIDES, Factors, MistCell
from cipherwatt.studies.mist.devices import Boards, Emulators
from cipherwatt.studies.mist.keys import matched_group

_FIRST_PORT = 8443


class Recorder:
    def __init__(self, rig: Rig) -> None:
        hosts = {role: rig.target(role, Host) for role in GATEWAYS if role in rig.roles}
        gateways = {role: rig.enter_context(Gateway(host)) for role, host in hosts.items()}
        devices = Boards(rig) if rig.equipment.roles["device"].timed else Emulators(rig)
        self._rig, self._gateways, self._devices = rig, gateways, devices
        images = {r: devices.node(r, True).device.image for r in DEVICES if r in rig.roles}
        self.tools = tools(rig.bench.name, images) | {
            f"{role} {tool}": version
            for role, gateway in gateways.items()
            for tool, version in gateway.versions().items()
        }

    def run(self, cell: Cell, repeat: int) -> Outcome:
        assert isinstance(cell, MistCell)
        factors, seed = Factors(**cell.params), self._rig.bench.seed
        roles = PAIRINGS[factors.pairing]
        client, server = (self._party(role, factors, repeat) for role in roles)
        group = matched_group(factors.key) if factors.ecdhe == "matched" else "secp256r1"
        tls = Tls(identity(factors.key, seed), group)
        document = json_payload(factors.payload_bytes, seed)
        path = f"/{factors.payload_bytes}.json"
        # Two emulated images and a gateway share one namespace, and each keeps its listener.
        port = _FIRST_PORT + (0 if isinstance(server, Gateway) else 1 + factors.nist_optim)
        client.aim(tls, server.offer(tls, port, path, document), path)
        if not cell.timed:
            assert isinstance(self._devices, Emulators)
            # Only RSA has a first call to pay for: it makes its blinding values then.
            first_calls = int(tls.server.curve is None)
            outcome = self._devices.tracer.trace(client, server, first_calls + cell.requests)
            outcome.values["first_calls"] = first_calls
        elif factors.test == "frames":
            with captured(self._gateways["gateway"].host, port) as capture:
                exchange(client, server, 1 + cell.requests)
            outcome = Outcome({"provenance": "measured", "first_calls": 1}, attachments=capture)
        else:
            outcome = self._load(client, server, cell.requests)
        client.check_response(document)
        outcome.values |= {"requests": cell.requests, "ecdhe_group": group}
        for side, role, party in zip(SIDES, roles, (client, server), strict=True):
            outcome.values[f"{side}_role"] = role
            if isinstance(party, TlsNode):
                outcome.values[f"{side}_image"] = party.device.image.sha256[:16]
        return outcome

    def _party(self, role: str, factors: Factors, repeat: int) -> Party:
        if role in self._gateways:
            return self._gateways[role]
        node = self._devices.node(role, factors.nist_optim)
        node.call("seed", zlib.crc32(f"{self._rig.bench.seed} {role} {factors} {repeat}".encode()))
        return node

    def _load(self, client: Party, server: Party, requests: int) -> Outcome:
        exchange(client, server)  # The first call stays outside the window.
        with self._rig.metered() as samples:
            start_epoch_s = time.time()
            reports = exchange(client, server, requests)
            values: dict[str, Any] = {"start_epoch_s": start_epoch_s, "end_epoch_s": time.time()}
        rows: list[dict[str, Any]] = []
        for side, party, report in zip(SIDES, (client, server), reports, strict=True):
            values |= {f"{side}_{name}": amount for name, amount in report.items()}
            if isinstance(party, TlsNode):
                values[f"{side}_clock_hz"] = party.device.clock_hz
                rows += [{"transaction": requests, "side": side} | s.row() for s in party.steps()]
        return Outcome(values | {"provenance": "measured"}, rows, samples)
