"""Known answers, from made-up tables."""

import math
from itertools import product

import pandas as pd
import pytest

from cipherwatt import project
from cipherwatt.analysis.mist import findings, messages, tables
from cipherwatt.analysis.mist.claims import Requests, judge_mist, key_ratios
from cipherwatt.analysis.mist.keys import LEVELS, PAYLOADS, matched_group
from cipherwatt.analysis.mist.transactions import TYPICAL, per_request, summary
from cipherwatt.labels import Basis

NOTHING = pd.DataFrame()
AS_CLAIMED = dict.fromkeys(LEVELS, 1.0) | {
    "secp224r1": 1.05,
    "secp224k1": 1.05,
    "rsa1024": 1.2,
    "rsa2048": 1.5,
    "rsa3072": 2.0,
    "brainpoolP256r1": 4.0,
}


def as_claimed(provenance, per_byte=0.0):
    rows = []
    pairings = {"gateway-device": (1, 1), "device-device": (3, 0.2)}
    for pairing, key, ecdhe, size in product(pairings, LEVELS, ("p256", "matched"), PAYLOADS):
        energy, pace = pairings[pairing]
        row = {"pairing": pairing, "key": key, "ecdhe": ecdhe, "payload_bytes": size}
        row["total_j"] = energy * AS_CLAIMED[key] * (1 + per_byte * (size - 32))
        rows += 2 * [row | {"requests_per_s": pace}]
    labels = {"time_provenance": provenance, "energy_provenance": "measured", "profile": None}
    return pd.DataFrame(rows).assign(nist_optim=True, **labels)


def verdicts(table, model_error=0.0, cells=NOTHING, basis=Basis.STAND_IN):
    return {j.id: j.verdict for j in judge_mist(lambda _: table, cells, model_error, basis)}


def published(name):
    return pd.read_csv(project.PUBLISHED / "mist" / f"{name}.csv").assign(provenance="published")


def test_a_board_that_behaves_as_claimed_bears_the_claims_out():
    found = verdicts(as_claimed("measured"), model_error=0.4)
    assert list(found) == list(published("claims")["id"])
    assert list(found.values()) == 8 * ["holds"] + ["needs-hardware"]


def test_the_cycle_models_error_leaves_close_calls_open():
    found = verdicts(as_claimed("emulated"), model_error=0.4)
    assert [found[claim] for claim in ("M2", "M3", "M5", "M6", "M8")] == [
        *("direction", "inconclusive", "holds", "holds", "inconclusive")
    ]


@pytest.mark.parametrize(("added", "verdict"), [(0.06, "holds"), (0.09, "inconclusive")])
def test_the_error_applies_to_what_a_payload_adds(added, verdict):
    table = as_claimed("emulated", per_byte=added / (4096 - 32))
    assert verdicts(table, model_error=0.4)["M6"] == verdict


def test_an_unknown_error_settles_nothing():
    found = verdicts(as_claimed("emulated"), model_error=math.nan)
    assert set(found.values()) == {"inconclusive", "needs-hardware"}


@pytest.mark.parametrize(("excess", "verdict"), [(1.1e-4, "holds"), (1e-3, "differs")])
def test_the_window_claim_is_judged_on_the_original_hardware(excess, verdict):
    cells = pd.DataFrame({"repeat": [0, 1], "device_window_excess": excess}).assign(
        pairing="gateway-device", test="load", device_provenance="measured"
    )
    table = per_request(NOTHING, NOTHING, NOTHING)
    assert verdicts(table, cells=cells, basis=Basis.ORIGINAL_HARDWARE)["M9"] == verdict


@pytest.mark.parametrize(("idle_w", "gateway_j"), [(None, 0.005 + 2.01), (0, 0.005)])
def test_an_emulated_request_is_priced_from_cycles_bytes_and_a_gateways_work(idle_w, gateway_j):
    cell = {"run": "r", "key": "secp256r1", "test": "load", **TYPICAL}
    emulated = cell | {"trial": 0, "pairing": "gateway-device"}
    cells = pd.DataFrame(
        [
            emulated
            | {"provenance": "emulated", "server_platform": "max", "radio": "wifi"}
            | {"first_calls": 1},
            cell
            | {"trial": 1, "pairing": "gateway-gateway", "provenance": "measured", "requests": 10}
            | {"duration_s": 0.2, "client_cpu_s": 0.1, "client_role": "g", "server_role": "g"}
            | {"g_energy_j": 0.25, "g_idle_w": 1.0, "g_provenance": "modelled", "g_profile": "pi"},
        ]
    )
    step = {"side": "server", "cycles": 192e6, "sent_bytes": 2000, "received_bytes": 1000}
    rows = pd.DataFrame([emulated | step | {"transaction": n} for n in (0, 1)])
    connections = pd.DataFrame({"trial": 0, "connection": [0, 1], "duration_s": [9.0, 2.0]})

    table = per_request(cells, messages.priced(cells, rows), connections, idle_w)

    (request,) = table[table["pairing"] == "gateway-device"].to_dict("records")
    core_j, radio_j = 2 * 0.01175, 1e-3 * 0.2124 + 5e-4 * 0.8244 + 2.01 * 0.002484
    assert request["request_s"] == pytest.approx(2.01)
    assert request["server_j"] == pytest.approx(core_j + radio_j)
    assert request["client_j"] == pytest.approx(gateway_j)
    assert request["profile"] == "pi for the gateway, max with wifi for the device"


def test_an_emulated_device_has_no_syn_delay():
    pairings = ["gateway-device", "device-gateway", "gateway-gateway"]
    cells = pd.DataFrame({"pairing": pairings, "provenance": ["emulated", "emulated", "measured"]})
    connections = cells.assign(
        test="frames",
        first_call=False,
        key="rsa2048",
        syn_to_synack_s=[1.0, 2.0, 3.0],
        server_hello_done_to_client_key_exchange_s=[4.0, 5.0, 6.0],
    )
    ours = tables.delays(cells, connections, published("table4"))
    ours = ours[ours["provenance"] != "published"]
    assert list(ours["value"]) == pytest.approx([3, 6, 5])
    assert list(ours["provenance"]) == ["measured", "measured", "emulated"]


def test_a_bench_without_the_study_has_only_what_was_published():
    table = per_request(NOTHING, messages.priced(NOTHING, NOTHING), NOTHING)
    assert summary(table, "total_j").empty
    assert key_ratios(Requests(table, math.nan)).empty
    assert findings.keys(Requests(table, math.nan)) is None
    assert findings.device_share(Requests(table, math.nan)) is None
    assert len(tables.window_excess(NOTHING, published("table3"))) == len(LEVELS)
    assert set(verdicts(table).values()) == {"not-measured", "needs-hardware"}


def test_the_devices_share_is_of_both_sides_energy():
    table = as_claimed("measured").assign(server_j=0.25)
    assert "accounts for 25.0% of the sum" in findings.device_share(Requests(table, 0.0))


def test_a_matched_group_is_as_strong_as_the_key():
    rsa = [matched_group(f"rsa{bits}") for bits in (1024, 2048, 3072, 4096)]
    assert rsa == ["secp192r1", "secp224r1", "secp256r1", "secp384r1"]


def test_the_mean_of_table_3_is_recomputed():
    assert "add up to 0.153%, a mean of 0.0118%" in findings.errata(published("table3"))["Table 3"]
