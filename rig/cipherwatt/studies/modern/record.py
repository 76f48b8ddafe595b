"""Running one cell of the modern study, on whichever roles the bench gives it."""

import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import fields

from cipherwatt.rig import Rig
from cipherwatt.runs.format import Outcome
from cipherwatt.studies.base import Cell
from cipherwatt.studies.modern import handshakes, records
from cipherwatt.studies.modern.gateway import Gateway, Setting, serving
from cipherwatt.studies.modern.grid import HOSTS
from cipherwatt.studies.modern.options import Option
from cipherwatt.targets.board import Board, tools


class ModernSession:
    def __init__(self, rig: Rig, gateway: Gateway | None) -> None:
        self._rig, self._gateway = rig, gateway
        self.tools = dict(gateway.tools) if gateway else {}
        # Each handshake has an image of its own, whose hash is among the values of its cell.
        for role in (role for role in rig.roles if role not in HOSTS):
            with rig.target(role, Board).boot(records.APP) as device:
                self.tools |= tools(rig.bench.name, {role: device.image})
            self.tools["openssl s_server"] = handshakes.peer_version()

    def run(self, cell: Cell, repeat: int) -> Outcome:
        if "device" in cell.params:
            return self._on_device(cell, repeat)
        assert self._gateway
        setting = Setting(*(cell.params[name] for name in Setting._fields))
        if cell.params["test"] == "frames":
            return self._gateway.frames(setting)
        return self._gateway.load(setting, cell.params["least_s"])

    def _on_device(self, cell: Cell, repeat: int) -> Outcome:
        board: Board = self._rig.target(cell.params["device"], Board)
        seed = self._rig.bench.seed
        if cell.params["test"] == "aead":
            with board.boot(records.APP) as device:
                outcome = records.measure(device, cell.params["aead"], seed)
        else:
            option = Option(*(cell.params[field.name] for field in fields(Option)))
            with board.boot(handshakes.APP, defines=option.defines) as device:
                device.call("seed", zlib.crc32(f"{seed} {repeat}".encode()))
                outcome = handshakes.measure(device, option, seed)
        outcome.values |= {"core": device.image.core, "provenance": device.provenance}
        return outcome


@contextmanager
def session(rig: Rig) -> Iterator[ModernSession]:
    with ExitStack() as stack:
        gateway = stack.enter_context(serving(rig)) if "server" in rig.roles else None
        yield ModernSession(rig, gateway)
