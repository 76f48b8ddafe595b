"""What a row must be, to count in a user's own experiment or in a published study."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from cipherwatt.analysis.energy import Energy
from cipherwatt.analysis.method import Method
from cipherwatt.analysis.recording import measure
from cipherwatt.analysis.stats import SUMMARY
from cipherwatt.base import project
from cipherwatt.base.errors import InputError
from cipherwatt.base.names import check_name, unknown
from cipherwatt.base.text import counted
from cipherwatt.readers.captures import Connection
from cipherwatt.readers.captures.container import is_capture
from cipherwatt.readers.captures.faults import of_pauses
from cipherwatt.runs.format import IMPORTED, Manifest, Trial
from cipherwatt.runs.imported import DEVICE, UserFile
from cipherwatt.runs.ingest import ingest
from cipherwatt.runs.store import chosen_runs
from cipherwatt.runs.writer import RunWriter
from cipherwatt.studies.across.importing.cells import find_cell
from cipherwatt.studies.across.importing.repeat import Repeat
from cipherwatt.studies.across.recording import study_module
from cipherwatt.studies.across.registry import find_study, recordings

_SAME_LENGTH = 1.05
_MOST_FACTORS, _LONGEST_NAME = 8, 60
_OUR_COLUMNS = {*SUMMARY, "quantity", "provenance", "profile", "files", "warnings", "reason"}
_OUR_COLUMNS |= {"cell", "factor", "over", "under", "step", "sender", "verdict", "more_repeats"}
_OUR_PREFIXES = ("trace_", "alignment_", "idle_", "energy_error")


class OwnExperiment:
    roles = (DEVICE,)

    def __init__(self, name: str, cells: Sequence[Mapping[str, Any]]) -> None:
        if (project.SOURCE / "notebooks" / f"{name}.ipynb").exists() and name != "experiment":
            raise InputError(
                f"{name!r} is the name of one of cipherwatt's notebooks. Choose another"
            )
        self.name = check_name("study", name)
        self.factors = list(cells[0]) if cells else None
        self._spellings = {(k, v.casefold()): v for cell in cells for k, v in cell.items()}

    def check_factors(self, names: Iterable[str]) -> None:
        names = list(names)
        if self.factors is not None and set(names) != set(self.factors):
            given, own = (", ".join(each) or "none" for each in (names, self.factors))
            raise InputError(
                f"the factors are {given}, but those of {self.name} are {own}. "
                "Give the same, or import under another name"
            )
        if len(names) > _MOST_FACTORS or any(len(name) > _LONGEST_NAME for name in names):
            raise InputError(f"give up to {_MOST_FACTORS} factors, of {_LONGEST_NAME} letters each")
        if odd := [name for name in names if not (name[:1].isalnum() and name.isprintable())]:
            raise InputError(f"start the name of the factor {odd[0]!r} with a letter or a digit")
        if taken := [n for n in names if n in _OUR_COLUMNS or n.startswith(_OUR_PREFIXES)]:
            raise InputError(f"the results have a column {taken[0]!r} already. Rename that factor")
        self.factors = names if self.factors is None else self.factors

    def cell(self, given: Mapping[str, str]) -> dict[str, Any]:
        for name, level in given.items():
            if not level or len(level) > _LONGEST_NAME or not level.isprintable():
                raise InputError(
                    f"give {name!r} a level, of up to {_LONGEST_NAME} letters on a line"
                )
            if (known := self._spellings.setdefault((name, level.casefold()), level)) != level:
                raise InputError(f"{name} {level!r} is {known!r} in another row. Spell them alike")
        return {name: given[name] for name in self.factors or ()}

    def check(self, repeat: Repeat) -> list[str]:
        """It does what the build will do, and returns the warnings."""
        if not (trace := repeat.trace(DEVICE)):
            raise InputError("it names no trace")
        capture = repeat.capture.capture(udp_flows=True) if repeat.capture else None
        found = measure(trace.source(), repeat.method, capture)
        _require_energy(trace, found.energy)
        return found.warnings

    def advice(self, cells: Sequence[Mapping[str, Any]]) -> Iterator[str]:
        alone = [cell for cell in cells if cells.count(cell) == 1]
        if alone:
            unique = [f for f in self.factors or () if len({c[f] for c in cells}) == len(cells) > 2]
            hint = f". If {unique[0]!r} is no factor, call its column `note`" if unique else ""
            yield f"one repeat gives no interval, as in {counted(len(alone), 'cell')}{hint}"


class PublishedStudy:
    factors = None

    def __init__(self, name: str, manifest: Manifest) -> None:
        self.name, self._manifest, self._own = name, manifest, study_module(name, "imports")
        if not self._own or "@" in name:
            raise InputError(f"the study {name} rests on what its own benchmark reports: record it")
        self.roles: Sequence[str] = self._own.ROLES

    def check_factors(self, names: Iterable[str]) -> None:
        """`cell` names what is wrong."""

    def cell(self, given: Mapping[str, str]) -> dict[str, Any]:
        return find_cell(self.name, given)

    def check(self, repeat: Repeat) -> list[str]:
        if repeat.method.needs_capture:
            raise InputError(f"the study {self.name} aligns no capture. Drop --offset and the like")
        found = [(file, measure(file.source(), repeat.method)) for file in repeat.traces]
        warnings = [f"{file.name}: {warning}" for file, own in found for warning in own.warnings]
        for file, own in found:
            _require_energy(file, own.energy)
        repeat.values["requests"] = repeat.method.operations
        if found:
            repeat.values |= _load([own.energy for _, own in found], repeat.method)
        if repeat.capture:
            capture = repeat.capture.capture(udp_flows=False)
            warnings += self._check_traffic(repeat.cell, repeat.capture, capture.connections)
            repeat.connections = capture.connections
            warnings += [*capture.warnings, *of_pauses(capture.connections)]
        self._rehearse(repeat)
        return warnings

    def _check_traffic(
        self, cell: Mapping[str, Any], file: UserFile, own: Sequence[Connection]
    ) -> list[str]:
        if not own:
            raise InputError(f"{file.name}: holds no TCP connection")
        return list(self._own.check_traffic(cell, file.name, own, not is_capture(file.copy)))

    def _rehearse(self, repeat: Repeat) -> None:
        """Ingest it alone, so that what the build would refuse never enters the bench."""
        empty = self._manifest.model_copy(update={"finished": None, "checksums": {}})
        with TemporaryDirectory() as scratch:
            run = RunWriter(Path(scratch, "run"), empty, compression=1)
            run.append(Trial(cell=repeat.cell, repeat=0, epoch_s=0, took_s=0), repeat.outcome({}))
            try:
                ingest([run], Path(scratch, "tidy"), find_study(self.name).quantities)
            except InputError as error:
                raise error.__cause__ or error from None  # Without the scratch run's name.


Rules = OwnExperiment | PublishedStudy


def rules_for(manifest: Manifest, cells: Sequence[Mapping[str, Any]]) -> Rules:
    """`cells` are those of the rows that count so far."""
    if manifest.study in recordings():
        return PublishedStudy(manifest.study, manifest)
    return OwnExperiment(manifest.study, cells)


def still_needed(bench: str, study: str) -> list[dict[str, Any]]:
    """The cells that the claims of a published study lack. An experiment has no claims."""
    if study not in recordings():
        return []
    runs = chosen_runs(bench).get(study, [])
    imported = [t for run in runs if run.manifest.grid == IMPORTED for t in run.trials()]
    recorded = [t for run in runs if run.manifest.grid != IMPORTED for t in run.trials()]
    return list(study_module(study, "imports").needs(imported, recorded))


def role_of(rules: Rules, asked: str) -> str:
    if asked and asked not in rules.roles:
        raise InputError(f"--trace: {unknown('role', asked, rules.roles)}")
    return asked or rules.roles[0]


def _require_energy(file: UserFile, energy: Energy) -> None:
    if energy.energy_j is None:
        raise InputError(f"{file.name}: holds no voltage, and so no energy. Pass --voltage V")
    if energy.energy_j <= 0:
        raise InputError(
            f"{file.name}: its energy is {energy.energy_j:.4g} J, which no running device takes. "
            "Check that the meter's leads are not swapped, and that this is the device's channel"
        )


def _load(energies: Sequence[Energy], method: Method) -> dict[str, Any]:
    durations_s = [energy.duration_s for energy in energies]
    if max(durations_s) > _SAME_LENGTH * min(durations_s):
        lengths = " and ".join(f"{seconds:.4g} s" for seconds in durations_s)
        raise InputError(f"the traces last {lengths}. Cut them to one test with --from and --to")
    if not (requests := method.operations or energies[0].pulses):
        raise InputError("energy is compared per request: say how many there were with --requests")
    return {"duration_s": max(durations_s), "requests": requests}
