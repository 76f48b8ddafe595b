"""Emulated counts at a platform's own flash wait states, and the words that say so."""

from collections.abc import Mapping

import pandas as pd

from cipherwatt.base.text import listed


def at_wait_states(rows: pd.DataFrame, wait_states: int | pd.Series) -> pd.DataFrame:
    """The rows, with `cycles` and `flash_wait_states` moved by their `wait_cycles`.

    Those without them stay as they are: a board's, or an emulator's from an earlier release.
    """
    if "wait_cycles" not in rows:
        return rows
    more = (wait_states - rows["flash_wait_states"]).where(rows["wait_cycles"].notna())
    return rows.assign(
        cycles=rows["cycles"] + (more * rows["wait_cycles"]).fillna(0),
        flash_wait_states=rows["flash_wait_states"] + more,
    )


def spell_wait_states(count: int | None) -> str:
    if count is None:
        return "the bench's own flash wait states"
    return f"{count or 'no'} flash wait state{'s' * (count != 1)}"


def wait_states_note(emulated: Mapping[str, int | None]) -> str:
    """For a caption, from the wait states of each platform or device. Empty without any."""
    alike = {n: [name for name in emulated if emulated[name] == n] for n in emulated.values()}
    parts = [f"{spell_wait_states(count)} on {listed(names)}" for count, names in alike.items()]
    return f"Emulated cycles have {', and '.join(parts)}." if parts else ""
