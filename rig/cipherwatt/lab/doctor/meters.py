"""Whether a meter reads sensibly, and whether it reads what the bench file says."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from cipherwatt.base.text import listed
from cipherwatt.lab.doctor.hosts import boot_id
from cipherwatt.lab.finding import Finding, Findings
from cipherwatt.lab.meters import check as trial
from cipherwatt.lab.rig import Rig
from cipherwatt.lab.targets.host import Host


def check(rig: Rig, name: str, reached: Mapping[str, Host]) -> Findings:
    driver, settings = rig.bench.part("meters", name)
    # Counters are part of an emulated board, which the doctor does not boot.
    meter: Any = rig.part("meters", name) if driver.KIND.writes == "samples" else None
    if driver.KIND.modelled:
        yield Finding("sensors", "ok", f"counts {driver.KIND.title}, so its joules are modelled")
        return
    targets = settings.watches
    here = Path("/proc/sys/kernel/random/boot_id")
    meter_host = meter.boot_id() if hasattr(meter, "boot_id") else here.read_text().strip()
    itself = [t for t in targets if t in reached and boot_id(reached[t]) == meter_host]
    if itself:
        message = f"the meter host is {listed(itself)}, so sampling is measured too"
        fix = "keep it idle otherwise, or read a shunt from another board (`kind: remote`)"
        yield Finding("meter host", "warn", f"{message}; {fix}")
    if driver.KIND.shared_reading and len(targets) > 1:
        message = f"{listed(targets)} each get the whole of one reading; never add them up"
        yield Finding("shared sensor", "warn", message)
    elsewhere = [t for t in targets if t in reached and t not in itself]
    if driver.KIND.reads_own_host and elsewhere:
        message = (
            f"{driver.KIND.title} reads this machine, not {listed(elsewhere)}; correct `watches`"
        )
        yield Finding("meter host", "fail", message)
    for line in trial.check(meter):
        yield Finding("sensors", "ok", line)
