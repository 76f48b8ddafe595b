import pandas as pd
import pytest

from cipherwatt.analysis.cost.devices import Node, to_energy
from cipherwatt.analysis.cost.model import Operation
from cipherwatt.analysis.model_error import Allowance
from cipherwatt.base import catalog
from cipherwatt.base.project import PUBLISHED
from cipherwatt.studies.budget import tables
from support.budget import cycles, published_nodes

MSP = catalog.platform("msp")
CYCLE_J = 0.0231 / 48e6


def printed(name):
    return pd.read_csv(PUBLISHED / "budget" / f"{name}.csv")


def test_communication_shares_of_table_6_come_out_within_one_point():
    ours = tables.setups(published_nodes()).rename(columns={"profile": "platform"})
    both = ours.merge(printed("table6"))
    assert len(both) == 9
    assert (100 * both["communication_share"] - both["communication_percent"]).abs().max() < 1


def test_solved_cipher_costs_give_back_table_7_to_its_rounding():
    ours = tables.runtime(published_nodes()).rename(columns={"profile": "platform"})
    both = ours.merge(printed("table7"))
    assert len(both) == 30
    assert (1e6 * both["value"] - both["total_uj_per_byte"]).abs().max() < 0.01
    assert (100 * both["communication_share"] - both["communication_percent"]).abs().max() < 0.1


def test_solved_costs_meet_the_values_in_the_text():
    checks = tables.in_text(published_nodes(), printed("text"))
    assert len(checks) == 3
    assert list(checks["value"]) == pytest.approx(list(checks["published"]), rel=0.03)


def test_what_the_paper_does_not_give_is_absent_and_not_zero():
    unprinted = [Operation.POINT_ADD, Operation.POINT_DOUBLE, Operation.SHA3_256]
    times = tables.times(published_nodes(), unprinted)
    assert list(times["device"] + " " + times["operation"]) == ["max sha3-256"]
    assert times["value"][0] * 135 == pytest.approx(438e-6)


def test_cycles_are_priced_for_a_curve_operation_or_a_byte():
    costs = to_energy(cycles(), MSP, {"cortex-m4": 0}).costs
    assert costs[Operation.POINT_MULTIPLY] == pytest.approx(4e6 * CYCLE_J)
    assert costs[Operation.AES_GCM] == pytest.approx(200 * CYCLE_J)


@pytest.mark.parametrize(("provenance", "factor"), [("emulated", 1.2), ("measured", 1)])
def test_only_emulated_cycles_carry_the_cycle_models_error(provenance, factor):
    joules = to_energy(cycles(provenance=provenance), MSP, {"cortex-m4": 0.2}).joules[
        Operation.SHA256
    ]
    assert (joules.low * factor, joules.high / factor) == pytest.approx([100 * CYCLE_J] * 2)


def test_a_sum_of_costs_gets_the_allowance_once_and_with_its_sign():
    device = to_energy(cycles(), MSP, {"cortex-m4": Allowance(1, 1.5, 0.1)})
    total = device.evaluate(lambda costs: costs[Operation.AES_GCM] + costs[Operation.AES_ECB])
    ends = [joules / CYCLE_J for joules in (total.low, total.value, total.high)]
    assert ends == pytest.approx([300, 300, 450])


def test_a_ratio_of_costs_gets_the_error_of_ratios_and_not_their_shared_bias():
    device = to_energy(cycles(), MSP, {"cortex-m4": Allowance(1, 1.5, 0.1)})
    derived = device.evaluate(lambda costs: costs[Operation.AES_GCM] / costs[Operation.AES_ECB])
    for ratio in (derived, device.ratio(Operation.AES_GCM, Operation.AES_ECB)):
        assert (ratio.low, ratio.value, ratio.high) == pytest.approx((2 / 1.1, 2, 2 * 1.1))


@pytest.mark.parametrize(
    "table",
    [pd.DataFrame(), cycles(core="cortex-m0plus"), cycles().query("operation != 'aes-gcm'")],
    ids=["no run", "another core", "unfinished"],
)
def test_a_platform_whose_core_did_not_run_everything_has_no_costs(table):
    assert to_energy(table, MSP, {}) is None


def test_a_board_goes_before_an_emulator_and_the_platform_itself_before_both():
    table = pd.concat([cycles("a"), cycles("board", provenance="measured"), cycles("z")])
    assert to_energy(table, MSP, {}).name == "board"
    assert (
        to_energy(pd.concat([table, cycles("msp", provenance="measured")]), MSP, {}).name == "msp"
    )


def test_a_stand_in_does_not_take_the_boards_name():
    assert Node(to_energy(cycles(), MSP, {}), catalog.radio("ble")).name == "m4 at 48 MHz + ble"


def test_fifty_varied_inputs_give_an_interval_of_their_mean():
    table = pd.concat([cycles(slower=1 + step / 100).query("input == 0") for step in range(50)])
    joules = to_energy(table, MSP, {"cortex-m4": 0}).joules[Operation.POINT_ADD]
    low, high = (end / (10_000 * CYCLE_J) for end in (joules.low, joules.high))
    assert (low, high) == pytest.approx((1.20, 1.28), abs=0.01)


@pytest.mark.parametrize(("platform", "wait_states"), [("max", 0), ("msp", 1)])
@pytest.mark.parametrize("recorded_with", [0, 3])
def test_each_platform_is_priced_with_its_own_wait_states(platform, wait_states, recorded_with):
    table, profile = cycles().assign(wait_cycles=550), catalog.platform(platform)
    table = table.assign(flash_wait_states=recorded_with, cycles=5_500 + 550 * recorded_with)
    device = to_energy(table, profile, {})
    per_byte = device.costs[Operation.SHA256] * profile.clock_hz / profile.power_w
    assert (per_byte, device.wait_states) == pytest.approx((100 + 10 * wait_states, wait_states))


def test_a_board_beside_an_emulator_keeps_its_own_cycles():
    emulated = cycles().assign(wait_cycles=550, flash_wait_states=0)
    device = to_energy(pd.concat([emulated, cycles("board", provenance="measured")]), MSP, {})
    assert device.costs[Operation.SHA256] == pytest.approx(100 * CYCLE_J)
    assert device.wait_states is None
