"""What must be the same for two trials to be pooled in one run."""

from collections.abc import Iterator
from typing import Any

from cipherwatt.runs.format import Manifest

_OF_TIMED_TRIALS = {"processor": "cpu", "CPU governor": "governor"}
"""A count is the same on any node of a cluster."""


def bench_difference(old: Manifest, new: Manifest) -> str | None:
    """The first thing that the bench file, with the defaults that it leaves, now says otherwise."""
    return _first(_of_bench(old, new))


def difference(old: Manifest, new: Manifest, timed: bool) -> str | None:
    """The same, also of the tools and of the machine."""
    tools = ((name, old.tools.get(name), new.tools.get(name)) for name in old.tools | new.tools)
    machine = ((k, old.machine.get(v), new.machine.get(v)) for k, v in _OF_TIMED_TRIALS.items())
    return bench_difference(old, new) or _first(tools) or (_first(machine) if timed else None)


def _of_bench(old: Manifest, new: Manifest) -> Iterator[tuple[str, Any, Any]]:
    yield "seed", old.seed, new.seed
    yield "basis", old.basis, new.basis
    for family, parts in new.setup.items():
        before = old.setup.get(family, {})
        yield f"set of {family}", sorted(before), sorted(parts)
        if not old.settings:  # An early manifest has only what the bench file spelt out.
            yield from ((f"{family}.{name}", before.get(name), parts[name]) for name in parts)
    # A setting that only one of two releases has is no change.
    yield from ((key, was, new.settings.get(key, was)) for key, was in old.settings.items())


def _first(conditions: Iterator[tuple[str, Any, Any]]) -> str | None:
    changed = (f"{name} ({was}, now {now})" for name, was, now in conditions if was != now)
    return next(changed, None)
