"""An emulated device on a namespace's network, and its transactions on a virtual timeline."""

import socket
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from cipherwatt.base import catalog
from cipherwatt.base.cores import CORES
from cipherwatt.lab.emulator.network import Network
from cipherwatt.lab.firmware.images import Defines
from cipherwatt.lab.net.capture import CAPTURE
from cipherwatt.lab.net.tls.frames import Tap, TappedSegment, pcapng, without_repeats
from cipherwatt.lab.net.tls.node import APP, TlsNode
from cipherwatt.lab.net.tls.parties import TIMEOUT_S, Account, Party, exchange
from cipherwatt.lab.net.tls.sockets import SocketMaker, sockets_in
from cipherwatt.lab.net.tls.timeline import TimelineEnd, arrival_times
from cipherwatt.lab.targets.emulator import Emulator
from cipherwatt.lab.targets.namespace import Namespace
from cipherwatt.runs.format import Outcome

RADIO = "wifi"
"""The profile in data/radios/ whose throughput is the link's."""
_COMMENT = b"provenance: emulated. The times are virtual: cycles over clock, plus the link's time."


@contextmanager
def emulated_node(
    emulator: Emulator,
    namespace: Namespace,
    defines: Defines | None = None,
    timeout_s: float = TIMEOUT_S,
) -> Iterator[TlsNode]:
    """A device on the namespace's address and TCP. Its peer belongs in the other namespace."""
    with (
        sockets_in(namespace) as new_socket,
        closing(Network(new_socket, namespace.address)) as network,
        emulator.boot(APP, defines=defines, peripherals=[network]) as device,
    ):
        yield TlsNode(device, timeout_s)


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
        nodes = {side: party for side, party in parties.items() if isinstance(party, TlsNode)}
        began_s = 0.0
        for number in range(count):
            reports, captured = self._capture(client, server)
            segments = without_repeats(captured)
            values["frames_left_out"] += len(captured) - len(segments)
            sides = {side: TimelineEnd() for side in parties} | {
                s: _side(n) for s, n in nodes.items()
            }
            times = arrival_times(segments, sides["client"], sides["server"], self._link_bit_s)
            frames += [(began_s + t, s.frame) for t, s in zip(times, segments, strict=True)]
            for side, node in nodes.items():
                rows += [{"transaction": number, "side": side} | row for row in _rows(sides[side])]
                values[f"{side}_platform"] = CORES[node.device.image.core].platform
                for peak in ("stack_bytes", "heap_bytes"):
                    key = f"{side}_{peak}"
                    values[key] = max(values.get(key, 0), reports[side][peak])
            began_s += max(times)
        capture = pcapng(sorted(frames, key=lambda frame: frame[0]), _COMMENT)
        return Outcome(values, rows, {CAPTURE: capture})

    def _capture(
        self, client: Party, server: Party | None
    ) -> tuple[dict[str, Account], list[TappedSegment]]:
        with Tap(self._new_socket(socket.AF_PACKET, socket.SOCK_RAW), self._interface) as tap:
            fetched, served = exchange(client, server) if server else (client.fetch(1), {})
            return {"client": fetched, "server": served}, tap.connection()


@contextmanager
def tracer(namespace: Namespace) -> Iterator[Tracer]:
    with sockets_in(namespace) as new_socket:
        yield Tracer(new_socket, namespace.interface)


def _side(node: TlsNode) -> TimelineEnd:
    return TimelineEnd(
        node.steps(), catalog.platform(CORES[node.device.image.core].platform).clock_hz
    )


def _rows(side: TimelineEnd) -> Iterator[dict[str, Any]]:
    for step, (start_s, end_s) in zip(side.steps, side.spans, strict=True):
        yield step.row() | {"start_s": round(start_s, 7), "end_s": round(end_s, 7)}
