"""The loop that records a study on a bench, and takes it up again after any interruption."""

import random
import shutil
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Protocol

from cipherwatt.base.errors import InputError, TrialError, warn
from cipherwatt.base.progress import Progress
from cipherwatt.lab.bench import Bench
from cipherwatt.lab.conditions import bench_difference, difference
from cipherwatt.lab.goals import Schedule, further_rounds
from cipherwatt.lab.machine import describe_machine, source_commit
from cipherwatt.lab.rig import Rig
from cipherwatt.runs.format import JOURNAL, MANIFEST, Manifest, Outcome, Trial, trial_key
from cipherwatt.runs.plan import Cell, Equipment, Grid
from cipherwatt.runs.store import Run, holds_run, run_path
from cipherwatt.runs.writer import RunWriter, locked, now, set_aside

ATTEMPTS = 3
GIVE_UP_AFTER = 10
"""Trials in a row that used up their attempts. By then the bench is at fault, not the cells."""
_NEW_RUN = "start a new run with --config run=NAME"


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

    def check_finished(self) -> list[str]:
        """Refuse a finished run that is damaged, and warn of one that the bench has left behind."""
        run = Run(self.path)
        run.verify()
        if changed := bench_difference(run.manifest, self._manifest({}, 0)):
            return [f"{self.path} was recorded with another {changed}. For the new one, {_NEW_RUN}"]
        return []

    def record(self) -> Run:
        with locked(self.path.parent, f"bench {self.bench.name} is busy"):
            if not self.finished:
                self._record(self.path, self.schedule(), self._intact_shards())
            self._clear_shards()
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

    def _intact_shards(self) -> list[Run]:
        intact = []
        for path in sorted(self._shards().glob("*/")):
            with suppress(InputError):  # Its trials are done again, and it is set aside.
                (shard := Run(path)).verify()
                intact.append(shard)
        return intact

    def _clear_shards(self) -> None:
        """Remove those that the run now holds, trial for trial."""
        if not self._shards().exists():
            return
        held = _stamps(Run(self.path))
        adopted = [shard.path for shard in self._intact_shards() if _stamps(shard) <= held]
        for path in self._shards().glob("*/"):
            if path not in adopted and holds_run(path):
                set_aside(self.path, path, "it is damaged, or its trials were done again")
        shutil.rmtree(self._shards())

    def _record(self, path: Path, schedule: Schedule, shards: Sequence[Run]) -> None:
        for complaint in self.bench.blind_meters(self.name):
            raise InputError(f"bench {self.bench.name}: studies.{self.name}.meters: {complaint}")
        with _Connection(self) as connection:
            try:
                tools = Rig(self.bench, self.name).pinned_tools() | {**connection.recorder().tools}
                manifest = self._manifest(tools, len(schedule))
            except TrialError as error:
                raise InputError(f"cannot set up bench {self.bench.name}: {error}") from None
            shards = [s for s in shards if not difference(s.manifest, manifest, timed=False)]
            run = _open_run(path, manifest, schedule, shards)
            for shard in shards:
                _adopt(shard, run, schedule)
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
            settings=self.bench.settings(self.name),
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
            warn(f"{dict(cell.params)} failed: {trial.error}")
        lost_in_a_row = lost_in_a_row + 1 if trial.error else 0
        if lost_in_a_row >= min(GIVE_UP_AFTER, run.manifest.planned_trials):
            raise InputError(
                f"{lost_in_a_row} cells in a row failed, the last with: {trial.error}. "
                "Put that right, then repeat the command to go on"
            )


def _open_run(
    path: Path, manifest: Manifest, schedule: Schedule, shards: Sequence[Run]
) -> RunWriter:
    """A new run, or the unfinished one if it can go on. A refusal has changed no file."""
    if holds_run(path):
        earlier = Run(path)
        if not (changed := _obstacle(earlier, manifest, schedule)):
            return _resume(RunWriter(path, manifest), manifest)
        if any(earlier.trials()) or any(path.glob("*.gz")):
            raise InputError(
                f"{path} was started with another {changed}, and the two cannot be pooled. "
                f"Go back to it, or {_NEW_RUN}"
            )
        for file in (*path.glob(JOURNAL), path / MANIFEST):
            set_aside(path, file, f"no trial was recorded with that {changed}")
    manifest.started = min([manifest.started, *(shard.manifest.started for shard in shards)])
    return RunWriter(path, manifest)


def _obstacle(earlier: Run, manifest: Manifest, schedule: Schedule) -> str | None:
    if changed := difference(earlier.manifest, manifest, any(cell.timed for cell, _ in schedule)):
        return changed
    planned = {trial_key(cell.params, 0) for cell, _ in schedule}
    same_cells = all(trial_key(trial.cell, 0) in planned for trial in earlier.trials())
    return None if same_cells and earlier.manifest.planned_trials == len(schedule) else "grid"


def _resume(run: RunWriter, today: Manifest) -> RunWriter:
    if run.manifest.commit != today.commit:
        warn(f"{run.path} was started at commit {run.manifest.commit}, and goes on at another")
    again = today.model_dump(include={"started", "commit", "machine"})
    run.update(resumed=[*run.manifest.resumed, again])
    return run


def _adopt(shard: Run, run: RunWriter, schedule: Schedule) -> None:
    wanted = {trial_key(cell.params, repeat) for cell, repeat in schedule} - _keys(run)
    for trial in shard.trials():
        if trial_key(trial.cell, trial.repeat) in wanted:
            files = {name: shard.attachment(trial, name) for name in trial.attachments}
            run.append(trial, Outcome(trial.values, attachments=files))


def _stamps(run: Run) -> set[tuple[str, float]]:
    return {(trial_key(trial.cell, trial.repeat), trial.epoch_s) for trial in run.trials()}


def _keys(run: Run) -> set[str]:
    return {trial_key(trial.cell, trial.repeat) for trial in run.trials()}


def _is_finished(path: Path) -> bool:
    return holds_run(path) and Run(path).manifest.finished is not None
