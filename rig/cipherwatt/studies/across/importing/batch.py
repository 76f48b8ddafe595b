"""The rows of one import, beside those that the run holds already."""

import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cipherwatt.analysis.method import Method
from cipherwatt.base.errors import InputError, explained
from cipherwatt.base.labels import Basis
from cipherwatt.base.progress import Progress
from cipherwatt.base.text import counted
from cipherwatt.runs.format import Manifest, Trial
from cipherwatt.runs.imported import CAPTURE, Shelf, trace_attachment
from cipherwatt.runs.store import Run, holds_run
from cipherwatt.runs.writer import RunWriter
from cipherwatt.studies.across.importing.copies import Copies, share_connections
from cipherwatt.studies.across.importing.repeat import Repeat
from cipherwatt.studies.across.importing.rules import OwnExperiment, role_of, rules_for
from cipherwatt.studies.across.importing.sheet import Request

_COPY = "a copy is not another repeat"


@dataclass
class Imported:
    path: Path
    added: list[dict[str, Any]] = field(default_factory=list)
    """The cell of each new row."""
    known: int = 0
    """Rows that the run held already."""
    cells: list[dict[str, Any]] = field(default_factory=list)
    """That of every row that counts now."""
    warnings: list[str] = field(default_factory=list)


class Batch:
    def __init__(self, path: Path, manifest: Manifest, shelf: Shelf) -> None:
        self.result, self._manifest, self._shelf = Imported(path), manifest, shelf
        self._copies = Copies(shelf)
        self._places: dict[tuple[str, str], tuple[int, int]] = {}
        """Of each stored file, by its attachment and digest."""
        self._live: list[Repeat] = []
        self._withdrawn: dict[int, Repeat] = {}
        self._new: list[Repeat] = []
        self._trials: list[Trial] = []
        self._warned: dict[str, list[Request]] = {}
        if holds_run(path):
            self._read(Run(path))
        self._rules = rules_for(manifest, [repeat.cell for repeat in self._live])

    def check(self, requests: Sequence[Request], again: bool) -> None:
        self._rules.check_factors(requests[0].factors)
        faults = []
        with Progress("Checking rows") as progress:
            for done, request in enumerate(requests):
                progress.show(done, len(requests))
                faults += [_at(request, fault) for fault in self._faults(request, again)]
        if len(faults) > 1:
            raise InputError("\n  ".join([f"{len(faults)} faults, so nothing is stored:", *faults]))
        if faults:
            raise InputError(faults[0])
        for warning, (first, *others) in self._warned.items():
            more = f" (and in {counted(len(others), 'more row')})" * bool(others)
            self.result.warnings.append(_at(first, warning + more))
        self.result.added = [repeat.cell for repeat in self._new]
        self.result.cells = [repeat.cell for repeat in self._live]
        if isinstance(self._rules, OwnExperiment):
            self.result.warnings += self._rules.advice(self.result.cells)

    def check_restoring(self, numbers: Sequence[int]) -> None:
        """A corrected row may have taken a withdrawn one's place since."""
        for repeat in (self._withdrawn[number] for number in dict.fromkeys(numbers)):
            self._rules.check_factors(repeat.cell)
            self._rules.check(repeat)
            self._refuse_mixing(repeat)
            self.result.warnings += self._refuse_copies(repeat)
            self._live.append(repeat)

    def store(self, original: bool) -> None:
        if not (self._new or (original and self._live)):
            return
        with ExitStack() as undo:
            if not self.result.path.exists():
                undo.callback(shutil.rmtree, self.result.path, ignore_errors=True)
            run = RunWriter(self.result.path, self._manifest)
            with run.all_or_nothing({name for repeat in self._new for name in repeat.files}):
                for repeat in self._new:
                    self._append(run, repeat)
                run.manifest.factors = self._rules.factors
                if original:
                    run.manifest.basis = Basis.ORIGINAL_HARDWARE.value
            undo.pop_all()

    def _read(self, run: Run) -> None:
        run.verify()
        for number, trial, withdrawal in run.imported_rows():
            repeat = Repeat.stored(f"row {number} of {run.path}", run, trial, self._shelf)
            self._note_places(repeat, trial)
            if withdrawal:
                self._withdrawn[number] = repeat
            else:
                self._live.append(repeat)

    def _faults(self, request: Request, again: bool) -> list[str]:
        """As many as can be told apart: those of its cells, its factors and each of its files."""
        faults, files = list(request.faults), {}
        with _collecting(faults):
            cell = self._rules.cell(request.factors)
        with _collecting(faults):
            method = Method.of(request.options)
        for role, path in request.traces.items():
            with _collecting(faults):
                files[trace_attachment(role_of(self._rules, role))] = self._shelf.take(path)
        with _collecting(faults):
            files |= {CAPTURE: self._shelf.take(request.capture)} if request.capture else {}
        if not (request.traces or request.capture):
            faults.append("it names no trace")
        if not faults:
            with _collecting(faults):
                self._admit(request, Repeat(request.place, cell, method, files), again)
        return faults

    def _admit(self, request: Request, repeat: Repeat, again: bool) -> None:
        if again and any(repeat.is_same_row(old) for old in self._live if old not in self._new):
            self.result.known += 1
            return
        for number, old in self._withdrawn.items() if again else ():
            if repeat.is_same_row(old):
                said = f"it is row {number}, which stays withdrawn. --restore {number} undoes that"
                self.result.warnings.append(_at(request, said))
                return
        repeat.values["note"] = request.note
        warnings = [*self._rules.check(repeat), *self._refuse_copies(repeat)]
        self._refuse_mixing(repeat)
        for warning in warnings:
            self._warned.setdefault(warning, []).append(request)
        self._live.append(repeat)
        self._new.append(repeat)

    def _refuse_mixing(self, new: Repeat) -> None:
        """A published study's means and ratios take all of a side's traces as one sample."""
        if isinstance(self._rules, OwnExperiment):
            return
        for role in filter(new.trace, self._rules.roles):
            old = next((repeat for repeat in self._live if repeat.trace(role)), new)
            if (ours := new.origin(role)) != (theirs := old.origin(role)):
                raise InputError(
                    f"its {role} trace is {ours}, but that of {old.place} is {theirs}, "
                    "and no mean or ratio can mix them. Import it into another --bench"
                )

    def _refuse_copies(self, new: Repeat) -> Iterator[str]:
        """Yields warnings of what is doubtful, but might be meant."""
        own = isinstance(self._rules, OwnExperiment)
        for old in self._live:
            fix = "" if old in self._new else ". To replace that row, --withdraw it first"
            for file, earlier in self._copies.shared_samples(new, old):
                said = f"{file.name} has samples of {earlier.name}, in {old.place}"
                if own or new.cell == old.cell:
                    raise InputError(f"{said}; {_COPY}, and windows must not overlap{fix}")
                yield f"{said}, which is another cell. One recording cannot show both"
            if not (new.capture and old.capture):
                continue
            said = f"{new.capture.name} has connections of {old.capture.name}, in {old.place}"
            if (
                own
                and new.capture.digest == old.capture.digest
                and new.method.window == old.method.window
            ):
                yield f"{said}, so the bytes, frames and steps of the two are no repeats"
                return
            if new.connections and new.cell == old.cell:
                old.connections = old.connections or old.capture.capture(False).connections
                if share_connections(new.connections, old.connections):
                    raise InputError(f"{said}; {_COPY}. Export only this repeat's connections{fix}")

    def _append(self, run: RunWriter, repeat: Repeat) -> None:
        number = sum(trial.cell == repeat.cell for trial in self._trials)
        stored = {key[0]: self._places[key] for key in repeat.digests.items() & self._places.keys()}
        trial = Trial(cell=repeat.cell, repeat=number, epoch_s=time.time(), took_s=0)
        self._note_places(repeat, run.append(trial, repeat.outcome(stored), stored))

    def _note_places(self, repeat: Repeat, trial: Trial) -> None:
        self._trials.append(trial)
        self._places |= {key: trial.attachments[key[0]] for key in repeat.digests.items()}


@contextmanager
def _collecting(faults: list[str]) -> Iterator[None]:
    try:
        yield
    except (InputError, OSError) as error:
        faults.append(explained(error))


def _at(request: Request, text: str) -> str:
    return f"{request.place}: {text}" if request.place else text
