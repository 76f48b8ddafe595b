"""Counting the cycles of each loop that `openssl speed` times."""

from cipherwatt.base.errors import TrialError
from cipherwatt.base.text import listed
from cipherwatt.lab.rig import Rig
from cipherwatt.lab.targets.host import finish, run
from cipherwatt.lab.targets.qemu import EmulatedBoard
from cipherwatt.runs.format import Outcome
from cipherwatt.runs.plan import Cell

_LOOPS = {
    **{f"rsa{n}": (f"rsa{n}-sign", f"rsa{n}-verify") for n in (1024, 2048, 4096)},
    "ecdsap256": ("ecdsa-p256-sign", "ecdsa-p256-verify"),
    "ecdhp256": ("ecdh-p256",),
}
"""By the names of the published table. A cipher or hash has one loop, under its own name."""


class Recorder:
    def __init__(self, rig: Rig) -> None:
        self._board = rig.target("board", EmulatedBoard)
        self.tools = {"openssl": run(self._board, "openssl", "version").strip()}
        # The kernel gathers entropy when first asked, which would fall inside the first loop.
        run(self._board, "openssl", "rand", "-hex", "1")

    def run(self, cell: Cell, repeat: int) -> Outcome:
        name, size = cell.params["algorithm"], cell.params["bytes"]
        work = ["-bytes", str(size), "-evp", name] if size else [name]
        loops = self._cycles_of_loops(work, {} if cell.params["neon"] else {"OPENSSL_armcap": "0"})
        operations = _LOOPS.get(name, (name,))
        if sum(count > 0 for count, _ in loops) != len(operations):
            raise TrialError(f"openssl speed did not get through {listed(operations)}")
        rows = [
            {"operation": operation, "operations": count, "cycles": cycles / count}
            for operation, (count, cycles) in zip(operations, loops, strict=True)
        ]
        return Outcome({}, rows)

    def _cycles_of_loops(self, work: list[str], env: dict[str, str]) -> list[tuple[int, int]]:
        """Operations and cycles, from the line before each loop to the line after it.

        The kernel's cycles are left out: they are timer ticks, as many as the emulator is slow.
        """
        process = self._board.start(["openssl", "speed", "-mr", "-seconds", "2", *work], env)
        assert process.stderr is not None
        loops, began = [], 0
        for line in process.stderr:
            now = self._board.counts().user_cycles
            if line.startswith(b"+DT"):
                began = now
            elif line.startswith(b"+R"):
                loops.append((int(line.split(b":")[1]), now - began))
        finish(process, "openssl speed", timeout_s=30)
        return loops
