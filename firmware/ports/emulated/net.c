/* The emulator's network peripheral, cipherwatt/lab/emulator/network.py. It does TCP itself, as a
 * Wi-Fi module does, and the core stands still until a command is done. */
#include "net.h"

struct peripheral {
    uint32_t pointer;
    uint32_t number;
    int32_t commands[7]; /* Reading one runs it, and gives its result. */
};

enum command { START, LISTEN, ACCEPT, CONNECT, SEND, RECEIVE, CLOSE };

static int run(enum command command, const void *pointer, uint32_t number) {
    volatile struct peripheral *network = (volatile struct peripheral *)0x40200000;
    network->pointer = (uintptr_t)pointer;
    network->number = number;
    __asm volatile("" ::: "memory");
    int result = network->commands[command];
    __asm volatile("" ::: "memory");
    return result;
}

int net_start(uint32_t timeout_ms, uint8_t address[4]) {
    return run(START, address, timeout_ms);
}

int net_listen(uint16_t port) {
    return run(LISTEN, NULL, port);
}

int net_accept(void) {
    return run(ACCEPT, NULL, 0);
}

int net_connect(const uint8_t address[4], uint16_t port) {
    return run(CONNECT, address, port);
}

int net_send(const uint8_t *bytes, size_t count) {
    return run(SEND, bytes, count);
}

int net_receive(uint8_t *bytes, size_t capacity) {
    return run(RECEIVE, bytes, capacity);
}

void net_close(void) {
    run(CLOSE, NULL, 0);
}
