"""The files of one imported repeat: each read once, checked, and stored as it came."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from cipherwatt.analysis.energy import Energy, Window, integrate
from cipherwatt.base.errors import InputError
from cipherwatt.base.names import unknown
from cipherwatt.readers.captures import Connection, read_capture
from cipherwatt.readers.traces import Options
from cipherwatt.runs.format import Outcome
from cipherwatt.runs.imported import BETWEEN_NAMES, CAPTURE, UserFile
from cipherwatt.studies.across.importing.copies import Stretch, read_stretch
from cipherwatt.studies.across.recording import study_module

_LARGEST_BYTES = 1 << 30
_SAME_LENGTH = 1.05


@dataclass
class Repeat:
    study: str
    cell: dict[str, Any]
    requests: int | None
    options: Options
    window: Window
    traces: dict[str, UserFile] = field(default_factory=dict)
    duration_s: float = 0
    capture: UserFile | None = None
    connections: Sequence[Connection] = ()
    warnings: list[str] = field(default_factory=list)

    def add_traces(self, paths: Mapping[str, Path]) -> None:
        durations_s = []
        for role, path in paths.items():
            if role not in self._rules.ROLES:
                raise InputError(f"--trace: {unknown('role', role, self._rules.ROLES)}")
            self.traces[role] = _read_once(path)
            energy = _energy(self.traces[role], self.options, self.window)
            self.warnings += [f"{path}: {warning}" for warning in energy.warnings]
            durations_s.append(energy.duration_s)
        self.duration_s = max(durations_s)
        if self.duration_s > _SAME_LENGTH * min(durations_s):
            lengths = " and ".join(f"{seconds:.4g} s" for seconds in durations_s)
            raise InputError(
                f"the traces last {lengths}. Cut them to one test with --from and --to"
            )
        if not self.requests:
            raise InputError(
                "energy is compared per request: say how many there were with --requests"
            )

    def add_capture(self, path: Path) -> None:
        self.capture = _read_once(path)
        self.connections, warnings = connections_in(self.capture)
        self.warnings += warnings
        if not self.connections:
            raise InputError(f"{path}: holds no TCP connection")
        for connection in self.connections:
            if used := self._rules.contradicts(self.cell, connection):
                raise InputError(
                    f"{path}, frame {connection.first_frame}: {used} is not this cell's. "
                    "Correct --cell, or export only the cell's connections"
                )

    @cached_property
    def stretches(self) -> list[Stretch]:
        return [read_stretch(file, self.options, self.window) for file in self.traces.values()]

    def outcome(self) -> Outcome:
        files = {f"samples.imported.{role}.raw": file for role, file in self.traces.items()}
        files |= {CAPTURE: self.capture} if self.capture else {}
        names = (Path(file.name).name.replace(",", "_") for file in files.values())
        values: dict[str, Any] = {}
        if self.traces:
            reading = {"options": asdict(self.options), "window": self.window}
            values = {"reading": json.dumps(reading), "duration_s": self.duration_s}
        values |= {"requests": self.requests, "files": BETWEEN_NAMES.join(names)}
        return Outcome(values, attachments={name: file.content for name, file in files.items()})

    @cached_property
    def _rules(self) -> Any:
        if rules := study_module(self.study, "imports"):
            return rules
        raise InputError(
            f"the study {self.study} rests on what its own benchmark reports: record it"
        )


def connections_in(file: UserFile) -> tuple[Sequence[Connection], list[str]]:
    with file.on_disk() as path:
        capture = read_capture(path)
    return capture.connections, [text.replace(str(path), file.name) for text in capture.warnings]


def _energy(file: UserFile, options: Options, window: Window) -> Energy:
    with file.trace(options) as trace:
        energy = integrate(trace, window)
    if energy.energy_j is None:
        raise InputError(f"{file.name}: holds no voltage, and so no energy. Pass --voltage V")
    if energy.energy_j <= 0:
        raise InputError(
            f"{file.name}: its energy is {energy.energy_j:.4g} J, which no running device takes. "
            "Check that the meter's leads are not swapped, and that this is the device's channel"
        )
    return energy


def _read_once(path: Path) -> UserFile:
    """A pipe has nothing left for a second reading, and a logger may still be writing."""
    with path.open("rb") as file:
        if path.stat().st_size <= _LARGEST_BYTES:
            content = file.read(_LARGEST_BYTES)
            if not file.read(1):
                return UserFile(str(path), content)
    raise InputError(f"{path}: larger than 1 GiB. Export only the test's span, or gzip it")
