"""What records with an encrypted type are for, judged by their sizes and order."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile

from cipherwatt.readers.captures.frame import ALERT, FrameRecords, Message, Purpose, Side

_CLIENT_FLIGHT_RECORDS = 4  # EndOfEarlyData or Certificate (in two), CertificateVerify, Finished
_TICKET_BYTES = range(50, 2048)
_ALERT_BYTES = 2
_DTLS12_FINISHED_BYTES = 12 + 12
_HANDSHAKE_EPOCH = 2


@dataclass(slots=True)
class Hidden:
    part: FrameRecords
    index: int
    order: int

    @property
    def length(self) -> int | None:
        return self.part.tls.records[self.index].length

    @property
    def epoch(self) -> int | None:
        return self.part.tls.records[self.index].epoch

    def label(self, purpose: Purpose, name: str | None = None) -> None:
        self.part.purposes[self.index] = purpose
        if name:
            self.part.messages.append(Message(name, self.length))


def sort_tls13(hidden: Mapping[Side, list[Hidden]], suite: str, readable: set[Side]) -> None:
    """Finished and alerts have sizes that the suite fixes."""
    client, server = (_before_alert(hidden[side], suite) for side in ("client", "server"))
    finished_length = 4 + _hash_bytes(suite) + _overhead(suite)
    if "server" not in readable:
        flight = [r for r in server if not client or r.order < client[0].order]
        server = server[_label_flight(flight, finished_length, len(flight)) :]
    if "client" not in readable:
        client = client[_label_flight(client[:_CLIENT_FLIGHT_RECORDS], finished_length, 1) :]
    for ticket in _tickets(server, client):
        ticket.label("handshake", "NewSessionTicket")


def sort_dtls13(hidden: Mapping[Side, list[Hidden]], suite: str, readable: set[Side]) -> None:
    """The epoch marks the handshake. Only its ACKs and the tickets use the application's keys."""
    later: dict[Side, list[Hidden]] = {}
    for side, records in hidden.items():
        # The epoch's two bits wrap round to 0 with the first key update.
        early = takewhile(lambda record: record.epoch != 0, records)
        flight = [record for record in early if record.epoch == _HANDSHAKE_EPOCH]
        finished_length = 12 + _hash_bytes(suite) + _overhead(suite)
        for record in flight:
            name = "Finished" if record.length == finished_length else "EncryptedHandshake"
            record.label("handshake", None if side in readable else name)
        rest = [r for r in records if r.part.purposes[r.index] == "payload"]
        later[side] = _before_alert(rest, suite)
    client, server = later["client"], later["server"]
    if server and _is_ack(server[0], suite):
        server.pop(0).label("handshake")
    for ticket in _tickets(server, client) or _acknowledged(server[:1], client, suite):
        ticket.label("handshake", None if "server" in readable else "NewSessionTicket")
        answers = [record for record in client if record.order > ticket.order][:2]
        if ack := next((record for record in answers if _is_ack(record, suite)), None):
            ack.label("handshake")
            client = [record for record in client if record is not ack]


def sort_dtls12(hidden: Mapping[Side, list[Hidden]], parts: Sequence[FrameRecords]) -> None:
    """Behind a Connection ID, a last record closes if it answers an alert, or is one's size."""
    alerts = [i for i, p in enumerate(parts) for r in p.tls.records if r.content_type == ALERT]
    for side, records in hidden.items():
        own = (message for part in parts if part.sender == side for message in part.messages)
        finished = next((size for name, size in own if name == "Finished"), None) or 0
        for last in records[-1:]:
            is_short = last.length == finished - _DTLS12_FINISHED_BYTES + _ALERT_BYTES
            if is_short or (alerts and alerts[0] < last.order):
                last.label("close")


def _overhead(suite: str) -> int:
    """The hidden type and the tag."""
    return 1 + (8 if "CCM_8" in suite else 16)


def _hash_bytes(suite: str) -> int:
    return 48 if suite.endswith("SHA384") else 32


def _before_alert(records: list[Hidden], suite: str) -> list[Hidden]:
    if records and records[-1].length == _ALERT_BYTES + _overhead(suite):
        records[-1].label("close")
        return records[:-1]
    return records


def _is_ack(record: Hidden, suite: str) -> bool:
    """An ACK lists record numbers of 16 bytes each (RFC 9147, 7)."""
    return (record.length or 0) - _overhead(suite) - 2 in range(16, 16 * 8, 16)


def _acknowledged(server: list[Hidden], client: list[Hidden], suite: str) -> list[Hidden]:
    """A ticket that follows the request shows by its ACK, if no request has the size of one."""
    acks = [record for record in client if _is_ack(record, suite)]
    return [
        record
        for record in server
        if (record.length or 0) in _TICKET_BYTES
        and len(acks) == 1
        and acks[0] is next((r for r in client if r.order > record.order), None)
    ]


def _label_flight(records: list[Hidden], finished_length: int, otherwise: int) -> int:
    """Labels the records up to Finished, or `otherwise` many if none has its size."""
    ends = (i + 1 for i, record in enumerate(records) if record.length == finished_length)
    flight = records[: next(ends, otherwise)]
    for record in flight:
        is_finished = record is flight[-1] and record.length in (finished_length, None)
        record.label("handshake", "Finished" if is_finished else "EncryptedHandshake")
    return len(flight)


def _tickets(server: list[Hidden], client: list[Hidden]) -> list[Hidden]:
    """As soon as the handshake ends, a server sends one ticket, or two of one size in a row."""
    if len(server) > 1 and (server[0].length or 0) in _TICKET_BYTES:
        first, second = server[:2]
        asked = [r for r in client if r.order < second.order]
        two_answers = len(asked) > 1 and asked[-1].order > first.order > asked[0].order
        if first.length == second.length and not two_answers:
            return [first, second]
    return [r for r in server[:1] if client and r.order < client[0].order]
