"""What studies share for TLS, certificates, web servers and capturing."""
