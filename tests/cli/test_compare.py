import json

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ttest_ind

from cipherwatt.analysis.compare import compare, gate, holm
from cipherwatt.runs.format import Manifest, Outcome, Trial
from cipherwatt.runs.writer import RunWriter

SAMPLES = """# cipherwatt-samples: 1
# provenance: {provenance}
# sampling: instant
# epoch_s: 0
time_s,power_w
"""


def energies(rng, factors, repeats=8, noise=0.02):
    """Observations with a cell for each factor."""
    values = np.repeat(factors, repeats) * rng.lognormal(0, noise, len(factors) * repeats)
    table = pd.DataFrame({"cell": np.repeat(range(len(factors)), repeats).astype(str)})
    labels = {"kind": "energy", "unit": "J", "provenance": "measured", "profile": ""}
    return table.assign(study="s", quantity="q", value=values, exact=False, **labels)


def record(folder, watts, provenance="measured", repeats=4, seconds=1, compiler="12", seed=0):
    """A gateway run with a cell for each number of clients in `watts`."""
    rng = np.random.default_rng(seed)
    about = {"bench": "desk", "study": "gateway", "grid": "smoke", "basis": "stand-in"}
    manifest = Manifest(**about, seed=1, planned_trials=1, started="", tools={"cc": compiler})
    run = RunWriter(folder, manifest)
    for repeat in range(repeats):
        for clients, power_w in watts.items():
            end_s = seconds * rng.lognormal(0, 0.01)
            samples = SAMPLES.format(provenance=provenance)
            samples += "".join(f"{step / 10},{power_w}\n" for step in range(30))
            values = {"start_epoch_s": 0.0, "end_epoch_s": end_s, "requests": 10}
            trial = Trial(cell={"clients": clients}, repeat=repeat, epoch_s=0, took_s=1)
            run.append(trial, Outcome(values, (), {"samples.m.server.csv": samples.encode()}))
    run.finish()
    return folder


def counted(path, cycles, platform=None, encoding="utf-8", **changes):
    keys = {"provenance": "emulated", "core": "cortex-m4", "optimisation": "-Os", "cycles": cycles}
    keys |= {"flash_wait_states": 0, "platform": platform, "energy_j": platform and cycles / 1e9}
    keys |= {"flash_bytes": 90, "stack_bytes": 8, "heap_bytes": 0, "static_ram_bytes": 0}
    path.write_text(json.dumps(keys | changes), encoding=encoding)
    return path


def test_a_planted_slowdown_is_found_in_its_cell_alone():
    rng = np.random.default_rng(1)
    pairs, _ = compare(energies(rng, [1] * 30), energies(rng, [1.1] + [1] * 29))
    found = pairs[pairs["change"] != "none"]
    assert found["cell"].tolist() == ["0"]
    assert found["low"].item() < 1.1 < found["high"].item()
    assert (gate(pairs, 0.05) == "fail").sum() == 1
    assert set(gate(pairs, 0.2)) == {"pass"}


def test_two_samples_of_one_distribution_stay_quiet_where_uncorrected_tests_do_not():
    rng = np.random.default_rng(2)
    found = [compare(energies(rng, [1] * 40), energies(rng, [1] * 40))[0] for _ in range(40)]
    assert sum((pairs["change"] != "none").any() for pairs in found) <= 4
    assert sum((pairs["p"] < 0.05).any() for pairs in found) >= 25


def test_a_broad_slowdown_fails_even_when_no_single_cell_shows_it():
    rng = np.random.default_rng(3)
    pairs, _ = compare(*(energies(rng, [f] * 20, repeats=2, noise=0.2) for f in (1, 1.4)))
    assert pairs.loc[gate(pairs, 0.05) == "fail", "cell"].tolist() == ["overall measured energy"]


def test_the_p_value_is_welchs_on_logarithms():
    rng = np.random.default_rng(4)
    a, b = energies(rng, [1], 5), energies(rng, [1.02], 9, noise=0.05)
    expected = ttest_ind(np.log(a["value"]), np.log(b["value"]), equal_var=False).pvalue
    assert compare(a, b)[0]["p"].item() == pytest.approx(expected)


def test_holm_steps_down_and_counts_only_tests():
    adjusted = holm(np.array([0.04, np.nan, 0.01, 0.03]))
    assert adjusted == pytest.approx([0.06, np.nan, 0.03, 0.06], nan_ok=True)


def test_counts_over_varied_inputs_are_exact_only_for_the_same_inputs():
    a = energies(np.random.default_rng(5), [1], noise=0.5).assign(exact=True)
    b = a.assign(value=a["value"] * 1.001)
    assert compare(a, b)[0]["change"].item() == "higher"
    assert compare(a, b, same_inputs=False)[0]["change"].item() == "none"


def test_the_gate_fails_on_runs_and_names_what_else_differs(cli, tmp_path):
    a = record(tmp_path / "a", {1: 2, 2: 2, 3: 2})
    b = record(tmp_path / "b", {1: 2, 2: 3, 4: 2}, compiler="13", seed=1)
    answer = cli("compare", a, b, "--fail-above", "5%", "--json")
    result = json.loads(answer.out)
    assert answer.status == 1
    (failed,) = (row for row in result["comparisons"] if row["gate"] == "fail")
    assert (failed["cell"], failed["quantity"]) == ("clients=2", "server_energy_j per request")
    assert (failed["a"], failed["b"]) == pytest.approx((0.2, 0.3), rel=0.02)
    left = {(row["cell"], row["reason"]) for row in result["not_compared"]}
    assert left == {("clients=3", "only in A"), ("clients=4", "only in B")}
    assert result["differences"] == [{"what": "gateway.tools.cc", "a": "12", "b": "13"}]


def test_benches_are_compared_by_name(cli, project):
    for seed, bench in enumerate(["old", "new"]):
        record(project / "data" / "raw" / bench / "gateway-smoke", {1: 2}, seed=seed)
    answer = cli("compare", "old", "new", "--fail-above", "5%")
    assert (answer.status, answer.err) == (0, "")
    assert "Gate passed: 0 of 1" in answer.out


def test_modelled_joules_never_meet_measured_ones_and_time_stands_in(cli, tmp_path):
    a, b = record(tmp_path / "a", {1: 2}), record(tmp_path / "b", {1: 9}, "modelled")
    result = cli("compare", a, b, "--fail-above", "5%", "--json").json
    (left,) = result["not_compared"]
    assert left["reason"] == "measured in A, modelled (unnamed) in B"
    assert result["gate"]["tested"] == {"time": 1}
    assert "it uses time" in result["warnings"][-1]


@pytest.mark.parametrize("other", [{"watts": {2: 2}}, {"watts": {1: 9}, "repeats": 1}])
def test_a_gate_with_nothing_to_test_does_not_pass(cli, tmp_path, other):
    a, b = record(tmp_path / "a", {1: 2}), record(tmp_path / "b", **other)
    answer = cli("compare", a, b, "--fail-above", "5%")
    assert answer.status == 2
    assert "no energy, cycles or time to test" in answer.err


@pytest.mark.parametrize("platform", [None, "max"])
@pytest.mark.parametrize(("cycles", "status"), [(900, 0), (1050, 0), (1051, 1)])
def test_cycle_counts_are_gated_to_the_cycle(cli, tmp_path, cycles, status, platform):
    a = counted(tmp_path / "a.json", 1000, platform)
    b = counted(tmp_path / "b.json", cycles, platform, encoding="utf-16")
    answer = cli("compare", a, b, "--fail-above", "5%")
    assert answer.status == status
    assert ("it uses cycles" in answer.err) == (platform is None)


@pytest.fixture
def gated(cli, tmp_path):
    def run(*options, cycles=1000, **changes):
        sound = {"returned": {"bench": 0}, "compiler": "gcc 12"}
        a = counted(tmp_path / "a.json", 1000, "max", **sound)
        b = counted(tmp_path / "b.json", cycles, "max", **sound | changes)
        return cli("compare", a, b, *options)

    return run


@pytest.mark.parametrize(
    ("change", "failing"),
    [
        ({}, []),
        ({"cycles": 1001}, ["energy", "cycles"]),
        ({"flash_bytes": 91}, ["flash"]),
        ({"static_ram_bytes": 4}, ["ram"]),
        ({"heap_bytes": 4}, ["ram"]),
        ({"stack_bytes": 12}, ["stack"]),
    ],
)
def test_each_gate_fails_on_its_own_quantity_alone(gated, change, failing):
    names = ["energy", "cycles", "flash", "ram", "stack"]
    statuses = {name: gated("--gate", name, **change).status for name in names}
    assert statuses == {name: int(name in failing) for name in names}
    assert gated("--gate", ",".join(names), **change).status == bool(failing)


def test_the_limit_holds_for_a_named_gate(gated):
    options = "--gate", "flash", "--fail-above", "10%"
    assert [gated(*options, flash_bytes=size).status for size in (99, 100)] == [0, 1]


def test_a_platforms_lower_power_hides_no_cycles(gated):
    answer = gated("--fail-above", "5%", cycles=1378, energy_j=0.696e-6)
    assert (answer.status, "it uses cycles" in answer.err) == (1, True)


@pytest.mark.parametrize(
    ("options", "change", "cause"),
    [
        (["--gate", "energy,flash"], {"energy_j": 0.5e-6}, "the gate has no energy to test"),
        (["--gate", "time"], {}, "the gate has no time to test"),
        (["--gate", "cycle"], {}, "did you mean 'cycles'"),
        (["--gate", "cycles"], {"core": "cortex-m0plus"}, "core is cortex-m4 in A"),
        (["--gate", "cycles"], {"flash_wait_states": 2}, "flash_wait_states is 0 in A and 2"),
        (["--fail-above", "5%"], {"returned": {"bench": -13}}, "returned 0 in A and -13 in B"),
        (["--gate", "ram"], {"returned": {"bench_setup": 1}}, "bench_setup returned 0 in A"),
    ],
)
def test_the_gate_refuses_unlike_things(gated, options, change, cause):
    answer = gated(*options, **change)
    assert (answer.status, cause in answer.err, "passed" in answer.out) == (2, True, False)


@pytest.mark.parametrize(
    ("change", "doubt"),
    [
        ({"cycles": 19}, "cycles fell more than 10-fold"),
        ({"compiler": "gcc 13"}, "different compilers"),
        ({"core": "cortex-m0plus"}, "their cycles are unlike"),
    ],
)
def test_what_might_be_meant_passes_with_a_warning(gated, change, doubt):
    answer = gated("--fail-above", "5%", **change)
    assert (answer.status, doubt in answer.err) == (0, True)


def test_a_recordings_gate_can_be_named(cli, tmp_path):
    a, b = record(tmp_path / "a", {1: 2}), record(tmp_path / "b", {1: 1}, seconds=1.5)
    assert [cli("compare", a, b, "--gate", name).status for name in ("energy", "time")] == [0, 1]


def test_joules_of_two_profiles_are_not_compared(cli, tmp_path):
    a, b = counted(tmp_path / "a.json", 10, "max"), counted(tmp_path / "b.json", 10, "msp")
    (left,) = cli("compare", a, b, "--json").json["not_compared"]
    assert left["reason"] == "modelled (max, 1 nJ a cycle) in A, modelled (msp, 1 nJ a cycle) in B"


@pytest.mark.parametrize(
    ("content", "limit", "said"),
    [
        (None, "5%", "no run, bench or file"),
        ("", "5%", "the file is empty"),
        ("cycles: 5", "5%", "not JSON"),
        pytest.param("[" * 100_000, "5%", "not JSON", id="nested"),
        pytest.param(f'{{"cycles": {10**400}}}', "5%", "cycles: Input should be less", id="huge"),
        ('{"energy_j": Infinity}', "5%", "energy_j: Input should be a finite"),
        ('{"provenance": "emulated"}', "5%", "core: Field required"),
        ("{}", "0.05", "like 5%"),
    ],
)
def test_bad_input_is_explained(cli, tmp_path, content, limit, said):
    path = tmp_path / "a.json"
    if content is not None:
        path.write_text(content)
    answer = cli("compare", path, path, "--fail-above", limit)
    assert answer.status == 2
    assert said in answer.err


def test_an_endless_file_is_refused(cli):
    assert cli("compare", "/dev/zero", "/dev/zero").status == 2


def test_a_crash_does_not_pass_for_a_failed_gate(cli, monkeypatch):
    monkeypatch.setattr("cipherwatt.cli.commands.compare.read_side", lambda _: 1 / 0)
    answer = cli("compare", "a", "b")
    assert (answer.status, "ZeroDivisionError" in answer.err) == (70, True)


@pytest.mark.parametrize("platform", ["max", None])
def test_only_joules_from_cycles_state_the_error_of_equal_power(cli, tmp_path, platform):
    sides = [counted(tmp_path / f"{n}.json", n, platform) for n in (100, 110)]
    assert bool(cli("compare", *sides, "--json").json["power_error"]) == bool(platform)
    assert ("12% in the median" in cli("compare", *sides).out) == bool(platform)
