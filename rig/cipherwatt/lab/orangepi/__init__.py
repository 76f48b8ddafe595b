"""An Orange Pi PC in QEMU, with Debian's armhf packages and a cycle model of its Cortex-A7."""
