"""The servers as other systems than Debian 12 package them."""

import os
import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest

from cipherwatt.base.errors import InputError
from cipherwatt.lab.firmware import cache, downloads
from cipherwatt.lab.rig import Rig
from cipherwatt.lab.targets.host import run
from cipherwatt.studies.across.recording import load_bench
from cipherwatt.studies.gateway import doctor
from cipherwatt.studies.gateway.servers import Servers

DEBIAN_11 = {
    "libpcre3": "48efcf2348967c211cd9408539edf7ec3fa9d800b33041f6511ccaecc1ffa9d0",
    "libssl1.1": "aadf8b4b197335645b230c2839b4517aa444fd2e8f434e5438c48a18857988f7",
    "nginx-light": "e39eaad5a7779c5971ed923a6413da94a5094b97481bfedb96d7330a9d56b123",
}


@pytest.fixture
def prefix(tmp_path, monkeypatch):
    """An installation whose programs go first."""
    (tmp_path / "usr/sbin").mkdir(parents=True)
    monkeypatch.setenv("PATH", f"{tmp_path}/usr/sbin:{os.environ['PATH']}")
    return tmp_path / "usr"


@pytest.fixture
def hosts(prefix):
    with Rig(load_bench("local"), "gateway") as rig:
        yield {role: rig.target(role) for role in ("server", "client")}


@pytest.fixture
def nginx_1_18(prefix, tmp_path):
    """The release of Debian 11 and Ubuntu 22.04, unpacked and never installed."""
    if os.uname().machine != "x86_64":
        pytest.skip("the pinned packages are for amd64")
    kept = cache.folder() / "nginx-1.18"
    if not kept.exists():
        (scratch := tmp_path / "apt").mkdir()
        try:
            downloads.from_debian("nginx", scratch, "deb {} bullseye main", "download", *DEBIAN_11)
        except (OSError, ValueError) as error:
            pytest.skip(f"Debian 11's packages are out of reach: {error}")
        shutil.copytree(scratch, kept, ignore=shutil.ignore_patterns("lists", "*.bin"))
    for name, sha256 in DEBIAN_11.items():
        package = downloads.verified(next(kept.glob(f"{name}_*.deb")), sha256)
        subprocess.run(["dpkg-deb", "--extract", package, tmp_path / "old"], check=True)
    libraries = ":".join(f"{tmp_path}/old/{lib}/x86_64-linux-gnu" for lib in ("lib", "usr/lib"))
    script = f'#!/bin/sh\nLD_LIBRARY_PATH={libraries} exec {tmp_path}/old/usr/sbin/nginx "$@"\n'
    (prefix / "sbin/nginx").write_text(script)
    (prefix / "sbin/nginx").chmod(0o755)


def install_apache(prefix, folder, without=""):
    """This machine's Apache, laid out anew."""
    real = Path(shutil.which("apache2") or shutil.which("httpd")).resolve()
    (prefix / folder).mkdir(parents=True)
    for place in ("lib/apache2/modules", "modules"):
        for module in (real.parents[1] / place).glob("mod_*.so"):
            if module.name != without:
                (prefix / folder / module.name).symlink_to(module)
    (prefix / "sbin/apache2").symlink_to(real)


def served(hosts, server):
    """The access log's line for one request over TLS, and the server's version."""
    with ExitStack() as stack:
        servers = Servers(hosts["server"], 1, stack)
        address, _, path = (
            servers.url(server, "rsa", False, 512).removeprefix("https://").partition("/")
        )
        get = 'printf "GET /$1 HTTP/1.0\\r\\n\\r\\n" | openssl s_client -ign_eof -connect $0; :'
        run(hosts["client"], "sh", "-c", get, address, path)
        (response,) = servers.take_log(1)
        return response[:2], servers.versions()[server]


def test_an_nginx_without_the_option_e_serves(nginx_1_18, hosts):
    assert served(hosts, "nginx") == (("200", "512"), "nginx/1.18.0")


@pytest.mark.parametrize("folder", ["lib/apache2", "lib/httpd/modules"], ids=["alpine", "arch"])
def test_apache_finds_its_modules_where_the_system_keeps_them(prefix, hosts, folder):
    install_apache(prefix, folder)
    assert served(hosts, "apache")[0] == ("200", "512")


def test_a_module_that_is_nowhere_is_named_by_the_doctor_too(prefix, hosts):
    install_apache(prefix, "lib/apache2", without="mod_ssl.so")
    with pytest.raises(InputError, match=rf"lacks mod_ssl\.so: .*{prefix}/lib/apache2") as error:
        served(hosts, "apache")
    assert str(error.value) in [finding.message for finding in doctor.check(hosts)]
