"""What a study plans: its cells, for a grid and for the equipment that a bench gives it."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from cipherwatt.base.errors import InputError

Grid = Literal["smoke", "standard", "paper"]


@dataclass(frozen=True)
class Goal:
    """Repeat a cell further, until the 95% interval of its time for one operation is narrow."""

    together: Hashable
    """Cells with the same value go on as long as any of them, so that drift cannot part them."""
    per: str
    """The value that counts a trial's operations."""
    within: float
    """The factor by which the interval may reach either way."""
    most_repeats: int


@dataclass(frozen=True)
class Cell:
    params: Mapping[str, Any]
    """JSON scalars. They identify the cell, and become columns of the tidy tables."""
    repeats: int = 1
    timed: bool = True
    """False where no real clock or meter is read, so that the cell can run beside others."""
    goal: Goal | None = None


@dataclass(frozen=True)
class TargetKind:
    """What a target's driver says of itself, so that no other code has to know its name."""

    title: str
    """For the paper. It may name a setting, as `{core}`."""
    timed: bool = True
    """False if its cycles owe nothing to a real clock."""
    stand_in: bool = False
    """It runs on the recording machine, and shares that machine's network and programs."""
    wifi: bool = False
    accelerators: tuple[str, ...] = ("mpi",)
    """Those that its firmware can switch. Mbed TLS has big-number assembly everywhere."""
    tool_list: str | None = None
    """The list in env/debian/ that the recording machine needs for it."""
    needs_meter: bool = False
    """Its joules can be neither modelled nor read from the target itself."""
    core: str | None = None
    """The processor that it emulates, unless its settings choose one."""


@dataclass(frozen=True)
class Equipment:
    roles: Mapping[str, TargetKind]
    metered: bool = False
    place: str = "targets"
    """Of the roles in the bench file, for a message."""

    @property
    def timed(self) -> bool:
        return all(kind.timed for kind in self.roles.values())

    def require(self, *roles: str) -> None:
        for role in roles:
            if role not in self.roles:
                raise InputError(f"{self.place} needs a target in the role {role!r}")
