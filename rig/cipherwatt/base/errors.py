"""The failures that cipherwatt explains instead of crashing on."""


class InputError(Exception):
    """Something the user can put right. The message names the file, place, cause and fix."""


class TrialError(Exception):
    """One attempt at a cell does not count. The campaign records the cause and goes on."""


def missing_tool(name: str, group: str) -> str:
    """`group` is the list in env/debian/ that names its package."""
    return (
        f"{name} is not installed. In a checkout, `./run` or `nix develop` provides it; "
        f"otherwise install the packages of cipherwatt's env/debian/{group}.txt"
    )
