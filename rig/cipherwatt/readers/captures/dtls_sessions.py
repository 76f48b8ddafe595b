"""What TCP does for TLS: tells which session a DTLS datagram belongs to, and spots repeats."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from cipherwatt.readers.captures import dtls, tls_fields
from cipherwatt.readers.captures.frame import Endpoint, Segment

_LIKELY_ID_BYTES = range(1, 33)


@dataclass(eq=False)
class _Session:
    random: bytes | None = None
    """The ClientHello's, or empty if the session was under way when the capture began."""
    ids: dict[Endpoint, bytes] = field(default_factory=dict)
    """The latest Connection ID of each receiver."""
    sent: set[Hashable] = field(default_factory=set)


class _Route(NamedTuple):
    """A direction in a session, named by the addresses that the session began with."""

    session: _Session
    source: Endpoint
    destination: Endpoint

    @property
    def connection_id(self) -> bytes:
        return self.session.ids.get(self.destination, b"")


class DtlsSessions:
    def __init__(self) -> None:
        self.ends: set[Endpoint] = set()
        self._by_ports: dict[tuple[Endpoint, Endpoint], _Route] = {}
        self._by_id: dict[tuple[Endpoint, bytes], _Route] = {}
        self._id_lengths: set[int] = set()

    def claim(self, segment: Segment, datagram: bytes, named_dtls: bool) -> bool:
        """If the datagram is DTLS, gives the segment its session and its records."""
        ports = (segment.source, segment.destination)
        route = self._route(ports, datagram)
        parsed = _parse(datagram, segment, route)
        # Without a length, a record of version 1.3 is any text that starts with a digit.
        if not (named_dtls or (parsed and (route or parsed[0].sized))):
            return False
        fragments = list(dtls.fragments(parsed))
        if route is None or _starts_anew(route.session, fragments):
            route = _Route(_Session(), *ports)
        self._learn(route, ports, parsed, fragments)
        segment.stream, segment.source, segment.destination = route
        segment.tls = tls_fields.complete(segment.tls, [p.record for p in parsed], fragments)
        # A flight that is sent again keeps its message numbers.
        sent = {(route.source, f.sequence, f.offset, f.fragment_bytes) for f in fragments}
        segment.retransmitted = bool(sent) and sent <= route.session.sent
        route.session.sent |= sent
        return True

    def _route(self, ports: tuple[Endpoint, Endpoint], datagram: bytes) -> _Route | None:
        """A Connection ID stays when NAT gives its sender another port or address."""
        usual, start = self._by_ports.get(ports), dtls.id_start(datagram)
        if start is None:
            return usual
        # A server may give several clients one ID.
        if usual and usual.connection_id and datagram.startswith(usual.connection_id, start):
            return usual
        lengths = sorted(self._id_lengths, reverse=True)
        owners = (self._by_id.get((ports[1], datagram[start : start + n])) for n in lengths)
        return next(filter(None, owners), usual)

    def _learn(
        self,
        route: _Route,
        ports: tuple[Endpoint, Endpoint],
        parsed: Sequence[dtls.Parsed],
        fragments: Sequence[dtls.Fragment],
    ) -> None:
        session = route.session
        back = _Route(session, route.destination, route.source)
        self._by_ports[ports], self._by_ports[ports[::-1]] = route, back
        self.ends.update(ports)
        for fragment in fragments:
            if hello := dtls.hello(fragment):
                if fragment.kind == dtls.CLIENT_HELLO:
                    session.random = hello.random
                self._register(back, ports[0], hello.extensions.get(dtls.CONNECTION_ID, b"")[1:])
        for each in parsed:
            self._register(route, ports[1], each.connection_id)
            if each.record.epoch and session.random is None:
                session.random = b""

    def _register(self, route: _Route, receiver: Endpoint, connection_id: bytes) -> None:
        if connection_id:
            self._by_id[receiver, connection_id] = route
            self._id_lengths.add(len(connection_id))
            route.session.ids[route.destination] = connection_id


def _parse(datagram: bytes, segment: Segment, route: _Route | None) -> list[dtls.Parsed]:
    """An ID that no hello announced has the length with which the records fill the datagram."""
    known = len(route.connection_id) if route else 0
    for id_bytes in [known] if known else _LIKELY_ID_BYTES:
        if parsed := dtls.records(datagram, segment.data_bytes, id_bytes):
            guessed = not known and not parsed[0].sized
            return [p._replace(connection_id=b"") for p in parsed] if guessed else parsed
    return []


def _starts_anew(session: _Session, fragments: Sequence[dtls.Fragment]) -> bool:
    hellos = (dtls.hello(f) for f in fragments if f.kind == dtls.CLIENT_HELLO and not f.sequence)
    return any(session.random not in (None, hello.random) for hello in hellos if hello)
