"""What earlier releases left with their users: tests/fixtures/releases/README.md describes it."""

import json
import tarfile

import typer

from cipherwatt.cli import build_app
from support.checkout import ROOT

FOLDER = ROOT / "tests" / "fixtures" / "releases"
RELEASES = sorted(path.stem for path in FOLDER.glob("*.json"))


def unpack_project(release, folder):
    with tarfile.open(FOLDER / f"{release}.tar.gz") as archive:
        archive.extractall(folder, filter="data")
    return folder


def interface(release):
    return json.loads((FOLDER / f"{release}.json").read_text())


def corrected(release):
    """The tables whose values were wrong in that release."""
    lines = (FOLDER / f"{release}.corrected").read_text().splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def flags(line):
    """Today's spellings of a command's options, and the places of its arguments."""
    command = typer.main.get_command(build_app(line.split()[0]))
    for word in line.split():
        command = command.commands[word]
    options = [flag for param in command.params for flag in param.opts if flag.startswith("-")]
    arguments = [param for param in command.params if not param.opts[0].startswith("-")]
    return [*options, *(f"argument {n}" for n in range(1, len(arguments) + 1))]


def key_paths(value, prefix=""):
    """Every key of a JSON document, such as `options.name`. A list's items share their paths."""
    if isinstance(value, list):
        return {path for item in value for path in key_paths(item, prefix)}
    if not isinstance(value, dict):
        return set()
    inner = (key_paths(item, f"{prefix}{key}.") for key, item in value.items())
    return {prefix + key for key in value}.union(*inner)
