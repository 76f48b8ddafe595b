/* Arguments of a fixed size. */
#pragma once

#include "protocol.h"

#define TAKE_WHOLE(array) take_exactly(array, sizeof array)

static inline bool take_exactly(uint8_t *bytes, size_t count) {
    size_t taken;
    return protocol_take_bytes(bytes, count, &taken) && taken == count;
}
