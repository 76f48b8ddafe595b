"""One capture holds every case, each with a server of its own."""

import pytest

from cipherwatt.readers.captures import Unconnected, read_capture
from support import wire

CLIENT, NAT = ("192.0.2.1", 40001), "203.0.113.7"
POST, EMPTY_ACK = b"\x40\x02\x00\x07\xb1t\xff21.5", b"\x60\x00\x00\x07"
CHANGED = b"\x50\x44\x00\x09"
QUERY = b"\0\1\1\0\0\1\0\0\0\0\0\0\6device\4test\0\0\1\0\1"


def datagrams(path):
    """A recording's, as whether the client sent it and its data."""
    frames = wire.frames_of(path.read_bytes())
    return [(frame[34:36] == frames[0][34:36], frame[42:]) for frame in frames]


def moving(sent, start):
    """From `start` on, NAT has forgotten the client each time that it sends."""
    client = CLIENT
    for i, (up, data) in enumerate(sent):
        client = (NAT, 50000 + i) if up and i >= start else client
        yield up, data, client


def packed(sent, first, last):
    """Those datagrams as one."""
    return [*sent[:first], (sent[first][0], b"".join(d for _, d in sent[first:last])), *sent[last:]]


def without_length(data):
    return bytes([data[0] & ~0x04]) + data[1:3] + data[5:] if data[0] >> 5 == 1 else data


@pytest.fixture(scope="module")
def traffic(recorded, tmp_path_factory):
    new, new_id, old_id = (
        datagrams(recorded / f"{name}.pcap") for name in ("dtls13", "dtls13-cid", "dtls12-cid")
    )
    other = ("192.0.2.3", 40001)
    cases = {
        "1.3": (11111, new),
        "1.3 on its own port": (5684, new),
        "1.3 on QUIC's port": (443, new),
        "1.3 on DNS's port": (53, new),
        "1.3 packed": (11111, packed(new, 3, 8)),
        "1.3 without lengths": (11111, [(up, without_length(data)) for up, data in new]),
        "1.3 moving": (11111, moving(new_id, 10)),
        "1.3 moving, under way": (11111, moving(new_id[10:], 0)),
        "1.2 moving": (11111, moving(old_id, 6)),
        "1.2 moving, under way": (5684, moving(old_id[6:], 0)),
        "one ID for two": (5684, [(*each, end) for each in old_id for end in (CLIENT, other)]),
        "restarted": (5684, old_id[6:12] + old_id),
        "coap": (7000, [(True, POST), (True, POST), (False, EMPTY_ACK), (False, CHANGED)]),
        "text": (50000, [(True, b"21.5 C at 12:00 in room 4"), (False, b"ABCDEF")] * 2),
        "dns": (53, [(True, QUERY)]),
    }
    servers = {name: f"198.51.100.{i}" for i, name in enumerate(cases, 1)}
    frames = [wire.udp(CLIENT, ("224.0.1.187", 5683), POST)]
    for name, (port, sent) in cases.items():
        for up, data, *client in sent:
            ends = (client[0] if client else CLIENT, (servers[name], port))
            frames.append(wire.udp(*ends[:: 1 if up else -1], data))
    path = tmp_path_factory.mktemp("datagrams") / "all.pcap"
    path.write_bytes(wire.pcap(frames, step_us=20_000))
    return path, servers


@pytest.fixture(scope="module")
def capture(traffic):
    return read_capture(traffic[0], udp_flows=True)


@pytest.fixture(scope="module")
def seen(traffic, capture):
    return {
        name: [c for c in capture.connections if server in (c.server_address, c.client_address)]
        for name, server in traffic[1].items()
    }


def split(connection):
    return connection.handshake_frames, connection.payload_frames, connection.close_frames


@pytest.mark.parametrize(
    "case", ["", " on its own port", " on QUIC's port", " on DNS's port", " without lengths"]
)
def test_dtls13_is_split_as_tshark_44_splits_it_with_the_keys(seen, case):
    (c,) = seen[f"1.3{case}"]
    assert (c.tls_version, c.frames, split(c)) == ("DTLS 1.3", 16, (12, 2, 2))
    assert (c.handshake_s, c.split_estimated) == (0.22, True)


def test_a_server_hello_is_read_though_encrypted_records_share_its_datagram(seen):
    (c,), (apart,) = seen["1.3 packed"], seen["1.3"]
    assert (c.tls_version, c.cipher_suite) == ("DTLS 1.3", "TLS_AES_128_GCM_SHA256")
    assert (c.group, c.resumed, split(c)) == ("secp256r1", False, (8, 2, 2))
    assert [step.name for step in c.steps] == [step.name for step in apart.steps]


@pytest.mark.parametrize(
    ("case", "sent", "expected"), [("1.3", 6, (12, 2, 2)), ("1.2", 7, (6, 6, 2))]
)
def test_a_connection_id_holds_a_session_together_when_its_port_changes(seen, case, sent, expected):
    (c,) = seen[f"{case} moving"]
    assert (c.client, c.client_frames, split(c)) == ("192.0.2.1:40001", sent, expected)


@pytest.mark.parametrize(("case", "frames"), [("1.3", 6), ("1.2", 8)])
def test_a_connection_id_is_followed_without_its_handshake(seen, case, frames):
    (c,) = seen[f"{case} moving, under way"]
    assert (c.protocol, c.frames, c.split_estimated) == ("DTLS", frames, True)


def test_sessions_that_share_an_id_or_their_ports_stay_apart(seen):
    assert [c.frames for c in seen["one ID for two"]] == [14, 14]
    assert [c.frames for c in seen["restarted"]] == [6, 14]


def test_coap_is_known_on_any_port_with_its_acks_and_repeats(seen):
    (c,) = seen["coap"]
    assert (c.protocol, c.payload_frames, c.ack_frames, c.retransmitted_frames) == ("CoAP", 2, 1, 1)


def test_text_that_starts_like_dtls_or_coap_is_plain_udp(seen):
    (c,) = seen["text"]
    assert (c.protocol, c.client_port, c.payload_frames) == ("UDP", 40001, 4)


def test_name_look_ups_and_multicast_are_the_remainder(capture):
    assert capture.remainder == [Unconnected("dns", 1, 71), Unconnected("coap", 1, 53)]
    assert capture.warnings == []


def test_plain_flows_are_in_the_remainder_unless_they_are_asked_for(traffic):
    capture = read_capture(traffic[0])
    assert {c.protocol for c in capture.connections} == {"DTLS"}
    assert sum(each.frames for each in capture.remainder) == 10


def test_the_command_states_the_remainder(cli, traffic):
    assert "in no connection" in cli("frames", traffic[0]).out
