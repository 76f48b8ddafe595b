"""./run on a bare system: no network, an empty /etc and /usr/sbin, and stand-in installers."""

import subprocess
from pathlib import Path

import pytest

from support.checkout import Programs, copy_checkout, skip_without_namespaces

BARE = 'mount -nt tmpfs none /usr/sbin && mount -nt tmpfs none /etc && exec "$@"'
APT_GET = 'echo "installer chatter"; cat >/dev/null'


@pytest.fixture
def checkout(tmp_path):
    return copy_checkout(tmp_path / "my checkout")


@pytest.fixture
def programs(tmp_path):
    programs = Programs(tmp_path / "bin")
    programs.add("apt-get", APT_GET)
    programs.add("sudo", 'exec "$@"')
    for name in ("cipherwatt", "jupyter", "pytest", "snakemake"):
        programs.add(name, "echo answer; cat")
    return programs


@pytest.fixture
def run(checkout, programs):
    skip_without_namespaces()
    if not Path("/usr/sbin").is_dir() or Path("/usr/sbin").is_symlink():
        pytest.skip("this system has no /usr/sbin of its own to hide")

    def run(*words, script="./run", cwd=checkout, root=True, stdin="", **env):
        user = [] if root else ["unshare", "--map-user=1000", "--map-group=1000"]
        command = ["unshare", "-rmn", "bash", "-c", BARE, "-", *user, script, *words]
        env["PATH"] = str(programs.folder)
        return subprocess.run(
            command, cwd=cwd, env=env, input=stdin, capture_output=True, text=True, timeout=120
        )

    return run


def installed(programs):
    calls = [call.split() for call in programs.calls("apt-get") if call.startswith("install ")]
    return {word for call in calls for word in call[1:] if word[0] != "-" and "=" not in word}


def environments_made(programs):
    return sum(call.startswith("venv ") for call in programs.calls("uv"))


def test_no_command_shows_the_usage(run):
    done = run()
    assert done.returncode == 2
    assert "usage" in done.stderr


def test_standard_output_belongs_to_the_command(run):
    done = run("snakemake", "all")
    assert done.stdout == "answer\n"
    assert "installer chatter" in done.stderr


def test_standard_input_belongs_to_the_command(run):
    assert run("snakemake", "all", stdin="piped\n").stdout == "answer\npiped\n"


def test_the_exit_status_passes_through(run):
    assert run("bash", "-c", "exit 42").returncode == 42


def test_arguments_pass_through_untouched(run):
    done = run("bash", "-c", 'printf "[%s]" "$@"', "-", "a b", "", "*", "$HOME")
    assert done.stdout == "[a b][][*][$HOME]"


@pytest.mark.parametrize("script", ["my checkout/run", "./link"])
def test_it_runs_from_another_directory_and_stays_there(run, checkout, tmp_path, script):
    (tmp_path / "link").symlink_to(checkout / "run")
    done = run("bash", "-c", "pwd; type -p python", script=script, cwd=tmp_path, CDPATH=tmp_path)
    assert done.stdout.splitlines() == [str(tmp_path), f"{checkout}/.venv/bin/python"]


def test_a_relative_virtual_environment_is_in_the_checkout(run, checkout, tmp_path):
    done = run(
        "bash", "-c", "type -p python", script=checkout / "run", cwd=tmp_path, CIPHERWATT_VENV="v"
    )
    assert done.stdout == f"{checkout}/v/bin/python\n"


def test_once_set_up_it_installs_and_says_nothing(run, programs):
    programs.add("tshark")
    run("snakemake", "all")
    calls = programs.calls("uv")
    assert run("snakemake", "all").stderr == ""
    assert (programs.calls("uv"), programs.calls("apt-get")) == (calls, [])


def test_a_changed_lock_updates_the_environment_in_place(run, checkout, programs):
    run("true")
    (checkout / "env" / "requirements.txt").write_text("")
    assert "Installing" in run("true").stderr
    assert environments_made(programs) == 1


def test_a_moved_checkout_gets_a_new_environment(run, checkout, programs):
    run("true")
    run("true", cwd=checkout.rename(checkout.with_name("my")))
    assert environments_made(programs) == 2


def test_another_interpreter_gets_a_new_environment(run, programs):
    run("true", UV_PYTHON="3.12")
    run("true", UV_PYTHON="3.13")
    assert environments_made(programs) == 2


def test_an_environment_that_lost_its_interpreter_is_made_again(run, checkout, programs):
    run("true")
    (checkout / ".venv" / "bin" / "python").unlink()
    run("true")
    assert environments_made(programs) == 2


@pytest.mark.parametrize(
    "line",
    [
        "snakemake all",
        "snakemake all --config bench=remeasure",
        "snakemake all --config bench=my-firmware",
        "jupyter lab",
        "cipherwatt frames a.pcap",
    ],
)
def test_analysis_asks_only_for_tshark(run, programs, line):
    assert run(*line.split()).returncode == 0
    assert installed(programs) == {"tshark"}


@pytest.mark.parametrize(
    ("line", "servers", "compiler"),
    [
        ("snakemake measure --config bench=local study=gateway", True, False),
        ("snakemake --config bench=local study=budget -- measure", False, True),
        ("snakemake measure --config bench=local", True, True),
        ("snakemake measure --config bench=gateway", True, True),
        ("cipherwatt record gateway", True, False),
        ("snakemake firmware", False, True),
        ("pytest", True, True),
    ],
)
def test_measuring_asks_for_what_the_study_needs(run, programs, line, servers, compiler):
    assert run(*line.split()).returncode == 0
    assert ({"apache2-bin", "nginx", "siege"} <= installed(programs)) == servers
    assert ("gcc-arm-none-eabi" in installed(programs)) == compiler


def test_root_needs_no_sudo(run, programs):
    run("snakemake", "all")
    assert (programs.calls("sudo"), installed(programs)) == ([], {"tshark"})


def test_other_users_go_through_sudo(run, checkout, programs):
    assert run("snakemake", "all", root=False).returncode == 0
    assert programs.calls("sudo") == [f"{checkout}/env/apt-without-services tshark"]


@pytest.mark.parametrize("absent", ["apt-get", "sudo"])
def test_a_system_that_cannot_install_is_told_what_it_needs(run, programs, absent):
    (programs.folder / absent).unlink()
    done = run("snakemake", "all", root=False)
    assert (done.returncode, done.stdout) == (2, "")
    assert "tshark" in done.stderr


@pytest.mark.parametrize(("system", "has_a_shell"), [("linux-gnu", True), ("darwin24", False)])
def test_nix_is_advised_only_where_the_flake_has_a_shell(run, programs, system, has_a_shell):
    (programs.folder / "apt-get").unlink()
    assert ("nix develop" in run("snakemake", "all", OSTYPE=system).stderr) == has_a_shell


def test_a_failed_install_stops_before_the_command(run, programs):
    programs.add("apt-get", "exit 100")
    done = run("snakemake", "all")
    assert (done.returncode, done.stdout) == (100, "")


def test_no_service_is_started_or_left_enabled(run, programs):
    wants = "/etc/systemd/system/multi-user.target.wants"
    maintainer_script = f"""
        /usr/sbin/policy-rc.d || echo "start refused with $?"
        mkdir -p {wants}; ln -sf nginx.service {wants}/"""
    programs.add("apt-get", maintainer_script)
    programs.add("snakemake", "find /etc /usr/sbin ! -type d")
    done = run("snakemake", "measure")
    assert "start refused with 101" in done.stderr
    assert (done.returncode, done.stdout) == (0, "")


def test_a_program_counts_as_installed_under_any_of_its_names(run, programs):
    programs.add("httpd")
    assert run("cipherwatt", "record", "gateway").returncode == 0
    assert installed(programs) & {"apache2-bin", "nginx"} == {"nginx"}
