"""What a flash wait state adds to an emulated count, so that any platform can be priced from it.

Each stall lasts as long as the flash has wait states, so cycles are a straight line in them, and
a second count gives its slope.
"""

from collections.abc import Callable
from dataclasses import replace

from cipherwatt.lab.firmware.images import Defines
from cipherwatt.lab.targets.board import Board
from cipherwatt.lab.targets.device import Device
from cipherwatt.lab.targets.emulator import Emulator
from cipherwatt.runs.format import Outcome


def with_wait_cycles(
    outcome: Outcome,
    count: Callable[[Device], Outcome],
    board: Board,
    app: str,
    defines: Defines | None = None,
) -> Outcome:
    """What `count` gave on the board, with `wait_cycles` in each row if that is an emulator."""
    if not isinstance(board, Emulator):
        return outcome
    wait_states = board.flash.wait_states
    slower = replace(board, flash=board.flash._replace(wait_states=wait_states + 1))
    with slower.boot(app, defines=defines) as device:
        pairs = zip(outcome.rows, count(device).rows, strict=True)
    rows = [{**row, "wait_cycles": slow["cycles"] - row["cycles"]} for row, slow in pairs]
    return replace(outcome, values=outcome.values | {"flash_wait_states": wait_states}, rows=rows)
