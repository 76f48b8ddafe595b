/* One connection, through TLS or not as the settings say, traced step by step. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "cw_prefix.h"

/* Each begins a trace, and does the handshake. channel_close() must follow, even if it fails. */
int channel_accept(void) CW_SYMBOL(channel_accept);
int channel_connect(const uint8_t address[4], uint16_t port) CW_SYMBOL(channel_connect);

/* Sends all of it, and returns 0 or an error. */
int channel_write(const void *bytes, size_t count) CW_SYMBOL(channel_write);

/* Returns how many bytes came, 0 at the end of the stream, or an error. */
int channel_read(uint8_t *bytes, size_t capacity) CW_SYMBOL(channel_read);

/* Says goodbye if `status` is 0, then closes. Returns `status`. */
int channel_close(int status) CW_SYMBOL(channel_close);
