/* The one-shot calls that NIST timed on real chips: set-up and wiping are inside the count. */
#include <mbedtls/gcm.h>
#include <mbedtls/sha256.h>

#include "app.h"
#include "bytes.h"

#define TAG_BYTES 16

#ifdef AS_NIST /* The older library's names. */
#define mbedtls_sha256_starts mbedtls_sha256_starts_ret
#define mbedtls_sha256_update mbedtls_sha256_update_ret
#define mbedtls_sha256_finish mbedtls_sha256_finish_ret
#endif

static uint8_t key[16], nonce[12], message[1024], output[sizeof message + TAG_BYTES];
static size_t message_bytes, output_bytes;

static bool take_message(void) {
    return protocol_take_bytes(message, sizeof message, &message_bytes);
}

static int prepare_gcm(void) {
    if (!TAKE_WHOLE(key) || !TAKE_WHOLE(nonce) || !take_message())
        return PROTOCOL_BAD_ARGUMENT;
    output_bytes = message_bytes + TAG_BYTES;
    return 0;
}

static int run_gcm(void) {
    mbedtls_gcm_context gcm;
    mbedtls_gcm_init(&gcm);
    int status = mbedtls_gcm_setkey(&gcm, MBEDTLS_CIPHER_ID_AES, key, 8 * sizeof key);
    if (status == 0)
        status =
            mbedtls_gcm_crypt_and_tag(&gcm, MBEDTLS_GCM_ENCRYPT, message_bytes, nonce, sizeof nonce,
                                      NULL, 0, message, output, TAG_BYTES, output + message_bytes);
    mbedtls_gcm_free(&gcm);
    return status;
}

static int prepare_sha256(void) {
    output_bytes = 32;
    return take_message() ? 0 : PROTOCOL_BAD_ARGUMENT;
}

static int run_sha256(void) {
    mbedtls_sha256_context sha;
    mbedtls_sha256_init(&sha);
    int status = mbedtls_sha256_starts(&sha, 0);
    if (status == 0)
        status = mbedtls_sha256_update(&sha, message, message_bytes);
    if (status == 0)
        status = mbedtls_sha256_finish(&sha, output);
    mbedtls_sha256_free(&sha);
    return status;
}

static int result(void) {
    protocol_put_bytes("output", output, output_bytes);
    return 0;
}

static const struct workload aes_gcm = {"aes-128-gcm", prepare_gcm, run_gcm, result};
static const struct workload sha256 = {"sha-256", prepare_sha256, run_sha256, result};
static const struct workload *const workloads[] = {&aes_gcm, &sha256, NULL};

const struct app app = {.name = "silicon", .workloads = workloads};
