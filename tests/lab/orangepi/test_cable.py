import socket
from contextlib import ExitStack

from cipherwatt.lab.orangepi.cable import Port


def tcp_frame(flags):
    ip = bytes([0x45, *[0] * 8, 6, *[0] * 10])
    return bytes(12) + b"\x08\x00" + ip + bytes([*[0] * 13, flags, *[0] * 6])


def test_frames_cross_unchanged_and_only_a_syn_is_told():
    arp = bytes(12) + b"\x08\x06" + bytes(28)
    frames = [arp, tcp_frame(0x02), tcp_frame(0x12), tcp_frame(0x10)]
    sent, told = b"".join(len(frame).to_bytes(4) + frame for frame in frames), []
    with ExitStack() as stack:
        ends = [stack.enter_context(end) for _ in range(2) for end in socket.socketpair()]
        client, server = Port(ends[0]), Port(ends[2])
        server.on_connection.append(lambda: told.append("server"))
        client.plug_into(server)
        ends[1].sendall(sent)
        assert ends[3].recv(len(sent), socket.MSG_WAITALL) == sent
    assert told == ["server"]
