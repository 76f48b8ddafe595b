"""Finding the studies: every folder of `studies` whose `__init__.py` has a `STUDY`."""

import importlib
import pkgutil
from functools import cache

from cipherwatt import studies
from cipherwatt.base.errors import InputError
from cipherwatt.base.names import study_of, unknown
from cipherwatt.studies import Study, Variant


@cache
def registered() -> dict[str, Study]:
    """By name, in the order of the paper."""
    folders = [found.name for found in pkgutil.iter_modules(studies.__path__) if found.ispkg]
    packages = {name: importlib.import_module(f"cipherwatt.studies.{name}") for name in folders}
    found = {name: package.STUDY for name, package in packages.items() if hasattr(package, "STUDY")}
    return dict(sorted(found.items(), key=lambda entry: entry[1].order))


def recordings() -> dict[str, Study | Variant]:
    """All that a bench can record: each study, and then its variants."""
    found: dict[str, Study | Variant] = {}
    for name, study in registered().items():
        found |= {name: study} | {f"{name}@{key}": own for key, own in study.variants.items()}
    return found


def find_study(name: str) -> Study:
    """A study by its own name, or by a variant's."""
    if name not in recordings():
        raise InputError(unknown("study", name, recordings()))
    return registered()[study_of(name)]
