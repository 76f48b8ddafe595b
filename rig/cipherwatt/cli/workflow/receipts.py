"""A finished job's receipt: a digest of its sources, and one of each file that it wrote.

Snakemake does not look inside a folder that a rule makes, and knows nothing of a job once
`.snakemake` is gone. A receipt tells in both cases whether the job's outputs still stand.
"""

import hashlib
import json
import os
from collections.abc import Iterable
from pathlib import Path

_NOT_CONTENT = (".snakemake_timestamp", ".ipynb_checkpoints", "__pycache__")


def files_in(*places: Path) -> list[Path]:
    paths = (path for place in places for path in (place, *place.rglob("*")))
    return sorted(p for p in paths if p.is_file() and set(p.parts[-2:]).isdisjoint(_NOT_CONTENT))


def digest(*parts: object) -> str:
    """Of the name and content of each file among the parts, and of the text of the others."""
    total = hashlib.sha256()
    for part in parts:
        if isinstance(part, Path):
            with part.open("rb") as file:  # A raw file may be larger than the memory.
                part = part.name, hashlib.file_digest(file, "sha256").hexdigest()
        total.update(repr(part).encode())
    return total.hexdigest()[:16]


def write_receipt(path: Path, sources: str, outputs: Iterable[Path]) -> None:
    names = (os.path.relpath(output, path.parent) for output in outputs)
    made = {name: digest(*files_in(path.parent / name)) for name in names}
    path.write_text(json.dumps({"sources": sources, "outputs": made}, indent=1))


def still_stands(path: Path, sources: str) -> bool:
    try:
        receipt = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return False
    outputs = receipt["outputs"].items()
    intact = all(digest(*files_in(path.parent / name)) == made for name, made in outputs)
    return intact and receipt["sources"] == sources
