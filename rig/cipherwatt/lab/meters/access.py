"""Where the meter service is by default, and the token that it and its client share."""

from __future__ import annotations

import os
import re
from pathlib import Path

from cipherwatt.base.errors import InputError

LOOPBACK = "127.0.0.1"
PORT = 8219
FOLDER = Path("~/.local/state/cipherwatt/windows")
TOKEN = "CIPHERWATT_METER_TOKEN"
TOKEN_FILE = "CIPHERWATT_METER_TOKEN_FILE"
HOW_TO_SET = f"on both hosts, set {TOKEN} to the same secret, or {TOKEN_FILE} to a file with it"


def read_token() -> str | None:
    """Never from a flag or a bench file, which `ps` shows and a run stores."""
    if token := os.environ.get(TOKEN):
        source = TOKEN
    elif source := os.environ.get(TOKEN_FILE, ""):
        try:
            token = Path(source).expanduser().read_text("utf-8-sig", errors="replace")
        except OSError as error:
            raise InputError(f"{source}: {error.strerror}; correct {TOKEN_FILE}") from error
    else:
        return None
    if not re.fullmatch(r"[!-~]{16,256}", token.strip()):
        raise InputError(
            f"{source}: a token is 16 to 256 ASCII characters without spaces; "
            "make one with `openssl rand -hex 16`"
        )
    return token.strip()
