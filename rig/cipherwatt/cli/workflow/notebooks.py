"""Which notebooks a project builds, and what each one imports and reads."""

import ast
import json
import re
import sys
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from cipherwatt.base import project
from cipherwatt.base.errors import InputError
from cipherwatt.cli.workflow import code
from cipherwatt.runs.store import Run
from cipherwatt.studies.across.registry import recordings, registered
from cipherwatt.studies.model_error import READS

_SURFACE = r"cipherwatt\.(api\.\w+|(advise|studies\.[\w.]+)\.(analysis|claims|findings|plots).*)"
"""The imports that docs/notebooks.md promises. Through others, a notebook might read anything."""
_ALL_BUT_TIDY = ["published/*", "platforms", "radios"]
_TEMPLATE = "experiment"
_MAGIC = re.compile(r"^(\s*)[%!].*", re.MULTILINE)


class Notebook:
    def __init__(self, path: Path, name: str | None = None) -> None:
        self.path, self.name = path, name or path.stem
        try:
            document = json.loads(path.read_bytes())
            cells = ["".join(c["source"]) for c in document["cells"] if c["cell_type"] == "code"]
            own = document["metadata"].get("cipherwatt", {})
            self._declared: list[str] = own.get("reads", [])
            self.for_experiments = bool(own.get("experiment"))
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f"{path}: not a notebook ({error}). Mend or move it") from None
        self._tree = ast.Module([], [])
        for cell in cells:
            with suppress(SyntaxError):  # Papermill will say so, if the notebook is built.
                self._tree.body += ast.parse(_MAGIC.sub(r"\1pass", cell)).body
        self.imports = list(code.imports(self._tree))
        ours = [name for name in self.imports if name.partition(".")[0] == "cipherwatt"]
        self.keeps_to_the_surface = all(re.fullmatch(_SURFACE, name) for name in ours)

    @property
    def publishes(self) -> bool:
        """Whether to build it: not a scratch notebook, nor a copy with its original's name."""
        return bool({self.name, "*"} & set(self._studies("Report")))

    @property
    def reads(self) -> list[str]:
        """Its inputs, as `Study.reads` lists them, from its metadata, study and calls."""
        found = [*self._declared, *([] if self.keeps_to_the_surface else _ALL_BUT_TIDY)]
        for name in {self.name, *(() if self.for_experiments else self._studies("Report"))}:
            if study := registered().get(name):
                found += [name, f"published/{name}", *study.reads]
                found += [f"{name}@{variant}" for variant in study.variants]
            elif not self._declared:
                found.append(name)
        found += [*self._studies("read"), *self._studies("rows_with_cells", place=0)]
        found += [f"published/{name}" for name in self._studies("published")]
        found += [read for _ in self._calls("model_errors") for read in READS]
        found = [name if "/" in name or name in _ALL_BUT_TIDY else f"tidy/{name}" for name in found]
        every = [f"tidy/{name}" for name in recordings()] if "tidy/*" in found else []
        return sorted({*found, *every} - {"tidy/*"})

    def _calls(self, function: str) -> Iterator[ast.Call]:
        calls = (node for node in ast.walk(self._tree) if isinstance(node, ast.Call))
        return (call for call in calls if ast.unparse(call.func).split(".")[-1] == function)

    def _studies(self, function: str, place: int = 1) -> Iterator[str]:
        """The studies that a function is given, with `*` where only running would tell."""
        for call in self._calls(function):
            named = [keyword.value for keyword in call.keywords if keyword.arg == "study"]
            for argument in [*call.args[place : place + 1], *named]:
                yield str(argument.value) if isinstance(argument, ast.Constant) else "*"


def project_notebooks(runs: Collection[Run] = ()) -> dict[str, Notebook]:
    """The notebooks to build for a bench with these runs, in the paper's order.

    The shipped paper needs all the shipped ones, but a bench of own experiments has no such paper.
    """
    experiments = [run.manifest.study for run in runs if run.manifest.factors is not None]
    folders = [project.own_or_shipped("notebooks")]
    if not (project.root() / "paper").is_dir():
        folders.insert(0, project.SOURCE / "notebooks")
    paths = {path.stem: path for folder in folders for path in folder.glob("*.ipynb")}
    template = paths.get(_TEMPLATE, project.SOURCE / "notebooks" / f"{_TEMPLATE}.ipynb")
    if experiments and len(experiments) == len(runs):
        shipped = {path.stem for path in project.SOURCE.glob("notebooks/*.ipynb")}
        paths = {name: path for name, path in paths.items() if name not in shipped}
    paths = dict.fromkeys(experiments, template) | paths
    found = {}
    for name in dict.fromkeys([*(n for n in registered() if n in paths), *sorted(paths)]):
        if (notebook := Notebook(paths[name], name)).for_experiments and name not in experiments:
            continue
        if notebook.publishes:
            found[name] = notebook
        else:
            print(
                f"cipherwatt: {paths[name]} is not built: it opens no Report of its own name",
                file=sys.stderr,
            )
    return found
