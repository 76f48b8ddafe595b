import pandas as pd
import pytest

from cipherwatt import catalog
from cipherwatt.analysis.budget import tables
from cipherwatt.analysis.budget.costs import Node, priced
from cipherwatt.analysis.budget.model import Operation
from cipherwatt.ingest.budget import published_nodes
from cipherwatt.project import PUBLISHED
from support.budget import cycles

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
    costs = priced(cycles(), MSP, {"cortex-m4": 0}).costs
    assert costs[Operation.POINT_MULTIPLY] == pytest.approx(4e6 * CYCLE_J)
    assert costs[Operation.AES_GCM] == pytest.approx(200 * CYCLE_J)


@pytest.mark.parametrize(("provenance", "factor"), [("emulated", 1.2), ("measured", 1)])
def test_only_emulated_cycles_carry_the_cycle_models_error(provenance, factor):
    joules = priced(cycles(provenance=provenance), MSP, {"cortex-m4": 0.2}).joules[Operation.SHA256]
    assert (joules.low * factor, joules.high / factor) == pytest.approx([100 * CYCLE_J] * 2)


def test_errors_of_two_costs_do_not_cancel_in_their_ratio():
    device = priced(cycles(), MSP, {"cortex-m4": 0.1})
    ratio = device.evaluate(lambda costs: costs[Operation.AES_GCM] / costs[Operation.AES_ECB])
    assert (ratio.low, ratio.value, ratio.high) == pytest.approx((2 / 1.21, 2, 2 * 1.21))


@pytest.mark.parametrize(
    "table",
    [pd.DataFrame(), cycles(core="cortex-m0plus"), cycles().query("operation != 'aes-gcm'")],
    ids=["no run", "another core", "unfinished"],
)
def test_a_platform_whose_core_did_not_run_everything_has_no_costs(table):
    assert priced(table, MSP, {}) is None


def test_a_board_goes_before_an_emulator_and_the_platform_itself_before_both():
    table = pd.concat([cycles("a"), cycles("board", provenance="measured"), cycles("z")])
    assert priced(table, MSP, {}).name == "board"
    assert priced(pd.concat([table, cycles("msp", provenance="measured")]), MSP, {}).name == "msp"


def test_a_stand_in_does_not_take_the_boards_name():
    assert Node(priced(cycles(), MSP, {}), catalog.radio("ble")).name == "m4 at 48 MHz + ble"


def test_fifty_varied_inputs_give_an_interval_of_their_mean():
    table = pd.concat([cycles(slower=1 + step / 100).query("input == 0") for step in range(50)])
    joules = priced(table, MSP, {"cortex-m4": 0}).joules[Operation.POINT_ADD]
    low, high = (end / (10_000 * CYCLE_J) for end in (joules.low, joules.high))
    assert (low, high) == pytest.approx((1.20, 1.28), abs=0.01)
