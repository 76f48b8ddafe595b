import pandas as pd
import pytest

from cipherwatt import catalog, project
from cipherwatt.analysis.budget import model
from cipherwatt.analysis.modern import costs, devices, findings, gateway
from cipherwatt.ingest.budget import published_device

PQM4 = pd.read_csv(project.PUBLISHED / "silicon" / "pqm4.csv")
DEVICE = {"device": "m0plus", "core": "cortex-m0plus", "provenance": "emulated", "flash_bytes": 9}
NOTHING = pd.DataFrame()


def psk_handshakes(*cycles):
    key = {"test": "handshake", "protocol": "tls1.2", "keying": "psk"}
    key |= {"security_bits": 128, "mutual": True}
    row = {"resumed": False, "key_exchange": "none", "stack_bytes": 1, "heap_bytes": 2}
    row |= {"sent_bytes": 96, "sent_flights": "60 36", "received_bytes": 96}
    row |= {"received_flights": "96"}
    cell = key | DEVICE | {"suite_aead": "aes-128-gcm"}
    return costs.handshakes(
        pd.DataFrame(cell | {"trial": n} for n, _ in enumerate(cycles)),
        pd.DataFrame(key | row | {"trial": n, "cycles": c} for n, c in enumerate(cycles)),
    )


def test_a_handshake_is_the_mean_of_its_repeats():
    (handshake,) = psk_handshakes(100, 300)
    assert (handshake.cycles, handshake.sent_flights) == (200, (60, 36))
    assert (handshake.authentication, handshake.forward_secrecy) == ("psk", False)


def test_a_cipher_has_a_fixed_cost_and_one_for_each_byte():
    key = {"trial": 0, "test": "aead", "aead": "aes-128-ccm-8"}
    cells = pd.DataFrame([key | DEVICE | {"key_bits": 128, "tag_bytes": 8}])
    rows = pd.DataFrame(
        key | {"message_bytes": n, "cycles": 500 + 7 * n, "stack_bytes": 1} for n in (64, 256)
    )
    (aead,) = costs.aeads(cells, rows)
    assert (aead.fixed_cycles, aead.cycles_per_byte) == pytest.approx((500, 7))
    assert aead.record_bytes == {"tls1.2": 21, "dtls1.2": 29, "tls1.3": 14}


def test_ascon_has_no_record_in_any_protocol():
    assert costs.record_bytes("ascon-aead128", 16) == {}


def test_post_quantum_cycles_are_a_clients_and_known_for_the_m4_alone():
    changes = [
        ({}, 400),
        ({"group": "X25519"}, 350),
        ({"group": "X25519MLKEM768"}, 1534),
        ({"certificate": "ml-dsa-44"}, 400),
    ]
    cells = pd.DataFrame(
        gateway.BASELINE | change | {"test": "frames", "sent_bytes": sent, "received_bytes": 0}
        for change, sent in changes
    )
    kem, signature = costs.post_quantum(cells, PQM4)
    assert (kem.cycles, kem.extra_sent_bytes) == ({"cortex-m4": 642096 + 707827}, 1184)
    assert signature.cycles == {"cortex-m4": 2 * 1421623}


def test_thrice_the_cycles_and_bytes_is_thrice_the_estimate_on_any_radio():
    device = published_device(catalog.platform("nuc"))
    joules = model.recipe_j(device.costs, model.SETUPS["psk"].computes)
    real = psk_handshakes(3 * joules / model.computation_j(device.profile, 1))
    radios = [catalog.radio("wifi"), catalog.radio("lora-sf12")]
    compared = devices.against_estimates(real, [device], radios)
    assert compared["value"].tolist() == pytest.approx([3, 3])


def test_a_setting_is_compared_with_the_baseline_by_the_request():
    cells = pd.DataFrame(
        gateway.BASELINE | {"test": "load", "mode": mode, "requests": n, "server_cpu_s": 1.0}
        for mode, n in [("full", 100), ("resumed", 400)] * 2
    )
    (row,) = gateway.cpu_ratios(gateway.per_request(cells)).to_dict("records")
    assert (row["change"], row["side"], row["value"]) == ("Resumed", "server", pytest.approx(0.25))


def test_a_bench_without_a_run_has_no_costs_and_no_findings():
    assert costs.handshakes(NOTHING, NOTHING) == costs.aeads(NOTHING, NOTHING) == []
    assert costs.post_quantum(NOTHING, PQM4) == []
    assert gateway.cpu_ratios(gateway.per_request(NOTHING)).empty
    assert findings.post_quantum_bytes(gateway.wire(NOTHING)) is None
    assert findings.device_cycles(devices.handshake_table([])) is None


def test_ratios_near_one_keep_the_decimals_that_tell_them_apart():
    row = {"kind": "PSK", "radio": "ble", "value": 12.3, "estimate_inputs": "emulated"}
    row |= {"bytes": 43, "estimated_bytes": 10, "estimated_cycles": 100}
    compared = pd.DataFrame(row | {"cycles": cycles} for cycles in (99, 104))
    sentence = findings.estimate_error(compared, "PSK", "a handshake")
    assert "4.3 in bytes and 0.99 to 1.04 in cycles" in sentence
    assert "12 on BLE" in sentence


def test_the_cheapest_cipher_is_not_set_against_itself():
    table = pd.DataFrame([DEVICE | {"name": "aes-128-gcm", "cycles_per_byte": 30}])
    assert findings.ciphers(table).endswith("in the fewest emulated cycles: 30.")
