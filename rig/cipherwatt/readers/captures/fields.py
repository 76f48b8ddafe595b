"""tshark's fields, turned into frames."""

import re
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache, partial
from operator import itemgetter
from typing import BinaryIO, NamedTuple

from cipherwatt.readers.captures import pseudo_headers, tls_fields
from cipherwatt.readers.captures.datagrams import Datagrams
from cipherwatt.readers.captures.frame import ACK, Endpoint, Frame, Segment, nanoseconds
from cipherwatt.readers.captures.tshark import Row

_IDENTITY = ("ip.id", "tcp.seq_raw", "tcp.ack_raw", "tcp.window_size_value", "tcp.options")
# None of these is a boolean, which tshark 4.0 spells 1 and later versions True.
_FIELDS = (
    *("frame.number", "frame.time_epoch", "frame.len", "frame.cap_len", "frame.file_off"),
    *("frame.protocols", "wlan.flags", "ip.src", "ip.dst", "ipv6.src", "ipv6.dst"),
    *("tcp.stream", "tcp.srcport", "tcp.dstport", "tcp.flags", "tcp.len", "tcp.options.mss_val"),
    *("tcp.analysis.retransmission", "tcp.analysis.out_of_order", "tcp.analysis.ack_lost_segment"),
    *("udp.srcport", "udp.dstport", "udp.length"),
    *_IDENTITY,
)
COLUMNS: dict[str, tuple[str, ...]] = {
    **{name: (name,) for name in _FIELDS},
    "fragments": ("ip.fragment", "ipv6.fragment", "6lowpan.fragment"),
    "probe": ("tcp.analysis.keep_alive", "tcp.analysis.zero_window_probe"),
    "pseudo-header": pseudo_headers.FIELDS,
    **tls_fields.COLUMNS,
}

_identity = itemgetter(*_IDENTITY)
_TRANSPORT = re.compile(r":(ip|ipv6)(?::ipv6\.\w+|:ah)*:(tcp|udp)\b(?=:([\w-]+)|)")
_NO_PROTOCOL = ("", "data", "ethertype")
_DECRYPTED = re.compile(r":tls:(http|mqtt)")
_SIGNATURES = {
    "HTTP": re.compile(rb"HTTP/1\.[01](?:\r\n| \d{3})"),
    "MQTT": re.compile(rb"\x00(?:\x04MQTT|\x06MQIsdp)[\x03-\x05]"),
}
_RECORD_HEADER_BYTES = 28  # pcapng's; pcap's is shorter
_WIFI_RETRY = 0x08
_MIRROR_DELAY_NS = 10_000_000


class _Layers(NamedTuple):
    protocol: str
    network: str = ""
    transport: str | None = None
    decrypted: str | None = None
    """What a key log revealed inside TLS."""


def frames(rows: Iterable[Row], file: BinaryIO, payloads: Iterator[bytes]) -> Iterator[Frame]:
    """`payloads` has each frame's UDP data, and is read only as far as it is needed."""
    copies, datagrams = _Copies(), Datagrams()
    numbered = enumerate(payloads, 1)
    unassigned: dict[str, Frame] = {}
    identified: set[Hashable] = set()
    for row in rows:
        layers = _layers(row["frame.protocols"])
        frame, data = _frame(row, layers.protocol), None
        segment = _segment(row, layers)
        if segment and segment.is_datagram:
            fetch = partial(_payload, numbered, frame.number)
            data = datagrams.place(segment, layers.protocol, frame.time_ns, fetch)
            segment = None if data is None else segment
        elif segment and segment.data_bytes and segment.stream not in identified:
            segment.application = segment.application or _sniff(file, row)
            if segment.application or segment.tls:
                identified.add(segment.stream)
        if segment is None:
            unassigned[row["frame.number"]] = frame
        else:
            frame.segment = segment
            copies.mark(segment, frame.time_ns, row, data)
            if fragments := row["fragments"]:
                _adopt(segment, [unassigned.pop(n, None) for n in fragments.split(",")])
        yield frame


def _frame(row: Row, protocol: str) -> Frame:
    length = int(row["frame.len"])
    unsent = pseudo_headers.size(row["frame.protocols"], row["pseudo-header"], length)
    return Frame(
        int(row["frame.number"]),
        nanoseconds(row["frame.time_epoch"]),
        length - unsent,
        snapped=int(row["frame.cap_len"]) < length,
        protocol=protocol,
        pseudo_header_bytes=unsent,
    )


def _payload(numbered: Iterator[tuple[int, bytes]], number: int) -> bytes:
    return next((data for each, data in numbered if each == number), b"")


def _segment(row: Row, layers: _Layers) -> Segment | None:
    _, network, transport, decrypted = layers
    if not transport or not row[f"{transport}.dstport"]:
        return None
    source = _endpoint(row[f"{network}.src"], row[f"{transport}.srcport"])
    destination = _endpoint(row[f"{network}.dst"], row[f"{transport}.dstport"])
    if transport == "udp":
        return Segment(
            frozenset((source, destination)),
            source,
            destination,
            is_datagram=True,
            data_bytes=_number(row["udp.length"]) - 8,
            tls=tls_fields.read(row, "dtls"),
        )
    return Segment(
        row["tcp.stream"],
        source,
        destination,
        flags=_number(row["tcp.flags"]),
        data_bytes=0 if row["probe"] else _number(row["tcp.len"]),
        max_segment_bytes=_number(row["tcp.options.mss_val"]),
        application=decrypted,
        tls=tls_fields.read(row, "tls") if row["record.length"] else None,
        retransmitted=bool(row["tcp.analysis.retransmission"]),
        out_of_order=bool(row["tcp.analysis.out_of_order"]),
        acks_unseen_data=bool(row["tcp.analysis.ack_lost_segment"]),
    )


@lru_cache(maxsize=1024)
def _layers(protocols: str) -> _Layers:
    names = [name for name in protocols.split(":") if name not in _NO_PROTOCOL] or ["unknown"]
    if icmp := next((name for name in names if name.startswith("icmp")), None):
        return _Layers(icmp)  # an error only quotes a segment
    if not (found := list(_TRANSPORT.finditer(f":{protocols}"))):
        return _Layers(names[-1])
    network, transport, carried = found[-1].groups()  # the innermost, in a tunnel
    protocol = "dtls" if "dtls" in names else carried if carried in names else transport
    inside = _DECRYPTED.search(protocols)
    return _Layers(protocol, network, transport, inside[1].upper() if inside else None)


@lru_cache(maxsize=4096)
def _number(values: str) -> int:
    """In a tunnel, a field occurs once for each layer. The last is the innermost."""
    return int(values.rpartition(",")[2] or "0", 0)


@lru_cache(maxsize=4096)
def _endpoint(addresses: str, ports: str) -> Endpoint:
    return Endpoint(addresses.rpartition(",")[2], _number(ports))


def _sniff(file: BinaryIO, row: Row) -> str | None:
    """Looks in the file itself, because tshark is slow to print every payload."""
    file.seek(int(row["frame.file_off"]))
    record = file.read(_RECORD_HEADER_BYTES + int(row["frame.cap_len"]))
    return next((name for name, signature in _SIGNATURES.items() if signature.search(record)), None)


def _adopt(last: Segment, fragments: Iterable[Frame | None]) -> None:
    """Only a packet's last fragment shows its ports. The earlier ones belong with it."""
    last.reassembled = True
    earlier = sorted(filter(None, fragments), key=lambda frame: frame.number)
    for frame in earlier:
        frame.segment = replace(last, tls=None, flags=0)
    last.earlier_fragments = earlier


class _Copies:
    """Finds the packets that were sent once but captured twice."""

    def __init__(self) -> None:
        self._seen_at: dict[int, int] = {}
        self._latest: dict[Hashable, int] = {}
        self._mirrored: set[Hashable] = set()

    def mark(self, segment: Segment, time_ns: int, row: Row, data: bytes | None) -> None:
        stream = segment.stream
        content = (segment.flags, segment.data_bytes, data, _identity(row))
        identity = hash((stream, segment.source, content))
        earlier = self._seen_at.get(identity)
        if earlier is not None and abs(time_ns - earlier) <= _MIRROR_DELAY_NS:
            if _number(row["wlan.flags"]) & _WIFI_RETRY:
                segment.retransmitted = True
            elif self._is_copy(segment, identity, _number(row["ip.id"])):
                segment.duplicate = True
                self._mirrored.add(stream)
        self._seen_at[identity] = time_ns
        self._latest[stream] = identity

    def _is_copy(self, segment: Segment, identity: int, ip_id: int) -> bool:
        if ip_id or segment.stream in self._mirrored:
            return True
        # Without an IP identifier, a repeated ACK or a fast retransmission looks like a copy.
        bare_ack = segment.flags == ACK and not segment.data_bytes
        return self._latest[segment.stream] == identity and not bare_ack
