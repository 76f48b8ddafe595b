"""What one connection cost: its frames and bytes by sender and purpose, and its steps in time."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from cipherwatt.readers.captures.frame import (
    ACK,
    FIN,
    RST,
    SYN,
    Endpoint,
    Frame,
    FrameRecords,
    Purpose,
    Segment,
    Side,
)
from cipherwatt.readers.captures.handshake import Negotiated, follow

PURPOSES = ("handshake", "payload", "ack", "close", "retransmitted", "duplicate")
"""Each frame has exactly one."""

_ETHERNET_SEGMENT_BYTES = 1460
_LONG_PAUSE_S = 0.5
_TLS_TYPES = (None, 20, 21, 22, 23)


@dataclass(frozen=True)
class Step:
    name: str
    time_s: float
    """Since the connection's first frame."""
    sender: Side
    size_bytes: int | None
    """A handshake message's own size; for any other step, its frame's."""


@dataclass(frozen=True, kw_only=True)
class Connection:
    """docs/frames.md describes each field. Bytes are those on the wire, headers included."""

    section: int
    first_frame: int
    start_epoch_s: float | None
    duration_s: float
    client_address: str
    client_port: int
    server_address: str
    server_port: int
    protocol: str
    frames: int
    wire_bytes: int
    client_frames: int
    client_bytes: int
    server_frames: int
    server_bytes: int
    handshake_frames: int
    handshake_bytes: int
    payload_frames: int
    payload_bytes: int
    ack_frames: int
    ack_bytes: int
    close_frames: int
    close_bytes: int
    retransmitted_frames: int
    retransmitted_bytes: int
    duplicate_frames: int
    duplicate_bytes: int
    oversized_frames: int
    decrypted: bool
    split_estimated: bool
    tls_version: str | None
    cipher_suite: str | None
    group: str | None
    resumed: bool | None
    syn_to_synack_s: float | None
    client_hello_to_server_hello_s: float | None
    server_hello_done_to_client_key_exchange_s: float | None
    handshake_s: float | None
    payload_s: float | None
    steps: tuple[Step, ...]

    @property
    def client(self) -> str:
        return str(Endpoint(self.client_address, self.client_port))

    @property
    def server(self) -> str:
        return str(Endpoint(self.server_address, self.server_port))

    @property
    def long_pause_s(self) -> float | None:
        """Before the request, if it is most of the handshake and too long for checking a MAC."""
        before = takewhile(lambda step: step.name != "request", self.steps)
        pause_s = (self.handshake_s or 0) - max((step.time_s for step in before), default=0)
        return pause_s if pause_s > max(_LONG_PAUSE_S, (self.handshake_s or 0) / 2) else None


@dataclass(frozen=True)
class FrameTimes:
    """Of one connection, in seconds since the file's first frame."""

    start_s: float
    from_client_s: list[float]
    from_server_s: list[float]

    @staticmethod
    def of(connection: Connection, frames: Sequence[Frame], origin_ns: int) -> "FrameTimes":
        client = Endpoint(connection.client_address, connection.client_port)
        times: dict[Side, list[float]] = {"client": [], "server": []}
        for frame in frames:
            if frame.segment:
                times[_side(frame.segment.source, client)].append((frame.time_ns - origin_ns) / 1e9)
        return FrameTimes((frames[0].time_ns - origin_ns) / 1e9, *times.values())


@dataclass(slots=True)
class _Sent:
    frame: Frame
    segment: Segment
    sender: Side
    time_s: float
    part: FrameRecords | None = None
    purpose: Purpose | None = None
    has_payload: bool = False


def summarise(frames: Sequence[Frame], section: int, dated: bool) -> Connection:
    pairs = [(frame, frame.segment) for frame in frames if frame.segment]
    client, server = _roles([segment for _, segment in pairs])
    start_ns = frames[0].time_ns
    sent = [_Sent(f, s, _side(s.source, client), (f.time_ns - start_ns) / 1e9) for f, s in pairs]
    originals = [item for item in sent if not item.segment.duplicate]
    session = _follow_tls(originals)
    _assign_purposes(originals, session)
    steps = _steps(originals)
    request = _first(steps, "request")
    chosen = session or Negotiated()
    return Connection(
        section=section,
        first_frame=frames[0].number,
        start_epoch_s=start_ns / 1e9 if dated else None,
        duration_s=max(item.time_s for item in sent),
        client_address=client.address,
        client_port=client.port,
        server_address=server.address,
        server_port=server.port,
        protocol=_protocol(originals, session),
        **_counts(sent),
        oversized_frames=_oversized(originals),
        decrypted=chosen.decrypted,
        split_estimated=chosen.estimated,
        tls_version=chosen.version,
        cipher_suite=chosen.cipher_suite,
        group=chosen.group,
        resumed=chosen.resumed,
        syn_to_synack_s=_between(steps, "SYN", "SYN-ACK"),
        client_hello_to_server_hello_s=_between(steps, "ClientHello", "ServerHello"),
        server_hello_done_to_client_key_exchange_s=_between(
            steps, "ServerHelloDone", "ClientKeyExchange"
        ),
        handshake_s=request if steps and steps[0].name in ("SYN", "ClientHello") else None,
        payload_s=_between(steps, "request", "last data"),
        steps=tuple(steps),
    )


def _roles(segments: Sequence[Segment]) -> tuple[Endpoint, Endpoint]:
    """The client, then the server. If no opening was captured, the lower port is the server's."""
    if all(segment.is_datagram and not segment.tls for segment in segments):
        return segments[0].source, segments[0].destination
    for segment in segments:
        ends = (segment.source, segment.destination)
        names = [message.name for message in segment.tls.messages] if segment.tls else []
        if segment.flags & (SYN | ACK) == SYN or "ClientHello" in names:
            return ends
        if segment.flags & SYN or "ServerHello" in names:
            return ends[::-1]
    return ends if ends[0].port >= ends[1].port else ends[::-1]


def _side(source: Endpoint, client: Endpoint) -> Side:
    same_port = source.port == client.port or 0 in (source.port, client.port)
    return "client" if same_port and source.address == client.address else "server"


def _follow_tls(sent: Sequence[_Sent]) -> Negotiated | None:
    """Plain data may look like a record by chance, so a hello or the absence of text decides."""
    carriers = [
        (item, item.segment.tls)
        for item in sent
        if item.segment.tls and not (item.segment.is_datagram and item.segment.retransmitted)
    ]
    if not any(tls.messages for _, tls in carriers):
        plain = any(item.segment.application and not item.segment.tls for item in sent)
        known = any(r.content_type in _TLS_TYPES for _, tls in carriers for r in tls.records)
        if plain or not known:
            return None
    for item, tls in carriers:
        item.part = FrameRecords(item.sender, tls, item.segment.is_datagram)
    return follow([item.part for item, _ in carriers if item.part])


def _assign_purposes(sent: Sequence[_Sent], session: Negotiated | None) -> None:
    """Walks backwards, because a segment in the middle of a record shares that record's purpose."""
    upcoming: dict[Side, Purpose] = {}
    if session and session.version:  # for the segments of a record whose end was not captured
        finished = {item.sender for item in sent if item.part and _is_past_handshake(item.part)}
        upcoming = {item.sender: "handshake" for item in sent if item.sender not in finished}
    for item in reversed(sent):
        if part := item.part:
            item.purpose = _main_purpose(part)
            item.has_payload = "payload" in part.purposes
            upcoming[item.sender] = part.purposes[0]
        elif item.segment.data_bytes and not item.segment.retransmitted:
            item.purpose = upcoming.get(item.sender, "payload")
            item.has_payload = item.purpose == "payload"


def _is_past_handshake(part: FrameRecords) -> bool:
    return "payload" in part.purposes or any(name == "Finished" for name, _ in part.messages)


def _main_purpose(part: FrameRecords) -> Purpose:
    weights = dict.fromkeys(part.purposes, 0)
    if len(weights) == 1:
        return part.purposes[0]
    for record, purpose in zip(part.tls.records, part.purposes, strict=True):
        weights[purpose] += record.length or 1
    return max(weights, key=weights.__getitem__)


def _counts(sent: Sequence[_Sent]) -> dict[str, int]:
    sizes: dict[str, list[int]] = {name: [] for name in ("client", "server", *PURPOSES)}
    for item in sent:
        sizes[item.sender].append(item.frame.wire_bytes)
        sizes[_purpose(item)].append(item.frame.wire_bytes)
    counts = {"frames": len(sent), "wire_bytes": sum(sizes["client"]) + sum(sizes["server"])}
    for name, own in sizes.items():
        counts[f"{name}_frames"], counts[f"{name}_bytes"] = len(own), sum(own)
    return counts


def _purpose(item: _Sent) -> str:
    segment = item.segment
    if segment.duplicate:
        return "duplicate"
    if segment.retransmitted:
        return "retransmitted"
    if item.purpose:
        return item.purpose
    if segment.flags & SYN:
        return "handshake"
    return "close" if segment.flags & (FIN | RST) else "ack"


def _steps(sent: Sequence[_Sent]) -> list[Step]:
    request = next((i for i in sent if i.has_payload and i.sender == "client"), None)
    data = [item for item in sent if item.has_payload and item.sender == "server"]
    marks = {
        "SYN": next((i for i in sent if i.segment.flags & (SYN | ACK) == SYN), None),
        "SYN-ACK": next((i for i in sent if i.segment.flags & (SYN | ACK) == SYN | ACK), None),
        "request": request,
        "first data": data[0] if data else None,
        "last data": data[-1] if data else None,
        "close": next((i for i in sent if _closes(i)), None),
    }
    named = [(i, *message) for i in sent if i.part for message in i.part.messages]
    named += [(item, name, item.frame.wire_bytes) for name, item in marks.items() if item]
    named.sort(key=lambda entry: entry[0].frame.number)
    return [Step(name, item.time_s, item.sender, size) for item, name, size in named]


def _closes(item: _Sent) -> bool:
    alert = item.part is not None and "close" in item.part.purposes
    return alert or bool(item.segment.flags & (FIN | RST))


def _first(steps: Sequence[Step], name: str) -> float | None:
    return next((step.time_s for step in steps if step.name == name), None)


def _between(steps: Sequence[Step], earlier: str, later: str) -> float | None:
    start, end = _first(steps, earlier), _first(steps, later)
    return None if start is None or end is None or end < start else round(end - start, 9)


def _protocol(sent: Sequence[_Sent], session: Negotiated | None) -> str:
    layer = "DTLS" if any(item.segment.is_datagram for item in sent) else "TLS"
    if session is None and layer == "TLS":
        return next((i.segment.application for i in sent if i.segment.application), "TCP")
    if not any(item.segment.tls for item in sent):
        names = {item.segment.application or "UDP" for item in sent}
        return names.pop() if len(names) == 1 else "UDP"
    inner = next((i.segment.application for i in sent if i.part and i.segment.application), None)
    return f"{inner} over {layer}" if inner else layer


def _oversized(sent: Sequence[_Sent]) -> int:
    """Segments larger than their receiver said it accepts, or else than Ethernet carries."""
    accepts = {i.segment.source: size for i in sent if (size := i.segment.max_segment_bytes)}
    return sum(
        segment.data_bytes > accepts.get(segment.destination, _ETHERNET_SEGMENT_BYTES)
        for item in sent
        if (segment := item.segment).data_bytes and not (segment.is_datagram or segment.reassembled)
    )
