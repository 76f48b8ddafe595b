/* A transport over the serial line: the host passes the bytes, or the datagrams, on to a server.
 * So a board needs no network, and its image holds no network stack. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "cw_prefix.h"

/* Spent in the two functions below, so far. */
extern uint64_t relay_ticks CW_SYMBOL(relay_ticks);

/* Have the shapes of Mbed TLS's f_send and f_recv, and block. */
int relay_send(void *context, const unsigned char *bytes, size_t count) CW_SYMBOL(relay_send);
int relay_receive(void *context, unsigned char *bytes, size_t capacity) CW_SYMBOL(relay_receive);
