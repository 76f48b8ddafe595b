"""The failures that cipherwatt explains instead of crashing on."""

from __future__ import annotations

import sys


class InputError(Exception):
    """Something the user can put right. The message names the file, place, cause and fix."""


class TrialError(Exception):
    """One attempt at a cell does not count. The campaign records the cause and goes on."""


def explained(error: InputError | OSError) -> str:
    place, cause = getattr(error, "filename", None), getattr(error, "strerror", None) or error
    return f"{place}: {cause}" if place else str(cause)


def warn(text: str) -> None:
    print(f"warning: {printable(text)}", file=sys.stderr, flush=True)


def printable(text: str) -> str:
    """The text with its control characters escaped, so that it cannot steer the terminal."""
    return "".join(c if c.isprintable() or c == "\n" else repr(c)[1:-1] for c in text)
