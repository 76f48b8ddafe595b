import pandas as pd
import pytest

from cipherwatt.analysis import model_error as silicon
from cipherwatt.analysis.stats import select
from cipherwatt.base import catalog
from cipherwatt.base.cores import CORES
from cipherwatt.base.project import PUBLISHED
from cipherwatt.lab.examples import Example, vectors
from cipherwatt.lab.targets import emulator
from cipherwatt.runs.store import chosen_runs
from cipherwatt.studies.silicon.analysis import against_paper
from support.assembly import M0, M4

NIST = pd.read_csv(PUBLISHED / "silicon" / "nist-lwc-mbedtls.csv")
OUTSIDE = pd.read_csv(PUBLISHED / "silicon" / "cortex-m-outside-code.csv")


def test_the_papers_times_and_energies_become_cycles():
    rows = pd.DataFrame(
        [(M0, "nuc", "aes-ecb", 256, 31618), (M4, "max", "sha256", 55, 5184)],
        columns=["core", "chip", "operation", "message_bytes", "cycles"],
    ).assign(build="budget")
    printed = pd.read_csv(PUBLISHED / "budget" / "text.csv")
    platforms = {name: catalog.platform(name) for name in ("nuc", "max")}
    compared = against_paper(rows, printed, platforms)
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

    studies = select(rows, build="current", flash="bench")
    own = {core: catalog.platform(CORES[core].platform).flash_wait_states for core in (M0, M4)}
    assert dict(zip(studies["core"], studies["flash_wait_states"], strict=True)) == own

    # The other counts that were made once hold only while the cycle tables give these again.
    once, again = (silicon.against_outside(r, OUTSIDE) for r in (pd.DataFrame(), rows))
    assert again["recounted"].sum() == 6
    assert list(again["cycles"]) == pytest.approx(list(once["cycles"]), rel=0.01)


def test_a_benchs_own_wait_states_outrank_the_platforms():
    with emulator.connect(emulator.Settings(M0, flash_wait_states=0), rig=None) as core:
        assert core.flash.wait_states == 0 != catalog.platform("nuc").flash_wait_states


def test_a_wrong_known_answer_is_not_recorded(cli, project, monkeypatch):
    monkeypatch.setitem(
        vectors(), "aes-128-gcm", [Example((bytes(16), bytes(12), b""), b"", "a bad vector")]
    )
    bench = "extends: local\nstudies: {silicon: {targets: [m4]}}"
    (project / "rig" / "benches" / "one.yaml").write_text(bench)
    answer = cli("record", "silicon", "--bench", "one", "--grid", "smoke")
    assert "aes-128-gcm gave a wrong answer for a bad vector" in answer.err
    (run,) = chosen_runs("one")["silicon"]
    assert {trial.cell["build"] for trial in run.trials()} == {"budget", "p256-m"}
