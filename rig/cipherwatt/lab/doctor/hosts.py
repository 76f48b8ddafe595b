"""Whether a Linux host runs steadily."""

from collections.abc import Mapping, Sequence

from cipherwatt.lab.finding import Finding, Findings
from cipherwatt.lab.targets.host import Host, run

MOST_LOAD = 0.5

_STATE = """
cd /sys
grep -sH . /proc/loadavg devices/system/cpu/cpufreq/policy*/scaling_governor \
  devices/system/cpu/cpu*/thermal_throttle/package_throttle_count \
  class/thermal/cooling_device*/type class/thermal/cooling_device*/cur_state
vcgencmd get_throttled 2>/dev/null | sed -n 's/^throttled=/vcgencmd:/p'
"""

State = Mapping[str, str]
"""The content of each of the kernel's files that exists."""


def check(host: Host, checked: Sequence[Host]) -> Findings:
    """A host's findings. Namespaces share a machine, whose state is reported once."""
    where = f"{host.address} on {host.interface}, clock {host.clock_offset_s:+.3f} s from ours"
    yield Finding("reachable", "ok", where)
    if boot_id(host) not in map(boot_id, checked):
        lines = run(host, "sh", "-c", _STATE).splitlines()
        state = dict(line.split(":", 1) for line in lines if ":" in line)
        yield from (governor(state), throttling(state), load(state))


def boot_id(host: Host) -> str:
    return run(host, "cat", "/proc/sys/kernel/random/boot_id").strip()


def governor(state: State) -> Finding:
    governors = sorted({value for path, value in state.items() if path.endswith("governor")})
    if not governors:
        return Finding("governor", "unknown", "the kernel shows no frequency scaling")
    if governors == ["performance"]:
        return Finding("governor", "ok", "performance")
    fix = "echo performance | sudo tee /sys/devices/system/cpu/cpufreq/policy*/scaling_governor"
    return Finding("governor", "warn", f"{', '.join(governors)} may move the clock; run `{fix}`")


def throttling(state: State) -> Finding:
    counts = [
        int(value, 0)
        for path, value in state.items()
        if path.endswith(("throttle_count", "vcgencmd")) or _slows_the_cpu(path, state)
    ]
    if not counts:
        return Finding("throttling", "unknown", "the kernel does not show it")
    if not any(counts):
        return Finding("throttling", "ok", "none")
    fix = "fit a heat sink and a fan, check the supply, and reboot"
    return Finding("throttling", "warn", f"heat or a weak supply has slowed the CPU; {fix}")


def _slows_the_cpu(path: str, state: State) -> bool:
    """Whether a file shows throttling. A fan is a cooling device too."""
    kind = state.get(path.replace("cur_state", "type"), "")
    return path.endswith("cur_state") and ("cpufreq" in kind or kind == "Processor")


def load(state: State) -> Finding:
    tasks = float(state["/proc/loadavg"].split()[0])
    found = f"{tasks:.2f} over the last minute"
    if tasks <= MOST_LOAD:
        return Finding("load", "ok", found)
    return Finding("load", "warn", f"{found}; stop what `top` shows, or it is measured too")
