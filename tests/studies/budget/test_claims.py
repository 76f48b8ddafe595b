import pandas as pd
import pytest

from cipherwatt.analysis.claims import EQUAL_POWER
from cipherwatt.analysis.cost.devices import with_bench_cycles
from cipherwatt.analysis.cost.model import SCENARIOS
from cipherwatt.base.labels import Basis
from cipherwatt.base.project import PUBLISHED
from cipherwatt.studies.budget import claims, errata, tables
from support.budget import cycles, published_nodes

PAPER = published_nodes()


def judged(table, error=0.0, basis=Basis.STAND_IN):
    ours = with_bench_cycles(PAPER, table, {"cortex-m4": error})
    return {judgement.id: judgement for judgement in claims.judgements(PAPER, ours, basis)}


def test_every_stated_claim_gets_one_verdict():
    assert list(judged(cycles())) == list(pd.read_csv(PUBLISHED / "budget" / "claims.csv")["id"])


def test_without_a_run_only_the_papers_arithmetic_is_judged():
    verdicts = [(j.verdict, j.basis) for j in judged(pd.DataFrame()).values()]
    assert verdicts[:4] == [("not-measured", "stand-in")] * 4
    assert verdicts[4:] == [("differs", "arithmetic")] * 3 + [("holds", "arithmetic")]


def test_the_papers_own_numbers_on_the_claims_about_timings():
    found = [claims.verdict(list(claims.RATIOS[f"B{n}"](PAPER))) for n in (1, 2, 3, 4)]
    assert found == ["holds", "holds", "direction", "holds"]


def test_the_papers_equations_give_other_session_ranges_than_it_prints():
    health, weather = (claims.session_range(PAPER, traffic) for traffic in SCENARIOS.values())
    assert [end.value for end in health] == pytest.approx([0.28, 467], rel=0.01)
    assert [end.value for end in weather] == pytest.approx([1.95 * 3600, 140 * 86400], rel=0.01)


def test_one_verification_would_explain_the_printed_ranges():
    health, weather = (
        claims.session_range(PAPER, traffic, errata.ONE_VERIFICATION)
        for traffic in SCENARIOS.values()
    )
    ends = [health[0].value, health[1].value, weather[1].value]
    assert ends == pytest.approx([10.1, 330.2, 99 * 86400], rel=0.01)


@pytest.mark.parametrize(
    ("error", "verdict"), [(0.2, "holds"), (0.3, "direction"), (1.1, "inconclusive")]
)
def test_a_verdict_on_emulated_cycles_weakens_with_the_models_error(error, verdict):
    assert judged(cycles(), error)["B3"].verdict == verdict


def test_an_open_verdict_on_emulated_cycles_says_what_would_settle_it():
    assert "Timing the operations on the paper's boards" in judged(cycles(), 1.1)["B3"].reason
    assert "Timing the operations" not in judged(cycles())["B3"].reason


def test_a_verdict_on_joules_from_cycles_says_that_it_assumes_equal_power():
    assert EQUAL_POWER in judged(cycles())["B1"].reason


def test_a_verdict_on_the_benchs_cycles_says_that_the_paper_timed_other_code():
    b1 = judged(cycles())["B1"]
    assert "RELIC" in b1.reason
    assert "RELIC" not in b1.beside[0].reason


def test_the_verdict_on_the_other_inputs_stands_beside():
    b3, b6 = (judged(cycles())[claim] for claim in ("B3", "B6"))
    assert (b3.platform, b3.verdict) == ("emulated cortex-m4", "holds")
    assert [(j.platform, j.verdict) for j in b3.beside] == [("the paper's tables", "direction")]
    assert [j.platform for j in (b6, *b6.beside)] == ["the paper's tables", "emulated cortex-m4"]


def test_one_core_gives_a_ratio_for_each_platforms_flash():
    b4 = judged(cycles().assign(flash_wait_states=0, wait_cycles=550))["B4"]
    found = {c.what.split(" with ")[1]: c.ours.value for c in b4.comparisons}
    assert found == pytest.approx(
        {"no flash wait states": 100 / 140, "1 flash wait state": 110 / (19_450 / 135)}
    )


def test_b5_says_whose_readings_of_reach_it_takes_and_how_many_ratios_miss():
    reason = judged(pd.DataFrame())["B5"].reason
    assert "both readings are ours: with “within 10%”, holds 9, direction 2, differs 1;" in reason


def test_b6_and_b7_are_said_to_differ_for_one_reason():
    found = judged(pd.DataFrame()).values()
    assert [j.id for j in found if claims.ONE_REASON in j.reason] == ["B6", "B7"]


def test_a_board_without_wifi_leaves_b8_to_the_papers_tables():
    b8 = judged(cycles("board", "cortex-m0plus", "measured"))["B8"]
    assert (b8.verdict, b8.beside) == ("holds", [])


def test_an_emulator_is_a_stand_in_whatever_the_bench_file_says():
    hardware = Basis.ORIGINAL_HARDWARE
    assert judged(cycles(), basis=hardware)["B2"].basis == Basis.STAND_IN
    assert judged(cycles(provenance="measured"), basis=hardware)["B2"].basis == hardware


def test_a_slow_cipher_overturns_the_claim_that_the_radio_dominates():
    assert judged(cycles())["B2"].verdict == "holds"
    assert judged(cycles(slower=100))["B2"].verdict == "differs"


def test_idle_power_overturns_wifis_lead_but_swapped_currents_do_not():
    exchanged = [tables.swapped(node) for node in PAPER]
    assert exchanged[1].radio.tx_power_w == PAPER[1].radio.rx_power_w
    assert claims.verdict(list(claims.wifi_lowest(exchanged))) == "holds"
    assert claims.verdict(list(claims.wifi_lowest(PAPER, idle=True))) == "differs"
    assert "With it, BLE draws least in both scenarios" in errata.idle_power(PAPER)


def test_emulated_cycles_of_unknown_error_decide_nothing():
    b3 = claims.judgements(PAPER, with_bench_cycles(PAPER, cycles(), errors={}), Basis.STAND_IN)[2]
    assert b3.verdict == "inconclusive"
    assert "record the study silicon" in b3.reason
