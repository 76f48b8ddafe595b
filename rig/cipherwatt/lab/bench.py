"""Bench files: which targets and meters a lab has, and which study uses which.

A kind of target or meter is the module of that name in `targets` or `meters`, its driver.
"""

import dataclasses
import importlib
import pkgutil
from collections.abc import Iterator, Mapping
from pathlib import Path
from types import ModuleType
from typing import Any, Literal, get_args

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError, field_validator

from cipherwatt.base import project
from cipherwatt.base.errors import InputError
from cipherwatt.base.labels import Basis
from cipherwatt.base.names import check_name, study_of, unknown
from cipherwatt.base.schema import Name, RecordingName, problems
from cipherwatt.base.yaml_file import read_mapping
from cipherwatt.runs.plan import Equipment

Family = Literal["targets", "meters"]


class StudySetup(BaseModel):
    model_config = ConfigDict(extra="forbid")

    targets: dict[Name, Name]
    """The target in each role. A list gives each target the role of its own name."""
    meters: list[Name] = []
    basis: Literal[Basis.STAND_IN, Basis.ORIGINAL_HARDWARE] = Basis.STAND_IN

    @field_validator("targets", mode="before")
    @classmethod
    def _roles_from_names(cls, targets: object) -> object:
        return {str(name): name for name in targets} if isinstance(targets, list) else targets


class Bench(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: Name
    description: str = ""
    seed: int = 1
    targets: dict[Name, dict[str, Any]] = {}
    meters: dict[Name, dict[str, Any]] = {}
    studies: dict[RecordingName, StudySetup] = {}

    def part(self, family: Family, name: str) -> tuple[ModuleType, Any]:
        """The driver module of one target or meter, and its checked settings."""
        keys = dict(getattr(self, family)[name])
        place = f"{family}.{name}"
        driver = _driver(family, keys.pop("kind", None), place)
        known = [field.name for field in dataclasses.fields(driver.Settings)]
        for key in keys.keys() - set(known):
            raise InputError(f"{place}.{key}: {unknown('key', key, ['kind', *known])}")
        try:
            return driver, TypeAdapter(driver.Settings).validate_python(keys)
        except ValidationError as error:
            raise InputError(problems(error, place)) from None

    def equipment(self, study: str) -> Equipment:
        setup = self.studies[study]
        kinds = {role: self.part("targets", name)[0].KIND for role, name in setup.targets.items()}
        return Equipment(kinds, bool(setup.meters), f"bench {self.name}: studies.{study}.targets")

    def settings(self, study: str) -> dict[str, Any]:
        """Every setting of a study's targets, by their roles, and of its meters."""
        setup = self.studies[study]
        parts: dict[Family, dict[str, str]]
        parts = {"targets": setup.targets, "meters": {name: name for name in setup.meters}}
        found: dict[str, Any] = {}
        for family, names in parts.items():
            for role, name in names.items():
                driver, settings = self.part(family, name)
                keys = TypeAdapter(driver.Settings).dump_python(settings, mode="json")
                keys = {"kind": getattr(self, family)[name]["kind"], **keys}
                found |= {f"{family}.{role}.{key}": value for key, value in keys.items()}
        return found

    def blind_meters(self, study: str) -> Iterator[str]:
        """A complaint for each meter of a study that would give it no samples."""
        setup = self.studies[study]
        for name in setup.meters:
            if set(self.part("meters", name)[1].watches).isdisjoint(setup.targets.values()):
                yield f"{name} watches none of this study's targets; correct one of the two"


def read_bench(name: str, all_studies: Mapping[str, Any]) -> Bench:
    """The bench `rig/benches/<name>.yaml`, checked as far as is possible without connecting.

    `all_studies` is what `studies: all` stands for, less the variants whose parts the bench lacks.
    """
    path = _locate(name)
    keys, line = read_mapping(path), [name]
    while parent := keys.pop("extends", None):
        if str(parent) in line:
            raise InputError(f"{path}: it extends itself: {' extends '.join([*line, str(parent)])}")
        line.append(str(parent))
        keys = read_mapping(_locate(line[-1])) | keys
    if keys.get("studies") == "all":
        keys["studies"] = {
            name: setup
            for name, setup in all_studies.items()
            if name == study_of(name) or _has_parts(keys, StudySetup.model_validate(setup))
        }
    try:
        bench = Bench.model_validate(keys | {"name": name})
        _check_parts(bench)
    except ValidationError as error:
        raise InputError(f"{path}: {problems(error)}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return bench


def bench_files() -> dict[str, Path]:
    """Those that ship with cipherwatt, and the project's own, which go before them."""
    roots = project.SOURCE, project.root()
    return {path.stem: path for root in roots for path in root.glob("rig/benches/*.y*ml")}


def _locate(name: str) -> Path:
    if check_name("bench", name) not in (files := bench_files()):
        raise InputError(f"{unknown('bench', name, files)}, or write rig/benches/{name}.yaml")
    return files[name]


def _has_parts(keys: Mapping[str, Any], setup: StudySetup) -> bool:
    wanted = {"targets": setup.targets.values(), "meters": setup.meters}
    listed = {family: own for family in wanted if isinstance(own := keys.get(family), dict)}
    return all(name in listed.get(family, ()) for family in wanted for name in wanted[family])


def _check_parts(bench: Bench) -> None:
    for name in bench.targets:
        bench.part("targets", name)
    for name in bench.meters:
        bench.part("meters", name)
    for study, setup in bench.studies.items():
        for name in setup.targets.values():
            _require(name, bench.targets, f"studies.{study}.targets", "target")
        for name in setup.meters:
            _require(name, bench.meters, f"studies.{study}.meters", "meter")


def _require(name: str, known: Mapping[str, object], place: str, what: str) -> None:
    if name not in known:
        raise InputError(f"{place}: {unknown(what, name, known)}")


def _driver(family: Family, kind: object, place: str) -> ModuleType:
    """The module of a kind. Only a wrong kind costs the import of every driver."""
    if driver := _drivers(family, kind).get(str(kind)):
        return driver
    raise InputError(f"{place}.kind: {unknown('kind', kind, _drivers(family))}")


def kind_titles() -> dict[str, dict[str, str]]:
    families: tuple[Family, ...] = get_args(Family)
    return {f: {kind: driver.KIND.title for kind, driver in _drivers(f).items()} for f in families}


def _drivers(family: Family, only: object = ...) -> dict[str, ModuleType]:
    package = importlib.import_module(f"cipherwatt.lab.{family}")
    names = [m.name for m in pkgutil.iter_modules(package.__path__) if only in (..., m.name)]
    modules = {name: importlib.import_module(f"{package.__name__}.{name}") for name in names}
    return {name: module for name, module in modules.items() if hasattr(module, "KIND")}
