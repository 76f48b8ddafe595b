"""One device's connections in a capture, with times that count from the file's first frame."""

import ipaddress
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from cipherwatt.analysis.messages import flights
from cipherwatt.base.errors import InputError
from cipherwatt.base.names import unknown
from cipherwatt.readers.captures import Capture, Connection
from cipherwatt.readers.captures.faults import of_pauses
from cipherwatt.readers.traces.model import Floats


class Traffic:
    def __init__(self, capture: Capture, address: str | None) -> None:
        if not capture.connections:
            raise InputError("the capture holds no connection. Check its interface and filter")
        pairs = list(zip(capture.connections, capture.frame_times, strict=True))
        if address:
            with suppress(ValueError):  # An export may have names for addresses.
                address = str(ipaddress.ip_address(address))
            if not (pairs := [pair for pair in pairs if address in _ends(pair[0])]):
                known = set().union(*map(_ends, capture.connections))
                raise InputError(f"--address: {unknown('address', address, known)}")
        self.connections = [connection for connection, _ in pairs]
        self._times = [times for _, times in pairs]
        self.starts_s = np.array([times.start_s for times in self._times])

    @property
    def epoch_s(self) -> float | None:
        first = self.connections[0].start_epoch_s
        return None if first is None else first - self.starts_s[0]

    @property
    def span_s(self) -> float:
        return float(self.bursts[0][-1])

    @property
    def bursts(self) -> list[Floats]:
        """The frames that may have raised the current: all, the clients' or the servers'."""
        clients = [time for times in self._times for time in times.from_client_s]
        servers = [time for times in self._times for time in times.from_server_s]
        return [np.sort(times) for times in (clients + servers, clients, servers)]

    @property
    def changes(self) -> list[Floats]:
        """The frames between which it may have worked: a connection, a handshake, a long step."""
        choices: dict[str, list[float]] = defaultdict(list)
        for connection, start_s in zip(self.connections, self.starts_s, strict=True):
            spans = {"connection": (0.0, connection.duration_s)}
            spans |= {"handshake": (0.0, connection.handshake_s)} if connection.handshake_s else {}
            for flight in sorted(flights(connection), key=lambda f: f.end_s - f.start_s):
                spans[flight.sender] = flight.start_s, flight.end_s
            for name, ends_s in spans.items():
                choices[name] += [start_s + end_s for end_s in ends_s]
        return [np.sort(times) for times in choices.values()]

    @property
    def countings(self) -> list[Floats]:
        """The starts of the connections that a marker may stand for: all, or those with TLS."""
        secured = [connection.tls_version is not None for connection in self.connections]
        return [self.starts_s, *([self.starts_s[secured]] if any(secured) else [])]

    def warnings(self) -> Iterator[str]:
        yield from of_pauses(self.connections)
        if not set.intersection(*map(_ends, self.connections)):
            yield "no address is in every connection, so some are other devices'. Pass --address"
        ends_s = self.starts_s + [connection.duration_s for connection in self.connections]
        if count := int((self.starts_s[1:] < np.maximum.accumulate(ends_s)[:-1]).sum()):
            yield (
                f"{count:,} of {len(ends_s):,} connections start before an earlier one ends. Each "
                "gets all the energy of its own time, so theirs must not be added up"
            )


def _ends(connection: Connection) -> set[str]:
    return {connection.client_address, connection.server_address}
