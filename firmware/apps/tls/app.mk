PORTS += esp32
SOURCES += $(PORT_DIR)/net.c
MODULES = aes asn1parse asn1write bignum bignum_core cipher cipher_wrap constant_time ecdh ecdsa \
	ecp ecp_curves gcm md oid pk pk_ecc pk_wrap pkparse rsa rsa_alt_helpers sha256 \
	ssl_ciphersuites ssl_client ssl_msg ssl_tls ssl_tls12_client ssl_tls12_server x509 x509_crt
