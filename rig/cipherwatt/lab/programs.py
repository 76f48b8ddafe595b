"""Running a program of this machine, and explaining its absence or its failure."""

import os
import subprocess
from typing import Any

from cipherwatt.base.errors import InputError

_LAST_LINES = 40


def missing(program: str, tool_list: str) -> str:
    return (
        f"{program} is not installed. In a checkout, `./run` or `nix develop` provides it; "
        f"otherwise install the packages of cipherwatt's env/debian/{tool_list}.txt"
    )


def run_program(
    *command: str | os.PathLike[str], absent: str | None = None, failed: str | None, **options: Any
) -> subprocess.CompletedProcess[str]:
    """Run a program to its end. `absent` and `failed` word the errors; None lets it fail."""
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, errors="replace", **options
        )
    except OSError:
        raise InputError(absent or missing(str(command[0]), "firmware")) from None
    if done.returncode and failed:
        said = (done.stdout + done.stderr).strip().splitlines()[-_LAST_LINES:]
        raise InputError("\n".join([f"{failed}:", *said]))
    return done
