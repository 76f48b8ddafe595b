"""Builds firmware images on demand, from the sources in firmware/ and a pinned Mbed TLS."""

from cipherwatt.lab.firmware.images import Image, Library, build, default_library
from cipherwatt.lab.firmware.mbedtls import mbedtls_source

__all__ = ["Image", "Library", "build", "default_library", "mbedtls_source"]
