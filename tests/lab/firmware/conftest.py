import shutil

import pytest

from cipherwatt.lab.firmware import images, mbedtls_source


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """A copy of firmware/ to edit, with a cold cache, under a path that has a space."""
    source, root = mbedtls_source(), tmp_path / "my work"
    shutil.copytree(images.FIRMWARE, root / "firmware")
    (root / "cache" / "firmware").mkdir(parents=True)
    (root / "cache" / "firmware" / source.name).symlink_to(source)
    monkeypatch.setattr(images, "FIRMWARE", root / "firmware")
    monkeypatch.setenv("CIPHERWATT_CACHE", str(root / "cache"))
    return root
