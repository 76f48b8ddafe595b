"""Capturing a host's frames with dumpcap."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager

from cipherwatt.base.errors import TrialError
from cipherwatt.lab.targets.host import Host, finish, read_until, start_service

CAPTURE = "capture.pcapng"
_DRAIN_S = 0.3
"""The kernel hands frames to dumpcap in batches, at most 0.25 s apart."""


@contextmanager
def captured(host: Host, *ports: int) -> Iterator[dict[str, bytes]]:
    """Capture some ports' frames during the block. Afterwards the dict holds the attachment."""
    wanted = " or ".join(f"port {port}" for port in ports)
    options = ["-q", "-i", host.interface, "-f", wanted, "-w", CAPTURE]
    dumpcap = start_service(host, "dumpcap", *options)
    attachments: dict[str, bytes] = {}
    read_until(dumpcap, dumpcap.stderr, b"File: ", "dumpcap")
    try:
        yield attachments
        time.sleep(_DRAIN_S)
    finally:
        printed = finish(dumpcap, "dumpcap", timeout_s=10)
    counts = re.search(r"received/dropped on interface .*: (\d+)/(\d+)", printed)
    if not counts or int(counts[2]) or not int(counts[1]):
        raise TrialError(f"dumpcap did not capture every frame: {printed.strip()}")
    attachments[CAPTURE] = host.get(CAPTURE)
