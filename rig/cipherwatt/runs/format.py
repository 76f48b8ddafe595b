"""The records that a run holds. docs/formats.md describes them; stored runs must keep opening."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, get_args

from pydantic import BaseModel, ConfigDict

from cipherwatt.runs.plan import Grid

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
JOURNAL = "journal.jsonl"
ROWS = "rows.jsonl"
SET_ASIDE = "set-aside"
GRIDS = get_args(Grid)
"""From the smallest to the largest."""
IMPORTED = "imported"
"""The grid of the run that holds a bench's imported cells."""


@dataclass
class Outcome:
    """What one successful trial yields."""

    values: dict[str, Any] = field(default_factory=dict)
    """JSON scalars. A metered trial has `start_epoch_s` and `end_epoch_s`, the test's own span."""
    rows: Sequence[Mapping[str, Any]] = ()
    """Many observations in one trial, such as the cycles for each of 50 inputs."""
    attachments: dict[str, bytes] = field(default_factory=dict)
    """Raw files. All trials' files of one name are stored end to end in `<name>.gz`."""


class Manifest(BaseModel):
    model_config = ConfigDict(extra="allow")

    format: int = FORMAT_VERSION
    bench: str
    study: str
    grid: str
    label: str | None = None
    seed: int
    basis: str
    description: str = ""
    setup: dict[str, Any] = {}
    """The bench file's entries for the targets and meters of this study."""
    settings: dict[str, Any] = {}
    """The same with their defaults, as `meters.cpu.idle_w` and so on."""
    commit: str | None = None
    tools: dict[str, str] = {}
    machine: dict[str, Any] = {}
    factors: list[str] | None = None
    """Only a user's own experiment has them."""
    planned_trials: int
    started: str
    resumed: list[dict[str, Any]] = []
    """For each time that it was taken up again: `started`, `commit` and `machine`."""
    finished: str | None = None
    checksums: dict[str, str] = {}
    """SHA-256 of the journal and of each pack, written when the run is finished."""


class Trial(BaseModel):
    """One line of the journal: one attempt at one repeat of a cell."""

    cell: dict[str, Any]
    repeat: int
    epoch_s: float
    took_s: float
    error: str | None = None
    values: dict[str, Any] = {}
    attachments: dict[str, tuple[int, int]] = {}
    """Offset and length of this trial's gzip member in each `<name>.gz`."""
    withdrawn: bool | None = None
    """If set, the line is no attempt: it withdraws or restores the earlier one of this repeat."""


def trial_key(cell: Mapping[str, Any], repeat: int) -> str:
    return json.dumps([dict(cell), repeat], sort_keys=True)
