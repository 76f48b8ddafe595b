"""Counting one build's cycles in the emulator, with the flash of a real chip or without."""

import hashlib
from collections.abc import Mapping
from itertools import product
from random import Random

from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from cipherwatt.base import catalog
from cipherwatt.base.cores import CORES
from cipherwatt.base.errors import InputError
from cipherwatt.lab import firmware
from cipherwatt.lab.emulator import IDEAL_FLASH, Flash
from cipherwatt.lab.examples import MESSAGE_BYTES, VARIED, Example, checked_runs, vectors
from cipherwatt.lab.firmware.mbedtls import NEAREST_TO_NIST, P256_M, mbedtls_source
from cipherwatt.lab.rig import Rig
from cipherwatt.lab.targets import board, emulator
from cipherwatt.lab.targets.device import Device
from cipherwatt.runs.format import Outcome
from cipherwatt.runs.plan import Cell
from cipherwatt.studies.silicon import p256_examples
from cipherwatt.studies.silicon.design import BUILDS, CHIPS, P256_M_CHIPS, PAPER_OPERATIONS, SIZES

_DEFINES = {"as-nist": {"AS_NIST": 1}, "p256-m": {"P256_M": 1}}


class Recorder:
    def __init__(self, rig: Rig) -> None:
        if rig.meter_names:
            raise InputError(
                f"bench {rig.bench.name}: studies.silicon counts cycles. Give it no meter"
            )
        # firmware/apps/silicon/app.mk looks for it beside the current one.
        mbedtls_source(NEAREST_TO_NIST)
        mbedtls_source(part=P256_M)
        self.rig = rig
        # The other levels come from the same sources. Each cell records its own image's hash.
        images = {f"{r} {b}": self._image(r, b, "-Os") for r, b in product(rig.roles, BUILDS)}
        self.tools = board.tools(rig.bench.name, images)
        self.tools |= {f"{role} as-nist mbedtls": NEAREST_TO_NIST.version for role in rig.roles}

    def run(self, cell: Cell, repeat: int) -> Outcome:
        build = cell.params["build"]
        image = self._image(cell.params["device"], build, cell.params["optimisation"])
        draw = Random(self.rig.bench.seed)
        examples: Mapping[tuple[str, int], Example]
        if build == "budget":
            chip = CORES[image.core].platform
            flash = Flash(catalog.platform(chip, shipped=True).flash_wait_states)
            known = {name.value: vectors()[name][0] for name in PAPER_OPERATIONS}
            examples = {(n.value, MESSAGE_BYTES[n]): VARIED[n](draw) for n in PAPER_OPERATIONS}
        elif build == "p256-m":
            chip, wait_states = P256_M_CHIPS.get(image.core, CHIPS[image.core][:2])
            flash, known, examples = Flash(wait_states), {}, p256_examples.drawn(draw)
        else:
            nist = CHIPS[image.core]
            chip, flash = nist.name, Flash(nist.wait_states, nist.cache_lines)
            known = {"aes-128-gcm": vectors()["aes-128-gcm"][0], "sha-256": vectors()["sha256"][0]}
            examples = _nist_examples(draw)
        on_bench = self.rig.target(cell.params["device"], emulator.Emulator).flash
        flash = {"chip": flash, "bench": on_bench, "ideal": IDEAL_FLASH}[cell.params["flash"]]
        with emulator.start(image, flash) as device:
            # These also fill the AES tables: NIST's median of three leaves the first call out too.
            for name, example in known.items():
                _cycles(device, name, example)
            rows = [
                {"operation": name, "message_bytes": size, "cycles": _cycles(device, name, example)}
                for (name, size), example in examples.items()
            ]
        values = {
            **device.labels,
            "chip": chip,
            "flash_wait_states": flash.wait_states,
            "flash_cache_lines": flash.cache_lines,
            "firmware_sha256": image.sha256,
        }
        return Outcome(values, rows)

    def _image(self, role: str, build: str, level: str) -> firmware.Image:
        core = self.rig.target(role, emulator.Emulator).core
        if core not in CHIPS:
            raise InputError(f"{self.rig.equipment.place}.{role}: NIST counted on no {core}")
        app = "budget" if build == "budget" else "silicon"
        return firmware.build(app, core, level, _DEFINES.get(build))


def _cycles(device: Device, name: str, example: Example) -> int:
    return round(checked_runs(device, name, example)[0].ticks)


def _nist_examples(draw: Random) -> dict[tuple[str, int], Example]:
    examples = {}
    for size in SIZES:
        key, nonce, message = draw.randbytes(16), draw.randbytes(12), draw.randbytes(size)
        sealed = AESGCM(key).encrypt(nonce, message, None)
        examples["aes-128-gcm", size] = Example((key, nonce, message), sealed)
        examples["sha-256", size] = Example((message,), hashlib.sha256(message).digest())
    return examples
