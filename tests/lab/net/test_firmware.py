"""The TLS application against OpenSSL and against peers that misbehave."""

from contextlib import closing
from dataclasses import replace

import pytest

from cipherwatt.base.errors import TrialError
from cipherwatt.lab.emulator.network import Network
from cipherwatt.lab.net.identities import identity
from cipherwatt.lab.net.payloads import json_payload
from cipherwatt.lab.net.tls import Address, Gateway, Tls, TlsNode, exchange
from cipherwatt.lab.targets.emulator import Emulator
from cipherwatt.lab.targets.native import Native
from cipherwatt.studies.mist.keys import LEVELS, matched_group
from support.tls import LoopbackHost, free_port, scripted_server

DOCUMENT = json_payload(8192, seed=1)
P256 = Tls(identity("secp256r1", 1))


@pytest.fixture(scope="module")
def native():
    with Native().boot("tls") as device:
        yield device


@pytest.fixture(scope="module")
def emulated():
    with (
        closing(Network()) as network,
        Emulator("cortex-m4").boot("tls", peripherals=[network]) as device,
    ):
        yield device


@pytest.fixture(params=["native", "emulated"])
def device(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def node(native):
    return TlsNode(native)


@pytest.fixture(scope="module")
def gateway(tmp_path_factory):
    with Gateway(LoopbackHost(tmp_path_factory.mktemp("gateway"))) as gateway:
        yield gateway


def download(client, server, tls, trusted=None, path="/d.json"):
    client.aim(trusted or tls, server.offer(tls, free_port(), "/d.json", DOCUMENT), path)
    exchange(client, server)
    client.check_response(DOCUMENT)


@pytest.mark.parametrize("key", [key for key in LEVELS if key not in ("rsa3072", "rsa4096")])
def test_each_key_works_with_openssl_in_both_roles(node, gateway, key):
    tls = Tls(identity(key, 1), matched_group(key))
    download(gateway, node, tls)
    served = {step.name: step.sent_bytes for step in node.steps()}
    download(node, gateway, tls)
    fetched = {step.name: step.received_bytes for step in node.steps()}
    record_and_lengths = 5 + 4 + 3 + 3
    assert served["Certificate"] == record_and_lengths + len(tls.server.certificate)
    assert fetched["Certificate"] >= served["Certificate"]


def test_the_group_asked_for_is_the_one_used(node, gateway):
    download(node, gateway, replace(P256, group="secp384r1"))
    sent = {step.name: step.sent_bytes for step in node.steps()}
    assert sent["ClientKeyExchange"] == 5 + 4 + 1 + (1 + 2 * 48)


def test_plain_http_works_in_both_roles(node, gateway):
    download(gateway, node, None)
    download(node, gateway, None)
    assert [step.name for step in node.steps()] == ["Connect", "Request", "Response", "Close"]


def test_an_identity_depends_only_on_its_name_and_seed():
    assert identity.__wrapped__("secp192k1", 1) == identity("secp192k1", 1)
    assert identity("secp192k1", 2).key != identity("secp192k1", 1).key


def test_a_device_refuses_a_certificate_from_another_authority(node, gateway):
    with pytest.raises(TrialError, match=r"client: .*MBEDTLS_ERR_X509_CERT_VERIFY_FAILED"):
        download(node, gateway, P256, trusted=Tls(identity("secp256r1", 2)))


def test_a_gateway_refuses_a_certificate_from_another_authority(node, gateway):
    # The gateway's alert races the reset that follows it.
    cause = r"CERTIFICATE_VERIFY_FAILED.*server: .*MBEDTLS_ERR_(SSL_FATAL_ALERT|NET_CONN_RESET)"
    with pytest.raises(TrialError, match=cause):
        download(gateway, node, P256, trusted=Tls(identity("secp256r1", 2)))


def test_another_path_is_not_found(node, gateway):
    with pytest.raises(TrialError, match="404"):
        download(gateway, node, P256, path="/d.json2")
    with pytest.raises(TrialError, match="404"):
        download(node, gateway, P256, path="/other")


def test_a_wrong_document_is_noticed(node, gateway):
    download(node, gateway, None)
    with pytest.raises(TrialError, match="not the document"):
        node.check_response(DOCUMENT[:-1])


def test_a_post_carries_its_body(node):
    heard = bytearray()

    def store(connection):
        while not heard.endswith(b"t=21"):
            heard.extend(connection.recv(4096))
        connection.sendall(b"HTTP/1.0 204 No Content\r\n\r\n")

    with scripted_server(store) as address:
        node.aim(None, Address(*address), "/write?db=a", b"room t=21")
        node.fetch(1)
    node.check_response(b"")
    assert heard == (
        b"POST /write?db=a HTTP/1.0\r\nHost: device.example\r\nContent-Length: 9\r\n\r\nroom t=21"
    )


@pytest.mark.parametrize(
    ("response", "error"),
    [
        (b"HTTP/1.0 200 OK\r\nContent-Length: 9\r\n\r\nshort", "SSL_CONN_EOF"),
        (b"HTTP/1.0 200 OK\r\n\r\n" + bytes(20_000), "SSL_BUFFER_TOO_SMALL"),
    ],
    ids=["cut", "too long"],
)
def test_a_response_that_is_not_whole_fails(node, response, error):
    with scripted_server(lambda peer: peer.recv(4096) and peer.sendall(response)) as address:
        node.aim(None, Address(*address), "/")
        with pytest.raises(TrialError, match=error):
            node.fetch(1)


def test_a_peer_that_hangs_is_a_timeout(device):
    node = TlsNode(device, timeout_s=0.2)
    with scripted_server(lambda peer: peer.makefile("rb").read()) as address:
        node.aim(P256, Address(*address), "/")
        with pytest.raises(TrialError, match="MBEDTLS_ERR_SSL_TIMEOUT"):
            node.fetch(1)


def test_a_peer_that_disappears_is_an_early_end(device):
    node = TlsNode(device)
    with scripted_server(lambda peer: peer.recv(4096)) as address:
        node.aim(P256, Address(*address), "/")
        with pytest.raises(TrialError, match="MBEDTLS_ERR_SSL_CONN_EOF"):
            node.fetch(1)


def test_a_closed_port_fails_to_connect(device):
    node = TlsNode(device)
    node.aim(P256, Address("127.0.0.1", free_port()), "/")
    with pytest.raises(TrialError, match="MBEDTLS_ERR_NET_CONNECT_FAILED"):
        node.fetch(1)


def test_a_server_without_a_client_times_out(device):
    node = TlsNode(device, timeout_s=0.1)
    assert node.offer(None, free_port(), "/", b"").host == "127.0.0.1"
    with pytest.raises(TrialError, match="MBEDTLS_ERR_SSL_TIMEOUT"):
        node.serve(1)


def test_a_damaged_key_is_refused_by_name(node):
    broken = Tls(replace(P256.server, key=P256.server.key[:40]))
    with pytest.raises(TrialError, match="MBEDTLS_ERR_PK_KEY_INVALID_FORMAT"):
        node.offer(broken, free_port(), "/", b"")


def test_waiting_costs_an_emulated_device_no_cycles(emulated):
    def cycles_of_a_timeout(timeout_s):
        node = TlsNode(emulated, timeout_s)
        node.offer(None, free_port(), "/", b"")
        with pytest.raises(TrialError):
            node.serve(1)
        return [(step.ticks, step.network_ticks) for step in node.steps()]

    assert cycles_of_a_timeout(0.001) == cycles_of_a_timeout(0.1)


def test_a_gateway_that_waits_for_a_lost_client_can_be_closed(node, tmp_path):
    with Gateway(LoopbackHost(tmp_path), timeout_s=3600) as server:
        server.offer(None, free_port(), "/", b"")
        node.aim(None, Address("127.0.0.1", free_port()), "/")
        with pytest.raises(TrialError, match=r"client: .*CONNECT_FAILED$"):
            exchange(node, server)
    assert server._process.returncode == 0
