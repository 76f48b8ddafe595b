"""Pinning what a program on OpenSSL offers, where it has no options of its own for that."""

SUITES = {"rsa": "ECDHE-RSA-AES128-GCM-SHA256", "ecdsa": "ECDHE-ECDSA-AES128-GCM-SHA256"}
"""OpenSSL's name for the TLS 1.2 suite of each kind of certificate."""
_HEAD = "openssl_conf = init\n[init]\nssl_conf = ssl\n[ssl]\nsystem_default = pinned\n[pinned]\n"


def openssl_conf(**settings: str) -> bytes:
    """A file for $OPENSSL_CONF. The settings are those of SSL_CONF_cmd(3), such as `Groups`."""
    return (_HEAD + "".join(f"{name} = {value}\n" for name, value in settings.items())).encode()
