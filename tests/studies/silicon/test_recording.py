import pandas as pd
import pytest

from cipherwatt import catalog
from cipherwatt.analysis import silicon
from cipherwatt.project import PUBLISHED
from cipherwatt.runs.store import chosen_runs
from cipherwatt.studies.budget.operations import Example
from cipherwatt.studies.silicon import _KNOWN_ANSWERS
from support.assembly import M0, M4

NIST = pd.read_csv(PUBLISHED / "silicon" / "nist-lwc-mbedtls.csv")


def rows_off_by(factor, build="as-nist", flash="chip"):
    chip = NIST[NIST["mcu"] == "nRF52840"].rename(columns={"mcu": "chip", "algorithm": "operation"})
    return chip.assign(core=M4, build=build, flash=flash, cycles=chip["cycles"] * factor)


@pytest.mark.parametrize(("factor", "allowance"), [(1.1, 0.1), (0.8, 0.25)])
def test_the_allowance_reaches_silicon_from_either_side(factor, allowance):
    assert silicon.model_error(rows_off_by(factor), NIST) == {M4: pytest.approx(allowance)}


def test_the_allowance_covers_ideal_flash_but_not_another_library():
    variants = rows_off_by(1), rows_off_by(0.8, flash="ideal"), rows_off_by(2, build="current")
    assert silicon.model_error(pd.concat(variants), NIST) == {M4: pytest.approx(0.25)}


def test_without_a_recording_no_error_is_claimed():
    assert silicon.model_error(pd.DataFrame(), NIST) == {}


def test_the_papers_times_and_energies_become_cycles():
    rows = pd.DataFrame(
        [(M0, "nuc", "aes-ecb", 256, 31618), (M4, "max", "sha256", 55, 5184)],
        columns=["core", "chip", "operation", "message_bytes", "cycles"],
    ).assign(build="budget")
    printed = pd.read_csv(PUBLISHED / "budget" / "text.csv")
    platforms = {name: catalog.platform(name) for name in ("nuc", "max")}
    compared = silicon.against_paper(rows, printed, platforms)
    assert list(compared["silicon_cycles"]) == [round(77e-9 * 256 / 19.95e-3 * 32e6), 108 * 96]
    assert list(compared["error"]) == [0, -0.5]


def test_a_recording_is_within_the_aims_of_real_chips(cli, project):
    assert cli("record", "silicon", "--bench", "local", "--grid", "smoke").status == 0
    (run,) = chosen_runs("local")["silicon"]
    rows = pd.concat(pd.DataFrame(run.rows(t)).assign(**t.cell, **t.values) for t in run.trials())
    summary = silicon.error_summary(silicon.against_nist(rows, NIST)).set_index(["variant", "core"])
    like = summary.loc[silicon.LIKE_WITH_LIKE]
    assert like["n"].to_dict() == {M0: 12, M4: 12}
    assert like["median_abs_error"][M0] < 0.10
    assert like["median_abs_error"][M4] < 0.15


def test_a_wrong_known_answer_is_not_recorded(cli, project, monkeypatch):
    monkeypatch.setitem(_KNOWN_ANSWERS, "sha-256", Example((b"abc",), bytes(32), "a bad vector"))
    bench = "extends: local\nstudies: {silicon: {targets: [m4]}}"
    (project / "rig" / "benches" / "one.yaml").write_text(bench)
    answer = cli("record", "silicon", "--bench", "one", "--grid", "smoke")
    assert "sha-256 gave a wrong answer for a bad vector" in answer.err
    (run,) = chosen_runs("one")["silicon"]
    assert {trial.cell["build"] for trial in run.trials()} == {"budget"}
