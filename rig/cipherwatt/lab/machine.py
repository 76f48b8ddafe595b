"""What the manifest says about the recording machine and the source."""

import os
import platform
import re
import subprocess
from pathlib import Path
from typing import Any

from cipherwatt.base import project


def describe_machine() -> dict[str, Any]:
    model = re.search(r"^(?:model name|Model|Hardware)\s*: (.+)$", _text("/proc/cpuinfo"), re.M)
    return {
        "cpu": model[1] if model else platform.processor() or None,
        "architecture": platform.machine(),
        "cores": os.cpu_count(),
        "kernel": ".".join(platform.release().split(".")[:2]),
        "governor": _text("/sys/devices/system/cpu/cpu0/cpufreq/scaling_governor") or None,
        "load": round(os.getloadavg()[0], 2),
        "python": platform.python_version(),
    }


def source_commit() -> str | None:
    """The checkout's commit, with `-dirty` if a tracked file differs from it."""
    if not (project.SOURCE / ".git").exists():
        return None  # git would describe whichever repository the package is installed in.
    command = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
    try:
        described = subprocess.run(command, cwd=project.SOURCE, capture_output=True, text=True)
    except FileNotFoundError:
        return None
    return described.stdout.strip() or None


def _text(path: str) -> str:
    try:
        return Path(path).read_text().strip()
    except OSError:
        return ""
