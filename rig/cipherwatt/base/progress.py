"""Progress and time left, on standard error. No thread draws it, so it never disturbs a trial."""

import math
import sys
import time
from contextlib import ExitStack
from datetime import timedelta
from functools import cached_property
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import rich.progress

_QUIET_S, _DRAW_EVERY_S, _LOG_EVERY_S = 1.0, 0.1, 15.0


class Progress(ExitStack):
    """A bar on a terminal, once the work proves long. Elsewhere it is silent, unless `logged`."""

    def __init__(self, name: str, *, logged: bool = False) -> None:
        super().__init__()
        self._name, self._live = name, sys.stderr.isatty()
        self._due = 0 if logged else time.monotonic() + _QUIET_S if self._live else math.inf

    def show(self, done: float, total: float | None = 1) -> None:
        if time.monotonic() < self._due:
            return
        self._due = time.monotonic() + (_DRAW_EVERY_S if self._live else _LOG_EVERY_S)
        (task,) = self._bar.tasks
        self._bar.update(task.id, completed=done, total=total, refresh=True)
        if not self._live:
            left = f", {timedelta(seconds=task.time_remaining)} left" if task.time_remaining else ""
            print(f"{self._name}: {done} of {total}{left}", file=sys.stderr, flush=True)

    @cached_property
    def _bar(self) -> "rich.progress.Progress":
        from rich import console, markup, progress

        bar = progress.Progress(
            console=console.Console(stderr=True),
            auto_refresh=False,
            transient=True,
            speed_estimate_period=math.inf,
            redirect_stdout=False,
            disable=not self._live,
        )
        bar.add_task(markup.escape(self._name))
        return self.enter_context(bar) if self._live else bar
