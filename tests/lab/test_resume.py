"""Taking up a run again: everything is checked first, and nothing is deleted."""

import gzip
import json
from dataclasses import dataclass

import pytest

from cipherwatt.base.errors import InputError
from cipherwatt.lab.meters import cpu
from cipherwatt.lab.rig import Rig
from cipherwatt.runs.store import Run, bench_runs
from support.projects import digests
from support.toy_study import ALL, ToyStudy, campaign, counted, interrupted_after

pytestmark = pytest.mark.usefixtures("project")


@pytest.fixture
def metered(monkeypatch):
    """The keys of a bench with a meter, which the toy study never connects."""
    monkeypatch.setattr(Rig, "meters", lambda _: {})

    def keys(watches="board", **profile):
        return {
            "targets": {"board": {"kind": "native"}, "spare": {"kind": "native"}},
            "meters": {"cpu": {"kind": "cpu", "watches": [watches], **profile}},
            "studies": {"toy": {"targets": ["board"], "meters": ["cpu"]}},
        }

    return keys


@pytest.fixture
def record(cli, monkeypatch):
    def record(**options):
        found = campaign(ToyStudy(), **options)
        monkeypatch.setattr("cipherwatt.cli.commands.record.find_campaign", lambda *_: found)
        monkeypatch.setattr("cipherwatt.cli.commands.record._stop_with_parent", lambda: None)
        return cli("record", "toy")

    return record


def change(path, edit):
    content = edit(path.read_bytes())
    path.unlink() if content is None else path.write_bytes(content)


def lines(order):
    return lambda text: b"".join(text.splitlines(keepends=True)[index] for index in order)


def refused(path, message, study=None, **options):
    before = digests(path, "**/*")
    with pytest.raises(InputError, match=message):
        campaign(study or ToyStudy(), **options).record()
    return digests(path, "**/*") == before


@pytest.mark.parametrize(
    ("name", "edit", "message"),
    [
        ("journal.jsonl", lambda _: None, "journal.jsonl: missing or cut short"),
        ("journal.jsonl", lambda _: b"", "journal.jsonl: missing or cut short"),
        ("journal.jsonl", lines([0, 1]), "journal.jsonl: missing or cut short"),
        ("journal.jsonl", lines([3, 2, 1, 0]), "line 2: out of the order"),
        ("journal.jsonl", lines([0, 1, 1, 2, 3]), "line 3: this trial was recorded before"),
        ("journal.jsonl", lambda text: text.replace(b"{", b"[", 1), "line 1: damaged"),
        ("out.txt.gz", lambda pack: pack[:-30], "out.txt.gz: damaged after byte"),
        ("out.txt.gz", lambda pack: pack[:11] + b"oops" + pack[15:], "damaged after byte 0"),
        ("rows.jsonl.gz", lambda _: None, "rows.jsonl.gz: named in the journal, but missing"),
        ("manifest.json", lambda _: None, "manifest.json: missing"),
        ("manifest.json", lambda _: b"[" * 100_000, "not a run's manifest"),
    ],
)
def test_a_damaged_run_is_refused_with_every_file_as_it_was(name, edit, message):
    path = interrupted_after(4)
    change(path / name, edit)
    assert refused(path, message)
    assert refused(path, "another seed|manifest|damaged", seed=7)


def test_packs_alone_do_not_pass_for_an_empty_folder():
    path = interrupted_after(4)
    for name in ("manifest.json", "journal.jsonl"):
        (path / name).unlink()
    assert refused(path, "manifest.json: missing")


def test_analysis_does_not_pass_over_a_run_without_its_manifest():
    (interrupted_after(4) / "manifest.json").unlink()
    with pytest.raises(InputError, match=r"toy-smoke/manifest\.json: missing"):
        bench_runs("desk")


def test_damage_during_the_recording_is_not_sealed():
    def before(*_):
        if len(study.ran) == 5:
            change(campaign(study).path / "out.txt.gz", lambda pack: b"oops" + pack[4:])

    study = ToyStudy(before)
    with pytest.raises(InputError, match="damaged after byte 0"):
        campaign(study).record()
    assert not campaign(study).finished


@pytest.mark.parametrize("trials", [0, 2])
def test_a_half_written_trial_is_set_aside_and_done_again(trials, capsys):
    path = interrupted_after(trials)
    debris = {"journal.jsonl": b'{"cell":{"si', "out.txt.gz": gzip.compress(b"half")}
    for name, content in debris.items():
        with (path / name).open("ab") as file:
            file.write(content)
    run = campaign(ToyStudy()).record()
    assert counted(run) == ALL
    assert gzip.decompress(run.pack("out.txt").read_bytes()) == b"x" * 12
    assert {file.read_bytes() for file in path.glob("set-aside/*")} == set(debris.values())
    assert capsys.readouterr().err.count("set-aside") == 2


def test_a_users_own_files_stay_where_they_are_and_out_of_the_checksums():
    path = interrupted_after(4)
    (path / "backup.gz").write_bytes((path / "rows.jsonl.gz").read_bytes())
    (path / "journal.jsonl.gz").write_bytes(gzip.compress(b"copy"))
    run = campaign(ToyStudy()).record()
    assert {"backup.gz", "journal.jsonl.gz"} < {file.name for file in run.files()}
    assert set(run.manifest.checksums) == {"journal.jsonl", "out.txt.gz", "rows.jsonl.gz"}


def test_a_changed_setting_is_named(metered):
    path = interrupted_after(2, **metered())
    assert refused(path, r"meters.cpu.idle_w \(1.0, now 9.0\)", **metered(idle_w=9))


def test_a_changed_default_is_a_changed_setting(metered, monkeypatch):
    @dataclass(frozen=True)
    class Later(cpu.PowerProfile):
        idle_w: float = 9.0
        added: int = 1

    path = interrupted_after(2, **metered())
    monkeypatch.setattr(cpu, "Settings", Later)
    assert refused(path, "another meters.cpu.idle_w", **metered())
    assert counted(campaign(ToyStudy(), **metered(idle_w=1)).record()) == ALL


def test_a_manifest_without_settings_is_held_to_its_bench_file(metered):
    path = interrupted_after(2, **metered())
    change(path / "manifest.json", lambda text: text.replace(b'"settings"', b'"unknown"'))
    assert refused(path, "another meters.cpu ", **metered(idle_w=9))
    assert counted(campaign(ToyStudy(), **metered()).record()) == ALL


def test_other_cells_are_not_pooled():
    assert refused(interrupted_after(3), "another grid", ToyStudy(sizes=(1, 2, 4)))


def test_a_run_without_a_trial_takes_the_corrected_bench():
    path = interrupted_after(0)
    run = campaign(ToyStudy(), seed=7).record()
    assert (counted(run), run.manifest.seed) == (ALL, 7)
    assert json.loads((path / "set-aside/1-manifest.json").read_text())["seed"] == 1


def test_the_manifest_names_each_commit_that_recorded(monkeypatch, capsys):
    interrupted_after(2)
    monkeypatch.setattr("cipherwatt.lab.campaign.source_commit", lambda: "later")
    run = campaign(ToyStudy()).record()
    assert [part["commit"] for part in run.manifest.resumed] == ["later"]
    assert "goes on at another" in capsys.readouterr().err


def test_a_meter_that_watches_none_of_the_studys_targets_is_refused(metered, project):
    with pytest.raises(InputError, match="cpu watches none of this study's targets"):
        campaign(ToyStudy(), **metered(watches="spare")).record()
    assert not any(project.glob("data/raw/desk/*"))


def test_a_finished_run_with_other_settings_says_so(record, metered):
    assert record(**metered()).status == 0
    assert "recorded with another" not in record(**metered()).err
    assert "recorded with another meters.cpu.idle_w" in record(**metered(idle_w=9)).err


def test_a_finished_run_that_lost_its_journal_says_so(record):
    (campaign(ToyStudy()).record().path / "journal.jsonl").unlink()
    answer = record()
    assert answer.status == 2
    assert "journal.jsonl: listed in the manifest, but missing" in answer.err


@pytest.mark.parametrize("fault", ["seed", "damage"])
def test_a_shard_that_cannot_be_adopted_is_set_aside(fault, project):
    study = ToyStudy(timed=False)
    campaign(study, seed=7 if fault == "seed" else 1).record_shard(0, 2)
    if fault == "damage":
        change(next(project.glob("data/raw/desk/.*/*/out.txt.gz")), lambda pack: pack[:5])
    run = campaign(study).record()
    assert (counted(run), len(study.ran)) == (ALL, 9)
    assert len(counted(Run(run.path / "set-aside/1-0-of-2"))) == 3
