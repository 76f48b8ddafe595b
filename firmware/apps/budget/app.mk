PORTS += esp32 nucleo-l073rz
# ecp.c is compiled as part of curve.c.
MODULES = aes bignum bignum_core block_cipher ccm constant_time ecp_curves gcm sha256 sha3
