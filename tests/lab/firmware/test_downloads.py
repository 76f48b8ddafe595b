"""Where Mbed TLS comes from, with a stand-in for apt and a file in place of GitHub."""

import dataclasses
import hashlib
import io
import shutil
import sys
import tarfile

import pytest

from cipherwatt.base.errors import InputError
from cipherwatt.lab.firmware import downloads, mbedtls, mbedtls_source
from support.checkout import Programs

APT = """case $* in
  indextargets*) echo http://me:secret@mirror.example/debian/ ;;
  *source*--download-only*) cat "%s" >mbedtls_1.0.orig.tar.gz ;;
esac"""


@pytest.fixture
def programs(tmp_path, monkeypatch):
    monkeypatch.setenv("CIPHERWATT_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv(downloads.MIRRORS_ONLY)
    monkeypatch.delenv("CIPHERWATT_MBEDTLS", raising=False)
    programs = Programs(tmp_path / "bin")
    monkeypatch.setenv("PATH", str(programs.folder))
    return programs


@pytest.fixture
def release(tmp_path):
    with tarfile.open(archive := tmp_path / "makers.tar.gz", "w:gz") as tar:
        for name in ("library/aes.c", f"{mbedtls.P256_M}/p256-m.c"):
            tar.addfile(tarfile.TarInfo(f"mbedtls/{name}"), io.BytesIO())
    pinned = (hashlib.sha256(archive.read_bytes()).hexdigest(),)
    return dataclasses.replace(mbedtls.CURRENT, version="1.0", url=archive.as_uri(), sha256=pinned)


def test_the_mirror_goes_first_and_is_named_without_its_password(
    programs, release, tmp_path, capsys
):
    programs.add("apt-get", APT % (tmp_path / "makers.tar.gz"))
    assert (mbedtls_source(release) / "library/aes.c").exists()
    said = "cipherwatt: fetching Mbed TLS 1.0 from this machine's Debian mirror, mirror.example\n"
    assert capsys.readouterr() == ("", said)
    mbedtls_source(release)
    assert capsys.readouterr() == ("", "")


def test_a_cache_that_lacks_a_part_is_filled_again(programs, release):
    programs.add("apt-get", APT % __file__)
    source = mbedtls_source(release)
    shutil.rmtree(source / mbedtls.P256_M)
    assert (mbedtls_source(release, mbedtls.P256_M) / mbedtls.P256_M / "p256-m.c").exists()


def test_the_makers_make_up_for_a_mirror_with_another_file(programs, release, capsys):
    programs.add("apt-get", APT % __file__)
    assert (mbedtls_source(release) / "library/aes.c").exists()
    assert capsys.readouterr().err.endswith(f"fetching Mbed TLS 1.0 from {release.url}\n")


def test_held_to_the_mirrors_it_says_what_to_fetch(programs, release, monkeypatch):
    monkeypatch.setenv(downloads.MIRRORS_ONLY, "1")
    with pytest.raises(InputError, match=r"Debian: .*GitHub: not asked.*set \$CIPHERWATT_MBEDTLS"):
        mbedtls_source(release)


def test_the_tests_guard_stops_a_look_up_before_it_is_made():
    """Only the event that a look-up would raise, so that nothing is sent if the guard fails."""
    with pytest.raises(pytest.fail.Exception, match="tests stay on loopback"):
        sys.audit("socket.getaddrinfo", "host.invalid", 443, 0, 0, 0)


@pytest.mark.parametrize(("content", "cause"), [(b"forged", "has the SHA-256"), (None, "No such")])
def test_mbedtls_is_refused_unless_it_has_the_pinned_hash(tmp_path, monkeypatch, content, cause):
    archive = tmp_path / "given.tar.bz2"
    if content:
        archive.write_bytes(content)
    monkeypatch.setenv("CIPHERWATT_CACHE", str(tmp_path))
    monkeypatch.setenv("CIPHERWATT_MBEDTLS", str(archive))
    with pytest.raises(InputError, match=cause):
        mbedtls_source()
    assert not (tmp_path / "firmware" / f"mbedtls-{mbedtls.CURRENT.version}").exists()
