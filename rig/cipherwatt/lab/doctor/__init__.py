"""Checks a bench before hours are spent recording on it. It flashes and installs nothing."""

from collections.abc import Iterator
from contextlib import ExitStack

from cipherwatt import project
from cipherwatt.bench import Bench
from cipherwatt.doctor import devices, hosts, meters, studies
from cipherwatt.doctor.finding import Finding, Findings
from cipherwatt.errors import InputError, TrialError
from cipherwatt.rig import Rig
from cipherwatt.runs.writer import locked
from cipherwatt.targets.host import Host

Report = Iterator[tuple[str, Finding]]
"""Each finding, with the key in the bench file that it is about."""


def examine(bench: Bench) -> Report:
    if not bench.studies:
        raise InputError(f"bench {bench.name} has no `studies`, so there is nothing to check")
    with ExitStack() as stack:
        # A check would load the boards of a running recording, and take its meter's window.
        if (runs := project.raw_dir(bench.name)).is_dir():
            stack.enter_context(locked(runs, f"bench {bench.name} is busy"))
        rig = stack.enter_context(Rig(bench, next(iter(bench.studies))))
        reached: dict[str, Host] = {}
        for name in bench.targets:
            yield from _about(f"targets.{name}", "reachable", _target(rig, name, reached))
        for name in bench.meters:
            yield from _about(f"meters.{name}", "sensors", meters.check(rig, name, reached))
        for name in bench.studies:
            yield from _about(f"studies.{name}", "set-up", studies.check(bench, name, reached))


def _target(rig: Rig, name: str, reached: dict[str, Host]) -> Findings:
    _, settings = rig.bench.part("targets", name)
    if check := devices.BEFORE_CONNECTING.get(rig.bench.targets[name]["kind"]):
        yield from check(settings)
    target = rig.part("targets", name)
    if isinstance(target, Host):
        others = list(reached.values())
        reached[name] = target
        yield from hosts.check(target, others)
    yield from devices.check_connected(target)


def _about(part: str, check: str, findings: Findings) -> Report:
    """A part that breaks down is one more finding, and the others are still checked."""
    try:
        for finding in findings:
            yield part, finding
    except (InputError, TrialError) as error:
        yield part, Finding(check, "fail", str(error))
