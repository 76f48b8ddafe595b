"""Whether the hosts have an OpenSSL with post-quantum algorithms, or can get one."""

import shutil
from collections.abc import Mapping

from cipherwatt.lab.finding import Finding, Findings
from cipherwatt.lab.targets.host import Host
from cipherwatt.studies.modern.toolchain import NO_MICROMAMBA, needs_fetching


def check(hosts: Mapping[str, Host]) -> Findings:
    if [host for host in hosts.values() if needs_fetching(host)] and not shutil.which("micromamba"):
        yield Finding("openssl", "warn", NO_MICROMAMBA)
