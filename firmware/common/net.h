/* TCP over IPv4, with one listener and one connection at a time. A port that runs the `tls`
 * application implements these in its net.c.
 *
 * Every function blocks. A failure is one of Mbed TLS's codes: MBEDTLS_ERR_SSL_TIMEOUT after too
 * long a wait, or else the MBEDTLS_ERR_NET_* that fits. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "cw_prefix.h"

/* Joins the network if need be, and gives the address at which peers reach this device. From now
 * on, no other function waits for longer than `timeout_ms`. Called first, and maybe again. */
int net_start(uint32_t timeout_ms, uint8_t address[4]) CW_SYMBOL(net_start);

/* Replaces any earlier listener. Peers can connect from the moment that it returns. */
int net_listen(uint16_t port) CW_SYMBOL(net_listen);

/* Each opens the connection, with Nagle's algorithm off. */
int net_accept(void) CW_SYMBOL(net_accept);
int net_connect(const uint8_t address[4], uint16_t port) CW_SYMBOL(net_connect);

/* Each returns how many bytes it moved, at least 1. Receiving gives 0 once the peer has closed. */
int net_send(const uint8_t *bytes, size_t count) CW_SYMBOL(net_send);
int net_receive(uint8_t *bytes, size_t capacity) CW_SYMBOL(net_receive);

/* Closes the connection, if there is one. The listener stays. */
void net_close(void) CW_SYMBOL(net_close);
