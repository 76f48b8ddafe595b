"""A meter for emulated boards: their cycle counters, read whenever a TCP connection opens.

So each request of one client has its own count, free of any program's start-up and of the clock.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from functools import partial
from typing import Annotated

from pydantic import Field

from cipherwatt.base.errors import InputError
from cipherwatt.base.schema import Positive
from cipherwatt.lab.meters.base import MeterKind
from cipherwatt.lab.meters.cpu import PowerProfile
from cipherwatt.lab.orangepi.machine import Counts
from cipherwatt.lab.rig import Rig
from cipherwatt.lab.targets.qemu import EmulatedBoard

KIND = MeterKind("emulated cycles", modelled=True, writes="counts")


@dataclass(frozen=True)
class Settings(PowerProfile):
    """The board that the cycles are priced on: by default, the gateway paper's under Armbian."""

    clock_hz: Positive = 1296e6
    cores: Annotated[int, Field(ge=1)] = 4
    link_mbit: Positive = 100


class CycleMeter:
    def __init__(self, settings: Settings, boards: dict[str, EmulatedBoard]) -> None:
        self._boards = boards
        self._profile = {key: value for key, value in asdict(settings).items() if key != "watches"}
        self._readings: dict[str, list[Counts]] = {name: [] for name in boards}
        for name, board in boards.items():
            board.port.on_connection.append(partial(self._read, name))

    def start(self) -> None:
        self._readings = {name: [board.counts()] for name, board in self._boards.items()}

    def stop(self) -> dict[str, bytes]:
        for name in self._boards:
            self._read(name)
        return {
            name: json.dumps({"board": self._profile, "readings": _columns(readings)}).encode()
            for name, readings in self._readings.items()
        }

    def _read(self, name: str) -> None:
        self._readings[name].append(self._boards[name].counts())


def _columns(readings: list[Counts]) -> dict[str, list[int]]:
    """Each counter since the first reading."""
    counters = zip(Counts._fields, zip(*readings, strict=True), strict=True)
    return {name: [count - counts[0] for count in counts] for name, counts in counters}


@contextmanager
def connect(settings: Settings, rig: Rig) -> Iterator[CycleMeter]:
    # Only the boards of this study, since each one takes a while to boot.
    used = [name for name in settings.watches if name in rig.roles.values()]
    boards = {name: rig.part("targets", name) for name in used}
    for name, board in boards.items():
        if not isinstance(board, EmulatedBoard):
            raise InputError(f"a cycles meter cannot watch {name!r}: it is no emulated board")
    yield CycleMeter(settings, boards)
