"""The command line. Each module of `commands` is one command, named after the module.

Only the command that is asked for is imported, so `--help` stays quick.
"""

import ast
import atexit
import gc
import importlib
import os
import pkgutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import typer

from cipherwatt.base.errors import InputError, explained, printable
from cipherwatt.cli import commands


def build_app(wanted: str | None = None) -> typer.Typer:
    """With the `wanted` command, or else with just the name and summary of each."""
    app = typer.Typer(
        name="cipherwatt",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )

    @app.callback()
    def cipherwatt() -> None:
        """What cryptography costs an IoT device, in joules, time and bytes."""

    modules = {each.name.rstrip("_"): each.name for each in pkgutil.iter_modules(commands.__path__)}
    for name in [wanted] if wanted in modules else modules:
        source = Path(commands.__path__[0], f"{modules[name]}.py").read_bytes()
        summary, command = ast.get_docstring(ast.parse(source)), lambda: None
        if name == wanted:
            command = importlib.import_module(f"{commands.__name__}.{modules[name]}").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name, help=summary)
        else:
            app.command(name, help=summary)(command)
    return app


def main() -> None:
    _start_and_stop_quickly()
    try:
        with exit_on_input_error():
            build_app(next((word for word in sys.argv[1:] if word != "--"), None))()
    except Exception:
        sys.excepthook(*sys.exc_info())
        sys.exit(os.EX_SOFTWARE)  # Python's own 1 would pass for a failed gate.


@contextmanager
def exit_on_input_error(leave: Callable[[int], object] = sys.exit) -> Iterator[None]:
    """What the user can put right gets a message and status 2, and no traceback."""
    try:
        yield
    except (InputError, OSError) as error:
        print(f"cipherwatt: {printable(explained(error))}", file=sys.stderr, flush=True)
        leave(2)


def _start_and_stop_quickly() -> None:
    """Cut what a short command spends on imports, the collector's passes over them, and exit."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    # Once glibc has freed a block this large, it reuses smaller ones instead of handing their
    # pages back and faulting them in again for each chunk of a trace. See mallopt(3).
    bytes(16 << 20)
