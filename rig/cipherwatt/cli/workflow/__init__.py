"""The Python side of the Snakemake workflow: its settings and paths, and its jobs."""

import os
from contextlib import AbstractContextManager

from cipherwatt.base import project
from cipherwatt.cli import exit_on_input_error


def prepare_jobs() -> None:
    """Set the environment that every job inherits."""
    # Jobs already fill the cores, and their arrays are small.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if project.INSTALLED:
        # Compiling pandas in every job doubles the build's time, and site-packages is not ours.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ.setdefault("PYTHONPYCACHEPREFIX", str(project.cache_dir() / "bytecode"))


def stop_on_input_error() -> AbstractContextManager[None]:
    """End Snakemake with the message alone. It would add a traceback, and catch SystemExit."""
    return exit_on_input_error(os._exit)
