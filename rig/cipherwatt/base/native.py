"""A C file of the package as a library, compiled into the cache on first use.

So the package itself stays pure Python, and installs without a compiler.
"""

import ctypes
import hashlib
import platform
import tempfile
from collections.abc import Callable
from pathlib import Path

from cipherwatt.base import project

_GCC = ("gcc", "-O3", "-Wall", "-Wextra", "-Werror", "-shared", "-fPIC")


def load_library(source: Path, run: Callable[..., object]) -> ctypes.CDLL:
    """`run` takes the words of the compiler's command, and raises if that fails."""
    # The nodes of a cluster may share a cache and not a processor.
    digest = hashlib.sha256(source.read_bytes()).hexdigest()[:16]
    name = f"{source.stem}-{digest}-{platform.machine()}.so"
    library = project.cache_dir().resolve() / source.parent.name / name
    if not library.exists():
        library.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=library.parent) as scratch:
            draft = Path(scratch, name)
            run(*_GCC, source, "-o", draft)
            draft.rename(library)
    return ctypes.CDLL(str(library))
