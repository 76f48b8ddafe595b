"""The programs that recording needs, and the Debian packages that have them."""

from typing import NamedTuple

from cipherwatt.base import project

HERE = "this machine"
BESIDE_STAND_INS = "this machine, if it stands in for a board"


class Tool(NamedTuple):
    probe: str
    """A command, or the absolute path of a file. `|` parts the names that a command goes by."""
    package: str
    places: tuple[str, ...] = (HERE,)
    """Where it is needed: on the hosts in these roles, `HERE`, or `BESIDE_STAND_INS`."""


def tool_list(name: str, *places: str) -> list[Tool]:
    """The tools of env/debian/<name>.txt."""
    lines = (project.SOURCE / "env" / "debian" / f"{name}.txt").read_text().splitlines()
    pairs = (line.split() for line in lines if line and not line.startswith("#"))
    return [Tool(probe, package, places or (HERE,)) for probe, package in pairs]
