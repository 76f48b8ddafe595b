import dataclasses
import hashlib
import json
import os
import struct
from concurrent.futures import ThreadPoolExecutor

import pytest

from cipherwatt.base.errors import InputError
from cipherwatt.lab.firmware import build, export
from cipherwatt.lab.targets.board import tools
from support.checkout import Programs


def add_app(checkout, body=""):
    app = checkout / "firmware" / "apps" / "tiny"
    app.mkdir(exist_ok=True)
    (app / "app.mk").write_text("MODULES =\nPORTS = nucleo-l073rz\n")
    (app / "config.h").write_text("")
    (app / "tiny.c").write_text(
        '#include "app.h"\n'
        f"static int work(void) {{ {body} return 0; }}\n"
        'const struct app app = {"tiny", (const struct command[]){{"work", work}, {0}}, NULL};\n'
    )


def test_cold_builds_at_once_in_another_folder_give_the_same_bytes(request, monkeypatch):
    here = build("budget", "cortex-m0plus")
    checkout = request.getfixturevalue("checkout")
    monkeypatch.setenv("CROSS", "wrong-")
    monkeypatch.setenv("CPATH", "/nonexistent")
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(lambda _: build("budget", "cortex-m0plus"), range(2))
    assert first == second
    assert first.elf.is_relative_to(checkout)
    assert first.describe() == here.describe()
    assert first.elf.read_bytes() == here.elf.read_bytes()


def test_an_edit_or_a_define_gives_a_new_image_on_the_same_library(checkout):
    add_app(checkout, "return ANSWER;")
    built = [build("tiny", "host", defines={"ANSWER": answer}) for answer in (1, "(1 + 1)")]
    add_app(checkout, "return -ANSWER;")
    built.append(build("tiny", "host", defines={"ANSWER": 1}))
    assert len({image.sha256 for image in built}) == 3
    assert len(list(checkout.rglob("libmbedtls.a"))) == 1


def test_an_mbedtls_option_gives_a_new_library(checkout):
    add_app(checkout)
    build("tiny", "host")
    build("tiny", "host", defines={"MBEDTLS_HAVE_ASM": 1})
    assert len(list(checkout.rglob("libmbedtls.a"))) == 2


def test_a_build_needs_nothing_that_macos_lacks(checkout, monkeypatch, tmp_path):
    """Without a key, images with different options would silently share one library."""
    monkeypatch.delattr(os, "sched_getaffinity")
    programs = Programs(tmp_path / "bin")
    programs.add("sha256sum", "exit 127")
    monkeypatch.setenv("PATH", f"{programs.folder}:{os.environ['PATH']}")
    test_an_mbedtls_option_gives_a_new_library(checkout)


def test_a_warning_fails_the_build(checkout):
    add_app(checkout, "int unused;")
    with pytest.raises(InputError, match=r"tiny\.c.*unused variable"):
        build("tiny", "host")


def test_an_image_too_large_for_the_nucleo_does_not_link(checkout):
    add_app(checkout, "static volatile char ram[20 * 1024]; return ram[0];")
    with pytest.raises(InputError, match="region `RAM' overflowed"):
        build("tiny", "nucleo-l073rz")


def test_export_writes_each_declared_image_with_a_manifest(checkout, monkeypatch):
    add_app(checkout)
    monkeypatch.setattr(export, "apps", lambda: ["tiny"])
    export.export(checkout / "out")
    (entry,) = json.loads((checkout / "out" / "manifest.json").read_text())["images"]
    binary = (checkout / "out" / "tiny-nucleo-l073rz.bin").read_bytes()
    assert entry["sha256"] == hashlib.sha256(binary).hexdigest()
    assert entry["flash_bytes"] == pytest.approx(len(binary), abs=8)
    assert entry["compiler"].startswith("arm-none-eabi-gcc")
    assert "-mcpu=cortex-m0plus" in entry["flags"]


def test_the_nucleos_vector_table_starts_its_flash():
    image = build("budget", "nucleo-l073rz")
    stack, *handlers = struct.unpack_from("<16I", image.binary.read_bytes())
    assert 0x2000_0000 < stack <= 0x2000_0000 + 20 * 1024
    assert [number for number, address in enumerate(handlers, 1) if address] == [1, 2, 3, 15]
    assert all(a & 1 and 0 < a - 0x0800_0000 < image.flash_bytes for a in handlers if a)


def test_an_operation_is_charged_only_the_flash_that_it_needs():
    image = build("budget", "cortex-m0plus")
    ecb, gcm, curve = map(image.flash_bytes_of, ("aes_ecb", "aes_gcm", "point_multiply"))
    assert 1000 < ecb < gcm < curve < image.flash_bytes - gcm / 2


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        (("budgte", "host"), "budget"),
        (("budget", "m4"), "cortex-m4"),
        (("budget", "host", "-O9"), "-Os"),
    ],
)
def test_an_unknown_name_gets_the_known_ones(arguments, hint):
    with pytest.raises(InputError, match=hint):
        build(*arguments)


def test_a_missing_compiler_is_explained(checkout):
    (checkout / "firmware" / "ports" / "host" / "other.mk").write_text("CROSS = nowhere-\n")
    with pytest.raises(InputError, match="compiler for other is not installed"):
        build("budget", "other")


def test_only_reference_refuses_another_compiler():
    image = build("budget", "cortex-m0plus")
    pinned, newer = (
        {"m0": dataclasses.replace(image, compiler=f"arm-none-eabi-gcc (Arm) {version}")}
        for version in ("12.2.1 20221205", "14.2.1 20241119")
    )
    assert tools("reference", pinned)["m0 sha256"] == image.sha256
    assert "14.2.1" in tools("local", newer)["m0 compiler"]
    with pytest.raises(InputError, match=r"this is .* 14\.2\.1"):
        tools("reference", newer)
