"""The Cortex-A7 model's check: `openssl speed` on the emulated board, and on real ones."""
