"""A study with no hardware, for testing the recorder."""

import pytest

from cipherwatt.lab.bench import Bench
from cipherwatt.lab.campaign import Campaign
from cipherwatt.runs.format import Outcome
from cipherwatt.runs.plan import Cell

ALL = [(size, repeat) for size in (1, 2, 3) for repeat in (0, 1)]


class ToyStudy:
    """`before` is called with each trial's size and repeat, and may raise."""

    def __init__(self, before=lambda size, repeat: None, sizes=(1, 2, 3), repeats=2, timed=True):
        self.before, self.tools = before, {"compiler": "1"}
        self.cells = [Cell({"size": size}, repeats, timed) for size in sizes]
        self.ran, self.sessions = [], 0

    def plan(self, grid, equipment):
        return self.cells

    def session(self, rig):
        self.sessions += 1
        return self

    def run(self, cell, repeat):
        size = cell.params["size"]
        self.before(size, repeat)
        self.ran.append((size, repeat))
        return Outcome({"twice": 2 * size}, [{"step": 0}, {"step": size}], {"out.txt": b"x" * size})


def campaign(study, grid="smoke", label=None, seed=1, **keys):
    bench = Bench(name="desk", seed=seed, **{"studies": {"toy": {"targets": []}}} | keys)
    return Campaign(bench, "toy", study.plan, study.session, grid, label)


def counted(run):
    return sorted((trial.cell["size"], trial.repeat) for trial in run.trials())


def interrupted_after(trials, **options):
    def before(*_):
        if len(study.ran) == trials:
            raise KeyboardInterrupt

    study = ToyStudy(before)
    with pytest.raises(KeyboardInterrupt):
        campaign(study, **options).record()
    return campaign(study, **options).path
