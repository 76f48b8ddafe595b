"""Building what the board boots, without root: the kernel, and a file system in memory."""

import hashlib
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from cipherwatt.lab.firmware import cache
from cipherwatt.lab.orangepi import packages
from cipherwatt.lab.programs import missing, run_program

TOOL_LIST = "orangepi"
_HERE = Path(__file__).parent
_WARNINGS = "-O2", "-Wall", "-Wextra", "-Werror"
_ETHERNET_MODULES = (
    "libphy fwnode_mdio fixed_phy of_mdio mdio-mux phylink pcs_xpcs stmmac stmmac-platform "
    "dwmac-sun8i"
)
"""In the order in which they load."""
_UNUSED = "usr/share", "usr/lib/arm-linux-gnueabihf/gconv"


@dataclass(frozen=True)
class Image:
    kernel: Path
    device_tree: Path
    root: Path

    @classmethod
    def at(cls, folder: Path) -> "Image":
        return cls(folder / "vmlinuz", folder / "board.dtb", folder / "root.cpio")


def build_image() -> Image:
    name = "orangepi-" + _digest(packages.LOCK.name, "agent.c", "init.sh", "image.py")
    folder = cache.folder() / name
    with cache.locked("orangepi"):
        if not folder.exists():
            with tempfile.TemporaryDirectory(dir=cache.folder()) as scratch:
                (draft := Path(scratch, name)).mkdir()
                _assemble(Image.at(draft), Path(scratch))
                draft.rename(folder)
    return Image.at(folder)


def model_digest() -> str:
    return _digest("plugin.c", "pipeline.c", "pipeline.h", "timings.h")


def build_plugin() -> Path:
    plugin = cache.folder() / f"cortex-a7-{model_digest()}.so"
    with cache.locked("cortex-a7"):
        if not plugin.exists():
            draft, sources = plugin.with_suffix(".draft"), ("plugin.c", "pipeline.c")
            _run("gcc", *_WARNINGS, "-shared", "-fPIC", *sources, "-o", draft)
            draft.rename(plugin)
    return plugin


def _assemble(image: Image, scratch: Path) -> None:
    root, linux = scratch / "root", scratch / "linux"
    for package in packages.fetched():
        into = linux if package.name.startswith("linux-image") else root
        _run("dpkg-deb", "--extract", package.file, into)
    next(linux.glob("boot/vmlinuz-*")).rename(image.kernel)
    next(linux.rglob("sun8i-h3-orangepi-pc.dtb")).rename(image.device_tree)
    (root / "modules").mkdir()
    for number, module in enumerate(_ETHERNET_MODULES.split()):
        next(linux.rglob(f"{module}.ko")).rename(root / "modules" / f"{number:02}-{module}.ko")
    for folder in _UNUSED:
        shutil.rmtree(root / folder)
    Path(shutil.copy(_HERE / "init.sh", root / "init")).chmod(0o755)
    _run("arm-linux-gnueabihf-gcc", *_WARNINGS, "-static", "agent.c", "-o", root / "agent")
    # Not compressed: the emulated board would spend most of its boot unpacking it.
    pack = 'find . | sort | cpio --create --quiet --format=newc --owner=0:0 >"$0"'
    _run("sh", "-c", pack, image.root, cwd=root)


def _run(program: str, *arguments: str | Path, cwd: Path = _HERE) -> None:
    failed = f"{program} failed to build the emulated board"
    run_program(program, *arguments, absent=missing(program, TOOL_LIST), failed=failed, cwd=cwd)


def _digest(*names: str) -> str:
    return hashlib.sha256(b"".join((_HERE / name).read_bytes() for name in names)).hexdigest()[:12]
