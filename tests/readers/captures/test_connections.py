"""One capture holds every case, because each pass of tshark takes half a second to start."""

import struct

import pytest

from cipherwatt.readers.captures import PURPOSES, read_capture, tshark
from support import wire

MQTT_CONNECT = b"\x10\x0d\x00\x04MQTT\x04\x02\x00\x3c\x00\x01a"


@pytest.fixture(scope="module")
def traffic(tmp_path_factory):
    folder = tmp_path_factory.mktemp("traffic")
    old, new = wire.Peers(folder, "1.2"), wire.Peers(folder, "1.3")
    ports = iter(range(50000, 50100))

    def download(peers, **options):
        return peers.download(client_port=next(ports), **options)

    reordered = download(old)
    reordered[5], reordered[6] = reordered[6], reordered[5]
    lossy = wire.Tcp(next(ports), 80).send("client", wire.REQUEST)
    lossy.send("server", wire.RESPONSE).segment("client")
    lossy.sequence["server"] -= len(wire.RESPONSE)
    lossy.send("server", wire.RESPONSE)
    mqtt = wire.Tcp(next(ports), 40404).send("client", MQTT_CONNECT)
    idle = wire.Tcp(next(ports), 80).send("client", wire.REQUEST).send("server", wire.RESPONSE)
    refused = wire.http(client_port=next(ports))
    icmp = struct.pack(">BBHI", 3, 1, 0, 0) + refused[3][14:]
    cases = {
        "http": wire.http(client_port=next(ports), server_port=443),
        "mqtt": mqtt.send("server", b"\x20\x02\0\0").close(),
        "binary": wire.Tcp(next(ports), 9000).send("client", bytes(range(256))).close(),
        "1.2": download(old),
        "1.2 resumed": download(old, resume=True),
        "1.3": download(new, ipv6=True),
        "1.3 resumed": download(new, resume=True),
        "1.3 mutual": download(wire.Peers(folder, "1.3", client_certificate=True)),
        "1.3 retry": download(wire.Peers(folder, "1.3", retry=True)),
        "odd ports": old.download(client_port=44818, server_port=47001),  # 44818 is EtherNet/IP
        "same ports again": old.download(client_port=44818, server_port=47001),
        "reordered": reordered,
        "lossy": lossy.close(),
        "kept alive": idle.probe("client").probe("server").probe("client").close(),
        "quoted": [*refused, wire.packet("192.0.2.9", "192.0.2.1", 1, icmp)],
    }
    path = folder / "all.pcap"
    path.write_bytes(wire.pcap([frame for frames in cases.values() for frame in frames]))
    return path, cases


def by_name(traffic, **options):
    path, cases = traffic
    capture = read_capture(path, **options)
    assert ["out of order" in warning for warning in capture.warnings] == [True] * tshark.is_old()
    return dict(zip(cases, capture.connections, strict=True))


@pytest.fixture(scope="module")
def seen(traffic):
    return by_name(traffic)


@pytest.fixture(scope="module")
def opened(traffic):
    return by_name(traffic, keylog=traffic[0].with_name("keys.log"))


def names(connection, sender=None):
    return [step.name for step in connection.steps if sender in (None, step.sender)]


def split(connection):
    return [getattr(connection, f"{purpose}_bytes") for purpose in PURPOSES]


def test_each_connection_gets_its_own_frames_and_bytes(traffic, seen):
    for name, frames in traffic[1].items():
        own = frames[:-1] if name == "quoted" else frames  # not the ICMP error that quotes it
        assert (seen[name].frames, seen[name].wire_bytes) == (len(own), sum(map(len, own))), name


def test_senders_and_purposes_each_add_up_to_the_total(seen):
    for c in seen.values():
        assert c.client_frames + c.server_frames == c.frames
        assert sum(getattr(c, f"{purpose}_frames") for purpose in PURPOSES) == c.frames
        assert sum(split(c)) == c.wire_bytes


def test_plain_http_is_split_and_timed(seen):
    c = seen["http"]
    assert (c.client_frames, c.server_frames) == (5, 5)
    assert split(c) == [2 * 58, 4 * 54 + len(wire.REQUEST + wire.RESPONSE), 2 * 54, 2 * 54, 0, 0]
    assert (c.syn_to_synack_s, c.handshake_s, c.payload_s) == (0.001, 0.003, 0.003)
    assert names(c) == ["SYN", "SYN-ACK", "request", "first data", "last data", "close"]
    assert (c.first_frame, c.start_epoch_s) == (1, wire.EPOCH_S)


def test_protocols_are_known_by_content_on_any_port(seen):
    cases = ("http", "mqtt", "binary", "odd ports", "same ports again")
    assert [seen[name].protocol for name in cases] == ["HTTP", "MQTT", "TCP", "TLS", "TLS"]
    assert seen["odd ports"].tls_version == seen["same ports again"].tls_version == "TLS 1.2"


def test_tls12_gives_its_choices_and_every_step(seen):
    c = seen["1.2"]
    assert c.cipher_suite == "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256"
    assert (c.tls_version, c.group, c.split_estimated) == ("TLS 1.2", "secp256r1", False)
    assert names(c) == [
        *("SYN", "SYN-ACK", "ClientHello", "ServerHello", "Certificate", "ServerKeyExchange"),
        *("ServerHelloDone", "ClientKeyExchange", "ChangeCipherSpec", "Finished"),
        *("NewSessionTicket", "ChangeCipherSpec", "Finished"),
        *("request", "first data", "last data", "close"),
    ]
    record_overhead = 5 + 8 + 16
    assert c.payload_bytes == 4 * 54 + len(wire.REQUEST + wire.RESPONSE) + 2 * record_overhead


def test_resumption_is_recognised_in_both_versions(seen):
    cases = ("1.2", "1.2 resumed", "1.3", "1.3 resumed", "http")
    assert [seen[name].resumed for name in cases] == [False, True, False, True, None]


def test_a_key_log_names_the_encrypted_messages(opened):
    c = opened["1.3 mutual"]
    assert (c.protocol, c.decrypted, c.split_estimated) == ("HTTP over TLS", True, False)
    assert names(c, "client")[2:6] == [
        *("ChangeCipherSpec", "Certificate", "CertificateVerify", "Finished")
    ]


@pytest.mark.parametrize("name", ["1.3", "1.3 resumed", "1.3 mutual", "1.3 retry"])
def test_tls13_without_keys_is_split_as_it_is_with_them(seen, opened, name):
    guess, truth = seen[name], opened[name]
    assert (guess.tls_version, guess.group, guess.split_estimated) == ("TLS 1.3", "secp256r1", True)
    assert split(guess) == split(truth)
    assert (guess.handshake_s, guess.payload_s) == (truth.handshake_s, truth.payload_s)


def test_a_retry_request_is_not_the_server_hello(seen):
    hellos = [name for name in names(seen["1.3 retry"]) if "Hello" in name]
    assert hellos == ["ClientHello", "HelloRetryRequest", "ClientHello", "ServerHello"]


def test_segments_out_of_order_lose_no_message(seen):
    assert names(seen["reordered"]) == names(seen["1.2"])


def test_retransmissions_are_not_payload(seen):
    c = seen["lossy"]
    assert (c.retransmitted_frames, c.duplicate_frames) == (3, 0)
    assert c.payload_bytes == seen["http"].payload_bytes


def test_keep_alive_probes_are_not_payload(seen):
    c, plain = seen["kept alive"], seen["http"]
    assert (c.payload_bytes, c.payload_s) == (plain.payload_bytes, plain.payload_s)
    assert c.ack_frames == plain.ack_frames + 6


def test_the_users_wireshark_profile_changes_nothing(traffic, seen, tmp_path, monkeypatch):
    profile = tmp_path / ".config" / "wireshark"
    profile.mkdir(parents=True)
    (profile / "disabled_protos").write_text("tls\n")
    (profile / "preferences").write_text("tcp.analyze_sequence_numbers: FALSE\n")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("WIRESHARK_CONFIG_DIR", str(profile))
    assert by_name(traffic) == seen


def test_dtls_is_followed_through_its_cookie_and_fragments(recorded):
    (c,) = read_capture(recorded / "dtls.pcap").connections
    assert (c.protocol, c.tls_version, c.group) == ("DTLS", "DTLS 1.2", "secp256r1")
    assert (c.handshake_frames, c.payload_frames, c.close_frames) == (8, 2, 2)
    assert names(c, "server")[:5] == [
        *("HelloVerifyRequest", "ServerHello", "Certificate", "ServerKeyExchange"),
        "ServerHelloDone",
    ]


def test_dtls_repeats_fragments_and_sessions_on_one_port_are_told_apart(read, recorded):
    first = wire.frames_of((recorded / "dtls.pcap").read_bytes())
    random = first[0][69:101]
    second = [frame.replace(random, random[::-1]) for frame in first]
    datagram, host = first[3][34:], "127.0.0.1"
    first[3:4] = [
        wire.packet(host, host, 17, datagram[:304], ip_id=7, fragment=0x2000),
        wire.packet(host, host, 17, datagram[304:], ip_id=7, fragment=304 // 8),
    ]
    one, two = read(wire.pcap([first[0], *first, *second], step_us=20_000)).connections
    assert (one.frames, one.handshake_frames, one.retransmitted_frames) == (14, 9, 1)
    assert (two.frames, two.handshake_frames, two.retransmitted_frames) == (12, 8, 0)
    assert one.tls_version == two.tls_version == "DTLS 1.2"
