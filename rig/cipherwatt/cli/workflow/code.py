"""The code that a job runs: the modules that it imports, and all that those import.

Modules are read, not run. Comments, docstrings and layout do not count.
"""

import ast
import importlib.metadata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from cipherwatt.base.project import PACKAGE
from cipherwatt.cli.workflow.receipts import digest

_OURS = PACKAGE.name


def code_digest(modules: Iterable[str]) -> str:
    """A digest of the modules' code, their packages' data files and the libraries' versions."""
    names = reached(modules)
    sources = [path for name in names if (path := source_of(name))]
    packages = [path.parent for path in sources if path.name == "__init__.py"]
    data = [
        f for p in packages for f in sorted(p.glob("[!.]*.*")) if f.suffix != ".py" and f.is_file()
    ]
    libraries = sorted({name.partition(".")[0] for name in names} - {_OURS})
    return digest(*(_read(path)[0] for path in sources), *data, *map(_version, libraries))


def reached(modules: Iterable[str]) -> list[str]:
    found, waiting = set(), list(modules)
    while waiting:
        if (name := waiting.pop()) and name not in found:
            found.add(name)
            waiting.append(name.rpartition(".")[0])
            waiting += _read(path)[1] if (path := source_of(name)) else []
    return sorted(found)


def every_module() -> list[str]:
    paths = (path.relative_to(PACKAGE.parent) for path in PACKAGE.rglob("*.py"))
    return [".".join(path.with_suffix("").parts).removesuffix(".__init__") for path in paths]


def source_of(module: str) -> Path | None:
    """The file of one of our modules, or None for any other name."""
    stem = PACKAGE.parent.joinpath(*module.split("."))
    paths = (stem / "__init__.py", stem.with_suffix(".py")) if stem.is_relative_to(PACKAGE) else ()
    return next((path for path in paths if path.is_file()), None)


def imports(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        match node:
            case ast.Import(names):
                yield from (alias.name for alias in names)
            case ast.ImportFrom(str(module), names):
                yield from (f"{module}.{alias.name}" for alias in names)
            # Such as f"cipherwatt.studies.{name}.claims", which may be any package's.
            case ast.JoinedStr([ast.Constant(str(head)), _, *tail]) if head.startswith(f"{_OURS}."):
                rest = "".join(str(part.value) for part in tail if isinstance(part, ast.Constant))
                packages = PACKAGE.parent.joinpath(*head.split(".")).glob("*/__init__.py")
                yield from (f"{head}{path.parent.name}{rest}" for path in packages)


@cache
def _read(path: Path) -> tuple[str, list[str]]:
    """A module's syntax, and what it imports."""
    tree = ast.parse(path.read_bytes())
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            node.body = [statement for statement in node.body if not _is_docstring(statement)]
    return ast.dump(tree), list(imports(tree))


def _is_docstring(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


@cache
def _version(library: str) -> str | None:
    with suppress(importlib.metadata.PackageNotFoundError):
        return importlib.metadata.version(library)
    return None
