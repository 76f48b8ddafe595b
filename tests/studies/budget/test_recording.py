import dataclasses
import json

import pytest

from cipherwatt.base.errors import TrialError
from cipherwatt.lab.examples import vectors
from cipherwatt.lab.rig import Rig
from cipherwatt.studies.across.recording import find_campaign, load_bench
from cipherwatt.studies.budget.record import Recorder
from support.studies import plan

TARGETS = {"m4": {"kind": "emulator", "core": "cortex-m4"}, "native": {"kind": "native"}}


def lab(project, *roles):
    keys = {"targets": TARGETS, "studies": {"budget": {"targets": roles}}}
    (project / "rig" / "benches" / "lab.yaml").write_text(json.dumps(keys))
    return load_bench("lab")


def cell(bench, operation, grid="smoke"):
    return next(c for c in plan("budget", grid, bench) if c.params["operation"] == operation)


class CountingMeter:
    windows = 0

    def start(self):
        self.windows += 1

    def stop(self):
        return {"native": b"samples"}


def test_smoke_records_every_operation_on_every_role(project):
    lab(project, "m4", "native")
    run = find_campaign("lab", "budget", "smoke").record()
    trials = list(run.journal())
    assert [trial.error for trial in trials] == [None] * 22
    assert {(t.cell["device"], t.values["core"], t.values["provenance"]) for t in trials} == {
        ("m4", "cortex-m4", "emulated"),
        ("native", "host", "measured"),
    }
    assert {t.cell["operation"]: t.values["message_bytes"] for t in trials} == {
        **dict.fromkeys(["point-add", "point-double", "point-multiply", "fixed-point-multiply"]),
        **dict.fromkeys(["aes-ecb", "aes-cbc", "aes-ctr", "aes-gcm", "aes-ccm"], 256),
        "sha256": 55,
        "sha3-256": 135,
    }
    assert all(run.rows(trial)["input"] == [0, 1, 2] for trial in trials)
    assert len(run.manifest.tools["m4 sha256"]) == 64


def test_an_emulated_cell_has_fifty_varied_inputs_and_repeats_whatever_ran_before(project):
    bench = lab(project, "m4")
    with Rig(bench, "budget") as rig:
        session = Recorder(rig)
        first = session.run(cell(bench, "point-add", "standard"), 0)
        session.run(cell(bench, "point-double"), 0)
        assert session.run(cell(bench, "point-add", "standard"), 0) == first
    assert len(first.rows) == 50
    assert len({row["cycles"] for row in first.rows}) > 25
    assert first.values["first_call_cycles"] > first.rows[0]["cycles"]


def test_a_wrong_known_answer_fails_the_cell(project, monkeypatch):
    wrong = dataclasses.replace(vectors()["sha256"][0], answer=bytes(32))
    monkeypatch.setitem(vectors(), "sha256", [wrong])
    bench = lab(project, "native")
    with (
        Rig(bench, "budget") as rig,
        pytest.raises(TrialError, match="wrong answer for NIST's"),
    ):
        Recorder(rig).run(cell(bench, "sha256"), 0)


def test_a_meter_watches_a_loop_of_at_least_a_second(project, monkeypatch):
    bench, meter = lab(project, "native"), CountingMeter()
    bench.meters["ina"] = {"kind": "cpu", "watches": ["native"]}
    bench.studies["budget"].meters.append("ina")
    monkeypatch.setattr(Rig, "meters", lambda rig: {"ina": meter})
    metered = cell(bench, "sha256", "standard")
    with Rig(bench, "budget") as rig:
        session = Recorder(rig)
        outcome = session.run(metered, 1)
    assert (metered.repeats, meter.windows) == (5, 1)
    assert [row["input"] for row in outcome.rows] == list(range(1, 50, 5))
    assert outcome.values["end_epoch_s"] - outcome.values["start_epoch_s"] >= 0.999
    assert outcome.values["metered_calls"] > 1
    assert outcome.attachments == {"samples.ina.native.csv": b"samples"}


def test_no_meter_watches_an_emulator(project, monkeypatch):
    bench, meter = lab(project, "m4"), CountingMeter()
    bench.studies["budget"].meters.append("ina")
    monkeypatch.setattr(Rig, "meters", lambda rig: {"ina": meter})
    with Rig(bench, "budget") as rig:
        session = Recorder(rig)
        outcome = session.run(cell(bench, "sha256"), 0)
    assert meter.windows == 0
    assert "metered_calls" not in outcome.values
