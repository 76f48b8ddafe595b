"""Advice for a terminal of 80 columns: the answer first, then its parts, then what is out."""

from collections.abc import Iterator, Sequence

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from cipherwatt.advise import tables, words
from cipherwatt.advise.day import PARTS
from cipherwatt.advise.ranking import Advice, Candidate
from cipherwatt.base.text import duration

_SHOWN = 5
_SHOWN_RELAXATIONS = 3


def views(advice: Advice, notes: Sequence[str], everything: bool) -> Iterator[RenderableType]:
    if why := words.why(advice):
        shown = advice.ranked[: None if everything else _SHOWN]
        yield Group(Text(why, style="bold"), "", _ranking(shown))
        if more := len(advice.ranked) - len(shown):
            yield f"   and {more} more: add --all"
        yield Group("", _parts(shown), "", _policy(advice))
    else:
        yield Text("No option qualifies. Any one of these changes gives one:", style="bold")
        changes = words.relaxations(advice)[: None if everything else _SHOWN_RELAXATIONS]
        yield _table([("-", change) for change in changes])
    if out := tables.obstacles(advice, each=everything):
        yield Group("", Text("Ruled out:", style="bold"))
        yield _table([("-", f"{name} {reason}") for name, reason in out])
    yield Group("", *map(Text, notes))


def _ranking(shown: Sequence[Candidate]) -> Table:
    rows = [
        (str(rank), c.option.name, words.energy(c.day.energy_j.value), words.life(c.life_s))
        for rank, c in enumerate(shown, 1)
    ]
    return _table(rows, "#", "option", "a day", "battery life")


def _parts(shown: Sequence[Candidate]) -> Table:
    rows = [
        (
            str(rank),
            *(words.energy(c.day.parts_j[part][0]) for part in PARTS),
            duration(c.day.min_session_s),
            *(
                words.kibibytes(size) if c.option.memory_known else "unknown"
                for size in (c.option.flash_bytes, c.option.ram_bytes)
            ),
        )
        for rank, c in enumerate(shown, 1)
    ]
    return _table(rows, "#", *PARTS, "min session", "flash", "RAM", wrapping=None)


def _policy(advice: Advice) -> Text:
    day, platform = advice.ranked[0].day, advice.scenario.platform
    radio = "sleeps between messages" if day.radio_sleeps else "stays connected"
    return Text(
        f"The winner's radio {radio}, and its sessions last {duration(day.session_s)}."
        f" {platform.name} has {words.kibibytes(platform.flash_bytes)} of flash and"
        f" {words.kibibytes(platform.ram_bytes)} of RAM, also for your network stack and code."
        f" The battery holds {words.energy(advice.scenario.battery_j)}."
    )


def _table(rows: Sequence[Sequence[str]], *headers: str, wrapping: int | None = 1) -> Table:
    rule = box.SIMPLE_HEAD if headers else None
    table = Table(
        box=rule, show_header=bool(headers), show_edge=False, pad_edge=False, padding=(0, 1, 0, 0)
    )
    for index, header in enumerate(headers or ("", "")):
        table.add_column(header, no_wrap=index != wrapping, overflow="fold")
    for row in rows:
        table.add_row(*map(Text, row))
    return table
