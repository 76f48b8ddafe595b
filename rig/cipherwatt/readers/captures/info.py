"""Connections from the words in an export's Protocol and Info columns."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from cipherwatt.readers.captures.datagrams import is_flow
from cipherwatt.readers.captures.faults import place
from cipherwatt.readers.captures.frame import (
    ACK,
    ALERT,
    APPLICATION_DATA,
    CHANGE_CIPHER_SPEC,
    FIN,
    HANDSHAKE,
    MESSAGE_NAMES,
    RST,
    SYN,
    Endpoint,
    Frame,
    Message,
    Record,
    Segment,
    TlsContent,
)

_PORTS = r"\b(\d{1,5})\)?\s+\S{1,3}\s+(?:[\w-]+\()?(\d{1,5})\)?\s"
_TCP = re.compile(rf"{_PORTS}\[([A-Z, ]+)\]\sSeq=")
_UDP = re.compile(rf"{_PORTS}Len=")
_NO_DATA = re.compile(r"\[TCP (Keep-Alive|ZeroWindowProbe)\]|MID:\d+, Empty Message")
_NUMBER = re.compile(r"\b(Len|MSS)=(\d{1,9})")
_TLS = re.compile(r"(D?TLS|SSL)(?:V(\d)(\.\d)?)?")
_OVER_TCP = re.compile(r"TCP|TLS|SSL|HTTP(?!3)|MQTT(?!-SN)|WEBSOCKET")
_OVER_UDP = re.compile(r"UDP$|DTLS|COAP|MQTT-SN")
_RADIOS = ("802.11", "IEEE 802.15.4", "LORAWAN", "LORATAP", "LE LL")
_ENDS = ("source", "destination")
_FLAGS = {"FIN": FIN, "SYN": SYN, "RST": RST, "ACK": ACK}
_MESSAGES = {*MESSAGE_NAMES.values(), "HelloRetryRequest"}
_MIRROR_DELAY_NS = 1_000_000
_MAX_HEADER_BYTES = 150  # such a row has no Len=, so its data is at least its length less this

_GUESSED = (
    "name no ports and may belong to another open connection or direction. The file's totals are "
    "right. Export again with the columns Source Port and Destination Port."
)
_UNREADABLE = (
    "of TCP with other text in Info than Wireshark's. They are in no connection, so one may seem "
    "shorter than it was. Export the file again."
)
_HIDDEN = (
    "of DTLS with a hidden record type. The split into handshake and payload may be wrong, and a "
    "session that changed its port shows as several. Read the capture itself."
)
_SNIFFED = (
    "from a radio. Length includes the sniffer's own header, such as radiotap, which is never "
    "sent. Read the capture itself, to leave it out."
)


@dataclass(eq=False)
class _Stream:
    ends: tuple[Endpoint, Endpoint]
    established: bool = False
    closed: bool = False
    mirrored: bool = False
    encrypted: bool | None = None
    latest: Frame | None = None


class Streams:
    """Info gives ports only for bare TCP. A row of TLS or HTTP joins the latest likely stream."""

    def __init__(self) -> None:
        # Each key also says whether the stream is UDP.
        self._by_ports: dict[tuple[bool, frozenset[Endpoint]], _Stream] = {}
        self._by_hosts: dict[tuple[bool, frozenset[str]], list[_Stream]] = {}
        self._doubts: dict[str, list[int]] = defaultdict(list)

    def segment(self, row: Mapping[str, str], frame: Frame) -> Segment | None:
        protocol, info = row["protocol"].upper(), row["info"]
        if protocol in _RADIOS:
            self._doubts[_SNIFFED].append(frame.number)
        tls = _tls(protocol, info) if _TLS.match(protocol) else None
        tcp = None if tls else _TCP.search(info)
        is_datagram = not tcp and bool(_OVER_UDP.match(protocol))
        if not tcp and protocol == "TCP" and "[TCP" not in info:
            self._doubts[_UNREADABLE].append(frame.number)
            return None
        if is_datagram and not is_flow(protocol, row["destination"]):
            return None
        if not (tcp or is_datagram or _OVER_TCP.match(protocol)):
            return None
        encrypted = None if tcp or protocol in ("TCP", "UDP") else bool(_TLS.match(protocol))
        named = tcp or (_UDP.search(info) if protocol == "UDP" else None)
        ports = named.group(1, 2) if named else [row.get(f"{end} port", "") for end in _ENDS]
        if all(port.isdecimal() and len(port) <= 5 for port in ports):
            source = Endpoint(row["source"], int(ports[0]))
            destination = Endpoint(row["destination"], int(ports[1]))
        else:
            source, destination = self._likely_ends(row, is_datagram, encrypted, frame.number)
        segment = Segment(None, source, destination, is_datagram=is_datagram, tls=tls)
        segment.retransmitted = "Retransmission]" in info
        segment.acks_unseen_data = "ACKed unseen segment" in info
        if tcp:
            numbers = {name: int(value) for name, value in _NUMBER.findall(info)}
            segment.flags = sum(_FLAGS.get(name, 0) for name in tcp[3].split(", "))
            segment.data_bytes = numbers.get("Len", 0)
            segment.max_segment_bytes = numbers.get("MSS")
        else:
            segment.flags, segment.data_bytes = ACK, max(frame.wire_bytes - _MAX_HEADER_BYTES, 1)
            if encrypted is False:
                segment.application = "CoAP" if protocol == "COAP" else protocol.partition("/")[0]
        if _NO_DATA.search(info):
            segment.data_bytes = 0
        stream = self._join(segment, frame, encrypted, flagged=info.startswith("[TCP"))
        if is_datagram and stream.encrypted:
            segment.tls = tls or TlsContent([Record(None, None)], [])
            if any(record.content_type is None for record in segment.tls.records):
                self._doubts[_HIDDEN].append(frame.number)
        return segment

    def warnings(self) -> list[str]:
        return [f"{place(numbers)} {doubt}" for doubt, numbers in self._doubts.items()]

    def _likely_ends(
        self, row: Mapping[str, str], is_datagram: bool, encrypted: bool | None, number: int
    ) -> tuple[Endpoint, Endpoint]:
        source, destination = row["source"], row["destination"]
        known = self._by_hosts.get((is_datagram, frozenset((source, destination))), [])
        fitting = [
            stream for stream in known if encrypted is None or stream.encrypted in (None, encrypted)
        ]
        candidates = [stream for stream in fitting if not stream.closed] or fitting[-1:]
        if not candidates:
            return Endpoint(source, 0), Endpoint(destination, 0)
        if len(candidates) > 1 or source == destination:
            self._doubts[_GUESSED].append(number)
        ends = candidates[-1].ends
        return ends if ends[0].address == source else ends[::-1]

    def _join(
        self, segment: Segment, frame: Frame, encrypted: bool | None, flagged: bool
    ) -> _Stream:
        ends = (segment.source, segment.destination)
        hosts, ports = frozenset(end.address for end in ends), frozenset(ends)
        recent = self._by_hosts.setdefault((segment.is_datagram, hosts), [])
        stream = self._by_ports.get((segment.is_datagram, ports))
        opens = segment.flags & (SYN | ACK) == SYN
        if stream is None and not opens:
            stream = _name_ports(recent, segment)
        if stream is None or (opens and stream.established):
            stream = _Stream(ends)
        self._by_ports[segment.is_datagram, ports] = segment.stream = stream
        # A receiver repeats an ACK by itself, so that alone is no sign of a mirror port.
        if flagged and (segment.data_bytes or segment.flags != ACK or stream.mirrored):
            segment.duplicate = _copies(stream.latest, frame, segment)
            stream.mirrored |= segment.duplicate
        stream.latest = frame
        stream.established |= not segment.flags & SYN
        stream.closed |= bool(segment.flags & (FIN | RST))
        stream.encrypted = stream.encrypted if encrypted is None else encrypted
        recent[:] = [other for other in recent if other is not stream and not other.closed]
        recent.append(stream)
        return stream


def _name_ports(recent: list[_Stream], segment: Segment) -> _Stream | None:
    """A stream that began with a row without ports is continued by the next row with new ones."""
    for stream in recent:
        if all(end.port == 0 for end in stream.ends) and not segment.flags & SYN:
            stream.ends = (segment.source, segment.destination)
            return stream
    return None


def _copies(earlier: Frame | None, frame: Frame, segment: Segment) -> bool:
    """For a row that Wireshark flags: whether it only echoes the row before it."""
    return (
        earlier is not None
        and earlier.segment is not None
        and earlier.segment.source == segment.source
        and earlier.wire_bytes == frame.wire_bytes
        and frame.time_ns - earlier.time_ns < _MIRROR_DELAY_NS
    )


def _tls(protocol: str, info: str) -> TlsContent | None:
    records, messages = [], []
    is_tls13 = protocol.endswith("1.3")
    for phrase in re.sub(r"\[[^]]*\]| \((?!Fragment)[^)]*\)", "", info).split(","):
        name = phrase.replace(" ", "")
        if name in _MESSAGES:
            messages.append(Message(name, None))
        if name in _MESSAGES or name == "EncryptedHandshakeMessage" or "Fragment" in name:
            records.append(Record(HANDSHAKE, None))
        elif name == "ChangeCipherSpec":
            records.append(Record(CHANGE_CIPHER_SPEC, None))
        elif name.endswith("Alert"):
            records.append(Record(ALERT, None))
        elif name == "ApplicationData":
            records.append(Record(None if is_tls13 else APPLICATION_DATA, None))
        elif name in ("ConnectionID", "EncryptedData") and protocol.startswith("DTLS"):
            records.append(Record(None, None))
    tls = TlsContent(records, messages)
    named = _TLS.match(protocol)
    if named and named[2] and Message("ServerHello", None) in messages:
        tls.version = f"{named[1]} {named[2]}{named[3] or '.0'}"
    return tls if records else None
