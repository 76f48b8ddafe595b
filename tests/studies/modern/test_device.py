"""The real firmware in the emulator, against a real `openssl s_server`."""

import socket
import time
from contextlib import closing
from dataclasses import replace

import pytest

from cipherwatt.base.errors import TrialError
from cipherwatt.lab.examples import vectors
from cipherwatt.lab.net.identities import identity
from cipherwatt.lab.targets.emulator import Emulator
from cipherwatt.studies.modern import handshakes, records
from cipherwatt.studies.modern.costs import record_bytes
from cipherwatt.studies.modern.options import HandshakeOption as Option

DTLS_PSK = Option("dtls1.2", "psk", 128, True)
MUTUAL = Option("tls1.3", "ecdhe-ecdsa", 128, True)


def boot(option):
    return Emulator("cortex-m4").boot(handshakes.APP, defines=option.defines)


def shake(option):
    with boot(option) as device:
        return handshakes.measure(device, option, seed=1).rows


@pytest.fixture(scope="module", params=["cortex-m0plus", "cortex-m4"])
def sealer(request):
    with Emulator(request.param).boot(records.APP) as device:
        yield device


@pytest.mark.parametrize("name", records.CIPHERS)
def test_each_cipher_gives_the_known_answers_at_a_steady_cost_a_block(sealer, name):
    cycles = [row["cycles"] for row in records.measure(sealer, name, seed=1).rows]
    assert cycles[3] - cycles[2] == pytest.approx(cycles[1] - cycles[0], rel=0.01)


def test_a_wrong_answer_fails_the_cell(sealer, monkeypatch):
    monkeypatch.setitem(vectors(), "ascon", [replace(vectors()["ascon"][0], answer=bytes(16))])
    with pytest.raises(TrialError, match="wrong answer"):
        records.measure(sealer, "ascon-aead128", seed=1)


def test_dtls_takes_three_round_trips_for_its_cookie():
    (row,) = shake(DTLS_PSK)
    assert len(row["sent_flights"].split()) == len(row["received_flights"].split()) == 3
    assert row["record_bytes"] == record_bytes("aes-128-gcm", 16)["dtls1.2"]


def test_a_flight_that_the_server_repeats_for_a_slow_device_is_not_counted(monkeypatch):
    (prompt,) = shake(DTLS_PSK)
    send, sent = socket.socket.sendall, []

    def late(self, data):
        sent.append(data)
        time.sleep(1.5 if len(sent) == 3 else 0)  # OpenSSL repeats itself after a second.
        send(self, data)

    monkeypatch.setattr(socket.socket, "sendall", late)
    assert shake(DTLS_PSK)[0]["received_flights"] == prompt["received_flights"]


def test_resuming_tls_1_3_drops_the_signatures_but_keeps_the_key_exchange():
    full, resumed = shake(MUTUAL)
    assert resumed["key_exchange"] == "P-256"
    assert 0.15 < resumed["cycles"] / full["cycles"] < 0.5
    assert full["record_bytes"] == record_bytes("aes-128-gcm", 16)["tls1.3"]


def test_the_device_refuses_a_server_that_another_authority_signed():
    with closing(boot(MUTUAL)) as device:
        call, stranger = device.call, identity("secp256r1", 2).authority
        device.call = lambda verb, *rest, **options: call(
            verb, *([stranger] if verb == "authority" else rest), **options
        )
        with pytest.raises(TrialError, match="-0x2700"):
            handshakes.measure(device, MUTUAL, seed=1)


@pytest.mark.parametrize("lacking", ["Reused session-id", "Client certificate", "CIPHER is"])
def test_a_handshake_that_was_not_the_one_asked_for_fails(lacking):
    each = "Client certificate\nCIPHER is TLS_AES_128_GCM_SHA256\na reading from the device\n"
    log = f"{each}Reused session-id\n{each}"
    handshakes.check(MUTUAL, log)
    with pytest.raises(TrialError, match=lacking):
        handshakes.check(MUTUAL, log.replace(lacking, "", 1))
