"""Running nginx and Apache side by side on a host, and reading their shared access log."""

from collections import Counter
from contextlib import ExitStack
from pathlib import PurePosixPath
from typing import NamedTuple

from cryptography.hazmat.primitives.asymmetric.ec import SECP256R1
from jinja2 import Environment, PackageLoader, StrictUndefined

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
        self._apache = PurePosixPath(
            run(host, "sh", "-c", "command -v apache2 || command -v httpd").strip()
        )
        host.put(_site(seed) | self._configuration())
        apache = str(self._apache), "-d", str(host.workdir), "-f", "apache.conf", "-DFOREGROUND"
        stack.enter_context(nginx(self.host, PORTS["nginx"]["http"]))
        stack.enter_context(listening(self.host, "apache", apache, PORTS["apache"]["http"]))

    def versions(self) -> dict[str, str]:
        apache = run(self.host, str(self._apache), "-v").splitlines()[0].partition(": ")[2]
        return {"nginx": nginx_version(self.host), "apache": apache}

    def url(self, server: str, security: str, gzip: bool, size: int) -> str:
        scheme = "http" if security == "http" else "https"
        folder = "gzip" if gzip else "plain"
        return f"{scheme}://{self.host.address}:{PORTS[server][security]}/{folder}/{size}.json"

    def take_log(self, expected: int) -> Counter[Response]:
        lines = take_lines(self.host, _LOG, expected)
        return Counter({Response(*line.split()): count for line, count in lines.items()})

    def _configuration(self) -> dict[str, bytes]:
        prefix = self._apache.parent.parent
        places = f"{prefix}/lib/apache2/modules {prefix}/lib64/httpd/modules {prefix}/modules"
        modules = run(self.host, "sh", "-c", f"ls -d {places} 2>/dev/null | head -n 1").strip()
        values = {"host": self.host, "modules": modules, "log": _LOG}
        values |= {"version": TLS_VERSION, "group": GROUP, "suites": SUITES}
        return {
            f"{name}.conf": _TEMPLATES.get_template(f"{name}.conf")
            .render(values, ports=ports)
            .encode()
            for name, ports in PORTS.items()
        }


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
