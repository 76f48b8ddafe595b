"""Running nginx and Apache side by side on a host, and reading their shared access log."""

from collections import Counter
from contextlib import ExitStack
from pathlib import PurePosixPath
from typing import NamedTuple

from cryptography.hazmat.primitives.asymmetric.ec import SECP256R1
from jinja2 import Environment, PackageLoader, StrictUndefined

from cipherwatt.base.errors import InputError
from cipherwatt.lab.net import certificates
from cipherwatt.lab.net.openssl import SUITES
from cipherwatt.lab.net.payloads import json_payload
from cipherwatt.lab.net.web import listening, nginx, nginx_version, take_lines
from cipherwatt.lab.targets.host import Host, run
from cipherwatt.studies.gateway.design import SIZES

TLS_VERSION = "TLSv1.2"
GROUP = "prime256v1"
PORTS = {
    "nginx": {"http": 8080, "rsa": 8443, "ecdsa": 8444},
    "apache": {"http": 9080, "rsa": 9443, "ecdsa": 9444},
}
SMALLEST_COMPRESSED = {"nginx": 0, "apache": 69}
"""In bytes. Apache sends smaller bodies as they are, and has no setting to change that."""
_LOG = "access.log"
_APACHE_MODULES = ("mpm_event", "unixd", "authz_core", "log_config", "filter", "deflate", "ssl")
_MODULE_FOLDERS = (
    "lib/apache2/modules",  # Debian
    "lib/apache2",  # Alpine
    "lib/httpd/modules",  # Arch
    "lib64/httpd/modules",  # Fedora
    "modules",  # Nix, and Apache's own layout
)
_TEMPLATES = Environment(loader=PackageLoader(__package__, "config"), undefined=StrictUndefined)


class Response(NamedTuple):
    """A line of the access log. A field that does not apply is `-`."""

    status: str
    body_bytes: str
    encoding: str
    version: str
    suite: str
    session: str
    requests_before: str


class Servers:
    """nginx and Apache, both up throughout so that cells can interleave. Idle, each is free."""

    def __init__(self, host: Host, seed: int, stack: ExitStack) -> None:
        self.host = host
        self._apache = find_apache(host)
        host.put(_site(seed) | self._configuration())
        apache = self._apache, "-d", str(host.workdir), "-f", "apache.conf", "-DFOREGROUND"
        stack.enter_context(nginx(host, PORTS["nginx"]["http"]))
        stack.enter_context(listening(host, "apache", apache, PORTS["apache"]["http"]))

    def versions(self) -> dict[str, str]:
        apache = run(self.host, self._apache, "-v").splitlines()[0].partition(": ")[2]
        return {"nginx": nginx_version(self.host), "apache": apache}

    def url(self, server: str, security: str, gzip: bool, size: int) -> str:
        scheme = "http" if security == "http" else "https"
        folder = "gzip" if gzip else "plain"
        return f"{scheme}://{self.host.address}:{PORTS[server][security]}/{folder}/{size}.json"

    def take_log(self, expected: int) -> Counter[Response]:
        lines = take_lines(self.host, _LOG, expected)
        return Counter({Response(*line.split()): count for line, count in lines.items()})

    def _configuration(self) -> dict[str, bytes]:
        modules = apache_modules(self.host, self._apache)
        values = {"host": self.host, "modules": modules, "log": _LOG}
        values |= {"version": TLS_VERSION, "group": GROUP, "suites": SUITES}
        return {
            f"{name}.conf": _TEMPLATES.get_template(f"{name}.conf")
            .render(values, ports=ports)
            .encode()
            for name, ports in PORTS.items()
        }


def find_apache(host: Host) -> str:
    return run(host, "sh", "-c", "command -v apache2 || command -v httpd").strip()


def apache_modules(host: Host, apache: str) -> dict[str, str]:
    """The file of each module that the study needs and that is not compiled in."""
    compiled_in = {name.removeprefix("mod_") for name in run(host, apache, "-l").split()}
    needed = [
        name for name in _APACHE_MODULES if f"{name.removeprefix('mpm_')}.c" not in compiled_in
    ]
    folders = [f"{PurePosixPath(apache).parent.parent / folder}" for folder in _MODULE_FOLDERS]
    listing = 'for folder; do ls "$folder"/mod_*.so 2>/dev/null; done; :'
    found = run(host, "sh", "-c", listing, "sh", *folders).splitlines()
    files = {PurePosixPath(path).stem.removeprefix("mod_"): path for path in reversed(found)}
    if absent := [f"mod_{name}.so" for name in needed if name not in files]:
        raise InputError(
            f"{apache} on the server lacks {', '.join(absent)}: not in {', '.join(folders)}."
            " Install the package that has it, such as Alpine's apache2-ssl or Fedora's mod_ssl"
        )
    return {name: files[name] for name in needed}


def _site(seed: int) -> dict[str, bytes]:
    files = {_LOG: b""}
    for size in SIZES:
        files[f"www/plain/{size}.json"] = files[f"www/gzip/{size}.json"] = json_payload(size, seed)
    keys: dict[str, certificates.PrivateKey] = {
        "rsa": certificates.rsa_key(2048, seed),
        "ecdsa": certificates.ec_key(SECP256R1(), seed),
    }
    for name, key in keys.items():
        files[f"{name}.crt"] = certificates.certificate_pem(key)
        files[f"{name}.key"] = certificates.key_pem(key)
    return files
