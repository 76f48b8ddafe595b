"""A bench, connected for one study: its targets by role, and its meters as one."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from cipherwatt.bench import Bench, Family
from cipherwatt.errors import InputError, TrialError
from cipherwatt.meters.base import Meter
from cipherwatt.names import unknown


class Rig(ExitStack):
    """Connects each part on first use, and disconnects them all in reverse order on exit."""

    def __init__(self, bench: Bench, study: str) -> None:
        super().__init__()
        self.bench = bench
        self.study = study
        self.roles = bench.studies[study].targets
        self.meter_names = bench.studies[study].meters
        self._parts: dict[tuple[Family, str], Any] = {}

    def part(self, family: Family, name: str) -> Any:
        """A target or meter by its name in the bench file."""
        if (family, name) not in self._parts:
            if name not in (known := getattr(self.bench, family)):
                raise InputError(f"bench {self.bench.name}: {unknown(family[:-1], name, known)}")
            driver, settings = self.bench.part(family, name)
            self._parts[family, name] = self.enter_context(driver.connect(settings, self))
        return self._parts[family, name]

    def target(self, role: str, kind: type = object) -> Any:
        """The target in a role, which must be of the `kind` that the study can drive."""
        place = f"bench {self.bench.name}: studies.{self.study}.targets"
        if role not in self.roles:
            raise InputError(f"{place} needs a target in the role {role!r}")
        target = self.part("targets", self.roles[role])
        if not isinstance(target, kind):
            raise InputError(f"{place}.{role}: {self.roles[role]!r} is not a {kind.__name__}")
        return target

    def meters(self) -> dict[str, Meter]:
        return {name: self.part("meters", name) for name in self.meter_names}

    @contextmanager
    def metered(self) -> Iterator[dict[str, bytes]]:
        """Run the block under every meter. Afterwards the dict holds the sample attachments."""
        meters = self.meters()
        attachments: dict[str, bytes] = {}
        running: list[str] = []
        try:
            for name, meter in meters.items():
                meter.start()
                running.append(name)
            yield attachments
            while running:
                name = running.pop()
                files = meters[name].stop()
                for role, target in self.roles.items():
                    if target in files:
                        attachments[f"samples.{name}.{role}.csv"] = files[target]
        finally:
            for name in running:
                with suppress(TrialError):
                    meters[name].stop()
