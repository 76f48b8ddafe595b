import dataclasses
import json
import subprocess

import pytest

from cipherwatt.base.errors import TrialError
from cipherwatt.lab.firmware import build
from cipherwatt.lab.net.tls import TlsNode
from cipherwatt.lab.rig import Rig
from cipherwatt.lab.targets.native import Native
from cipherwatt.readers.captures import read_capture
from cipherwatt.studies.accel.influxdb import influxdb
from cipherwatt.studies.accel.posts import time_posts
from cipherwatt.studies.accel.record import Recorder
from cipherwatt.studies.accel.sweeps import known_answers, message, sweep
from cipherwatt.studies.accel.timing import time_sweep
from cipherwatt.studies.across.recording import load_bench
from support.studies import plan

TARGETS = {"m4": {"kind": "emulator", "core": "cortex-m4"}, "native": {"kind": "native"}}
PLAIN = {"ACCEL_AES": 0, "ACCEL_MPI": 0, "ACCEL_SHA": 0}


def lab(project, role):
    keys = {"targets": TARGETS, "studies": {"accel": {"targets": [role]}}}
    (project / "rig" / "benches" / "lab.yaml").write_text(json.dumps(keys))
    return load_bench("lab")


def outcomes(bench, *algorithms):
    with Rig(bench, "accel") as rig:
        session = Recorder(rig)
        return {
            (cell.params["algorithm"], cell.params["accelerated"]): session.run(cell, 0)
            for cell in plan("accel", "smoke", bench)
            if cell.params["algorithm"] in algorithms
        }


def cycles(outcome, operation):
    return {row["size"]: row["cycles"] for row in outcome.rows if row["operation"] == operation}


def test_the_messages_are_those_of_newlibs_rand(cli, tmp_path):
    """The firmware below takes longer if the C library of the Arm compiler disagrees."""

    def instructions(expected):
        (tmp_path / "rand.c").write_text(
            "#include <stdlib.h>\nvolatile int wrong;\nvoid bench(void) { srand(128);\n"
            f'for (const char *c = "{expected}"; *c; c++)\n'
            'if (*c != "0123456789abcdefghijklmnopqrstuvwxyz"[rand() % 36])\n'
            "for (int i = 0; i < 100000; i++) wrong++; }\n"
        )
        answer = cli("cycles", tmp_path / "rand.c", "--core", "cortex-m4", "--json")
        return answer.json["instructions"]

    text = message(64).decode()
    assert instructions(text) < 100_000 < instructions(text[:-1] + "!")


def test_the_paper_grid_has_the_thesis_sizes_and_samples(project):
    cells = {c.params["algorithm"]: c for c in plan("accel", "paper", lab(project, "native"))}
    points = {"aes-128-cbc": 100, "sha-256": 100, "rsa-1024": 7, "rsa-2048": 15, "modexp": 100}
    assert {name: len(cells[name].sizes) for name in points} == points
    assert {cells[name].repeats * cells[name].samples for name in points} == {500}
    assert cells["https"].repeats * cells["https"].samples == 1000


def test_the_host_runs_every_cell_on_the_code_path_that_it_names(project):
    found = outcomes(lab(project, "native"), "timer", "aes-128-cbc", "rsa-2048", "modexp", "https")
    paths = {key: outcome.values["accelerator"] for key, outcome in found.items()}
    assert paths["aes-128-cbc", True] == "instructions"
    assert paths["rsa-2048", True] == paths["modexp", True] == "assembly"
    assert {path for (_, on), path in paths.items() if not on} == {"none"}
    assert found["https", True].values["stored_points"] == 2


def test_the_emulator_shows_the_steps_the_assembly_and_the_handshake(project):
    found = outcomes(lab(project, "m4"), "sha-256", "modexp", "http", "https")
    hashed = cycles(found["sha-256", False], "hash")
    assert hashed[48] < 1.1 * hashed[16] < 1.5 * hashed[16] < hashed[64]
    plain, assembly = (cycles(found["modexp", on], "growing")[100] for on in (False, True))
    assert plain > 1.2 * assembly
    (http,), (https,) = (cycles(found[name, True], "post") for name in ("http", "https"))
    assert http < 500 < 1500 < https
    traced = found["https", True]
    (project / "post.pcapng").write_bytes(traced.attachments["capture.pcapng"])
    (connection,) = read_capture(project / "post.pcapng").connections
    computing_s = cycles(traced, "post")[https] / traced.values["clock_hz"]
    assert computing_s < connection.duration_s < computing_s + 0.01


@pytest.mark.parametrize("on", [0, 1])
def test_only_the_accelerated_image_has_aes_instructions(on):
    image = build("accel", "host", defines=PLAIN | {"ACCEL_AES": on})
    code = subprocess.run(["objdump", "-d", image.elf], capture_output=True, check=True).stdout
    assert (b"\taese" in code) == bool(on)


def test_a_switch_without_effect_fails_the_cell(project):
    bench = lab(project, "native")
    cell = next(c for c in plan("accel", "smoke", bench) if c.params["algorithm"] == "sha-256")
    cell = dataclasses.replace(cell, params={**cell.params, "accelerated": True})
    with (
        Rig(bench, "accel") as rig,
        pytest.raises(TrialError, match="sha acceleration has no effect on native"),
    ):
        Recorder(rig).run(cell, 0)


@pytest.mark.parametrize("algorithm", ["aes-128-cbc", "sha-256", "rsa-1024"])
def test_a_wrong_output_fails_the_sweep(algorithm):
    wanted = sweep(algorithm, [16], seed=1)
    other = dataclasses.replace(wanted, setup=[*wanted.setup, ("message", b"x" * 16)])
    with (
        Native().boot("accel", defines=PLAIN) as device,
        pytest.raises(TrialError, match="wrong answer for size 16"),
    ):
        time_sweep(device, known_answers(algorithm), other, samples=1, seed=0)


@pytest.mark.parametrize(
    ("point", "complaint"),
    [(b"MT, one=1 two=0", "HTTP status 400"), (b"MT,one=1 two=0 7", "holds 1 points")],
    ids=["as the thesis prints it", "overwritten"],
)
def test_a_point_that_is_not_stored_fails_the_cell(point, complaint):
    with (
        influxdb(None, None) as database,
        Native().boot("tls", defines=PLAIN | {"ACCEL_MPI": 1}) as device,
        pytest.raises(TrialError, match=complaint),
    ):
        time_posts(TlsNode(device), database, 2, point)
