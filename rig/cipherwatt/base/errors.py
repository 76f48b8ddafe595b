"""The failures that cipherwatt explains instead of crashing on."""


class InputError(Exception):
    """Something the user can put right. The message names the file, place, cause and fix."""


class TrialError(Exception):
    """One attempt at a cell does not count. The campaign records the cause and goes on."""
