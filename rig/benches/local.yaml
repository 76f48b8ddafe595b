description: >-
  One Linux machine standing in for every board. Network namespaces play the single-board
  computers, QEMU plays the Orange Pi PC, an emulator plays the microcontrollers, and the joules
  are modelled.

targets:
  server: {kind: namespace, core: 0}
  client: {kind: namespace, core: 1, peer: server}
  pi-server: {kind: qemu}
  pi-client: {kind: qemu, peer: pi-server}
  m0plus: {kind: emulator, core: cortex-m0plus}
  m4: {kind: emulator, core: cortex-m4}
  native: {kind: native}

meters:
  cpu: {kind: cpu, watches: [server, client]}
  cycles: {kind: cycles, watches: [pi-server, pi-client]}

# Every study, in the roles that it registers for these targets.
studies: all
