"""Running one cell of the modern study, on whichever roles the bench gives it."""

import zlib
from dataclasses import fields
from functools import partial

from cipherwatt.lab.rig import Rig
from cipherwatt.lab.targets.board import Board, tools
from cipherwatt.lab.targets.device import Device
from cipherwatt.lab.wait_cycles import with_wait_cycles
from cipherwatt.runs.format import Outcome
from cipherwatt.runs.plan import Cell
from cipherwatt.studies.modern import handshakes, records
from cipherwatt.studies.modern.design import HOSTS
from cipherwatt.studies.modern.gateway import HostPair
from cipherwatt.studies.modern.options import HandshakeOption, Setting


class Recorder:
    def __init__(self, rig: Rig) -> None:
        gateway = HostPair(rig) if "server" in rig.roles else None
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
        if cell.params["test"] == "aead":
            app, defines = records.APP, None
            count = partial(records.measure, name=cell.params["aead"], seed=self._rig.bench.seed)
        else:
            option = HandshakeOption(*(cell.params[f.name] for f in fields(HandshakeOption)))
            app, defines = handshakes.APP, option.defines
            count = partial(self._shake_hands, option, repeat)
        with board.boot(app, defines=defines) as device:
            outcome = count(device)
        outcome.values |= device.labels
        return with_wait_cycles(outcome, count, board, app, defines)

    def _shake_hands(self, option: HandshakeOption, repeat: int, device: Device) -> Outcome:
        seed = self._rig.bench.seed
        device.call("seed", zlib.crc32(f"{seed} {repeat}".encode()))
        return handshakes.measure(device, option, seed)
