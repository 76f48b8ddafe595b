import hashlib
from pathlib import Path

import pytest

from support.assembly import M0, M4

LOOP = ".syntax unified; .global bench\nbench: movs r0, #100\n1: subs r0, #1\nbne 1b\nbx lr\n"


@pytest.fixture
def cycles(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(source, *options, name="my.c"):
        Path(name).write_text(source)
        return cli("cycles", "--json", *(options or ("--core", M4)), "--", name)

    return run


def refusal(answer):
    assert (answer.status, answer.out) == (2, "")
    return answer.err


def test_assembly_is_counted_from_its_first_instruction_to_its_return(cycles):
    result = cycles(LOOP, "--core", M0, name="loop.s").json
    assert (result["cycles"], result["instructions"]) == (1 + 100 + 99 * 2 + 1 + 2, 202)
    assert (result["flash_bytes"], result["stack_bytes"], result["heap_bytes"]) == (8, 0, 0)
    assert result["functions"] == [{"name": "bench", "cycles": 302, "instructions": 202}]
    assert (result["time_s"], result["energy_j"], result["warnings"]) == (None, None, [])


def test_a_platform_adds_its_wait_states_time_and_energy(cycles):
    result = cycles(LOOP, "--platform", "nuc", name="loop.S").json
    assert (result["core"], result["cycles"]) == (M0, 302 + 100)
    assert result["time_s"] == pytest.approx(402 / 32e6)
    assert result["energy_j"] == pytest.approx(402 / 32e6 * 19.95e-3)


def test_joules_state_their_own_error_and_bare_cycles_have_none(cli, cycles, tmp_path):
    error = cycles(LOOP, "--platform", "nuc", name="loop.S").json["power_error"]
    assert error["median"] == pytest.approx(0.12, abs=0.005)
    assert cycles(LOOP, "--core", M0, name="loop.S").json["power_error"] is None
    (tmp_path / "loop.s").write_text(LOOP)
    assert "12% in the median" in cli("cycles", tmp_path / "loop.s", "--platform", "nuc").out


def test_the_profile_adds_up_and_shows_software_division_on_the_m0plus_only(cycles):
    source = "volatile int a = 1000, b = 7; void bench(void) { a /= b; }"
    soft, hard = (cycles(source, "--core", core).json for core in (M0, M4))
    assert "div" in soft["functions"][0]["name"]
    assert sum(function["cycles"] for function in soft["functions"]) == soft["cycles"]
    assert [function["name"] for function in hard["functions"]] == ["bench"]


@pytest.mark.parametrize(("core", "in_hardware"), [(M0, False), (M4, True)])
def test_floating_point_is_right_and_in_hardware_where_there_is_some(cycles, core, in_hardware):
    source = """#include <math.h>
        volatile float x = 1.5f; volatile double y = 2;
        void bench(void) { if (x * x != 2.25f || fabs(sqrt(y) - 1.41421) > 1e-4) __builtin_trap(); }
    """
    names = {function["name"] for function in cycles(source, "--core", core).json["functions"]}
    assert names.isdisjoint({"__aeabi_fmul", "__mulsf3"}) == in_hardware


def test_malloc_works_is_reported_and_runs_out(cycles):
    source = """#include <stdlib.h>
        void *volatile p;
        void bench(void) { if (!(p = malloc(30000)) || (p = malloc(1 << 30))) abort(); }
    """
    result = cycles(source, "--platform", "nuc").json
    assert 30000 <= result["heap_bytes"] < 30050
    assert "B of RAM, and nuc has 20,480 B" in result["warnings"][0]


@pytest.mark.parametrize("core", [M0, M4])
@pytest.mark.parametrize("size", [200, 5000])
def test_the_stack_counts_a_frame_that_is_hardly_written(cycles, core, size):
    source = f"void bench(void) {{ volatile char frame[{size}]; frame[{size} - 1] = 1; }}"
    assert size <= cycles(source, "--core", core).json["stack_bytes"] <= size + 16


@pytest.mark.parametrize("core", [M0, M4])
def test_the_stack_counts_an_array_of_variable_length(cycles, core):
    source = """volatile int n = 3000;
        void bench(void) { volatile char frame[n]; for (int i = 2990; i < n; i++) frame[i] = 1; }
    """
    assert 3000 <= cycles(source, "--core", core).json["stack_bytes"] <= 3032


@pytest.mark.parametrize("core", [M0, M4])
def test_the_stack_counts_a_variable_frame_that_comes_and_goes_without_a_branch(cycles, core):
    source = """volatile int n = 3000;
        void bench(void) { volatile char frame[n]; frame[0] = 1; }
        void bench_setup(void) { void (*volatile warm)(void) = bench; warm(); }
    """
    assert 3000 <= cycles(source, "--core", core).json["stack_bytes"] <= 3032


def test_a_users_own_hal_does_not_meet_the_ports(cycles):
    Path("include").mkdir()
    Path("include/hal.h").write_text("#error not for the port")
    source = """volatile int v;
        void hal_init(void) { v++; }
        void reset_handler(void) { v++; }
        void bench(void) { hal_init(); reset_handler(); if (v != 2) __builtin_trap(); }
    """
    assert cycles(source, "--core", M0, "-Iinclude", "-Dmain=x", "-O0").json["warnings"] == []


@pytest.mark.parametrize("name", ['a "b".s', "a.S"])
def test_assembly_as_windows_saves_it_counts_the_same(cycles, name):
    saved = "\ufeff" + LOOP.replace("\n", "\r\n")
    assert cycles(saved, "--core", M0, name=name).json["cycles"] == 302
    assert f"{name}:6: Error" in refusal(cycles(saved + "oops\r\n", "--core", M0, name=name))


@pytest.mark.parametrize("start", ["@", "-", "in/@", "in/-"])
@pytest.mark.parametrize("suffix", [".c", ".s", ".S"])
def test_a_name_that_looks_like_an_option_is_a_file(cycles, start, suffix):
    source = "volatile int v; void bench(void) { v++; }" if suffix == ".c" else LOOP
    Path("in").mkdir()
    plain = cycles(source, name=f"a{suffix}").json
    assert cycles(source, name=f"{start}a{suffix}").json == plain


@pytest.mark.parametrize("folder", ["@in", "-", "=in", "$SYSROOT"])
def test_a_name_that_looks_like_an_option_is_a_folder_of_headers(cycles, folder):
    for name in ("in", folder):
        Path(name).mkdir()
    Path(folder, "n.h").write_text("volatile int v;")
    source = "#include <n.h>\nvoid bench(void) { v++; }"
    assert cycles(source, "--core", M0, "-I", folder).json["warnings"] == []


def test_a_define_is_not_a_file_of_options(cycles):
    Path("options").write_text("A -O0")
    answer = cycles(LOOP, "--core", M0, "-D", "@options", name="a.S")
    assert "'@options' is not a macro" in refusal(answer)


def test_a_file_named_twice_is_built_once(cycles):
    assert cycles(LOOP, "--core", M0, Path("a.s").absolute(), name="a.s").json["cycles"] == 302


def test_assembly_in_a_section_that_is_not_loaded_is_explained(cycles):
    answer = cycles(".section code\n" + LOOP, "--core", M0, name="a.s")
    assert "a.s: bench is in a section that is not loaded" in refusal(answer)


def test_an_abort_is_not_blamed_on_a_line_that_was_left_out(cycles):
    source = "void abort(void); int unused(int n) { return n; }\nvoid bench(void) { abort(); }"
    assert refusal(cycles(source)).startswith("cipherwatt: my.c: abort()")


def test_data_constructors_and_setup_come_first_and_are_not_counted(cycles):
    source = """volatile int data = 1, placed __attribute__((section(".ccm"))) = 2, built, set;
        __attribute__((constructor)) void build(void) { built = 3; }
        void bench_setup(void) { while (set < 4000) set++; }
        void bench(void) { if (data + placed + built + set != 4006) __builtin_trap(); }
        int main(void) { for (;;); }
    """
    assert cycles(source).json["cycles"] < 40


def test_mbed_tls_links_and_output_is_kept_apart_from_the_json(cycles):
    source = """#include <stdio.h>
        #include <mbedtls/sha256.h>
        void bench(void) {
            unsigned char digest[32];
            mbedtls_sha256((const unsigned char *)"abc", 3, digest, 0);
            for (int i = 0; i < 32; i++) printf("%02x", digest[i]);
            puts("");
        }
    """
    assert cycles(source).json["output"] == hashlib.sha256(b"abc").hexdigest() + "\n"


def test_headers_defines_levels_and_several_files_reach_the_compiler(cycles):
    Path("my headers").mkdir()
    Path("my headers/work.h").write_text("void work(int);")
    Path("work.c").write_text("volatile int v; void work(int n) { while (n--) v++; }")
    source = '#include "work.h"\nvoid bench(void) { work(N); }'
    options = "work.c", "--core", M4, "-I", "my headers", "-DN=1000"
    plain, fast = (cycles(source, *options, level, name="-a.c").json for level in ("-O0", "-O2"))
    assert plain["cycles"] > fast["cycles"] > 4000


def test_work_that_the_compiler_removed_gets_a_warning(cycles):
    answer = cycles("void bench(void) { int sum = 0; for (int i = 0; i < 99; i++) sum += i; }")
    assert "volatile" in answer.json["warnings"][0]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("void bench(void) {\n oops }", "my.c:2:2: error: 'oops' undeclared"),
        ("int main(void) { return 0; }", "no function `void bench(void)`"),
        ("int bench;", "bench is a variable"),
        (
            '__attribute__((naked)) void bench(void) { asm("nop; nop"); }',
            "Ran off the end of bench",
        ),
        ("static void bench(void) {}", "must not be static"),
        ("void gone(void); void bench(void) { gone(); }", "undefined reference to `gone'"),
        ("void bench(void) {\n for (;;); }", "my.c:2: Endless loop at bench"),
        ("volatile int go; void bench(void) { while (!go); }", "raise --max-cycles"),
        ("void bench(void) { volatile int a[99]; bench(); a[0] = 1; }", "Stack overflow"),
        ("void bench(void) { volatile char a[1 << 20]; a[0] = 1; }", "Stack overflow"),
        ("int *volatile p = (int *)0x20000001;\nvoid bench(void) { ++*p; }", "my.c:2: HardFault"),
        ("#include <assert.h>\nvoid bench(void) { assert(1 > 2); }", 'assertion "1 > 2" failed'),
        ("char big[5 << 20]; void bench(void) { big[0]++; }", "region `RAM' overflowed"),
    ],
)
def test_broken_code_is_explained(cycles, source, expected):
    assert expected in refusal(cycles(source, "--core", M0, "--max-cycles", "1000000"))


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["--core", "cortex-m7"], "cortex-m0plus, cortex-m4"),
        (["-O2"], "Name a --platform, or a --core"),
        (["--platform", "uno"], "nuc"),
        (["--platform", "nuc", "--core", M4], "nuc has a cortex-m0plus"),
        (["--core", M4, "absent.c"], "absent.c: no such file"),
        (["--core", M4, "."], "not a file"),
    ],
)
def test_bad_arguments_are_explained(cycles, options, expected):
    assert expected in refusal(cycles("void bench(void) {}", *options))


def test_the_table_shows_the_count_and_its_label(cli, tmp_path):
    (tmp_path / "loop.s").write_text(LOOP)
    lines = [
        line.split() for line in cli("cycles", tmp_path / "loop.s", "--core", M0).out.split("\n")
    ]
    assert ["cortex-m0plus,", "-Os", "(emulated)"] in lines
    assert ["bench", "302", "100.0%", "202"] in lines


def test_a_users_header_is_not_hidden_by_the_firmwares_beside_mbed_tls(cycles):
    Path("include").mkdir()
    Path("include/rng.h").write_text("#define SEED 1")
    source = """#include <mbedtls/platform_util.h>
        #include "rng.h"
        int seed = SEED;
        void bench(void) { mbedtls_platform_zeroize(&seed, sizeof seed); }
    """
    assert cycles(source, "--core", M4, "-Iinclude").json["warnings"] == []


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize(
    ("kind", "returned"),
    [
        ("int", {"bench": -13}),
        ("status_t", {"bench": -13}),
        ("enum result", {"bench": -13}),
        ("char *", {}),
        ("float", {}),
        ("void", {}),
    ],
)
def test_a_status_is_reported_and_a_leftover_register_is_not(cycles, kind, returned, level):
    source = f"""typedef const long status_t; enum result {{ BAD = -13 }}; volatile int v = -13;
        {kind} bench(void) {{ return ({kind})v; }}
        void again(void) {{ bench(); bench(); }}
    """
    result = cycles(source, "--core", M0, level).json
    assert result["returned"] == returned
    assert ("bench returned -13" in " ".join(result["warnings"])) == bool(returned)


def test_a_peripheral_is_named_as_one(cycles):
    said = refusal(cycles("void bench(void) { *(volatile int *)0x4000e504 = 1; }"))
    assert "write to 0x4000e504, a peripheral that is not emulated, at bench" in said
