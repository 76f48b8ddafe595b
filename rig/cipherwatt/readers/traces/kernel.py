"""Rows of plain decimal numbers, parsed by kernel.c several times as fast as by Arrow."""

import ctypes
import subprocess
from ctypes import c_bool, c_char, c_char_p, c_size_t, c_ssize_t, c_void_p
from functools import cache
from pathlib import Path

import numpy as np

from cipherwatt.base.native import load_library
from cipherwatt.readers.traces.model import Floats
from cipherwatt.readers.traces.row_shape import RowShape


@cache
def library() -> ctypes.CDLL | None:
    """None without gcc or a cache to write to. That costs only speed."""
    try:
        loaded = load_library(Path(__file__).with_suffix(".c"), _run)
    except (OSError, subprocess.CalledProcessError):
        return None
    loaded.count_rows.argtypes = c_char_p, c_size_t
    loaded.count_rows.restype = c_ssize_t
    loaded.parse_rows.argtypes = c_char_p, c_size_t, c_char, c_char, c_void_p, c_size_t
    loaded.parse_rows.restype = c_bool
    return loaded


class KernelParser:
    def __init__(self, loaded: ctypes.CDLL, shape: RowShape) -> None:
        self._library, self._width, self._wanted = loaded, shape.width, shape.wanted
        self._marks = shape.separator.encode(), shape.decimal.encode()

    def __call__(self, block: bytes) -> dict[int, Floats] | None:
        """The wanted columns by their index, or None if a row is not plain."""
        rows = self._library.count_rows(block, len(block))
        if rows < 0:
            return None
        columns = {index: np.empty(rows) for index in self._wanted}
        addresses = (c_void_p * self._width)()
        for index, column in columns.items():
            addresses[index] = column.ctypes.data
        plain = self._library.parse_rows(block, rows, *self._marks, addresses, self._width)
        return columns if plain else None


def _run(*command: str | Path) -> None:
    subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=True)
