"""A meter whose sensors are on this machine."""

from collections.abc import Callable, Collection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from cipherwatt.errors import InputError, TrialError
from cipherwatt.meters.clock import Clock
from cipherwatt.meters.sampling import Recording, Sensors
from cipherwatt.names import unknown

if TYPE_CHECKING:
    from cipherwatt.rig import Rig


def require_targets(watched: Collection[str], rig: "Rig") -> None:
    """The samples of a misspelt target would be dropped in silence."""
    place = f"bench {rig.bench.name}: meters"
    if not watched:
        raise InputError(f"{place}: a meter watches nothing; name a target")
    for name in watched:
        if name not in rig.bench.targets:
            raise InputError(f"{place}: {unknown('target', name, rig.bench.targets)}")


class LocalMeter:
    def __init__(self, open_sensors: Callable[[], Sensors]) -> None:
        self._open_sensors = open_sensors
        self._window: tuple[Recording, TemporaryDirectory[str]] | None = None

    def start(self) -> None:
        self.close()
        folder = TemporaryDirectory(prefix="cipherwatt-samples-")
        try:
            self._window = Recording(self._open_sensors(), Path(folder.name), Clock()), folder
        finally:
            if not self._window:
                folder.cleanup()

    def stop(self) -> dict[str, bytes]:
        if not self._window:
            raise TrialError("the meter has no open window")
        recording, folder = self._window
        try:
            recording.finish()
            return {file.stem: file.read_bytes() for file in sorted(Path(folder.name).iterdir())}
        finally:
            self.close()

    def close(self) -> None:
        """Drops a window that is still open."""
        if self._window:
            (recording, folder), self._window = self._window, None
            recording.abandon()
            folder.cleanup()
