import errno
import os

import pytest

from cipherwatt.base.errors import InputError, TrialError
from cipherwatt.runs.store import Run, chosen_runs
from cipherwatt.runs.writer import locked
from support.toy_study import ALL, ToyStudy, campaign, counted, interrupted_after

pytestmark = pytest.mark.usefixtures("project")


def test_a_trial_reads_back_whole():
    run = campaign(ToyStudy()).record()
    trial = next(trial for trial in run.trials() if trial.cell == {"size": 3})
    assert trial.values == {"twice": 6}
    assert run.rows(trial) == {"step": [0, 3]}
    assert run.attachment(trial, "out.txt") == b"xxx"


def test_repeats_are_interleaved_in_an_order_that_the_seed_fixes():
    def order(seed):
        schedule = campaign(ToyStudy(sizes=range(20)), seed=seed).schedule()
        return [(cell.params["size"], repeat) for cell, repeat in schedule]

    assert order(1) == order(1) != order(2)
    assert [repeat for _, repeat in order(1)] == [0] * 20 + [1] * 20


def test_a_finished_recording_is_not_repeated():
    campaign(ToyStudy()).record()
    again = ToyStudy()
    campaign(again).record()
    assert again.sessions == 0


def test_an_interrupted_recording_goes_on_with_nothing_lost_or_doubled():
    interrupted_after(4)
    rest = ToyStudy()
    assert counted(campaign(rest).record()) == ALL
    assert len(rest.ran) == 2


@pytest.mark.parametrize("writes", range(1, 21, 2))
def test_a_full_disk_stops_the_recording_and_loses_nothing(monkeypatch, writes):
    remaining = iter(range(writes - 1))

    def fsync(descriptor):
        if next(remaining, None) is None:
            os.ftruncate(descriptor, os.fstat(descriptor).st_size - 3)
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        with pytest.raises(InputError, match="No space left"):
            campaign(ToyStudy()).record()
    run = campaign(ToyStudy()).record()
    run.verify()
    assert counted(run) == ALL


def test_a_failing_cell_is_retried_on_a_fresh_rig_then_left_with_its_cause():
    def before(size, repeat):
        if (size, repeat) == (2, 0):
            raise TrialError("connection refused")

    study = ToyStudy(before)
    run = campaign(study).record()
    assert [trial.error for trial in run.journal() if trial.error] == ["connection refused"] * 3
    assert counted(run) == [trial for trial in ALL if trial != (2, 0)]
    assert study.sessions == 4


def test_a_bench_on_which_nothing_works_leaves_the_run_open():
    def before(*_):
        raise TrialError("no route to host")

    with pytest.raises(InputError, match="no route to host"):
        campaign(ToyStudy(before)).record()
    assert counted(campaign(ToyStudy()).record()) == ALL


def test_a_run_does_not_go_on_with_another_toolchain():
    interrupted_after(1)
    upgraded = ToyStudy()
    upgraded.tools = {"compiler": "2"}
    with pytest.raises(InputError, match="another compiler"):
        campaign(upgraded).record()


def move_to_another_processor(monkeypatch):
    monkeypatch.setattr("cipherwatt.lab.campaign.describe_machine", lambda: {"cpu": "Z80"})


def test_a_timed_run_does_not_go_on_with_another_processor(monkeypatch):
    interrupted_after(1)
    move_to_another_processor(monkeypatch)
    with pytest.raises(InputError, match="another processor"):
        campaign(ToyStudy()).record()


def test_counts_from_another_processor_are_kept(monkeypatch):
    study = ToyStudy(timed=False)
    campaign(study).record_shard(0, 2)
    move_to_another_processor(monkeypatch)
    assert counted(campaign(study).record()) == sorted(study.ran) == ALL


def test_a_busy_bench_is_refused():
    second = campaign(ToyStudy(), label="second")
    with locked(second.path.parent, ""), pytest.raises(InputError, match="desk is busy"):
        second.record()


def test_shards_do_the_untimed_trials_once_between_them():
    study = ToyStudy(timed=False)
    for index in range(2):
        campaign(study).record_shard(index, 2)
    assert sorted(study.ran) == ALL
    run = campaign(study).record()
    assert sorted(study.ran) == counted(run) == ALL
    assert all(run.rows(trial)["step"][1] == trial.cell["size"] for trial in run.trials())
    assert list(run.path.parent.iterdir()) == [run.path]


def test_timed_trials_are_never_sharded():
    study = ToyStudy()
    campaign(study).record_shard(0, 1)
    assert study.ran == []


def test_a_changed_byte_is_named():
    run = campaign(ToyStudy()).record()
    journal = run.path / "journal.jsonl"
    journal.write_bytes(journal.read_bytes().replace(b'"twice":2', b'"twice":3'))
    with pytest.raises(InputError, match=r"journal\.jsonl: its checksum"):
        Run(run.path).verify()


def test_a_newer_format_is_refused():
    manifest = campaign(ToyStudy()).record().path / "manifest.json"
    manifest.write_text(manifest.read_text().replace('"format": 1', '"format": 2'))
    with pytest.raises(InputError, match="newer cipherwatt"):
        Run(manifest.parent)


def test_analysis_takes_the_newest_finished_run_on_the_largest_grid_unless_one_is_named():
    for grid, label in (("standard", "old"), ("standard", "new"), ("smoke", "newest")):
        campaign(ToyStudy(), grid, label).record()
    interrupted_after(1, grid="paper")
    assert chosen_runs("desk")["toy"][0].path.name == "toy-standard-new"
    assert chosen_runs("desk", "newest")["toy"][0].path.name == "toy-smoke-newest"
    with pytest.raises(InputError, match="unknown run 'olde'"):
        chosen_runs("desk", "olde")


def test_a_shard_that_cannot_run_leaves_the_error_to_its_recording(cli, monkeypatch):
    def before(*_):
        raise InputError("no compiler")

    broken = campaign(ToyStudy(before, timed=False))
    monkeypatch.setattr("cipherwatt.cli.commands.record.find_campaign", lambda *_: broken)
    monkeypatch.setattr("cipherwatt.cli.commands.record._stop_with_parent", lambda: None)
    answers = cli("record", "toy", "--shard", 0, 1), cli("record", "toy")
    assert [(a.status, "no compiler" in a.err) for a in answers] == [(0, True), (2, True)]
