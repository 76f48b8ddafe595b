"""Further repeats for the cells whose intervals are still wider than their goal."""

import random
from collections import defaultdict
from collections.abc import Iterator
from itertools import count

from cipherwatt.analysis.stats import estimate
from cipherwatt.runs.format import Trial, trial_key
from cipherwatt.runs.plan import Cell, Goal
from cipherwatt.runs.store import Run

Schedule = list[tuple[Cell, int]]


def further_rounds(schedule: Schedule, run: Run) -> Iterator[Schedule]:
    """Rounds of one more repeat, each to be recorded before the next is asked for.

    A round depends only on the repeats before it, so a resumed run goes the same way.
    """
    going = [(cell, cell.goal) for cell, repeat in schedule if cell.goal and repeat == 0]
    for extra in count():
        trials = defaultdict(list)
        for trial in run.trials() if going else ():
            trials[trial_key(trial.cell, 0)].append(trial)
        going = [(cell, goal) for cell, goal in going if cell.repeats + extra < goal.most_repeats]
        wide = {
            goal.together
            for cell, goal in going
            if not _met(goal, trials[trial_key(cell.params, 0)], cell.repeats + extra)
        }
        if not (going := [(cell, goal) for cell, goal in going if goal.together in wide]):
            return
        random.Random(run.manifest.seed + extra).shuffle(going)
        yield [(cell, cell.repeats + extra) for cell, _ in going]


def _met(goal: Goal, trials: list[Trial], repeats: int) -> bool:
    known = (trial.values for trial in trials if trial.repeat < repeats)
    found = estimate([(v["end_epoch_s"] - v["start_epoch_s"]) / v[goal.per] for v in known])
    return found is not None and found.high <= goal.within**2 * found.low
