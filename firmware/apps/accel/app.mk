PORTS += esp32
MODULES = aes aesce aesni asn1parse asn1write bignum bignum_core constant_time md oid rsa \
	rsa_alt_helpers sha256
DEFINES += -DPROTOCOL_LINE_BYTES=3300
