"""Checks a bench before hours are spent recording on it. It flashes and installs nothing."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack

from cipherwatt.base import project
from cipherwatt.base.errors import InputError, TrialError
from cipherwatt.lab.bench import Bench
from cipherwatt.lab.doctor import hosts, meters
from cipherwatt.lab.finding import Finding, Findings
from cipherwatt.lab.rig import Rig
from cipherwatt.lab.targets.host import Host
from cipherwatt.runs.writer import locked


def examine(
    bench: Bench, check_study: Callable[[Bench, str, Mapping[str, Host]], Findings]
) -> Iterator[tuple[str, Finding]]:
    """Each finding, with the key in the bench file that it is about."""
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
            yield from _about(f"studies.{name}", "set-up", check_study(bench, name, reached))


def _target(rig: Rig, name: str, reached: dict[str, Host]) -> Findings:
    driver, settings = rig.bench.part("targets", name)
    if hasattr(driver, "check_instead"):
        yield from driver.check_instead(settings)
        return
    if hasattr(driver, "check_settings"):
        yield from driver.check_settings(settings)
    target = rig.part("targets", name)
    if isinstance(target, Host):
        others = list(reached.values())
        reached[name] = target
        yield from hosts.check(target, others)
    if hasattr(driver, "check_connected"):
        yield from driver.check_connected(target)


def _about(part: str, check: str, findings: Findings) -> Iterator[tuple[str, Finding]]:
    """A part's findings. If it breaks down, that is one more, and the others are still checked."""
    try:
        for finding in findings:
            yield part, finding
    except (InputError, TrialError) as error:
        yield part, Finding(check, "fail", str(error))
