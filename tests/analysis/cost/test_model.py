import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cipherwatt.analysis.cost import model
from cipherwatt.analysis.cost.model import SCHEMES, SETUPS, Operation, Traffic
from cipherwatt.base import catalog

# One joule a byte to send and two to receive.
RADIO = catalog.Radio(
    name="r", source="s", throughput_bit_s=8, tx_power_w=1, rx_power_w=2, idle_power_w=4
)
COSTS = {
    Operation.POINT_ADD: 7,
    Operation.FIXED_POINT_MULTIPLY: 1_000,
    Operation.POINT_MULTIPLY: 10_000,
    Operation.SHA256: 0.2,  # 11 for a block
    Operation.AES_CTR: 0.4,
    Operation.AES_GCM: 0.5,
}


def test_computation_is_power_times_time():
    assert model.computation_j(catalog.platform("nuc"), 32e6) == pytest.approx(0.01995)


@pytest.mark.parametrize(
    ("name", "computation_j", "each_way"),
    [
        ("psk", 12 * 11, 32),
        ("pspk", 30 * 11 + 3 * 1_000 + 2 * 10_000 + 7, 161),
        ("psttppk", 31 * 11 + 4 * 1_000 + 3 * 10_000 + 2 * 7, 705),
    ],
)
def test_a_setup_costs_what_tables_3_to_5_add_up_to(name, computation_j, each_way):
    energy = model.setup_energy(COSTS, RADIO, SETUPS[name])
    assert energy.computation_j == pytest.approx(computation_j)
    assert energy.communication_j == 3 * each_way


def test_the_tag_is_sent_but_not_encrypted():
    assert model.runtime_power_w(COSTS, RADIO, Traffic(100, 2)) == (112 + 50) / 2


@given(st.sampled_from(list(SETUPS)), st.integers(1, 10**6), st.floats(0.001, 1e6))
def test_setup_adds_five_percent_to_the_shortest_session(name, size, interval_s):
    case = COSTS, RADIO, SETUPS[name], Traffic(size, interval_s)
    power_w = model.mean_power_w(*case, model.min_session_s(*case))
    assert power_w == pytest.approx(1.05 * model.runtime_power_w(COSTS, RADIO, case[-1]))


@pytest.mark.parametrize(
    ("scheme", "computation_j"),
    [("schnorr", 44 + 1_000 + 165 * 0.2), ("signcryption", 44 + 11_000 + 295 * 0.2 + 40)],
)
def test_signing_costs_what_table_8_adds_up_to(scheme, computation_j):
    energy = model.signed_energy(COSTS, RADIO, SCHEMES[scheme]["sign"], 100)
    assert (energy.computation_j, energy.communication_j) == pytest.approx((computation_j, 164))


def test_at_the_parity_size_signing_costs_the_stated_multiple_of_gcm():
    step = SCHEMES["signcryption"]["sign"]
    size = model.parity_bytes(COSTS, RADIO, step, within=1.1)
    signed, encrypted = (
        model.signed_energy(COSTS, RADIO, step, size),
        model.message_energy(COSTS, RADIO, size),
    )
    assert signed.total_j == pytest.approx(1.1 * encrypted.total_j)


def test_a_scheme_that_costs_more_for_each_byte_never_catches_up():
    assert model.parity_bytes(COSTS, RADIO, SCHEMES["signcryption"]["sign"], within=1) == math.inf


def test_a_radio_idles_only_between_messages():
    assert model.idle_power_w(RADIO, Traffic(88, 400)) == 3
    assert model.idle_power_w(RADIO, Traffic(88, 50)) == 0
