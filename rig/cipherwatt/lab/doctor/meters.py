"""Whether a meter reads sensibly, and whether it reads what the bench file says."""

from collections.abc import Mapping
from pathlib import Path

from cipherwatt.bench import Bench
from cipherwatt.doctor.finding import Finding, Findings
from cipherwatt.doctor.hosts import boot_id
from cipherwatt.meters import check as trial
from cipherwatt.meters.cpu import CpuMeter
from cipherwatt.meters.remote import RemoteMeter
from cipherwatt.rig import Rig
from cipherwatt.targets.host import Host


def watched(bench: Bench, meter: str) -> list[str]:
    keys = bench.meters[meter]
    return list(keys.get("sensors") or keys.get("watches", ()))


def check(rig: Rig, name: str, reached: Mapping[str, Host]) -> Findings:
    meter = rig.part("meters", name)
    if isinstance(meter, CpuMeter):
        yield Finding("sensors", "ok", "counts CPU time, so its joules are modelled")
        return
    targets = watched(rig.bench, name)
    here = Path("/proc/sys/kernel/random/boot_id")
    meter_host = meter.boot_id() if isinstance(meter, RemoteMeter) else here.read_text().strip()
    itself = [t for t in targets if t in reached and boot_id(reached[t]) == meter_host]
    if itself:
        message = f"the meter host is {_and(itself)}, so sampling is measured too"
        fix = "keep it idle otherwise, or read a shunt from another board (`kind: remote`)"
        yield Finding("meter host", "warn", f"{message}; {fix}")
    if "watches" in rig.bench.meters[name] and len(targets) > 1:
        message = f"{_and(targets)} each get the whole of one reading; never add them up"
        yield Finding("shared sensor", "warn", message)
    elsewhere = [t for t in targets if t in reached and t not in itself]
    if rig.bench.meters[name]["kind"] == "rapl" and elsewhere:
        message = f"RAPL reads this machine, not {_and(elsewhere)}; correct `watches`"
        yield Finding("meter host", "fail", message)
    for line in trial.check(meter):
        yield Finding("sensors", "ok", line)


def _and(names: list[str]) -> str:
    return " and ".join(names)
