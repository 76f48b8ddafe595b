import hashlib
import json
import os
import subprocess

import pytest
from cryptography.hazmat.primitives.ciphers.aead import AESGCM, ChaCha20Poly1305

from cipherwatt.base.errors import InputError
from cipherwatt.studies.aead import benchmark as aead
from cipherwatt.studies.aead.design import CHACHA
from support.checkout import Programs
from support.studies import plan

EMULATORS = {"host": [], "armv7": ["qemu-arm"], "armv8": ["qemu-aarch64"]}
VARIANTS = [
    (c.params["cipher"], c.params["key_bits"], c.params["path"]) for c in plan("aead", "smoke")
]


def runner(port):
    command = [*EMULATORS[port], aead.build_benchmark(port).program]
    return lambda *words: subprocess.run([*command, *map(str, words)], capture_output=True)


def asker(port):
    run = runner(port)
    return lambda *words: json.loads(run(*words).stdout)


@pytest.fixture(scope="module")
def ask():
    return asker("host")


def counting(size):
    return bytes(index % 256 for index in range(size))


@pytest.mark.parametrize("port", EMULATORS)
def test_every_path_gives_the_known_answers_except_speck_on_ssse3(port):
    ask = asker(port)
    answers = {variant: ask(*variant) for variant in VARIANTS}
    wrong = {(v[0], answer["code_path"]) for v, answer in answers.items() if answer["fault"]}
    assert len({variant[:2] for variant in answers}) == 16
    assert wrong <= {("speck128", "SSSE3")}
    assert {a["code_path"] for v, a in answers.items() if v[2] == "portable"} == {"C++"}


@pytest.mark.parametrize(("port", "code_path"), [("armv7", "ARMv7"), ("armv8", "ARMv8")])
def test_arm_builds_use_the_processors_own_aes_code(port, code_path):
    assert asker(port)("aes", 128, "native")["code_path"] == code_path


@pytest.mark.parametrize(
    ("cipher", "bits", "peer", "associated"),
    [("aes", bits, AESGCM, 0) for bits in (128, 192, 256)]
    + [("chacha20-poly1305", 256, ChaCha20Poly1305, 16)],
)
def test_tags_agree_with_openssl(ask, cipher, bits, peer, associated):
    sealed = peer(counting(bits // 8)).encrypt(counting(12), counting(2055), counting(associated))
    assert ask(cipher, bits, "native")["tag"] == sealed[-16:].hex()


@pytest.mark.parametrize("cipher", ["speck128", "lea", CHACHA])
def test_the_library_itself_says_that_neon_is_on_and_off_on_armv7(cipher):
    answers = [asker("armv7")(cipher, 256, path) for path in ("native", "portable")]
    assert [(a["code_path"], a["fault"]) for a in answers] == [("NEON", ""), ("C++", "")]


def test_vector_code_is_never_passed_off_as_portable():
    done = runner("armv8")(CHACHA, 256, "portable")
    assert (done.returncode, done.stdout) == (2, b"")
    assert b"no portable path" in done.stderr


def test_a_path_with_a_wrong_answer_is_not_timed(ask):
    answer = ask("speck128", 128, "native", 1, 1, 64)
    if (answer["cryptopp"], answer["code_path"]) != (870, "SSSE3"):
        pytest.skip("the fault is known in Crypto++ 8.7 on SSSE3")
    assert "test vector" in answer["fault"]
    assert "calls" not in answer


def test_a_first_call_comes_before_the_runs_and_outside_their_span(ask):
    answer = ask("lea", 192, "portable", 1, 2, 1000, 4099)
    assert [call[0] for call in answer["calls"]] == [1000, 1000, 1000, 4099, 4099]
    in_span_s = sum(there + back for _, there, back in answer["calls"][1:]) / 1e9
    assert 0 < in_span_s <= answer["end_epoch_s"] - answer["start_epoch_s"] + 1e-5


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ((), "usage"),
        (("des", 128, "native"), "no cipher des"),
        (("aes", 64, "native"), "no key of 64 bits"),
        (("aes", 128, "native", 1, -1, 64), "-1 is not a whole number"),
        (("aes", 128, "native", "until", "dawn", 1, 64), "usage"),
        (("aes", 128, "native", "until", "encrypt", 64), "usage"),
    ],
)
def test_bad_arguments_are_explained(words, cause):
    done = runner("host")(*words)
    assert done.returncode == 2
    assert cause in done.stderr.decode()


def test_a_package_with_another_hash_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("CIPHERWATT_CACHE", str(tmp_path))
    (tmp_path / "firmware").mkdir()
    (tmp_path / "firmware" / f"libcrypto++-dev_{aead.DEBIAN_VERSION}_arm64.deb").write_text("x")
    with pytest.raises(InputError, match="SHA-256"):
        aead.build_benchmark("armv8")


def test_a_machine_without_debians_apt_takes_the_library_from_a_named_mirror(tmp_path, monkeypatch):
    """As on Ubuntu or under Nix."""
    (tmp_path / "tree/DEBIAN").mkdir(parents=True)
    (tmp_path / "tree/usr").mkdir()
    control = "Package: toy\nVersion: 1\nArchitecture: all\nMaintainer: none\nDescription: toy\n"
    (tmp_path / "tree/DEBIAN/control").write_text(control)
    (shelf := tmp_path / "debian/pool/main/libc/libcrypto++").mkdir(parents=True)
    package = shelf / f"libcrypto++-dev_{aead.DEBIAN_VERSION}_arm64.deb"
    subprocess.run(["dpkg-deb", "--build", tmp_path / "tree", package], check=True)
    port = aead.CrossPort("toy", "arm64", hashlib.sha256(package.read_bytes()).hexdigest())
    programs = Programs(tmp_path / "bin")
    programs.add("apt-get", "echo http://mirror.example/ubuntu/")
    monkeypatch.setenv("PATH", f"{programs.folder}:{os.environ['PATH']}")
    monkeypatch.setenv("CIPHERWATT_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("CIPHERWATT_MIRRORS_ONLY")
    monkeypatch.delenv("CIPHERWATT_DEBIAN_MIRROR", raising=False)

    with pytest.raises(InputError, match=r"no Debian mirror.*Set \$CIPHERWATT_DEBIAN_MIRROR"):
        aead._cryptopp(port)
    monkeypatch.setenv("CIPHERWATT_DEBIAN_MIRROR", (tmp_path / "debian").as_uri())
    assert (aead._cryptopp(port) / "usr").is_dir()
