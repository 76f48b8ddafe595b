"""The meter host's windows on disk: `<name>.part/` until finished, then `<name>/`."""

from __future__ import annotations

import os
import shutil
import threading
from pathlib import Path
from typing import BinaryIO

from cipherwatt.base.errors import InputError, TrialError
from cipherwatt.base.names import check_name
from cipherwatt.lab.meters import ina_driver
from cipherwatt.lab.meters.clock import Clock
from cipherwatt.lab.meters.sampling import Recording


class Windows:
    """Starting, stopping and deleting can each be repeated, since an answer may get lost."""

    def __init__(self, folder: Path, clock: Clock) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.clock = folder, clock
        self._open: dict[str, Recording] = {}  # At most one: they would share the bus.
        self._settings: ina_driver.Settings | None = None
        self._lock = threading.Lock()

    def start(self, name: str, settings: ina_driver.Settings) -> None:
        """A window that is still open has lost its client, and gives way to one that can start."""
        finished, unfinished = self._folders(name)
        for target in settings.sensors:
            check_name("target", target)
        with self._lock:
            if name in self._open:
                if settings != self._settings:
                    raise TrialError(f"the window {name} is open with other settings")
                return
            if finished.exists() or unfinished.exists():
                raise InputError(f"the window {name} exists; delete it, or choose another name")
            if self._open:
                with ina_driver.open_sensors(settings):  # Finds each sensor, or raises.
                    self.close()
            self._settings = settings
            unfinished.mkdir()
            try:
                self._open[name] = Recording(
                    ina_driver.open_sensors(settings), unfinished, self.clock
                )
            except Exception:
                shutil.rmtree(unfinished)
                raise

    def stop(self, name: str) -> list[str]:
        """Returns the targets that can be fetched."""
        finished, unfinished = self._folders(name)
        with self._lock:
            if name in self._open:
                self._open.pop(name).finish()
                _sync(unfinished)
                unfinished.rename(finished)
                _sync(self.folder)
            if unfinished.exists():
                raise TrialError(
                    f"the window {name} was cut short by a failure, a restart or a newer window; "
                    f"its samples so far are in {unfinished}"
                )
            return sorted(file.stem for file in finished.iterdir())

    def samples(self, name: str, target: str) -> BinaryIO:
        finished, _ = self._folders(name)
        return (finished / f"{check_name('target', target)}.csv").open("rb")

    def delete(self, name: str) -> None:
        with self._lock:
            if name in self._open:
                self.close()
            for folder in filter(Path.exists, self._folders(name)):
                shutil.rmtree(folder)

    def close(self) -> None:
        while self._open:
            self._open.popitem()[1].abandon()

    def _folders(self, name: str) -> tuple[Path, Path]:
        return self.folder / check_name("window", name), self.folder / f"{name}.part"


def _sync(folder: Path) -> None:
    """A name survives a power cut only once its folder is on disk."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
