"""A bench, connected for one study: its targets by role, and its meters as one."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from typing import Any

from cipherwatt.base.errors import InputError, TrialError
from cipherwatt.base.names import unknown
from cipherwatt.lab.bench import Bench, Family
from cipherwatt.lab.meters.base import Meter
from cipherwatt.runs.plan import Equipment

_SUFFIXES = {"samples": "csv", "counts": "json"}
_MOST_PEERS = 32


class Rig(ExitStack):
    """Connects each part on first use, and disconnects them all in reverse order on exit."""

    def __init__(self, bench: Bench, study: str) -> None:
        super().__init__()
        self.bench = bench
        self.study = study
        self.roles = bench.studies[study].targets
        self.meter_names = bench.studies[study].meters
        self._parts: dict[tuple[Family, str], Any] = {}

    @cached_property
    def equipment(self) -> Equipment:
        return self.bench.equipment(self.study)

    @cached_property
    def _file_kinds(self) -> dict[str, str]:
        return {name: self.bench.part("meters", name)[0].KIND.writes for name in self.meter_names}

    def pinned_tools(self) -> dict[str, str]:
        """What the study's targets bring themselves, whatever the study."""
        drivers = (self.bench.part("targets", name)[0] for name in self.roles.values())
        lists = (driver.pinned_tools() for driver in drivers if hasattr(driver, "pinned_tools"))
        return {name: version for tools in lists for name, version in tools.items()}

    def part(self, family: Family, name: str) -> Any:
        """A target or meter by its name in the bench file."""
        if (family, name) not in self._parts:
            if name not in (known := getattr(self.bench, family)):
                raise InputError(f"bench {self.bench.name}: {unknown(family[:-1], name, known)}")
            driver, settings = self.bench.part(family, name)
            if family == "targets":
                self._check_peers(name)
            self._parts[family, name] = self.enter_context(driver.connect(settings, self))
        return self._parts[family, name]

    def target(self, role: str, kind: type = object) -> Any:
        """The target in a role, which must be of the `kind` that the study can drive."""
        self.equipment.require(role)
        target = self.part("targets", self.roles[role])
        if not isinstance(target, kind):
            place = f"{self.equipment.place}.{role}"
            raise InputError(f"{place}: {self.roles[role]!r} is not a {kind.__name__}")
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
                kind = self._file_kinds[name]
                for role, target in self.roles.items():
                    if target in files:
                        attachments[f"{kind}.{name}.{role}.{_SUFFIXES[kind]}"] = files[target]
        finally:
            for name in running:
                with suppress(TrialError):
                    meters[name].stop()

    def _check_peers(self, name: str) -> None:
        """A target connects its peer first, so the line of peers must end."""
        peer: object = name
        for _ in range(_MOST_PEERS):
            if not (peer := self.bench.targets.get(str(peer), {}).get("peer")):
                return
        raise InputError(
            f"bench {self.bench.name}: targets.{name}.peer: the peers lead round in a circle. "
            "Give `peer` to one target of a pair only, and name the other there"
        )
