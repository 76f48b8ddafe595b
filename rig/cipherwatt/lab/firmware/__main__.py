"""For `./run`: fetches the pinned sources ahead of their use."""

import sys

from cipherwatt.base.errors import InputError
from cipherwatt.lab.firmware.mbedtls import CURRENT, NEAREST_TO_NIST, P256_M, mbedtls_source

try:
    mbedtls_source(CURRENT, P256_M)
    mbedtls_source(NEAREST_TO_NIST)
except InputError as error:
    sys.exit(f"cipherwatt: {error}")
