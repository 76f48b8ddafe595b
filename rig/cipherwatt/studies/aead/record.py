"""Running the cipher benchmark on a Linux host or an Android phone, in the role `device`.

A trial is one cipher, key size and code path over the three packet sizes and both directions,
which is the span over which the paper reads the battery. Where the device's clock means nothing,
it is one packet, taken as far as one of `design.STEPS`.
"""

import gzip
import hashlib
import json
import platform
import time
from typing import Any

from cipherwatt.base.errors import InputError, TrialError, warn
from cipherwatt.lab.rig import Rig
from cipherwatt.lab.targets.adb import SHELL_UID, Phone, shell_cpu_s
from cipherwatt.lab.targets.host import Host, run
from cipherwatt.readers.batterystats import COULOMBS_PER_MAH, parse_batterystats
from cipherwatt.runs.format import Outcome
from cipherwatt.runs.plan import Cell
from cipherwatt.studies.aead.benchmark import build_benchmark, port_of
from cipherwatt.studies.aead.design import CHACHA, PACKET_MIB

_AES_INSTRUCTIONS = ("AESNI", "ARMv8")
_SLOWEST_MIB_PER_S = 1
_STEPS_TIMEOUT_S = 600
_LEAST_BILLED_SHARE = 0.8
"""Of the timed calls. Below 1, since their clock runs on while another process has the core."""

Answer = dict[str, Any]


class _OnHost:
    def __init__(self, host: Host) -> None:
        self._host = host
        self.machine = run(host, "uname", "-m").strip()
        here = self.machine == platform.machine()
        self.benchmark = build_benchmark() if here else build_benchmark(port_of(self.machine))
        # Packed, since the link may be a serial line.
        host.put({"aead.gz": gzip.compress(self.benchmark.program.read_bytes())})
        run(host, "sh", "-c", "gunzip -f aead.gz && chmod 755 aead", timeout_s=120)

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
        self.benchmark = build_benchmark(port_of(abi))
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
        worked_s = sum(there + back for _, there, back in answer["calls"]) / 1e9
        drain = {"battery_drain_mah": _drain_mah(dump, worked_s)}
        return answer, Outcome(values | drain, attachments=files)


class Recorder:
    def __init__(self, rig: Rig) -> None:
        phone = rig.target("device")
        device = (
            _OnPhone(phone) if isinstance(phone, Phone) else _OnHost(rig.target("device", Host))
        )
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
        seed = (self._rig.bench.seed * 1000 + repeat) % 10**9
        if "until" in cell.params:
            steps = map(str, ["until", cell.params["until"], seed, cell.params["packet_bytes"]])
            with self._rig.metered() as counts:
                self._device.ask(*variant, *steps, timeout_s=_STEPS_TIMEOUT_S)
            return Outcome(found, attachments=counts)
        runs = cell.params["runs"]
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


def _why_untimed(cell: Cell, checked: Answer) -> str:
    """Why a cell is not timed, if it is not. A wrong cipher is a result, and no retry mends it."""
    extra = cell.params["path"] == "native" and cell.params["cipher"] != CHACHA
    if extra and checked["code_path"] == "C++":
        return "same code as the portable path"
    return str(checked["fault"])


def _answer(printed: str) -> Answer:
    """The benchmark's JSON, from among a login banner or a warning of Android's linker."""
    for line in printed.splitlines():
        if line.startswith('{"cryptopp"') and line.endswith("}"):
            return dict(json.loads(line))
    raise TrialError(f"the cipher benchmark gave no result: {printed.strip()[-200:]!r}")


def _drain_mah(dump: str, worked_s: float) -> float | None:
    """The shell's drain. Android leaves out one that is too small, and its estimate if all are."""
    if (billed_s := shell_cpu_s(dump)) < _LEAST_BILLED_SHARE * worked_s:
        warn(
            f"Android billed adb's shell for {billed_s:.3g} s of the {worked_s:.3g} s "
            "that it worked, so this trial's drain is unknown. It takes Android 6 or later with "
            "/proc/uid_cputime, adb without root, and the screen on if an app holds a wake lock"
        )
        return None
    try:
        drain = parse_batterystats(dump).uids.get(SHELL_UID)
    except InputError:
        return None
    return drain.charge_c / COULOMBS_PER_MAH if drain else None
