"""Builds captures frame by frame, around real TLS from Python's OpenSSL. A frame takes 1 ms."""

import contextlib
import datetime
import ipaddress
import itertools
import ssl
import struct

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

EPOCH_S = 1_700_000_000
FIN, SYN, ACK = 0x01, 0x02, 0x10
REQUEST = b"GET / HTTP/1.1\r\nHost: device.test\r\n\r\n"
RESPONSE = b"HTTP/1.1 200 OK\r\nContent-Length: 1000\r\n\r\n" + b"x" * 1000
OTHER = {"client": "server", "server": "client"}
_counter = itertools.count(1)


def pcap(frames, snap=65535, link=1, step_us=1000):
    head = struct.pack("<IHHiIII", 0xA1B2C3D4, 2, 4, 0, 0, snap, link)
    return head + b"".join(
        struct.pack("<IIII", *divmod(EPOCH_S * 10**6 + i * step_us, 10**6), len(f[:snap]), len(f))
        + f[:snap]
        for i, f in enumerate(frames)
    )


def pcapng(frames):
    def block(kind, body):
        body += bytes(-len(body) % 4)
        return struct.pack("<II", kind, len(body) + 12) + body + struct.pack("<I", len(body) + 12)

    blocks = [
        block(0x0A0D0D0A, struct.pack("<IHHq", 0x1A2B3C4D, 1, 0, -1)),
        block(1, struct.pack("<HHI", 1, 0, 0)),
    ]
    for i, frame in enumerate(frames):
        high, low = divmod(EPOCH_S * 10**6 + i * 1000, 2**32)
        blocks.append(block(6, struct.pack("<5I", 0, high, low, len(frame), len(frame)) + frame))
    return b"".join(blocks)


def frames_of(data):
    """The frames of a little-endian pcap file."""
    position, frames = 24, []
    while position < len(data):
        (length,) = struct.unpack_from("<8xI", data, position)
        frames.append(data[position + 16 : position + 16 + length])
        position += 16 + length
    return frames


def packet(source, destination, protocol, body, ip_id=None, fragment=0):
    ends = ipaddress.ip_address(source).packed + ipaddress.ip_address(destination).packed
    if len(ends) == 32:
        header = struct.pack(">HIHBB", 0x86DD, 6 << 28, len(body), protocol, 64)
    else:
        ip_id = ip_id or next(_counter) % 65535 + 1
        fields = (0x0800, 0x45, 20 + len(body), ip_id, fragment, 64, protocol, 0)
        header = struct.pack(">HBxHHHBBH", *fields)
    return b"\2\0\0\0\0\1\2\0\0\0\0\2" + header + ends + body


def udp(source, destination, data):
    """Each end is an address and a port."""
    header = struct.pack(">HHHH", source[1], destination[1], 8 + len(data), 0)
    return packet(source[0], destination[0], 17, header + data)


class Tcp:
    def __init__(self, client_port=50000, server_port=443, ipv6=False, mss=500):
        hosts = ("2001:db8::1", "2001:db8::2") if ipv6 else ("192.0.2.1", "192.0.2.2")
        self.host = dict(zip(OTHER, hosts, strict=True))
        self.port = {"client": client_port, "server": server_port}
        self.sequence = {side: next(_counter) * 100_000 % 2**31 for side in OTHER}
        self.mss = mss
        self.frames = []
        self.segment("client", SYN)
        self.segment("server", SYN | ACK)
        self.segment("client")

    def segment(self, side, flags=ACK, data=b""):
        peer = OTHER[side]
        options = struct.pack(">BBH", 2, 4, self.mss) if flags & SYN else b""
        header = struct.pack(
            ">HHIIBBH4x",
            *(self.port[side], self.port[peer], self.sequence[side]),
            *(self.sequence[peer] if flags & ACK else 0, (20 + len(options)) << 2, flags, 65535),
        )
        self.frames.append(packet(self.host[side], self.host[peer], 6, header + options + data))
        self.sequence[side] += len(data) + bool(flags & (SYN | FIN))

    def send(self, side, data):
        for start in range(0, len(data), self.mss):
            self.segment(side, data=data[start : start + self.mss])
        return self

    def probe(self, side):
        """A keep-alive, with the one byte of garbage that RFC 1122 allows."""
        self.sequence[side] -= 1
        self.segment(side, data=b"\0")
        self.segment(OTHER[side])
        return self

    def close(self):
        self.segment("client", FIN | ACK)
        self.segment("server", FIN | ACK)
        self.segment("client")
        return self.frames


def http(**options):
    return Tcp(**options).send("client", REQUEST).send("server", RESPONSE).close()


class Peers:
    """A client and a server that share a certificate, a key log and a session cache."""

    def __init__(self, folder, version, client_certificate=False, retry=False):
        self.keylog = folder / "keys.log"
        identity = _identity(folder / "identity.pem")
        self.server = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.server.load_cert_chain(identity)
        self.server.set_ecdh_curve("prime256v1")
        self.client = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        self.client.check_hostname, self.client.verify_mode = False, ssl.CERT_NONE
        self.client.maximum_version = ssl.TLSVersion[f"TLSv{version}".replace(".", "_")]
        self.client.set_ciphers("ECDHE-ECDSA-AES128-GCM-SHA256")
        if not retry:  # OpenSSL's first guess is x25519, which this server refuses
            self.client.set_ecdh_curve("prime256v1")
        self.client.keylog_filename = self.keylog
        if client_certificate:
            self.client.load_cert_chain(identity)
            self.server.load_verify_locations(identity)
            self.server.verify_mode = ssl.CERT_REQUIRED
        self.session = None

    def download(self, resume=False, **options):
        tcp = Tcp(**options)
        inbox = {side: ssl.MemoryBIO() for side in OTHER}
        outbox = {side: ssl.MemoryBIO() for side in OTHER}
        session = self.session if resume else None
        client = self.client.wrap_bio(inbox["client"], outbox["client"], session=session)
        server = self.server.wrap_bio(inbox["server"], outbox["server"], server_side=True)

        def act(side, action, *arguments):
            with contextlib.suppress(ssl.SSLWantReadError):
                action(*arguments)
            sent = outbox[side].read()
            inbox[OTHER[side]].write(sent)
            tcp.send(side, sent)

        for _ in range(4):
            act("client", client.do_handshake)
            act("server", server.do_handshake)
        act("client", client.write, REQUEST)
        act("server", server.read)
        act("server", server.write, RESPONSE)
        act("client", client.read, 4096)
        self.session = client.session
        act("client", client.unwrap)
        return tcp.close()


def _identity(path):
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string("CN=device.test")
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    aliases = [x509.DNSName(f"sensor-{number}.device.test") for number in range(40)]
    builder = builder.add_extension(x509.SubjectAlternativeName(aliases), critical=False)
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(secret + builder.sign(key, hashes.SHA256()).public_bytes(pem))
    return path
