import pandas as pd
import pytest

from cipherwatt.analysis.budget import claims, tables
from cipherwatt.analysis.budget.costs import beside
from cipherwatt.analysis.budget.model import SCENARIOS
from cipherwatt.ingest.budget import published_nodes
from cipherwatt.labels import Basis
from cipherwatt.project import PUBLISHED
from cipherwatt.report.budget import errata
from support.budget import cycles

PAPER = published_nodes()


def judged(table, error=0.0, basis=Basis.STAND_IN):
    ours = beside(PAPER, table, {"cortex-m4": error})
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
    ("error", "verdict"), [(0, "holds"), (0.2, "direction"), (0.5, "inconclusive")]
)
def test_a_verdict_on_emulated_cycles_weakens_with_the_models_error(error, verdict):
    assert judged(cycles(), error)["B3"].verdict == verdict


def test_a_verdict_on_emulated_curve_operations_says_that_they_are_not_validated():
    assert "not validated on public-key code" in judged(cycles())["B1"].reason
    assert "not validated" not in judged(cycles(provenance="measured"))["B1"].reason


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
    b3 = claims.judgements(PAPER, beside(PAPER, cycles(), errors={}), Basis.STAND_IN)[2]
    assert b3.verdict == "inconclusive"
    assert "record the study silicon" in b3.reason
