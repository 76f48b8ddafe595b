"""Builds firmware images on demand, from the sources in firmware/ and a pinned Mbed TLS."""

from cipherwatt.lab.firmware.images import Image, build
from cipherwatt.lab.firmware.mbedtls import mbedtls_source

__all__ = ["Image", "build", "mbedtls_source"]
