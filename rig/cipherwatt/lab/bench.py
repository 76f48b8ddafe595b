"""Bench files: which targets and meters a lab has, and which study uses which.

A target or meter kind is the module of that name in `targets` or `meters`. It has a `Settings`
dataclass, which is the schema of its keys, and a context manager `connect(settings, rig)`.
"""

import dataclasses
import importlib
import pkgutil
from collections.abc import Mapping
from pathlib import Path
from types import ModuleType
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, field_validator

from cipherwatt import project
from cipherwatt.errors import InputError
from cipherwatt.labels import Basis
from cipherwatt.names import NAME_PATTERN, check_name, unknown
from cipherwatt.readers.yaml_file import read_mapping

Family = Literal["targets", "meters"]
Name = Annotated[str, Field(pattern=NAME_PATTERN)]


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
    studies: dict[Name, StudySetup] = {}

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
            raise InputError(_explain(error, place)) from None


def load_bench(name: str) -> Bench:
    """The bench `rig/benches/<name>.yaml`, checked as far as is possible without connecting."""
    path = _locate(name)
    keys = read_mapping(path)
    if parent := keys.pop("extends", None):
        keys = read_mapping(_locate(str(parent))) | keys
    try:
        bench = Bench.model_validate(keys | {"name": name})
        _check_parts(bench)
    except ValidationError as error:
        raise InputError(f"{path}: {_explain(error)}") from None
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
    package = importlib.import_module(f"cipherwatt.{family}")
    names = [m.name for m in pkgutil.iter_modules(package.__path__) if m.name[0] != "_"]

    def driver(name: str) -> ModuleType | None:
        module = importlib.import_module(f"{package.__name__}.{name}")
        return module if hasattr(module, "Settings") and hasattr(module, "connect") else None

    if kind in names and (found := driver(str(kind))):
        return found
    raise InputError(f"{place}.kind: {unknown('kind', kind, filter(driver, names))}")


def _explain(error: ValidationError, *prefix: str) -> str:
    return "; ".join(
        f"{'.'.join(map(str, [*prefix, *problem['loc']]))}: {problem['msg']}"
        for problem in error.errors()
    )
