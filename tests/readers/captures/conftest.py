from pathlib import Path

import pytest

from cipherwatt.readers.captures import read_capture


@pytest.fixture
def read(tmp_path):
    def read(data, **options):
        path = tmp_path / "capture"
        path.write_bytes(data)
        return read_capture(path, **options)

    return read


@pytest.fixture(scope="session")
def recorded():
    """Libraries' own example clients and servers, captured by dumpcap on a loopback.

    `https` and `dtls` are OpenSSL's, with a 1500-byte MTU. `dtls12-cid` is Mbed TLS 3.6.6's, and
    `dtls13` and `dtls13-cid` are wolfSSL 5.7.2's.
    """
    return Path(__file__).parents[2] / "fixtures" / "captures"
