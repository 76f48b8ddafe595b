"""The settings that `--config` accepts, and the folder of results that they name."""

import os
from collections.abc import Iterable, Mapping
from datetime import date
from pathlib import Path
from typing import Any, Self

import yaml
from pydantic import BaseModel, ConfigDict, PositiveInt, ValidationError

from cipherwatt.base import project
from cipherwatt.base.errors import InputError
from cipherwatt.base.names import unknown
from cipherwatt.base.schema import Name, RecordingName, problems
from cipherwatt.cli.workflow import stop_on_input_error
from cipherwatt.lab.bench import bench_files
from cipherwatt.runs.format import GRIDS
from cipherwatt.runs.plan import Grid
from cipherwatt.studies.across.registry import recordings


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    bench: Name = "reference"
    study: RecordingName | None = None
    grid: Grid = "standard"
    run: Name | None = None
    shards: PositiveInt = os.cpu_count() or 1
    profile: str | None = None

    @classmethod
    def from_config(cls, config: Mapping[str, Any]) -> Self:
        imported = [folder.name for folder in project.root().glob("data/raw/*/")]
        choices = {"bench": {*bench_files(), *imported}, "study": recordings(), "grid": GRIDS}
        with stop_on_input_error():
            for key, value in config.items():
                if key not in cls.model_fields:
                    raise InputError(f"--config: {unknown('setting', key, cls.model_fields)}")
                if key in choices and value is not None and str(value) not in choices[key]:
                    raise InputError(f"--config {key}: {unknown(key, str(value), choices[key])}")
            try:
                return cls.model_validate(config)
            except ValidationError as error:
                raise InputError(f"--config {problems(error)}") from None

    def result(self, name: str) -> str:
        return short_path(project.results_dir(self.bench) / name)


def short_path(path: Path) -> str:
    """The path, relative where possible, so that a moved checkout is not rebuilt."""
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def as_typed(
    config: Mapping[str, Any], files: Iterable[Path], words: Iterable[str]
) -> dict[str, Any]:
    """`config`, with the text that Snakemake took for a number: `run=007` is no 7.

    It was read from the `files` of `--configfile`, and then the `words` of `--config`.
    """
    typed: dict[str, Any] = {}
    for file in files:
        typed |= yaml.load(Path(file).read_bytes(), yaml.BaseLoader) or {}
    typed |= {key: text for key, _, text in (word.partition("=") for word in words)}
    return {
        k: typed.get(k, v) if isinstance(v, int | float | date) else v for k, v in config.items()
    }
