/* The line protocol, the same in both directions and on every port:
 *
 *     @cw <words, split by spaces>*<CRC-16/XMODEM of the words, four hex digits>\n
 *
 * The host sends a verb and its arguments; the firmware sends a kind and `key=value` fields.
 * Numbers are decimal. Bytes are lower-case hex, and an empty bytes argument is `-`. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "cw_prefix.h"

#define PROTOCOL_VERSION 1

/* The longest frame that can be received. Frames sent have no limit. */
#ifndef PROTOCOL_LINE_BYTES
#define PROTOCOL_LINE_BYTES 1024
#endif

enum protocol_status {
    PROTOCOL_OK,
    PROTOCOL_CLOSED,
    PROTOCOL_GARBLED,
    PROTOCOL_TOO_LONG,
    PROTOCOL_UNKNOWN_COMMAND,
    PROTOCOL_BAD_ARGUMENT,
    PROTOCOL_STACK_OVERFLOW,
};

/* Waits for a frame, which replaces the last one. A command that needs more from the host may
 * call this too. */
enum protocol_status protocol_receive(void) CW_SYMBOL(protocol_receive);

/* Each takes the next word of that frame, and fails if it is absent, malformed or too large. */
const char *protocol_take_word(void) CW_SYMBOL(protocol_take_word);
bool protocol_take_number(uint64_t *number) CW_SYMBOL(protocol_take_number);
bool protocol_take_bytes(uint8_t *bytes, size_t capacity, size_t *count)
    CW_SYMBOL(protocol_take_bytes);

/* Each adds a field to the open frame, or opens the reply `ok` if there is none. Text must not
 * hold a space, `@` or `*`. */
void protocol_put_text(const char *key, const char *text) CW_SYMBOL(protocol_put_text);
void protocol_put_number(const char *key, uint64_t number) CW_SYMBOL(protocol_put_number);
void protocol_put_bytes(const char *key, const uint8_t *bytes, size_t count)
    CW_SYMBOL(protocol_put_bytes);

/* A frame of another kind, which a command may send before its reply. */
void protocol_begin(const char *kind) CW_SYMBOL(protocol_begin);
void protocol_end(void) CW_SYMBOL(protocol_end);

/* Ends the answer to a command: `ok`, or `error` with the status's name or Mbed TLS's code. */
void protocol_reply(int status) CW_SYMBOL(protocol_reply);
