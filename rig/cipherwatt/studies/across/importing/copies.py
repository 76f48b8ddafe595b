"""Whether new files show the same stretch of time as a repeat that is stored already."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cipherwatt.analysis.energy import Window
from cipherwatt.base.errors import InputError
from cipherwatt.readers.captures import Connection
from cipherwatt.readers.traces import Options
from cipherwatt.runs.imported import UserFile

_TELLING_LEVELS = 16
"""Two recordings can share a flat or a square stretch, but not one with this many values."""
_LEAST_SAMPLES = 64


@dataclass(frozen=True)
class Stretch:
    """The samples of a trace in a window."""

    file: UserFile
    options: Options
    digest: bytes
    """Of the whole trace's samples, however the file spells them."""
    part: tuple[float, float]
    """The window as shares of the whole trace, which no unit or rate changes."""
    signal: NDArray[np.float32]


def read_stretch(file: UserFile, options: Options, window: Window) -> Stretch:
    columns = {name: hashlib.sha256() for name in ("time_s", "current_a", "voltage_v", "power_w")}
    signal, first_s, last_s = [], np.inf, -np.inf
    with file.trace(options) as trace:
        for chunk in trace:
            for name, digest in columns.items():
                if (values := getattr(chunk, name)) is not None:
                    digest.update(values.round(9) if name == "time_s" else values.astype("f4"))
            first_s = np.fmin.reduce(chunk.time_s, initial=first_s)
            last_s = np.fmax.reduce(chunk.time_s, initial=last_s)
            inside = chunk[(window[0] <= chunk.time_s) & (chunk.time_s <= window[1])]
            drawn = inside.power_w if inside.current_a is None else inside.current_a
            signal.append(np.asarray(drawn, np.float32))
    start, end = np.interp(window, (first_s, last_s), (0, 1))
    whole = b"".join(digest.digest() for digest in columns.values())
    return Stretch(file, options, whole, (start, end), np.concatenate(signal))


def overlaps(new: Stretch, old: Stretch) -> bool:
    if new.digest == old.digest or _same_but_for_options(new, old):
        return min(new.part[1], old.part[1]) - max(new.part[0], old.part[0]) > 1e-9
    return _starts_in(new.signal, old.signal) or _starts_in(old.signal, new.signal)


def share_connections(new: Sequence[Connection], old: Sequence[Connection]) -> bool:
    """By their Unix times. Wireshark's CSV has none, and there a few may agree by chance."""
    dated = all(connection.start_epoch_s for connection in (*new, *old))
    ours, theirs = (
        {(c.client, c.server, f"{c.start_epoch_s if dated else c.duration_s:.5f}") for c in side}
        for side in (new, old)
    )
    return len(ours & theirs) > (0 if dated else min(len(ours), len(theirs)) / 2)


def _same_but_for_options(new: Stretch, old: Stretch) -> bool:
    if new.options == old.options:
        return False
    try:
        return read_stretch(new.file, old.options, (0, 0)).digest == old.digest
    except InputError:
        return False


def _starts_in(part: NDArray[np.float32], whole: NDArray[np.float32]) -> bool:
    """Finds a cut that was exported again, on any time axis."""
    firsts = np.sort(np.unique(part, return_index=True)[1])
    if len(firsts) < _TELLING_LEVELS:
        return False
    opening = part[: max(firsts[_TELLING_LEVELS - 1] + 1, _LEAST_SAMPLES)]
    if (found := whole.tobytes().find(opening.tobytes())) < 0:
        return False
    rest = whole[found // whole.itemsize :][: len(part)]
    return bool(np.allclose(rest, part[: len(rest)], rtol=1e-6, atol=0, equal_nan=True))
