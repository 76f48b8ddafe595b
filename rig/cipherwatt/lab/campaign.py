"""The loop that records a study on a bench, and takes it up again after any interruption."""

import random
import shutil
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Protocol

from cipherwatt.base.errors import InputError, TrialError
from cipherwatt.base.progress import Progress
from cipherwatt.lab.bench import Bench
from cipherwatt.lab.goals import Schedule, further_rounds
from cipherwatt.lab.machine import describe_machine, source_commit
from cipherwatt.lab.rig import Rig
from cipherwatt.runs.format import MANIFEST, Manifest, Outcome, Trial, trial_key
from cipherwatt.runs.plan import Cell, Equipment, Grid
from cipherwatt.runs.store import Run, run_path
from cipherwatt.runs.writer import RunWriter, locked, now

ATTEMPTS = 3
GIVE_UP_AFTER = 10
"""Trials in a row that used up their attempts. By then the bench is at fault, not the cells."""
_CPU = "processor"
"""A condition of timed trials only: a count is the same on any node of a cluster."""


class Recorder(Protocol):
    """What a study's `record.py` offers. It is made from a rig, and leaves its clean-up to that."""

    @property
    def tools(self) -> Mapping[str, str]:
        """Versions and image hashes for the manifest. A run resumes only with the same ones."""

    def run(self, cell: Cell, repeat: int) -> Outcome:
        """One trial. After a `TrialError` the campaign reconnects the whole rig and retries."""


@dataclass(frozen=True)
class Campaign:
    bench: Bench
    name: str
    plan: Callable[[Grid, Equipment], list[Cell]]
    open_recorder: Callable[[Rig], Recorder]
    grid: Grid
    label: str | None = None

    @property
    def path(self) -> Path:
        return run_path(self.bench.name, self.name, self.grid, self.label)

    @property
    def finished(self) -> bool:
        return _is_finished(self.path)

    def schedule(self) -> Schedule:
        """Rounds of one repeat a cell, each shuffled, so that drift falls on all cells alike.

        A cell with fewer repeats than others has them spread over the whole campaign.
        """
        shuffler = random.Random(self.bench.seed)
        cells = self.plan(self.grid, self.bench.equipment(self.name))
        trials = [(cell, repeat) for cell in cells for repeat in range(cell.repeats)]
        return sorted(trials, key=lambda trial: (trial[1] + shuffler.random()) / trial[0].repeats)

    def record(self) -> Run:
        with locked(self.path.parent, f"bench {self.bench.name} is busy"):
            if not self.finished:
                shards = sorted(self._shards().glob(f"*/{MANIFEST}"))
                self._record(self.path, self.schedule(), [Run(shard.parent) for shard in shards])
            shutil.rmtree(self._shards(), ignore_errors=True)
        return Run(self.path)

    def record_shard(self, index: int, count: int) -> None:
        """Work out a share of the untimed cells beside other jobs, for `record` to adopt."""
        path = self._shards() / f"{index}-of-{count}"
        untimed = [trial for trial in self.schedule() if not trial[0].timed][index::count]
        if untimed and not self.finished and not _is_finished(path):
            busy = f"bench {self.bench.name} is busy"
            with locked(self.path.parent, busy, shared=True), locked(path, busy):
                self._record(path, untimed, ())

    def _shards(self) -> Path:
        return self.path.with_name(f".{self.path.name}.shards")

    def _record(self, path: Path, schedule: Schedule, shards: Sequence[Run]) -> None:
        with _Connection(self) as connection:
            try:
                tools = Rig(self.bench, self.name).pinned_tools() | {**connection.recorder().tools}
                manifest = self._manifest(tools, len(schedule))
            except TrialError as error:
                raise InputError(f"cannot set up bench {self.bench.name}: {error}") from None
            manifest.started = min([manifest.started, *(s.manifest.started for s in shards)])
            run = RunWriter(path, manifest)
            timed = any(cell.timed for cell, _ in schedule)
            if changed := _difference(run.manifest, manifest, ignore=() if timed else [_CPU]):
                raise InputError(
                    f"{path} was started with another {changed}, and the two cannot be pooled. "
                    "Go back to it, or start a new run with --config run=NAME"
                )
            for shard in shards:
                _adopt(shard, run)
            done, planned = _keys(run), 0
            with Progress(self.path.name, logged=True) as progress:
                for stage in chain([schedule], further_rounds(schedule, run)):
                    planned += len(stage)
                    remaining = [(c, r) for c, r in stage if trial_key(c.params, r) not in done]
                    _work_through(remaining, planned, connection, run, progress)
        run.finish(planned_trials=planned)

    def _manifest(self, tools: Mapping[str, str], trials: int) -> Manifest:
        setup = self.bench.studies[self.name]
        return Manifest(
            bench=self.bench.name,
            study=self.name,
            grid=self.grid,
            label=self.label,
            seed=self.bench.seed,
            basis=setup.basis,
            description=self.bench.description,
            setup={
                "targets": {role: self.bench.targets[name] for role, name in setup.targets.items()},
                "meters": {name: self.bench.meters[name] for name in setup.meters},
            },
            commit=source_commit(),
            tools=dict(tools),
            machine=describe_machine(),
            planned_trials=trials,
            started=now(),
        )


class _Connection(ExitStack):
    """A study's recorder, opened on demand, so that a failure is followed by a fresh one."""

    def __init__(self, campaign: Campaign) -> None:
        super().__init__()
        self._campaign = campaign
        self._recorder: Recorder | None = None

    def recorder(self) -> Recorder:
        if self._recorder is None:
            rig = self.enter_context(Rig(self._campaign.bench, self._campaign.name))
            rig.meters()  # First, because a CPU meter sees only the processes that start after it.
            self._recorder = self._campaign.open_recorder(rig)
        return self._recorder

    def attempt(self, cell: Cell, repeat: int) -> tuple[Trial, Outcome | None]:
        epoch_s, started = time.time(), time.monotonic()
        outcome, error = None, None
        try:
            outcome = self.recorder().run(cell, repeat)
        except TrialError as failure:
            error, self._recorder = str(failure), None
            self.close()
        trial = Trial(
            cell=dict(cell.params),
            repeat=repeat,
            epoch_s=round(epoch_s, 3),
            took_s=round(time.monotonic() - started, 3),
            error=error,
        )
        return trial, outcome


def _work_through(
    schedule: Schedule, total: int, connection: _Connection, run: RunWriter, progress: Progress
) -> None:
    lost_in_a_row = 0
    for done, (cell, repeat) in enumerate(schedule, total - len(schedule)):
        progress.show(done, total)
        for _ in range(ATTEMPTS):
            trial, outcome = connection.attempt(cell, repeat)
            run.append(trial, outcome)
            if trial.error is None:
                break
            print(f"warning: {dict(cell.params)} failed: {trial.error}", file=sys.stderr)
        lost_in_a_row = lost_in_a_row + 1 if trial.error else 0
        if lost_in_a_row >= min(GIVE_UP_AFTER, run.manifest.planned_trials):
            raise InputError(
                f"{lost_in_a_row} cells in a row failed, the last with: {trial.error}. "
                "Put that right, then repeat the command to go on"
            )


def _adopt(shard: Run, run: RunWriter) -> None:
    if _difference(shard.manifest, run.manifest, ignore=["grid size", _CPU]):
        return
    done = _keys(run)
    for trial in shard.trials():
        if trial_key(trial.cell, trial.repeat) not in done:
            files = {name: shard.attachment(trial, name) for name in trial.attachments}
            run.append(trial, Outcome(trial.values, attachments=files))


def _difference(old: Manifest, new: Manifest, ignore: Sequence[str]) -> str | None:
    def conditions(manifest: Manifest) -> dict[str, object]:
        return {
            "seed": manifest.seed,
            "bench file": manifest.setup,
            "grid size": manifest.planned_trials,
            _CPU: manifest.machine.get("cpu"),
            **manifest.tools,
        }

    before, after = conditions(old), conditions(new)
    changed = (name for name in before | after if before.get(name) != after.get(name))
    return next((name for name in changed if name not in ignore), None)


def _keys(run: Run) -> set[str]:
    return {trial_key(trial.cell, trial.repeat) for trial in run.trials()}


def _is_finished(path: Path) -> bool:
    return (path / MANIFEST).exists() and Run(path).manifest.finished is not None
