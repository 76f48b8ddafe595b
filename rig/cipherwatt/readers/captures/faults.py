"""Faults in how a capture was taken that change what its numbers mean."""

from collections.abc import Hashable, Iterator, Sequence

from cipherwatt.base.text import counted, quantity
from cipherwatt.readers.captures.connection import Connection
from cipherwatt.readers.captures.frame import ACK, SYN, Frame


def find(frames: Sequence[Frame], connections: Sequence[Connection]) -> Iterator[str]:
    if oversized := [c for c in connections if c.oversized_frames]:
        count = sum(c.oversized_frames for c in oversized)
        yield (
            f"{counted(count, 'frame')} above the MTU, first in the "
            f"connection that starts at frame {oversized[0].first_frame}. Segmentation offload "
            "merges frames, so the counts of frames and bytes are too low. Capture again after "
            "`ethtool -K DEVICE tso off gso off gro off`."
        )
    if copies := [f for f in frames if f.segment and f.segment.duplicate]:
        yield (
            f"{_place(copies)} captured twice, as a mirror port or `-i any` does. The duplicates "
            "are in the totals, and counted apart from retransmissions. Capture at one point only."
        )
    if snapped := [f for f in frames if f.snapped]:
        yield (
            f"{_place(snapped)} snapped by the capture's length limit. Frames and bytes are "
            "right, but handshake steps may be missing and their bytes counted as payload. "
            "Capture again with `-s 0`."
        )
    if blind := [f for f in frames if f.segment and f.segment.acks_unseen_data]:
        yield (
            f"{_place(blind)} acknowledging data that the capture missed, so the counts are too "
            "low. Capture again with a larger buffer (`-B`)."
        )
    if late := [c.first_frame for c in connections if _lacks_its_syn(c)]:
        yield (
            f"{place(late)} starting a connection that has a SYN-ACK but no SYN, so its duration "
            "is too short and its handshake unknown. Check the filter, and the frame before."
        )
    if restarts := list(_restarts(frames)):
        yield (
            f"{_place(restarts)} opening a connection with the ports and sequence number of an "
            "earlier one, as after a reset. tshark takes what follows for retransmissions. "
            "Split the capture there with `editcap -r`."
        )


def of_old_tshark(frames: Sequence[Frame]) -> Iterator[str]:
    if late := [f for f in frames if f.segment and f.segment.out_of_order]:
        yield (
            f"{_place(late)} out of order. tshark before 4.0 can take a retransmission for that, "
            "and then misses TLS records. Totals are right, but purposes and steps may not be. "
            "Use tshark 4.0 or newer."
        )


def of_pauses(connections: Sequence[Connection]) -> Iterator[str]:
    """For whatever puts a cost on handshakes. The capture itself has no fault."""
    if paused := [c for c in connections if c.long_pause_s]:
        yield (
            f"{place([c.first_frame for c in paused])} starting a connection whose client waits "
            "before its request. A handshake counts until the request, so "
            f"{quantity(paused[0].long_pause_s, 's')} of the first one's "
            f"{quantity(paused[0].handshake_s, 's')} are that pause."
        )


def _lacks_its_syn(connection: Connection) -> bool:
    names = {step.name for step in connection.steps}
    return "SYN-ACK" in names and "SYN" not in names


def _restarts(frames: Sequence[Frame]) -> Iterator[Frame]:
    used: set[Hashable] = set()
    for frame in frames:
        if (segment := frame.segment) and not segment.duplicate:
            if segment.flags & (SYN | ACK) == SYN:
                if segment.stream in used:
                    yield frame
            elif segment.data_bytes:
                used.add(segment.stream)


def place(numbers: Sequence[int]) -> str:
    return f"{counted(len(numbers), 'frame')} (from frame {numbers[0]})"


def _place(frames: Sequence[Frame]) -> str:
    return place([frame.number for frame in frames])
