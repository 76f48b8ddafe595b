"""The system call behind the `cpu` meter. Its numbers are those of Linux's unistd headers."""

import platform
from types import SimpleNamespace

import pytest

from cipherwatt.base.errors import InputError
from cipherwatt.lab.meters import cpu


def call_made(monkeypatch, kernel, python):
    libc = SimpleNamespace(syscall=lambda number, *arguments: number)
    with monkeypatch.context() as patch:
        patch.setattr(platform, "machine", lambda: kernel)
        patch.setattr("sysconfig.get_config_var", {"SOABI": f"cpython-311-{python}"}.get)
        patch.setattr("ctypes.CDLL", lambda *_, **__: libc)
        return cpu.open_task_clock(0)


@pytest.mark.parametrize(
    ("kernel", "python", "number"),
    [
        ("aarch64", "aarch64-linux-gnu", 241),
        ("aarch64", "arm-linux-gnueabihf", 364),
        ("armv6l", "arm-linux-gnueabihf", 364),
        ("x86_64", "i386-linux-gnu", 336),
    ],
)
def test_the_call_is_numbered_for_python_and_not_for_the_kernel(
    monkeypatch, kernel, python, number
):
    assert call_made(monkeypatch, kernel, python) == number


def test_an_unknown_processor_is_not_blamed_on_permissions(monkeypatch):
    with pytest.raises(InputError, match=r"s390x.*another kind of meter"):
        call_made(monkeypatch, "s390x", "s390x-linux-gnu")
