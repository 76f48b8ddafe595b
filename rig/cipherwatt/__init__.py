"""What cryptography costs an IoT device, in joules, time and bytes.

Supported are the command line, the Snakemake targets, the stored formats, `snakefile`, and what
docs/notebooks.md lists. Every other name is internal.
"""

from __future__ import annotations

import importlib
import sys
from importlib.machinery import ModuleSpec
from pathlib import Path


def snakefile() -> Path:
    """The workflow, for a project's own Snakefile to include."""
    from cipherwatt.base.project import SOURCE

    return SOURCE / "Snakefile"


class _ReleasedNames:
    """The last of the import system's finders, so `compat` loads only for a module that is gone."""

    @staticmethod
    def find_spec(name: str, *_: object) -> ModuleSpec | None:
        if not name.startswith(f"{__name__}.") or name == f"{__name__}.compat":
            return None
        spec: ModuleSpec | None = importlib.import_module(f"{__name__}.compat").find_spec(name)
        return spec


sys.meta_path.append(_ReleasedNames)
