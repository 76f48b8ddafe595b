"""Compiling the paper. Results reach Typst as JSON, so a user's text can never become markup."""

import json
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import typst

from cipherwatt.base import project


def write_paper(results: Mapping[str, Any], folder: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        # Typst reads only below one root, so the source and the figures meet in a copy.
        root = Path(scratch)
        shutil.copytree(project.own_or_shipped("paper"), root, dirs_exist_ok=True)
        shutil.copytree(folder / "figures", root / "figures")
        (root / "results.json").write_text(json.dumps(results))
        pdf = typst.compile(str(root / "main.typ"), ignore_system_fonts=True, timestamp=0)
    (folder / "paper.pdf").write_bytes(pdf)
