"""What a user's own files must be, to stand for a cell of this study."""

from collections.abc import Mapping
from typing import Any

from cipherwatt.readers.captures import Connection
from cipherwatt.studies.gateway.design import SIDES

ROLES = SIDES
"""The sides that a trace can belong to."""


def contradicts(cell: Mapping[str, Any], connection: Connection) -> str | None:
    """What the connection used, if that is not the cell's kind of certificate, or plain HTTP."""
    if cell["security"] == "http":
        return connection.tls_version
    if "TLS" not in connection.protocol:
        return connection.protocol
    other = "_ECDSA_" if cell["security"] == "rsa" else "_RSA_"
    return connection.cipher_suite if other in (connection.cipher_suite or "") else None
