"""When the frames of a connection would have arrived, had the emulated devices been real.

A device computes each step once it has finished the one before and has the bytes that it reads.
A frame leaves once its bytes are written, what it acknowledges has arrived, and its direction of
the link is free. A side without steps is a gateway, and takes no time.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from cipherwatt.lab.net.tls.frames import TappedSegment
from cipherwatt.lab.net.tls.parties import DeviceStep


@dataclass
class TimelineEnd:
    steps: Sequence[DeviceStep] = ()
    clock_hz: float = 1.0
    spans: list[tuple[float, float]] = field(default_factory=list)
    """The start and end of each step, in seconds."""
    _arrivals: list[tuple[int, float]] = field(default_factory=list)
    _link_free_s: float = 0.0

    def send(self, segment: TappedSegment, to: "TimelineEnd", link_bit_s: float) -> float:
        """Returns when the frame has arrived."""
        ready_s = max(self._link_free_s, self._written(segment))
        if segment.acknowledges is not None:
            ready_s = max(ready_s, self._arrived(segment.acknowledges))
        self._link_free_s = ready_s + 8 * len(segment.frame) / link_bit_s
        to._arrivals.append((segment.end, self._link_free_s))
        return self._link_free_s

    def finish(self) -> float:
        return self._run(len(self.steps))

    def _written(self, segment: TappedSegment) -> float:
        if segment.closes:
            return self.finish()
        if not segment.payload_bytes:
            return 0.0
        sent = 0
        for count, step in enumerate(self.steps, 1):
            if (sent := sent + step.sent_bytes) >= segment.end:
                return self._run(count)
        return 0.0

    def _run(self, count: int) -> float:
        """Returns when the first `count` steps are over."""
        while (done := len(self.spans)) < count:
            read = sum(step.received_bytes for step in self.steps[: done + 1])
            start_s = max(self.spans[-1][1] if done else 0.0, self._arrived(read))
            self.spans.append((start_s, start_s + self.steps[done].ticks / self.clock_hz))
        return self.spans[count - 1][1] if count else 0.0

    def _arrived(self, offset: int) -> float:
        return next(time_s for end, time_s in self._arrivals if end >= offset)


def arrival_times(
    segments: Sequence[TappedSegment], client: TimelineEnd, server: TimelineEnd, link_bit_s: float
) -> list[float]:
    """Seconds from the start of the SYN, for each segment. It fills in both sides' `spans`."""
    times = [
        client.send(s, server, link_bit_s) if s.from_client else server.send(s, client, link_bit_s)
        for s in segments
    ]
    client.finish()
    server.finish()
    return times
