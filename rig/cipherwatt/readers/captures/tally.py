"""Gathers frames into connections as they arrive."""

from bisect import bisect_left
from collections import Counter, deque
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

from cipherwatt.readers.captures.connection import Connection, FrameTimes, summarise
from cipherwatt.readers.captures.frame import FIN, RST, Frame

_SETTLE_FRAMES = 256


@dataclass(frozen=True)
class Unconnected:
    """The frames of one protocol that are in no connection."""

    protocol: str
    frames: int
    wire_bytes: int


@dataclass(eq=False)
class _Group:
    section: int
    frames: list[Frame] = field(default_factory=list)
    closed: bool = False
    summary: Connection | None = None

    def is_plain_udp(self) -> bool:
        return all(f.segment and f.segment.is_datagram and not f.segment.tls for f in self.frames)


class Tally:
    """Sums up closed connections early, while tshark is still reading on another core."""

    def __init__(self, section_starts: Sequence[int] = (0,), dated: bool = True) -> None:
        self.frames: list[Frame] = []
        self._section_starts = section_starts
        self._dated = dated
        self._groups: dict[Hashable, _Group] = {}
        self._closing: deque[tuple[int, _Group]] = deque()

    def add(self, frame: Frame) -> None:
        self.frames.append(frame)
        self._file(frame)
        if self._closing and self._closing[0][0] < len(self.frames):
            self._summary(self._closing.popleft()[1])

    def result(self, udp_flows: bool) -> tuple[list[Connection], list[Unconnected]]:
        """The connections in order of first frame, and all other frames, most bytes first."""
        connections, left = [], [frame for frame in self.frames if frame.segment is None]
        for group in self._groups.values():
            if udp_flows or not group.is_plain_udp():
                connections.append(self._summary(group))
            else:
                left += group.frames
        counts, sizes = Counter(frame.protocol for frame in left), Counter[str]()
        for frame in left:
            sizes[frame.protocol] += frame.wire_bytes
        remainder = [Unconnected(name, counts[name], size) for name, size in sizes.most_common()]
        return sorted(connections, key=lambda connection: connection.first_frame), remainder

    def frame_times(self, connections: Sequence[Connection]) -> list[FrameTimes]:
        frames = {group.frames[0].number: group.frames for group in self._groups.values()}
        return [
            FrameTimes.of(c, frames[c.first_frame], self.frames[0].time_ns) for c in connections
        ]

    def _file(self, frame: Frame) -> None:
        if (segment := frame.segment) is None:
            return
        section = max(bisect_left(self._section_starts, frame.number) - 1, 0)
        if (group := self._groups.get((section, segment.stream))) is None:
            group = self._groups[section, segment.stream] = _Group(section)
        group.frames += (*segment.earlier_fragments, frame)
        if segment.flags & (FIN | RST) and not group.closed:
            group.closed = True
            self._closing.append((len(self.frames) + _SETTLE_FRAMES, group))

    def _summary(self, group: _Group) -> Connection:
        if group.summary is None or group.summary.frames != len(group.frames):
            group.summary = summarise(group.frames, group.section, self._dated)
        return group.summary
