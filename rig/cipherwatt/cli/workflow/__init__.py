"""The Python side of the Snakemake workflow: its settings and paths, and its jobs."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from cipherwatt import project
from cipherwatt.errors import InputError


def prepare_jobs() -> None:
    """Set the environment that every job inherits."""
    # Jobs already fill the cores, and their arrays are small.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if project.INSTALLED:
        # Compiling pandas in every job doubles the build's time, and site-packages is not ours.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ.setdefault("PYTHONPYCACHEPREFIX", str(project.cache_dir() / "bytecode"))


@contextmanager
def explained() -> Iterator[None]:
    """Snakemake would bury the message in a traceback, and catches SystemExit too."""
    try:
        yield
    except InputError as error:
        print(f"cipherwatt: {error}", file=sys.stderr, flush=True)
        os._exit(2)
