/* One whole hash. The argument is the message. */
#include <mbedtls/sha256.h>
#include <mbedtls/sha3.h>

#include "app.h"
#include "protocol.h"

static uint8_t message[256], digest[32];
static size_t message_bytes;

static int prepare(void) {
    return protocol_take_bytes(message, sizeof message, &message_bytes) ? 0 : PROTOCOL_BAD_ARGUMENT;
}

static int run_sha256(void) {
    return mbedtls_sha256(message, message_bytes, digest, 0);
}

static int run_sha3_256(void) {
    return mbedtls_sha3(MBEDTLS_SHA3_256, message, message_bytes, digest, sizeof digest);
}

static int result(void) {
    protocol_put_bytes("output", digest, sizeof digest);
    return 0;
}

const struct workload cw_sha256 = {"sha256", prepare, run_sha256, result};
const struct workload cw_sha3_256 = {"sha3-256", prepare, run_sha3_256, result};
