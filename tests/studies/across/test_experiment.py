"""An experiment's cells, ratios, sentences and figures."""

import numpy as np
import pytest
from scipy import stats

from cipherwatt.report.plots import style
from cipherwatt.studies.across.experiment import findings, plots
from support.experiments import results, write_trace

CELLS = {
    ("a", "small"): [1.0, 1.02, 1.01],
    ("b", "small"): [2.0, 2.1, 1.9],
    ("c", "small"): [1.005, 1.015, 1.012],
    ("a", "large"): [3.0, 3.6, 3.3],
    ("b", "large"): [3.5, 4.2, 3.8],
    ("c", "large"): [9.0],
}


@pytest.fixture
def imported(cli, project):
    def imported(cells, factors="library,size"):
        rows = [
            ",".join([write_trace(project / f"{joules}.csv", joules), *cell])
            for cell, own in cells.items()
            for joules in own
        ]
        (project / "sheet.csv").write_text("\n".join([f"trace,{factors}", *rows]))
        arguments = "libs", "--bench", "desk", "--sheet", project / "sheet.csv", "--voltage", 2
        assert cli("import", *arguments).status == 0
        return results(project)

    return imported


def library_ratios(study):
    ratios = study.ratios.query("quantity == 'energy_j' and factor == 'library'")
    return ratios.set_index(["over", "under", "size"])


def test_a_cell_has_the_t_interval_of_its_logarithms(imported):
    summary = imported(CELLS).summary.query("quantity == 'energy_j'").set_index(["library", "size"])
    logs = np.log(CELLS["b", "small"])
    ends = np.exp(stats.t.interval(0.95, 2, logs.mean(), stats.sem(logs)))
    cell = summary.loc["b", "small"]
    assert [cell.value, cell.low, cell.high, cell.n] == pytest.approx(
        [np.exp(logs.mean()), *ends, 3]
    )
    assert list(summary.index) == list(CELLS)


def test_a_ratio_holds_the_other_factors_equal_and_gets_a_verdict(imported):
    ratios = library_ratios(imported(CELLS))
    assert dict(ratios.verdict) == {
        ("b", "a", "small"): "higher",
        ("c", "a", "small"): "same",
        ("c", "b", "small"): "lower",
        ("b", "a", "large"): "undecided",
        ("c", "a", "large"): "undecided",
        ("c", "b", "large"): "undecided",
    }
    welch = stats.ttest_ind(
        np.log(CELLS["b", "large"]), np.log(CELLS["a", "large"]), equal_var=False
    )
    found = ratios.loc["b", "a", "large"]
    assert [found.low, found.high] == pytest.approx(np.exp(welch.confidence_interval()))


def test_the_further_repeats_decide_about_four_times_in_five(imported):
    more = library_ratios(imported(CELLS)).more_repeats["b", "a", "large"]
    rng, logs = np.random.default_rng(1), [np.log(CELLS[name, "large"]) for name in "ab"]
    again = (rng.normal(own.mean(), own.std(ddof=1), (2000, 3 + int(more))) for own in logs)
    assert 0.78 < (stats.ttest_ind(*again, axis=1, equal_var=False).pvalue < 0.05).mean() < 0.92


def test_modelled_and_measured_joules_never_meet(imported, project):
    imported({("a",): [1.0, 1.1]}, "library")
    text = "# provenance: modelled\n# profile: P\ntime_s,current_a\n0,{0}\n1,{0}\n"
    for amps in (1, 2):
        (project / f"m{amps}.csv").write_text(text.format(amps))
    study = imported({}, "library\nm1.csv,a\nm2.csv,b")
    energy = study.summary.query("quantity == 'energy_j'")
    assert list(zip(energy.library, energy.provenance, energy.n, strict=True)) == [
        ("a", "measured", 2),
        ("a", "modelled", 1),
        ("b", "modelled", 1),
    ]
    assert set(study.ratios.provenance) == {"modelled"}
    assert "power profile P. No mean or ratio mixes" in findings.sentences(study)["provenance"]
    assert "(modelled)" in plots.summary_table(study.summary).to_csv()


def test_the_sentences_claim_only_what_the_rows_have(imported, cli, project):
    imported(CELLS)
    cli("import", "libs", "--bench", "desk", "--withdraw", 16, "--reason", "loose lead")
    said = findings.sentences(results(project))
    assert said["design"].startswith("The experiment has 15 recordings in 5 cells, with n = 3.")
    assert said["withdrawn"] == "Withdrawn, and left out: row 16 (c · large; loose lead)."
    assert said["undecided"].endswith("for 1 ratio.")
    assert "not known" in said["traces"]
    assert [said[key] for key in ("alignment", "idle", "steps", "first-pulse")] == [None] * 4


def test_a_factor_with_one_level_is_no_difference(imported):
    study = imported({("a", "nrf"): [1.0, 1.1], ("b", "nrf"): [2.0]}, "library,board")
    said = findings.sentences(study)
    assert said["design"].endswith("They differ in library (a and b). All have board nrf.")
    assert said["undecided"].endswith("at least 1 for 1 ratio with a single repeat.")
    assert list(study.summary.cell.unique()) == ["a", "b"]


@pytest.mark.filterwarnings("error")
def test_a_users_words_stay_words_in_every_figure(imported):
    study = imported({("$x^{$", "测"): [1.0, 1.1], ("_b", "测"): [2.0, 2.1]})
    lead = study.ratios.query("quantity == 'energy_j'")
    for figure in (plots.repeats(study.repeats), plots.ratios(lead)):
        assert b"x^{" in style.render(figure)
