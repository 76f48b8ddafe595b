"""The firmware's external symbols keep out of a vendor's way, and its C names stay as released."""

import re
import shutil
import subprocess

import pytest

from cipherwatt.lab.firmware import build, esp32, images, mbedtls
from support.checkout import ROOT

FIXED_BY_OTHERS = re.compile(
    r"main|app_main"
    r"|reset_handler|port_sleep|port_heap_end"  # the Cortex-M linker scripts and the emulator
    r"|_(sbrk|write|read|fstat|isatty|exit|close|getpid|kill|lseek)|memcpy|memset"  # newlib
    r"|(mbedtls|psa|p256)_\w+"
)
BUILDS = [
    *((app, "cortex-m4", {}) for app in images.apps()),
    ("silicon", "cortex-m4", {"AS_NIST": 1}),
    ("silicon", "cortex-m4", {"P256_M": 1}),
    ("tls", "host", {}),
    ("budget", "nucleo-l073rz", {}),
]


def unprefixed(symbols):
    return {s for s in symbols if not s.startswith("cw_") and not FIXED_BY_OTHERS.fullmatch(s)}


def defined_in_object(file):
    listing = subprocess.check_output(["nm", "-gP", "--defined-only", file], text=True)
    return {line.split()[0] for line in listing.splitlines()}


def defined_in_source(file, scratch):
    """Without its platform's headers. clang-format starts each definition in the first column."""
    nearby = "".join(path.read_text() for path in file.parent.glob("*.[ch]"))
    for header in re.findall(r"#include <(.+)>", nearby):
        (scratch / header).parent.mkdir(parents=True, exist_ok=True)
        (scratch / header).touch()
    folders = f"-I{scratch}", f"-I{images.FIRMWARE / 'common'}"
    expanded = subprocess.check_output(
        ["gcc", "-E", "-P", "-ffreestanding", *folders, file], text=True
    )
    labels = dict(re.findall(r'(\w+)(?:\([^;]*\))?\s+__asm__\("(\w+)" "\1"\)', expanded))
    not_a_definition = r"static|extern|typedef|(struct|enum|union) \w+ \{|[^=\n]*\);$"
    start = rf"^(?!{not_a_definition})\w[\w *]*?\b(\w+)(?=\(|\[|;|,| =)"
    names = [match[2] for match in re.finditer(start, file.read_text(), re.MULTILINE)]
    return {labels.get(name, "") + name for name in names}


def objects(image):
    return sorted((image.elf.parent / "objects").rglob("*.o"))


@pytest.mark.parametrize(("app", "port", "defines"), BUILDS)
def test_every_external_symbol_has_the_prefix(app, port, defines):
    mbedtls.mbedtls_source(mbedtls.NEAREST_TO_NIST)
    symbols = set().union(*map(defined_in_object, objects(build(app, port, defines=defines))))
    assert {"cw_app", "cw_hal_init"} <= symbols
    assert not unprefixed(symbols)


def test_so_has_every_one_that_the_esp32_ports_sources_define(tmp_path):
    symbols = set().union(*(defined_in_source(f, tmp_path) for f in esp32.PORT.rglob("*.c")))
    assert {"app_main", "cw_hal_init", "cw_net_send", "cw_wifi_join"} <= symbols
    assert not unprefixed(symbols)


def test_reading_a_source_finds_what_the_compiler_does(tmp_path):
    image = build("tls", "host")
    for file in objects(image):
        source = images.FIRMWARE / file.relative_to(image.elf.parent / "objects").with_suffix("")
        assert defined_in_source(source, tmp_path) == defined_in_object(file), source


def test_an_image_links_beside_a_vendors_symbols_of_the_same_names(checkout):
    """Those of ESP-IDF's Wi-Fi library and supplicant."""
    names = ("hal_init", "aes_encrypt", "aes_decrypt")
    vendor = "".join(f"void {name}(void) {{}}\n" for name in names)
    (checkout / "firmware/apps/accel/vendor.c").write_text(vendor)
    assert build("accel", "host").flash_bytes > 0


def test_a_labs_port_and_application_written_for_the_release_build(checkout):
    shutil.copytree(ROOT / "tests/fixtures/own_firmware", checkout / "firmware", dirs_exist_ok=True)
    image = build("own", "own")
    assert 0 < image.flash_bytes_of("own_work") < image.flash_bytes


def test_a_labs_core_may_include_the_emulated_port_by_its_released_name(checkout):
    shutil.copytree(ROOT / "tests/fixtures/own_firmware", checkout / "firmware", dirs_exist_ok=True)
    fragment = "ARCH = -mcpu=cortex-m3 -mthumb\ninclude $(PORT_DIR)/shared.make\n"
    (checkout / "firmware/ports/emulated/m3.mk").write_text(fragment)
    assert build("own", "m3").core == "cortex-m3"
