"""Six authenticated ciphers on a Linux host or an Android phone, in the role `device`.

A trial is one cipher, key size and code path over the three packet sizes and both directions,
which is the span over which the paper reads the battery.
"""

import hashlib
import json
import platform
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from cipherwatt.analysis.aead import CHACHA, KEY_BITS, PACKET_MIB
from cipherwatt.bench import Bench
from cipherwatt.errors import InputError, TrialError
from cipherwatt.firmware.aead import Benchmark, build_benchmark
from cipherwatt.readers.batterystats import COULOMBS_PER_MAH, parse_batterystats
from cipherwatt.rig import Rig
from cipherwatt.runs.format import Outcome
from cipherwatt.studies.base import Cell, Grid
from cipherwatt.targets.adb import SHELL_UID, Phone
from cipherwatt.targets.host import Host, run

PATHS = {
    "aes": ("portable", "native"),
    "rc6": ("portable",),
    "twofish": ("portable",),
    "speck128": ("portable", "native"),
    "lea": ("portable", "native"),
    CHACHA: ("native",),
}
_REPEATS_AND_RUNS = {"smoke": (2, 1), "standard": (5, 20), "paper": (3, 100)}
_AES_INSTRUCTIONS = ("AESNI", "ARMv8")
_PORTS = {"aarch64": "armv8", "arm64-v8a": "armv8"}
_PORTS |= dict.fromkeys(("armv7l", "armv8l", "armeabi-v7a"), "armv7")
_SLOWEST_MIB_PER_S = 1

Answer = dict[str, Any]


def plan(grid: Grid, bench: Bench) -> list[Cell]:
    repeats, runs = _REPEATS_AND_RUNS[grid]
    cells = []
    for cipher, paths in PATHS.items():
        for key_bits in (256,) if cipher == CHACHA else KEY_BITS:
            for path in paths:
                # The vector code is an extra beside the portable code, which has the 100 runs.
                brief = grid == "standard" and path == "native" and cipher in ("speck128", "lea")
                params = {"cipher": cipher, "key_bits": key_bits, "path": path}
                cells.append(Cell(params | {"runs": runs // 10 if brief else runs}, repeats))
    return cells


class _OnHost:
    def __init__(self, host: Host) -> None:
        self._host = host
        self.machine = run(host, "uname", "-m").strip()
        here = self.machine == platform.machine()
        self.benchmark = build_benchmark() if here else _cross_build(self.machine)
        host.put({"aead": self.benchmark.program.read_bytes()})
        run(host, "chmod", "755", "aead")

    def ask(self, *arguments: str, timeout_s: float = 30) -> Answer:
        return _answer(run(self._host, "./aead", *arguments, timeout_s=timeout_s))

    def measure(self, *arguments: str, timeout_s: float) -> tuple[Answer, Outcome]:
        answer = self.ask(*arguments, timeout_s=timeout_s)
        ends = ("start_epoch_s", "end_epoch_s")
        return answer, Outcome({end: answer[end] - self._host.clock_offset_s for end in ends})


class _OnPhone:
    def __init__(self, phone: Phone) -> None:
        self._phone = phone
        abi = phone.prop("ro.product.cpu.abi")
        model, release = phone.prop("ro.product.model"), phone.prop("ro.build.version.release")
        self.machine = f"{abi}, {model}, Android {release}"
        self.benchmark = _cross_build(abi)
        self._program = phone.install(self.benchmark.program, "aead")

    def ask(self, *arguments: str, timeout_s: float = 30) -> Answer:
        return _answer(self._phone.run(self._program, *arguments, timeout_s=timeout_s))

    def measure(self, *arguments: str, timeout_s: float) -> tuple[Answer, Outcome]:
        """The span is by our clock, since nothing tells how far off the phone's is."""
        self._phone.reset_batterystats()
        start_s = time.time()
        answer = self.ask(*arguments, timeout_s=timeout_s)
        values = {"start_epoch_s": start_s, "end_epoch_s": time.time()}
        dump = self._phone.batterystats()
        files = {"batterystats.txt": dump.encode()}
        return answer, Outcome(values | {"battery_drain_mah": _drain_mah(dump)}, attachments=files)


class AeadSession:
    def __init__(self, rig: Rig, device: _OnHost | _OnPhone) -> None:
        self._rig, self._device = rig, device
        self._checked: dict[tuple[str, ...], Answer] = {}
        self.tools = {
            "device": device.machine,
            "compiler": device.benchmark.compiler,
            "cryptopp": ".".join(str(self._check("aes", "128", "portable")["cryptopp"])),
            "benchmark": hashlib.sha256(device.benchmark.program.read_bytes()).hexdigest(),
        }

    def run(self, cell: Cell, repeat: int) -> Outcome:
        variant = [str(cell.params[name]) for name in ("cipher", "key_bits", "path")]
        checked = self._check(*variant)
        found = {name: checked[name] for name in ("code_path", "hash_path")}
        found["accelerated"] = checked["code_path"] in _AES_INSTRUCTIONS
        if why := _why_untimed(cell, checked):
            return Outcome(found | {"untimed": why})
        runs = cell.params["runs"]
        seed = (self._rig.bench.seed * 1000 + repeat) % 10**9
        workload = map(str, [seed, runs, *(size << 20 for size in PACKET_MIB)])
        timeout_s = 30 + 2 * runs * sum(PACKET_MIB) / _SLOWEST_MIB_PER_S
        with self._rig.metered() as samples:
            answer, outcome = self._device.measure(*variant, *workload, timeout_s=timeout_s)
        rows = [
            {"packet_bytes": size, "first_call": not i, "encrypt_ns": there, "decrypt_ns": back}
            for i, (size, there, back) in enumerate(answer["calls"])
        ]
        return Outcome(found | outcome.values, rows, outcome.attachments | samples)

    def _check(self, *variant: str) -> Answer:
        if variant not in self._checked:
            self._checked[variant] = self._device.ask(*variant)
        return self._checked[variant]


@contextmanager
def session(rig: Rig) -> Iterator[AeadSession]:
    target = rig.target("device")
    on_phone = isinstance(target, Phone)
    yield AeadSession(rig, _OnPhone(target) if on_phone else _OnHost(rig.target("device", Host)))


def _why_untimed(cell: Cell, checked: Answer) -> str:
    """A wrong cipher is a result to report. Trying again would not mend it."""
    second_path = cell.params["path"] != PATHS[cell.params["cipher"]][0]
    if second_path and checked["code_path"] == "C++":
        return "same code as the portable path"
    return str(checked["fault"])


def _cross_build(machine: str) -> Benchmark:
    if machine not in _PORTS:
        raise InputError(f"the device is {machine!r}; the cipher benchmark builds for ARMv7 and 8")
    return build_benchmark(_PORTS[machine])


def _answer(printed: str) -> Answer:
    """Around it may be a login banner, or a warning from Android's linker."""
    for line in printed.splitlines():
        if line.startswith('{"cryptopp"') and line.endswith("}"):
            return dict(json.loads(line))
    raise TrialError(f"the cipher benchmark gave no result: {printed.strip()[-200:]!r}")


def _drain_mah(dump: str) -> float | None:
    """Android leaves out a drain that is too small, and its whole estimate if all are."""
    try:
        drain = parse_batterystats(dump).uids.get(SHELL_UID)
    except InputError:
        return None
    return drain.charge_c / COULOMBS_PER_MAH if drain else None
