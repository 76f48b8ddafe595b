from collections import Counter

import pytest

from cipherwatt.runs.format import Outcome
from cipherwatt.runs.plan import Cell, Goal
from support.toy_study import ToyStudy, campaign

pytestmark = pytest.mark.usefixtures("project")
SECONDS = {
    "steady": [1.0] * 9,
    "settling": [1, 1.1, 1.05, 1.05, *[1.05] * 5],
    "wild": [1, 3] * 5,
    "beside the wild": [1.0] * 9,
}


class Timed(ToyStudy):
    def __init__(self, before=lambda size, repeat: None):
        super().__init__(before)
        goals = {name: Goal(name.split()[-1], "requests", 1.1, 6) for name in SECONDS}
        self.cells = [Cell({"size": name}, 2, goal=goal) for name, goal in goals.items()]

    def run(self, cell, repeat):
        self.before(name := cell.params["size"], repeat)
        return Outcome({"start_epoch_s": 0, "end_epoch_s": SECONDS[name][repeat], "requests": 1})


def order(run):
    return [(trial.cell["size"], trial.repeat) for trial in run.trials()]


def test_cells_go_on_until_their_group_is_narrow_or_at_its_cap():
    run = campaign(Timed()).record()
    repeats = Counter(name for name, _ in order(run))
    assert repeats == {"steady": 2, "settling": 4, "wild": 6, "beside the wild": 6}
    assert run.manifest.planned_trials == 18


def test_a_resumed_run_goes_the_same_way():
    def interrupt(name, repeat):
        if (name, repeat) == ("wild", 3):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        campaign(Timed(interrupt), label="resumed").record()
    resumed = campaign(Timed(), label="resumed").record()
    assert order(resumed) == order(campaign(Timed(), label="whole").record())
