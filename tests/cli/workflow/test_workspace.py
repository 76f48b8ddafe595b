"""What the Snakefile's `space` says before any job runs."""

import sys

import pytest

from cipherwatt.cli.workflow.workspace import Workspace
from support.toy_study import ToyStudy, campaign

pytestmark = pytest.mark.usefixtures("project")


@pytest.mark.parametrize(
    ("config", "said"),
    [
        ({}, ""),
        ({"grid": "smoke"}, ""),
        ({"grid": "paper"}, "grid=paper says what to record; the build uses toy-smoke."),
        ({"study": "aead"}, "study=aead says what to record; every study is built"),
    ],
)
def test_a_setting_that_the_build_does_not_follow_is_named(capsys, config, said):
    campaign(ToyStudy()).record()
    capsys.readouterr()
    assert Workspace.from_config({"bench": "desk", **config}).run_folders("toy")
    error = capsys.readouterr().err
    assert said in error if said else not error


def test_measure_does_not_call_a_damaged_run_recorded(monkeypatch, capsys):
    finished = campaign(ToyStudy())
    (finished.record().path / "journal.jsonl").unlink()
    monkeypatch.setattr("cipherwatt.cli.workflow.recordings.find_campaign", lambda *_: finished)
    monkeypatch.setattr("os._exit", sys.exit)
    with pytest.raises(SystemExit, match="2"):
        Workspace.from_config({"bench": "desk", "study": "aead"}).pending_recordings()
    assert "journal.jsonl: listed in the manifest, but missing" in capsys.readouterr().err
