"""The modules of earlier releases, for the projects that still import them.

Nothing imports this folder. Python asks `find_spec` for a module of ours that it cannot find, and
gets one that looks each name up where `moved` says that it is now.
"""

import importlib
import pkgutil
from functools import partial
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from cipherwatt.base.project import PACKAGE
from cipherwatt.compat.moved import MODULES, NAMES

_PREFIX = "cipherwatt."


def find_spec(name: str) -> ModuleSpec | None:
    known = _homes(name.removeprefix(_PREFIX))
    return ModuleSpec(name, _Forwarder(), is_package=True) if known else None


class _Forwarder(Loader):
    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = partial(_look_up, module.__name__.removeprefix(_PREFIX))


def _homes(old: str) -> list[str]:
    """Today's modules that hold an old one's names. A package's modules moved with it."""
    if old in MODULES:
        return MODULES[old].split()
    package, _, module = old.rpartition(".")
    paths = (
        PACKAGE.joinpath(*home.split("."), module) for home in (_homes(package) if package else ())
    )
    found = (path for path in paths if path.is_dir() or path.with_suffix(".py").is_file())
    return [".".join(path.relative_to(PACKAGE).parts) for path in found]


def _look_up(old: str, name: str) -> Any:
    if renamed := NAMES.get(f"{old}.{name}"):
        return pkgutil.resolve_name(_PREFIX + renamed)
    if not name.startswith("__"):
        if _homes(f"{old}.{name}"):
            return importlib.import_module(f"{_PREFIX}{old}.{name}")
        for home in _homes(old):
            if hasattr(module := importlib.import_module(_PREFIX + home), name):
                return getattr(module, name)
    raise AttributeError(f"module {_PREFIX + old!r} has no attribute {name!r}")
