import pytest

from cipherwatt.lab.emulator import Flash
from cipherwatt.lab.examples import checked_runs, vectors
from cipherwatt.lab.targets.emulator import Emulator
from cipherwatt.lab.wait_cycles import with_wait_cycles
from cipherwatt.runs.format import Outcome


def count(device):
    cost = checked_runs(device, "sha256", vectors()["sha256"][0])[0]
    return Outcome(rows=[{"cycles": round(cost.ticks)}])


def counted(board):
    with board.boot("budget") as device:
        return count(device)


@pytest.mark.parametrize(("core", "cache_lines"), [("cortex-m4", 0), ("cortex-m0plus", 8)])
def test_two_counts_give_the_cycles_at_any_number_of_wait_states(core, cache_lines):
    board = Emulator(core, Flash(1, cache_lines))
    outcome = with_wait_cycles(counted(board), count, board, "budget")
    (row,), (slow,) = outcome.rows, counted(Emulator(core, Flash(5, cache_lines))).rows
    assert outcome.values == {"flash_wait_states": 1}
    assert row["cycles"] < row["cycles"] + 4 * row["wait_cycles"] == slow["cycles"]
