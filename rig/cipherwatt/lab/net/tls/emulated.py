"""An emulated device on a namespace's network, and its transactions on a virtual timeline."""

import socket
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from cipherwatt import catalog
from cipherwatt.emulator.network import Network
from cipherwatt.firmware.images import Defines
from cipherwatt.runs.format import Outcome
from cipherwatt.studies.capture import CAPTURE
from cipherwatt.studies.tls.frames import Segment, Tap, pcapng, without_repeats
from cipherwatt.studies.tls.node import APP, Node
from cipherwatt.studies.tls.parties import TIMEOUT_S, Party, Report, exchange
from cipherwatt.studies.tls.sockets import SocketMaker, sockets_in
from cipherwatt.studies.tls.timeline import Side, arrival_times
from cipherwatt.targets.emulator import Emulator
from cipherwatt.targets.namespace import Namespace

PLATFORMS = {"cortex-m4": "max", "cortex-m0plus": "nuc"}
"""The profile in data/platforms/ whose clock turns each core's cycles into seconds."""
RADIO = "wifi"
"""The profile in data/radios/ whose throughput is the link's."""
_COMMENT = b"provenance: emulated. The times are virtual: cycles over clock, plus the link's time."


@contextmanager
def emulated_node(
    emulator: Emulator,
    namespace: Namespace,
    defines: Defines | None = None,
    timeout_s: float = TIMEOUT_S,
) -> Iterator[Node]:
    """It borrows the namespace's address and TCP, so its peer belongs in the other namespace."""
    with (
        sockets_in(namespace) as new_socket,
        closing(Network(new_socket, namespace.address)) as network,
        emulator.boot(APP, defines=defines, peripherals=[network]) as device,
    ):
        yield Node(device, timeout_s)


class Tracer:
    """Captures transactions at either end of a link. No wall time enters what it returns."""

    def __init__(self, new_socket: SocketMaker, interface: str) -> None:
        self._new_socket, self._interface = new_socket, interface
        self._link_bit_s = catalog.radio(RADIO).throughput_bit_s

    def trace(self, client: Party, server: Party | None, count: int = 1) -> Outcome:
        """Transactions one after another. Without a `server`, the client's is already running.

        Each row is one step of a device, and the capture's times are those of the timeline.
        """
        rows: list[dict[str, Any]] = []
        frames: list[tuple[float, bytes]] = []
        values: dict[str, Any] = {"provenance": "emulated", "radio": RADIO, "frames_left_out": 0}
        parties = {"client": client, "server": server}
        nodes = {side: party for side, party in parties.items() if isinstance(party, Node)}
        began_s = 0.0
        for number in range(count):
            reports, captured = self._capture(client, server)
            segments = without_repeats(captured)
            values["frames_left_out"] += len(captured) - len(segments)
            sides = {side: Side() for side in parties} | {s: _side(n) for s, n in nodes.items()}
            times = arrival_times(segments, sides["client"], sides["server"], self._link_bit_s)
            frames += [(began_s + t, s.frame) for t, s in zip(times, segments, strict=True)]
            for side, node in nodes.items():
                rows += [{"transaction": number, "side": side} | row for row in _rows(sides[side])]
                values[f"{side}_platform"] = PLATFORMS[node.device.image.core]
                for peak in ("stack_bytes", "heap_bytes"):
                    key = f"{side}_{peak}"
                    values[key] = max(values.get(key, 0), reports[side][peak])
            began_s += max(times)
        capture = pcapng(sorted(frames, key=lambda frame: frame[0]), _COMMENT)
        return Outcome(values, rows, {CAPTURE: capture})

    def _capture(
        self, client: Party, server: Party | None
    ) -> tuple[dict[str, Report], list[Segment]]:
        with Tap(self._new_socket(socket.AF_PACKET, socket.SOCK_RAW), self._interface) as tap:
            fetched, served = exchange(client, server) if server else (client.fetch(1), {})
            return {"client": fetched, "server": served}, tap.connection()


@contextmanager
def tracer(namespace: Namespace) -> Iterator[Tracer]:
    with sockets_in(namespace) as new_socket:
        yield Tracer(new_socket, namespace.interface)


def _side(node: Node) -> Side:
    return Side(node.steps(), catalog.platform(PLATFORMS[node.device.image.core]).clock_hz)


def _rows(side: Side) -> Iterator[dict[str, Any]]:
    for step, (start_s, end_s) in zip(side.steps, side.spans, strict=True):
        yield step.row() | {"start_s": round(start_s, 7), "end_s": round(end_s, 7)}
