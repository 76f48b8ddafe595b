"""`cycles` builds Mbed TLS in the configuration that it compiles the user's code with."""

from pathlib import Path

import pytest

from support.assembly import M4

GCM = """#include <mbedtls/gcm.h>
    mbedtls_gcm_context gcm;
    unsigned char key[16], nonce[12], text[N], tag[16];
    int bench_setup(void) { return mbedtls_gcm_setkey(&gcm, MBEDTLS_CIPHER_ID_AES, key, 128); }
    int bench(void) {
        return mbedtls_gcm_crypt_and_tag(&gcm, 1, N, nonce, 12, 0, 0, text, text, 16, tag);
    }
"""
SMALL = "/* N is ours. */\n#define MBEDTLS_AES_C\n#define MBEDTLS_GCM_C\n"
LARGE_TABLE = "#define MBEDTLS_GCM_LARGE_TABLE\n"
FOLDER = "it's $(my) cönfig"


@pytest.fixture
def gcm(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("gcm.c").write_text(GCM)
    Path(FOLDER).mkdir()

    def run(*defines, size=256, **headers):
        for name, text in headers.items():
            Path(FOLDER, f"{name}.h").write_text(text)
        flags = [f"-D{define}" for define in (f"N={size}", *defines)]
        return cli("cycles", "gcm.c", "--json", "--core", M4, "-I", FOLDER, *flags)

    return run


@pytest.mark.parametrize("define", ["MBEDTLS_GCM_LARGE_TABLE", "MBEDTLS_USER_CONFIG_FILE=<more.h>"])
def test_a_change_to_the_default_reaches_the_library(gcm, define):
    plain, large = gcm().json, gcm(define, more=LARGE_TABLE).json
    assert large["cycles"] < 0.9 * plain["cycles"]
    assert large["static_ram_bytes"] - plain["static_ram_bytes"] == (256 - 16) * 16
    assert (large["returned"], large["warnings"]) == ({"bench_setup": 0, "bench": 0}, [])
    assert plain["mbedtls"]["configuration"] == "default"
    assert large["mbedtls"]["configuration"] == f"default, {define}"


@pytest.mark.parametrize("value", ['"mbedtls_config.h"', "<mbedtls_config.h>", "mbedtls_config.h"])
def test_a_configuration_counts_by_its_content_and_the_macros_that_it_reads(gcm, value):
    file = f"MBEDTLS_CONFIG_FILE={value}"
    own = f'{SMALL}#if FAST\n#include "table.h"\n#endif\n'
    small = gcm(file, mbedtls_config=own, table=LARGE_TABLE).json
    fast, edited = gcm(file, "FAST").json, gcm(file, "FAST", table="").json
    assert fast["cycles"] < 0.9 * small["cycles"]
    assert edited["cycles"] == small["cycles"]
    assert small["flash_bytes"] < gcm().json["flash_bytes"] / 2
    assert fast["mbedtls"]["configuration"] == f"{file}, FAST"


def test_a_macro_of_the_users_code_alone_builds_no_other_library(gcm):
    short, long = (gcm("MBEDTLS_CONFIG_FILE=my.h", size=n, my=SMALL).json for n in (16, 256))
    assert short["mbedtls"] == long["mbedtls"]
    assert long["cycles"] > 4 * short["cycles"]


@pytest.mark.parametrize(
    ("file", "cause"),
    [("absent.h", "absent.h: No such file"), ("my.h", "MBEDTLS_GCM_C defined, but not all")],
)
def test_a_configuration_that_cannot_be_built_is_explained(gcm, file, cause):
    answer = gcm(f"MBEDTLS_CONFIG_FILE={file}", my="#define MBEDTLS_GCM_C\n")
    assert (answer.status, cause in answer.err) == (2, True)


def test_an_edited_copy_of_the_default_is_not_passed_over_in_silence(gcm):
    Path(FOLDER, "mbedtls").mkdir()
    (warning,) = gcm(**{"mbedtls/mbedtls_config": SMALL}).json["warnings"]
    assert gcm(warning.partition("pass -D ")[2]).json["flash_bytes"] < gcm().json["flash_bytes"] / 2
