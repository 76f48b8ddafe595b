"""A meter whose sensors are on this machine."""

from collections.abc import Callable, Collection
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from cipherwatt.base.errors import InputError, TrialError
from cipherwatt.base.names import unknown
from cipherwatt.lab.meters.clock import Clock
from cipherwatt.lab.meters.sampling import Recording, Sensors

if TYPE_CHECKING:
    from cipherwatt.lab.rig import Rig


def require_targets(watched: Collection[str], rig: "Rig") -> None:
    """The samples of a misspelt target would be dropped in silence."""
    place = f"bench {rig.bench.name}: meters"
    if not watched:
        raise InputError(f"{place}: a meter watches nothing; name a target")
    for name in watched:
        if name not in rig.bench.targets:
            raise InputError(f"{place}: {unknown('target', name, rig.bench.targets)}")


def connector(
    open_sensors: Callable[[Any], Sensors],
) -> "Callable[[Any, Rig], closing[LocalMeter]]":
    """A driver's `connect`, from its way of opening the sensors that its settings name."""

    def connect(settings: Any, rig: "Rig") -> "closing[LocalMeter]":
        require_targets(settings.watches, rig)
        return closing(LocalMeter(lambda: open_sensors(settings)))

    return connect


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
