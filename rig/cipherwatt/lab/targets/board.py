"""What a study may ask of anything that runs the firmware: an emulator, a process or a board."""

from collections.abc import Mapping
from typing import Protocol, runtime_checkable

from cipherwatt.base.errors import InputError
from cipherwatt.lab.firmware.images import PINNED_ARM_COMPILER, Defines, Image
from cipherwatt.lab.targets.device import Device


@runtime_checkable
class Board(Protocol):
    def boot(self, app: str, optimisation: str = "-Os", defines: Defines | None = None) -> Device:
        """Build an image, load it and start it. The caller closes the device."""


def tools(bench: str, images: Mapping[str, Image]) -> dict[str, str]:
    """Each named image, for a run's manifest. `reference` takes only the pinned compiler."""
    for compiler in {image.compiler for image in images.values()}:
        if bench == "reference" and "arm-none" in compiler and PINNED_ARM_COMPILER not in compiler:
            raise InputError(
                f"bench reference is recorded with arm-none-eabi-gcc {PINNED_ARM_COMPILER}, and "
                f"this is {compiler}, which gives other cycle counts. Use `nix develop` or "
                "Debian 12, or record into the bench local"
            )
    return {
        f"{name} {key}": str(value)
        for name, image in images.items()
        for key, value in image.describe().items()
        if key in ("compiler", "flags", "mbedtls", "sha256")
    }
