# The bench whose runs are committed. Record your own as `local`, or under a new name.
extends: local
description: >-
  One Linux virtual machine at a time, standing in for every board. Network namespaces play the
  single-board computers, QEMU plays the Orange Pi PC, an emulator plays the microcontrollers, and
  the joules are modelled. Recordings that a shutdown cut off were begun anew, and one whole timed
  gateway run was set aside because the machine's host had disturbed it.
