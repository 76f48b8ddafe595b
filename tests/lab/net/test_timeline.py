import pytest

from cipherwatt.lab.net.tls import DeviceStep
from cipherwatt.lab.net.tls.frames import TappedSegment, without_repeats
from cipherwatt.lab.net.tls.timeline import TimelineEnd, arrival_times

LINK_BIT_S = 800
"""A frame of 100 bytes takes a second."""


def segment(from_client, end, payload_bytes=0, acknowledges=None):
    return TappedSegment(bytes(100), from_client, end, payload_bytes, acknowledges, closes=False)


def step(seconds, sent=0, received=0):
    return DeviceStep("", seconds * 1000, 0, sent, received)


OPENING = [segment(True, 0), segment(False, 0, acknowledges=0)]


def test_an_answer_waits_for_its_question_and_its_cycles():
    server = TimelineEnd([step(10, received=5), step(20, sent=7)], clock_hz=1000)
    segments = [*OPENING, segment(True, 5, 5, 0), segment(False, 0, 0, 5), segment(False, 7, 7, 5)]
    assert arrival_times(segments, TimelineEnd(), server, LINK_BIT_S) == [1, 2, 3, 4, 34]
    assert server.spans == [(3, 13), (13, 33)]


def test_two_devices_work_at_once():
    server = TimelineEnd([step(1, sent=5), step(20, sent=5)], clock_hz=1000)
    client = TimelineEnd([step(30, received=5), step(1, received=5)], clock_hz=1000)
    segments = [*OPENING, segment(False, 5, 5, 0), segment(False, 10, 5, 0)]
    assert arrival_times(segments, client, server, LINK_BIT_S) == [1, 2, 3, 23]
    assert client.spans == [(3, 33), (33, 34)]


def test_frames_in_one_direction_queue_for_the_link():
    server = TimelineEnd([step(4, sent=10)], clock_hz=1000)
    segments = [*OPENING, segment(False, 5, 5, 0), segment(False, 10, 5, 0)]
    assert arrival_times(segments, TimelineEnd(), server, LINK_BIT_S)[2:] == pytest.approx([6, 7])


def test_what_the_kernel_sent_again_is_left_out():
    data, ack = segment(True, 5, 5, 0), segment(False, 0, 0, 5)
    assert without_repeats([*OPENING, data, data, ack]) == [*OPENING, data, ack]
