"""The gateway half: nginx and our client on one OpenSSL, with each cell checked at both ends."""

import json
from collections import Counter
from collections.abc import Mapping
from importlib.resources import files
from itertools import product
from typing import Any

from jinja2 import StrictUndefined, Template

from cipherwatt.base.errors import TrialError
from cipherwatt.lab.net.capture import captured
from cipherwatt.lab.net.openssl import SUITES, openssl_conf
from cipherwatt.lab.net.payloads import json_payload
from cipherwatt.lab.net.web import nginx, nginx_version, take_lines
from cipherwatt.lab.rig import Rig
from cipherwatt.lab.targets.host import Host, run
from cipherwatt.runs.format import Outcome
from cipherwatt.studies.modern.credentials import issue
from cipherwatt.studies.modern.options import SIGNATURES, Setting
from cipherwatt.studies.modern.toolchain import toolchain

GROUPS = {
    "P-256": "secp256r1",
    "P-384": "secp384r1",
    "X25519": "x25519",
    "X25519MLKEM768": "X25519MLKEM768",
    "SecP384r1MLKEM1024": "SecP384r1MLKEM1024",
}
"""As OpenSSL is told them, and as it reports them."""
PORTS = {pair: port for port, pair in enumerate(product(SIGNATURES, (False, True)), 7400)}
DOCUMENT_BYTES = 512
_LOG = "access.log"
_SUITE_1_3 = "TLS_AES_128_GCM_SHA256"


class HostPair:
    def __init__(self, rig: Rig) -> None:
        self._rig = rig
        self._server: Host = rig.target("server", Host)
        self._client: Host = rig.target("client", Host)
        serving, fetching = toolchain(self._server), toolchain(self._client)
        credentials = issue(self._server, serving.openssl, rig.bench.seed)
        template = Template(_source("nginx.conf").decode(), undefined=StrictUndefined)
        config = template.render(address=self._server.address, ports=PORTS, groups=GROUPS, log=_LOG)
        document = json_payload(DOCUMENT_BYTES, rig.bench.seed)
        self._server.put({"nginx.conf": config.encode(), "www/document": document})
        self._client.put(credentials | {"client.c": _source("client.c")})
        build = "-O2", "client.c", "-o", "client", *fetching.compiler_flags, "-lssl", "-lcrypto"
        run(self._client, "cc", *build)
        rig.enter_context(nginx(self._server, max(PORTS.values()), serving.nginx))
        self.tools = {
            "nginx": nginx_version(self._server, serving.nginx),
            "server openssl": run(self._server, serving.openssl, "version").strip(),
            "client openssl": run(self._client, fetching.openssl, "version").strip(),
        }

    def load(self, setting: Setting, least_s: float) -> Outcome:
        with self._rig.metered() as samples:
            report = self._fetch(setting, least_s)
        return Outcome(self._checked(setting, report), attachments=samples)

    def frames(self, setting: Setting) -> Outcome:
        """Two connections: the first has a full handshake in any case, and is reported apart."""
        with captured(self._server, PORTS[setting.certificate, setting.mutual]) as capture:
            report = self._fetch(setting, 0)
        values = {k: v for k, v in self._checked(setting, report).items() if "bytes" in k}
        return Outcome(values | {"first_calls": 1}, attachments=capture)

    def _fetch(self, setting: Setting, least_s: float) -> dict[str, Any]:
        is_1_3, kind = setting.protocol == "tls1.3", setting.certificate
        # In TLS 1.2, the list must have the certificate's curve too.
        groups = dict.fromkeys([setting.group] if is_1_3 else [setting.group, "P-256"])
        pinned = openssl_conf(
            MinProtocol=setting.version,
            MaxProtocol=setting.version,
            Groups=":".join(groups),
            **{"Ciphersuites" if is_1_3 else "CipherString": _suite(setting)},
        )
        self._client.put({"openssl.cnf": pinned})
        words = [self._server.address, str(PORTS[kind, setting.mutual]), setting.mode, str(least_s)]
        words += [f"{kind}.authority.crt", *([f"{kind}.crt", f"{kind}.key"] * setting.mutual)]
        env = {"OPENSSL_CONF": "openssl.cnf"}
        return dict(
            json.loads(run(self._client, "./client", *words, env=env, timeout_s=least_s + 30))
        )

    def _checked(self, setting: Setting, report: dict[str, Any]) -> dict[str, Any]:
        check(setting, report, take_lines(self._server, _LOG, report["requests"] + 1))
        times = ("start_epoch_s", "end_epoch_s")
        values = {key: report[key] for key in ("requests", "sent_bytes", "received_bytes")}
        return values | {key: round(report[key] - self._client.clock_offset_s, 6) for key in times}


def check(setting: Setting, report: Mapping[str, Any], log: Counter[str]) -> None:
    """The client's report and the server's log both show the setting, for every request."""
    resumed = setting.mode == "resumed"
    asked = {
        "version": setting.version,
        "group": GROUPS[setting.group],
        "signature": "" if resumed else SIGNATURES[setting.certificate],
        "resumed": resumed,
    }
    for fact, wanted in asked.items():
        if report[fact] != wanted:
            raise TrialError(f"the client saw {fact} {report[fact]!r}, not {wanted!r}")
    line = f"200 {setting.version} {_suite(setting)} {{}} {'SUCCESS' if setting.mutual else 'NONE'}"
    expected = Counter([line.format(".")])
    expected[line.format("r" if resumed else ".")] += report["requests"]
    if log != expected:
        raise TrialError(f"the server logged {dict(log)}, not {dict(expected)}")


def _suite(setting: Setting) -> str:
    return _SUITE_1_3 if setting.protocol == "tls1.3" else SUITES[setting.certificate]


def _source(name: str) -> bytes:
    return (files(__package__) / "config" / name).read_bytes()
