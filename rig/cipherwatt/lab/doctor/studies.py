"""Whether a study finds its programs and its meters."""

import os
import shutil
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from cipherwatt.base.tools import BESIDE_STAND_INS, HERE, Tool, tool_list
from cipherwatt.lab.bench import Bench
from cipherwatt.lab.finding import Finding, Findings
from cipherwatt.lab.targets.host import Host, run
from cipherwatt.readers.captures import tshark
from cipherwatt.runs.plan import Equipment


def with_target_tools(tools: Sequence[Tool], equipment: Equipment) -> list[Tool]:
    """A study's tools, and those that its kinds of target need on this machine."""
    lists = {kind.tool_list for kind in equipment.roles.values()}
    return [*tools, *(tool for name in sorted(filter(None, lists)) for tool in tool_list(name))]


def check_tools(
    bench: Bench, study: str, tools: Sequence[Tool], hosts: Mapping[str, Host]
) -> Findings:
    equipment = bench.equipment(study)
    here = {HERE, BESIDE_STAND_INS} if any(k.stand_in for k in equipment.roles.values()) else {HERE}
    wanted = [tool for tool in with_target_tools(tools, equipment) if here & set(tool.places)]
    yield missing_packages(HERE, (tool.package for tool in wanted if not _installed(tool.probe)))
    if any(tool.probe == "tshark" for tool in wanted) and (fault := tshark.version_fault()):
        yield Finding("tools", "fail", fault)
    for role, host in hosts.items():
        if wanted := [tool for tool in tools if role in tool.places]:
            absent = (tool.package for tool in wanted if not _has(host, tool.probe))
            yield missing_packages(bench.studies[study].targets[role], absent)


def missing_packages(place: str, missing: Iterable[str]) -> Finding:
    if packages := " ".join(sorted(set(missing))):
        return Finding("tools", "fail", f"on {place}, run `sudo apt install {packages}`")
    return Finding("tools", "ok", f"all on {place}")


def check_metering(bench: Bench, study: str) -> Findings:
    setup = bench.studies[study]
    yield from (Finding("meters", "fail", message) for message in bench.blind_meters(study))
    if not setup.meters and any(k.needs_meter for k in bench.equipment(study).roles.values()):
        yield Finding("meters", "warn", "there will be no joules; list a meter under `meters`")


def _installed(probe: str) -> bool:
    """Whether this machine has a tool. Nix keeps its headers elsewhere."""
    if probe.startswith("/"):
        return Path(probe).exists() or bool(os.environ.get("CIPHERWATT_NIX"))
    return any(map(shutil.which, probe.split("|")))


def _has(host: Host, probe: str) -> bool:
    ask = "IFS='|'; for name in $0; do command -v $name; done; :"
    return bool(run(host, "sh", "-c", ask, probe))
