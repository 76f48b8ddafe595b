"""The real nginx and OpenSSL 3.5 or later, in real namespaces."""

import shutil
from collections import Counter

import pytest

from cipherwatt.base.errors import InputError, TrialError
from cipherwatt.lab.rig import Rig
from cipherwatt.readers.captures import read_capture
from cipherwatt.studies.across.recording import load_bench
from cipherwatt.studies.modern import toolchain
from cipherwatt.studies.modern.gateway import HostPair, check
from cipherwatt.studies.modern.handshakes import peer_version
from cipherwatt.studies.modern.options import Setting
from support.studies import plan


@pytest.fixture(scope="module")
def gateway():
    if not toolchain.is_recent(peer_version()) and not shutil.which("micromamba"):
        pytest.skip(toolchain.NO_MICROMAMBA)
    with Rig(load_bench("local"), "modern") as rig:
        rig.meters()
        gateway = HostPair(rig)
        yield gateway


def test_every_setting_of_the_grid_is_served_as_asked(gateway):
    cells = [cell.params for cell in plan("modern", "standard", load_bench("local"))]
    settings = {Setting(*(c[name] for name in Setting._fields)) for c in cells if "mode" in c}
    assert {gateway.load(setting, 0).values["requests"] for setting in settings} == {1}


def test_ml_kem_768_adds_its_key_and_its_ciphertext(gateway):
    hybrid, alone = (
        gateway.load(Setting(group=group, certificate="ed25519"), 0).values
        for group in ("X25519MLKEM768", "X25519")
    )
    # FIPS 203 gives 1184 and 1088. Without an elliptic-curve group, one extension is left out.
    assert hybrid["sent_bytes"] - alone["sent_bytes"] == pytest.approx(1184, abs=8)
    assert hybrid["received_bytes"] - alone["received_bytes"] == 1088


def test_the_capture_shows_the_resumption_too(gateway, tmp_path):
    (capture,) = gateway.frames(Setting(mode="resumed")).attachments.values()
    (tmp_path / "capture").write_bytes(capture)
    connections = read_capture(tmp_path / "capture").connections
    assert [(c.group, c.resumed) for c in connections] == [("secp256r1", r) for r in (False, True)]


REPORT = {"version": "TLSv1.3", "group": "secp256r1", "signature": "ecdsa_secp256r1_sha256"}
REPORT |= {"resumed": 0, "requests": 2}
LOG = Counter({"200 TLSv1.3 TLS_AES_128_GCM_SHA256 . NONE": 3})


@pytest.mark.parametrize(
    "other",
    [
        {"protocol": "tls1.2"},
        {"mode": "resumed"},
        {"group": "X25519"},
        {"certificate": "rsa"},
        {"mutual": True},
    ],
)
def test_a_cell_that_was_served_otherwise_fails(other):
    check(Setting(), REPORT, LOG)
    with pytest.raises(TrialError):
        check(Setting(**other), REPORT, LOG)


def test_without_micromamba_the_error_says_how_to_get_it(tmp_path, monkeypatch):
    monkeypatch.setenv("CIPHERWATT_CACHE", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match="micromamba-installation"):
        toolchain._fetched()


def bench_with(project, roles):
    text = f"extends: local\nstudies:\n  modern: {{targets: {roles}}}\n"
    (project / "rig" / "benches" / "part.yaml").write_text(text)
    return load_bench("part")


def test_a_bench_may_give_only_a_device(project):
    cells = plan("modern", "standard", bench_with(project, "[m4]"))
    assert {(c.params["test"], c.timed) for c in cells} == {("aead", False), ("handshake", False)}


def test_a_server_without_a_client_is_refused(project):
    with pytest.raises(InputError, match="server and client"):
        plan("modern", "smoke", bench_with(project, "[server, m4]"))
