"""Whether a repeat shows the same stretch of time as another."""

import hashlib
import mmap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from cipherwatt.analysis.method import Method
from cipherwatt.base.errors import InputError
from cipherwatt.readers.captures import Connection
from cipherwatt.readers.traces import open_trace
from cipherwatt.runs.imported import Shelf, UserFile
from cipherwatt.studies.across.importing.repeat import Repeat

_TELLING_LEVELS = 16
"""Two recordings can share a flat or a square stretch, but not one with this many values."""
_LEAST_SAMPLES, _MOST_SAMPLES = 64, 1 << 20


@dataclass(frozen=True)
class _Stretch:
    """The samples of a trace in a window."""

    digest: bytes
    """Of the whole trace's samples, however the file spells them."""
    part: tuple[float, float]
    """The window as shares of the whole trace, which no unit or rate changes."""
    signal: Path
    """On disk, so that a long sheet of long traces fits."""

    @cached_property
    def opening(self) -> bytes | None:
        """The first samples, as many as it takes to tell them from any others."""
        values = np.fromfile(self.signal, np.float32, _MOST_SAMPLES)
        firsts = np.sort(np.unique(values, return_index=True)[1])
        if len(firsts) < _TELLING_LEVELS:
            return None
        return values[: max(firsts[_TELLING_LEVELS - 1] + 1, _LEAST_SAMPLES)].tobytes()

    def starts_in(self, other: "_Stretch") -> bool:
        """Finds a cut that was exported again, on any time axis."""
        if not (self.opening and other.opening):
            return False
        with (
            other.signal.open("rb") as file,
            mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as whole,
        ):
            if (found := whole.find(self.opening)) < 0:
                return False
        ours, theirs = _mapped(self.signal), _mapped(other.signal)[found // 4 :]
        shared = min(len(ours), len(theirs), _MOST_SAMPLES)
        return bool(np.allclose(ours[:shared], theirs[:shared], 1e-6, 0, equal_nan=True))


class Copies:
    def __init__(self, shelf: Shelf) -> None:
        self._shelf = shelf
        self._read: dict[tuple[str, str], _Stretch] = {}

    def shared_samples(self, new: Repeat, old: Repeat) -> Iterator[tuple[UserFile, UserFile]]:
        for file, earlier in product(new.traces, old.traces):
            ours, theirs = self._stretch(file, new.method), self._stretch(earlier, old.method)
            if theirs.digest in (ours.digest, self._read_alike(file, new.method, old.method)):
                if min(ours.part[1], theirs.part[1]) - max(ours.part[0], theirs.part[0]) > 1e-9:
                    yield file, earlier
            elif new.cell == old.cell and (ours.starts_in(theirs) or theirs.starts_in(ours)):
                yield file, earlier

    def _read_alike(self, file: UserFile, own: Method, other: Method) -> bytes | None:
        """Its digest with the other's units, rate and voltage. Another channel is no copy."""
        options = replace(other.options, columns=own.options.columns, select=own.options.select)
        try:
            return self._stretch(file, replace(own, options=options)).digest
        except InputError:
            return None

    def _stretch(self, file: UserFile, method: Method) -> _Stretch:
        method = Method(replace(method.options, marker=None), method.window)
        if (key := (file.digest, method.to_json())) not in self._read:
            self._read[key] = _read_stretch(file, method, self._shelf.new_path())
        return self._read[key]


def share_connections(new: Sequence[Connection], old: Sequence[Connection]) -> bool:
    """By their Unix times. Wireshark's CSV has none, and there a few may agree by chance."""
    dated = all(connection.start_epoch_s for connection in (*new, *old))
    ours, theirs = (
        {(c.client, c.server, f"{c.start_epoch_s if dated else c.duration_s:.5f}") for c in side}
        for side in (new, old)
    )
    return len(ours & theirs) > (0 if dated else min(len(ours), len(theirs)) / 2)


def _read_stretch(file: UserFile, method: Method, signal: Path) -> _Stretch:
    columns = {name: hashlib.sha256() for name in ("time_s", "current_a", "voltage_v", "power_w")}
    (start_s, end_s), first_s, last_s = method.window, np.inf, -np.inf
    with signal.open("wb") as kept:
        for chunk in open_trace(file.source(), method.options):
            for name, digest in columns.items():
                if (values := getattr(chunk, name)) is not None:
                    digest.update(values.round(9) if name == "time_s" else values.astype("f4"))
            first_s = np.fmin.reduce(chunk.time_s, initial=first_s)
            last_s = np.fmax.reduce(chunk.time_s, initial=last_s)
            inside = chunk[(start_s <= chunk.time_s) & (chunk.time_s <= end_s)]
            drawn = inside.power_w if inside.current_a is None else inside.current_a
            np.asarray(drawn, np.float32).tofile(kept)
    start, end = np.interp(method.window, (first_s, last_s), (0, 1))
    return _Stretch(b"".join(each.digest() for each in columns.values()), (start, end), signal)


def _mapped(signal: Path) -> NDArray[np.float32]:
    return np.memmap(signal, np.float32, "r")
