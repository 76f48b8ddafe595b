"""tshark's TLS and DTLS fields, turned into records, messages and what they negotiate."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from importlib.resources import files

from cipherwatt.readers.captures import dtls
from cipherwatt.readers.captures.frame import MESSAGE_NAMES, Message, Record, TlsContent
from cipherwatt.readers.captures.tshark import Row

_FRAGMENT = ("fragment_offset", "fragment_length")
_SHARED = (
    "record.length",
    "record.content_type",
    "handshake.type",
    "handshake.length",
    "handshake.random",
    "handshake.version",
    "handshake.ciphersuite",
    "handshake.server_named_curve",
    "handshake.extensions.supported_version",
    "handshake.extensions_key_share_group",
    "handshake.extensions.psk.identity.obfuscated_ticket_age",
    "handshake.extensions.psk.identity.selected",
)
COLUMNS = {
    **{name: (f"tls.{name}", f"dtls.{name}") for name in _SHARED},
    **{name: (f"dtls.handshake.{name}",) for name in _FRAGMENT},
}

_VERSIONS = {
    0x0300: "SSL 3.0",
    0x0301: "TLS 1.0",
    0x0302: "TLS 1.1",
    0x0303: "TLS 1.2",
    0x0304: "TLS 1.3",
    0xFEFF: "DTLS 1.0",
    0xFEFD: "DTLS 1.2",
    0xFEFC: "DTLS 1.3",
}
# IANA's names. tshark's fields give only the codes, and 4.0 is older than the post-quantum groups.
_SUITES = {
    int(line[:4], 16): line[5:]
    for line in files(__package__).joinpath("cipher_suites.txt").read_text().splitlines()[1:]
}
_GROUPS = {
    18: "secp192k1",
    19: "secp192r1",
    20: "secp224k1",
    21: "secp224r1",
    22: "secp256k1",
    23: "secp256r1",
    24: "secp384r1",
    25: "secp521r1",
    26: "brainpoolP256r1",
    27: "brainpoolP384r1",
    28: "brainpoolP512r1",
    29: "x25519",
    30: "x448",
    31: "brainpoolP256r1tls13",
    32: "brainpoolP384r1tls13",
    33: "brainpoolP512r1tls13",
    256: "ffdhe2048",
    257: "ffdhe3072",
    258: "ffdhe4096",
    259: "ffdhe6144",
    260: "ffdhe8192",
    512: "MLKEM512",
    513: "MLKEM768",
    514: "MLKEM1024",
    4587: "SecP256r1MLKEM768",
    4588: "X25519MLKEM768",
    4589: "SecP384r1MLKEM1024",
    25497: "X25519Kyber768Draft00",
}
_RETRY_RANDOM = "cf21ad74e59a6111be1d8c021e65b891"  # RFC 8446, 4.1.3
_PRE_SHARED_KEY, _SUPPORTED_VERSIONS, _KEY_SHARE = 41, 43, 51
_MESSAGE_HEADER_BYTES = {"tls": 4, "dtls": 12}


def read(row: Row, layer: str) -> TlsContent | None:
    if not (lengths := _numbers(row["record.length"])):
        return None
    # Records with a hidden type have no such field, and follow the others in a frame.
    types = [*_numbers(row["record.content_type"]), *[None] * len(lengths)]
    tls = TlsContent(list(map(Record, types, lengths)), ())
    if row["handshake.type"]:
        tls.messages = _messages(row, layer)
        _read_choices(tls, row)
    return tls


@lru_cache(maxsize=4096)
def _numbers(values: str) -> tuple[int, ...]:
    """tshark cuts a very long column short, which may leave half a number at its end."""
    return tuple(int(value, 0) for value in values.split(",") if value not in ("", "0x"))


def _messages(row: Row, layer: str) -> list[Message]:
    types = _numbers(row["handshake.type"])
    lengths = _numbers(row["handshake.length"])
    ends = [start + size for start, size in _fragments(row)] if layer == "dtls" else lengths
    names = MESSAGE_NAMES
    if row["handshake.random"].replace(":", "").startswith(_RETRY_RANDOM):
        names = names | {2: "HelloRetryRequest"}
    return [
        Message(names[kind], length + _MESSAGE_HEADER_BYTES[layer])
        for kind, length, end in zip(types, lengths, ends, strict=False)
        if kind in names and end == length
    ]


def _fragments(row: Row) -> list[tuple[int, ...]]:
    return list(zip(*(_numbers(row[name]) for name in _FRAGMENT), strict=False))


def _read_choices(tls: TlsContent, row: Row) -> None:
    names = {message.name for message in tls.messages}
    tls.group = _name(_GROUPS, row["handshake.server_named_curve"])
    if "ClientHello" in names:
        # A key agreed outside TLS has the age 0 (RFC 8446, 4.2.11).
        ages = _numbers(row["handshake.extensions.psk.identity.obfuscated_ticket_age"])
        tls.offers_ticket = any(ages)
    elif "ServerHello" in names:
        chosen = row["handshake.extensions.supported_version"] or row["handshake.version"]
        tls.version = _name(_VERSIONS, chosen)
        tls.cipher_suite = _name(_SUITES, row["handshake.ciphersuite"])
        tls.accepts_psk = bool(row["handshake.extensions.psk.identity.selected"])
        tls.group = tls.group or _name(_GROUPS, row["handshake.extensions_key_share_group"])


def _name(names: Mapping[int, str], codes: str) -> str | None:
    return next((names.get(code, f"0x{code:04x}") for code in _numbers(codes)), None)


def complete(
    dissected: TlsContent | None, records: Sequence[Record], fragments: Sequence[dtls.Fragment]
) -> TlsContent | None:
    """A datagram's content, from what tshark made of it and from our own reading of its records."""
    if not records:
        return dissected
    if dissected and [r.length for r in dissected.records] == [r.length for r in records]:
        if all(r.content_type for r in dissected.records):  # a key log reveals hidden types
            pairs = zip(records, dissected.records, strict=True)
            records = [own._replace(content_type=seen.content_type) for own, seen in pairs]
        return replace(dissected, records=records)
    tls = TlsContent(records, [])
    for fragment in fragments:
        name = MESSAGE_NAMES.get(fragment.kind)
        if name == "ServerHello" and (hello := dtls.hello(fragment)):
            _read_server_hello(tls, hello)
        if name and fragment.offset + fragment.fragment_bytes == fragment.message_bytes:
            size = fragment.message_bytes + _MESSAGE_HEADER_BYTES["dtls"]
            tls.messages = [*tls.messages, Message(name, size)]
    return tls


def _read_server_hello(tls: TlsContent, hello: dtls.Hello) -> None:
    def name(names: Mapping[int, str], code: bytes) -> str | None:
        return _name(names, f"0x{code[:2].hex()}")

    tls.version = name(_VERSIONS, hello.extensions.get(_SUPPORTED_VERSIONS, hello.version))
    tls.cipher_suite = name(_SUITES, hello.suites)
    tls.group = name(_GROUPS, hello.extensions.get(_KEY_SHARE, b""))
    tls.accepts_psk = _PRE_SHARED_KEY in hello.extensions
