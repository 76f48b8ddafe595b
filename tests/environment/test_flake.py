"""What can be checked of the flake without nixpkgs. Nix runs with no network and its own store."""

import json
import os
import shutil
import subprocess

import pytest

from cipherwatt.lab.firmware import mbedtls
from cipherwatt.studies.across.recording import stand_in_tools
from support.checkout import ROOT, Programs, copy_checkout, skip_without_namespaces

WITH_NIX_ITSELF = {"g++", "gcc", "libc6-dev", "make", "nix-bin"}
COUNTERPARTS = {
    "apache2-bin": "apacheHttpd",
    "clang-format": "clang-tools",
    "cpio": "cpio",
    "dpkg": "dpkg",
    "ethtool": "ethtool",
    "g++-aarch64-linux-gnu": "aarch64-linux-gnu-g++",
    "g++-arm-linux-gnueabihf": "arm-linux-gnueabihf-g++",
    "gcc-arm-none-eabi": "arm-none-eabi",
    "chromium": "chromium",
    "influxdb": "influxdb",
    "iproute2": "iproute2",
    "libcrypto++-dev": "cryptopp",
    "libnewlib-arm-none-eabi": "arm-none-eabi",
    "nginx": "nginx",
    "openssh-client": "openssh",
    "openssh-server": "openssh",
    "openssl": "openssl",
    "poppler-utils": "poppler-utils",
    "python3": "python313",
    "python3-venv": "python313",
    "qemu-system-arm": "qemu",
    "qemu-user": "qemu",
    "shellcheck": "shellcheck",
    "siege": "siege",
    "tshark": "wireshark-cli",
    "util-linux": "util-linux",
    "wireshark-common": "wireshark-cli",
}

# Stands in for all three inputs. A package is its name, and an unknown name is an error.
STUB = """{ outputs = { self }: let
  lib = {
    genAttrs = names: f: builtins.listToAttrs (map (name: { inherit name; value = f name; }) names);
    makeLibraryPath = paths: builtins.concatStringsSep ":" (map (path: "${path}/lib") paths);
    versionAtLeast = have: want: builtins.compareVersions have want >= 0;
  };
  perSystem = value: lib.genAttrs [ "x86_64-linux" "aarch64-linux" ] (_: value);
in {
  inherit lib;
  devShells = perSystem { esp-idf-full = "esp-idf-full"; };
  legacyPackages = perSystem (lib.genAttrs [ @names@ ] (name: name) // {
    inherit lib;
    mkShell = shell: shell;
    fetchurl = { url, sha256 }: { inherit url sha256; };
    runCommand = name: _: script: builtins.seq script name;
    writeShellScriptBin = name: script: { inherit name script; };
    stdenv.cc.cc.lib = "libstdc++";
    pkgsCross = lib.genAttrs [ "aarch64-multiplatform" "armv7l-hf-multiplatform" ]
      (name: {
        stdenv.cc = { outPath = name; targetPrefix = "${name}-"; };
        glibc.static = "${name}-glibc-static";
      });
    openssl = { outPath = "openssl"; version = "@openssl@"; };
    gcc-arm-embedded-12 = { outPath = "gcc-arm-embedded-12"; version = "@arm@"; };
  });
}; }"""


def nix(folder, program, *arguments):
    skip_without_namespaces()
    if not shutil.which(program):
        pytest.skip("Nix is not installed")
    settings = f"experimental-features = nix-command flakes\nflake-registry =\nstore = {folder}/s"
    env = {"PATH": os.environ["PATH"], "HOME": str(folder), "NIX_CONFIG": settings}
    command = ["unshare", "-rn", program, *arguments]
    return subprocess.run(command, env=env, capture_output=True, text=True, timeout=120)


def evaluate(folder, openssl="3.5.0", arm="12.2.rel1"):
    names = {*COUNTERPARTS.values(), "git", "makeWrapper", "ruff", "uv", "zlib"}
    stub = STUB.replace("@names@", " ".join(f'"{name}"' for name in names))
    (folder / "stub").mkdir()
    (folder / "stub/flake.nix").write_text(stub.replace("@openssl@", openssl).replace("@arm@", arm))
    command = ["eval", "--json", f"path:{copy_checkout(folder / 'flake')}#devShells"]
    for name in ("nixpkgs", "nixpkgs-arm", "esp"):
        command += ["--override-input", name, f"path:{folder}/stub"]
    return nix(folder, "nix", *command)


@pytest.fixture(scope="module")
def shells(tmp_path_factory):
    done = evaluate(tmp_path_factory.mktemp("nix"))
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["x86_64-linux"]


@pytest.fixture
def programs(tmp_path):
    return Programs(tmp_path / "bin")


@pytest.fixture
def develop(shells, programs):
    """Runs a command after the evaluated hook, as `nix develop --command` does."""
    shell = shells["default"]
    env = {name: value for name, value in shell.items() if isinstance(value, str)}
    env |= {"PATH": str(programs.folder), "PYTHONPATH": "from-nixpkgs"}

    def run(folder, command):
        command = ["unshare", "-rn", "bash", "-c", f"{shell['shellHook']}\n{command}"]
        return subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)

    return run


def test_the_flake_parses(tmp_path):
    done = nix(tmp_path, "nix-instantiate", "--parse", ROOT / "flake.nix")
    assert done.returncode == 0, done.stderr


def test_the_lock_covers_the_inputs(tmp_path):
    flake = f"path:{copy_checkout(tmp_path / 'flake')}"
    done = nix(tmp_path, "nix", "flake", "metadata", "--json", "--no-update-lock-file", flake)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["locks"] == json.loads((ROOT / "flake.lock").read_text())


def test_esp_idf_keeps_its_own_nixpkgs():
    nodes = json.loads((ROOT / "flake.lock").read_text())["nodes"]
    assert nodes[nodes["esp"]["inputs"]["nixpkgs"]]["original"]["ref"] == "nixos-25.11"


def test_every_debian_package_has_its_counterpart(shells):
    lists = (ROOT / "env" / "debian").glob("*.txt")
    lines = [line for path in lists for line in path.read_text().splitlines()]
    debian = {line.split()[1] for line in lines if line and not line.startswith("#")}
    debian |= {tool.package for tool in stand_in_tools()}
    offered = shells["default"]["packages"] + shells["default"]["buildInputs"]
    offered = [package["name"] if isinstance(package, dict) else package for package in offered]
    lacking = {name for name in debian - WITH_NIX_ITSELF if COUNTERPARTS.get(name) not in offered}
    assert not lacking, "add these to flake.nix and to COUNTERPARTS"


def test_a_cross_compiler_gets_glibcs_archives_for_a_static_link_only(shells, tmp_path):
    """nixpkgs moves libc.a to an output of its own. A dynamic link must not find it first."""
    scripts = {p["name"]: p["script"] for p in shells["default"]["packages"] if isinstance(p, dict)}
    (tmp_path / "aarch64-multiplatform").mkdir()
    compiler = Programs(tmp_path / "aarch64-multiplatform/bin")
    compiler.add("aarch64-multiplatform-g++")
    for arguments in (["a.cpp", "-static"], ["a.cpp"]):
        command = ["bash", "-c", scripts["aarch64-linux-gnu-g++"], "g++", *arguments]
        subprocess.run(command, cwd=tmp_path, check=True)
    assert compiler.calls("aarch64-multiplatform-g++") == [
        "a.cpp -static -Laarch64-multiplatform-glibc-static/lib",
        "a.cpp",
    ]


def test_the_esp32_shell_is_the_default_one_plus_esp_idf(shells):
    assert shells["default"]["inputsFrom"] == []
    assert shells["esp32"] == shells["default"] | {"inputsFrom": ["esp-idf-full"]}


@pytest.mark.parametrize("pinned", [mbedtls.CURRENT, mbedtls.NEAREST_TO_NIST])
def test_mbed_tls_is_the_archive_that_the_firmware_pins(shells, pinned):
    assert shells["default"][pinned.override] == {"url": pinned.url, "sha256": pinned.sha256[0]}


@pytest.mark.parametrize(("tool", "version"), [("arm", "12.3.rel1"), ("openssl", "3.4.1")])
def test_an_input_with_the_wrong_version_is_refused(tmp_path, tool, version):
    done = evaluate(tmp_path, **{tool: version})
    assert done.returncode != 0
    assert "assertion" in done.stderr


def test_the_hook_enters_a_virtual_environment_of_its_own(tmp_path, develop, programs):
    checkout = copy_checkout(tmp_path / "my checkout")
    done = develop(checkout / "rig", 'command -v python; echo "${PYTHONPATH-unset}"')
    assert done.stdout.splitlines() == [f"{checkout}/.venv-nix/bin/python", "unset"], done.stderr
    assert "--python python313/bin/python3" in programs.calls("uv")[0]
    assert str((checkout / ".venv-nix/bin/ruff").readlink()) == "ruff/bin/ruff"


def test_run_asks_for_no_debian_package_in_the_shell(tmp_path, develop, programs):
    programs.add("snakemake", "echo recorded")
    done = develop(copy_checkout(tmp_path / "checkout"), "./run snakemake measure")
    assert done.stdout == "recorded\n", done.stderr


def test_the_hook_stops_when_the_packages_cannot_be_installed(tmp_path, develop, programs):
    programs.add("uv", "exit 7")
    done = develop(copy_checkout(tmp_path / "checkout"), "echo entered")
    assert (done.returncode, done.stdout) == (7, "")


def test_the_hook_says_so_outside_a_checkout(tmp_path, develop):
    done = develop(tmp_path, "echo entered")
    assert (done.returncode, done.stdout) == (2, "")
    assert "inside the cipherwatt checkout" in done.stderr
