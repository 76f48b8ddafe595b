"""Running one cell of the budget study: an operation's known answer, then its varied inputs."""

import random
import time
from functools import partial

from cipherwatt.lab.examples import MESSAGE_BYTES, VARIED, Example, checked_runs, vectors
from cipherwatt.lab.rig import Rig
from cipherwatt.lab.targets.board import Board, tools
from cipherwatt.lab.targets.device import Cost, Device
from cipherwatt.lab.wait_cycles import with_wait_cycles
from cipherwatt.runs.format import Outcome
from cipherwatt.runs.plan import Cell
from cipherwatt.studies.budget.design import BudgetCell

APP = "budget"
METERED_S = 1.0
"""A current sensor cannot see a microsecond, so a meter watches a loop that is this long."""


class Recorder:
    def __init__(self, rig: Rig) -> None:
        boards: dict[str, Board] = {role: rig.target(role, Board) for role in rig.roles}
        devices = {role: rig.enter_context(board.boot(APP)) for role, board in boards.items()}
        self.rig, self.boards, self.devices = rig, boards, devices
        self.tools = tools(rig.bench.name, {role: d.image for role, d in devices.items()})

    def run(self, cell: Cell, repeat: int) -> Outcome:
        assert isinstance(cell, BudgetCell)
        role, count = cell.params["device"], partial(self._count, cell, repeat)
        outcome = count(self.devices[role])
        if cell.timed and self.rig.meter_names:
            self._meter(self.devices[role], outcome)
        return with_wait_cycles(outcome, count, self.boards[role], APP)

    def _count(self, cell: BudgetCell, repeat: int, device: Device) -> Outcome:
        name = cell.params["operation"]
        examples = {  # The same on every device.
            number: VARIED[name](random.Random(f"{self.rig.bench.seed} {name} {number}"))
            for number in range(repeat, cell.inputs, cell.repeats)
        }
        _cost(device, name, vectors()[name][0])
        device.reset()  # The known answer must not warm the first call up.
        first = _cost(device, name, examples[repeat], seed=repeat)
        costs = {n: _cost(device, name, example, seed=n) for n, example in examples.items()}
        return Outcome(
            values={
                **device.labels,
                "message_bytes": MESSAGE_BYTES.get(name),
                "clock_hz": device.clock_hz,
                "flash_bytes": device.image.flash_bytes_of(name.replace("-", "_")),
                "stack_bytes": max(cost.stack_bytes for cost in [first, *costs.values()]),
                "heap_bytes": max(cost.heap_bytes for cost in [first, *costs.values()]),
                "first_call_cycles": round(first.ticks),
            },
            rows=[{"input": n, "cycles": round(cost.ticks)} for n, cost in costs.items()],
        )

    def _meter(self, device: Device, outcome: Outcome) -> None:
        """Loops the last input. The device's own clock ends the span, not its slow reply."""
        with self.rig.metered() as outcome.attachments:
            start_epoch_s = time.time()
            loop = device.run(METERED_S)
        outcome.values |= {
            "metered_calls": loop.calls,
            "start_epoch_s": start_epoch_s,
            "end_epoch_s": start_epoch_s + loop.calls * loop.ticks / device.clock_hz,
        }


def _cost(device: Device, name: str, example: Example, seed: int = 0) -> Cost:
    device.call("seed", seed)
    return checked_runs(device, name, example)[0]
