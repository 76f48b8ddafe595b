"""Whether this machine can build the benchmark for the device's processor."""

import platform
import shutil
from collections.abc import Mapping

from cipherwatt.base.tools import HERE
from cipherwatt.lab.doctor.studies import missing_packages
from cipherwatt.lab.finding import Findings
from cipherwatt.lab.targets.host import Host, run
from cipherwatt.studies.aead.benchmark import CROSS_PORTS, port_of


def check(hosts: Mapping[str, Host]) -> Findings:
    for host in hosts.values():
        if (machine := run(host, "uname", "-m").strip()) != platform.machine():
            triple = CROSS_PORTS[port_of(machine)].triple
            yield missing_packages(HERE, [] if shutil.which(f"{triple}-g++") else [f"g++-{triple}"])
