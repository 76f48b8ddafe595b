"""What a sniffer notes before a radio frame, such as its channel and signal. It is never sent."""

from functools import lru_cache

_STATED = (
    *("radiotap.length", "ppi.length", "prism.msglen", "wlancap.length"),
    *("loratap.header_length", "wpan-tap.length"),
)
_FIXED_BYTES = {"btle_rf": 10, "nordic_ble": 17}
FIELDS = (*_STATED, "zep.length")


def size(protocols: str, stated: str, frame_bytes: int) -> int:
    """`stated` is the value of whichever of `FIELDS` the frame has."""
    if not stated:
        return min(_fixed(protocols), frame_bytes)
    length = min(int(stated.partition(",")[0], 0), frame_bytes)
    # ZEP wraps the frame in a datagram of the sniffer's, and states the frame's own length.
    return frame_bytes - length if ":zep:" in protocols else length


@lru_cache(maxsize=1024)
def _fixed(protocols: str) -> int:
    return sum(_FIXED_BYTES.get(name, 0) for name in protocols.split(":"))
