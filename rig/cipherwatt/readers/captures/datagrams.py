"""Sorts UDP datagrams into DTLS sessions, plain flows such as CoAP, and neither."""

import ipaddress
from collections.abc import Callable, Hashable
from functools import lru_cache

from cipherwatt.readers.captures.dtls_sessions import DtlsSessions
from cipherwatt.readers.captures.frame import Segment

_NO_FLOW = {
    *("dns", "mdns", "llmnr", "nbns", "dhcp", "dhcpv6", "ntp", "ssdp"),  # the network's upkeep
    *("vxlan", "geneve", "tzsp", "zep"),  # tunnels, with something other than IP inside
    "quic",  # its handshake would pass for payload
}
_COAP_REQUESTS = range(8)
_COAP_CODES = {*_COAP_REQUESTS, *range(65, 70), 95, *range(128, 158), *range(160, 169)}
_COAP_EXCHANGE_NS = 247 * 10**9  # RFC 7252, 4.8.2


@lru_cache(maxsize=1024)
def is_flow(protocol: str, destination: str) -> bool:
    """Whether a datagram is an application's own exchange with one peer."""
    try:
        to_many = ipaddress.ip_address(destination).is_multicast
    except ValueError:  # an export may give names
        to_many = False
    return not (to_many or destination == "255.255.255.255" or protocol.lower() in _NO_FLOW)


class Datagrams:
    def __init__(self) -> None:
        self._sessions = DtlsSessions()
        self._is_coap: dict[Hashable, bool] = {}
        self._sent_at: dict[int, int] = {}

    def place(
        self, segment: Segment, protocol: str, time_ns: int, fetch: Callable[[], bytes]
    ) -> bytes | None:
        """Completes the segment and returns its data, or None if it is in no connection."""
        named_dtls = protocol == "dtls"
        wanted = named_dtls or is_flow(protocol, segment.destination.address)
        # tshark goes by the port, and DTLS may use another protocol's.
        if not wanted and segment.destination not in self._sessions.ends:
            return None
        data = fetch()
        if self._sessions.claim(segment, data, named_dtls):
            return data
        if not wanted:
            return None
        segment.tls = None
        if _has_coap_header(data):
            opens = protocol == "coap" or data[1] in _COAP_REQUESTS
            if self._is_coap.setdefault(segment.stream, opens):
                self._read_coap(segment, data, time_ns)
        self._is_coap.setdefault(segment.stream, False)
        return data

    def _read_coap(self, segment: Segment, data: bytes, time_ns: int) -> None:
        segment.application = "CoAP"
        if data[1] == 0:  # an empty acknowledgement, reset or ping
            segment.data_bytes = 0
        message = hash((segment.source, segment.destination, data))
        earlier_ns, self._sent_at[message] = self._sent_at.get(message), time_ns
        segment.retransmitted = earlier_ns is not None and time_ns - earlier_ns < _COAP_EXCHANGE_NS


def _has_coap_header(data: bytes) -> bool:
    if len(data) < 4:
        return False
    version, token_bytes, code = data[0] >> 6, data[0] & 15, data[1]
    return version == 1 and token_bytes <= min(8, len(data) - 4) and code in _COAP_CODES
