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
    """OpenSSL's s_client and s_server, captured by dumpcap on a loopback with a 1500-byte MTU."""
    return Path(__file__).parents[2] / "fixtures" / "captures"
